"""The spectrum, whole and around its peak."""

import numpy as np

from pendweb.analysis.spectrum import measure_spectrum
from pendweb.formats.figures import Curve, Plot
from pendweb.lab.results.plots import Scale
from pendweb.lab.results.run import MeasuredRun
from pendweb.lab.view import Text, View
from pendweb.words.language import measured, say

SHOWN_PEAK_WIDTHS = 5


def spectrum_view(run: MeasuredRun) -> View:
    swing, scale = run.swing, Scale.of(run)
    used = swing.used
    spectrum = measure_spectrum(swing.time_s[used], swing.angle_rad[used], swing.fitted_rad[used], swing.period_s)
    frequency_hz, amplitude, peak = spectrum.frequency_hz, spectrum.amplitude * scale.factor, spectrum.peak
    near = np.abs(frequency_hz - peak.centre_hz) < SHOWN_PEAK_WIDTHS * peak.width_hz
    fine_hz = np.linspace(frequency_hz[near][0], frequency_hz[near][-1], 200)
    axes = say("Frequency (Hz)"), scale.amplitude_label
    around_peak = (
        Curve(say("Spectrum"), frequency_hz[near], amplitude[near], style="points"),
        Curve(say("Gaussian"), fine_hz, peak.at(fine_hz) * scale.factor, "orange"),
    )
    result = say(
        "A Gaussian fitted to the peak lies at {frequency}, which is a period of {period}.",
        frequency=measured(spectrum.peak_hz, "Hz"),
        period=measured(spectrum.period_s, "s"),
    )
    whole = say("The whole spectrum, on a logarithmic scale that shows harmonics and noise.")
    meaning = say(
        "The spectrum shows how much of each frequency the motion holds. "
        "It weighs the middle of the run most, so its period can differ a little from the mean."
    )
    return {
        "spectrum-meaning": Text(meaning),
        "spectrum-result": Text(result, spectrum.period_s.value),
        "spectrum-peak-plot": Plot(*axes, around_peak, say("One peak, at {hz:.4f} Hz.", hz=peak.centre_hz)),
        "spectrum-plot": Plot(*axes, (Curve(say("Spectrum"), frequency_hz, amplitude),), whole, log_y=True),
    }
