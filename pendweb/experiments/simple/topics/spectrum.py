"""The spectrum, whole and around its peak."""

import numpy as np

from pendweb.analysis.spectrum import measure_spectrum
from pendweb.experiments.result import Hint
from pendweb.experiments.simple.fitted import FittedRun
from pendweb.experiments.simple.plots import Scale
from pendweb.formats.figures import Curve, Plot
from pendweb.formats.report import Block
from pendweb.words.language import measured, number, say

SHOWN_PEAK_WIDTHS = 5


def spectrum_blocks(run: FittedRun) -> tuple[Block, ...]:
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
    gaussian = f"A exp(−(f − f₀)²/2σ²); f₀ = {number(peak.centre_hz, '.4f')} Hz; σ = {number(peak.width_hz, '.2g')} Hz"
    whole = say("The whole spectrum, on a logarithmic scale that shows harmonics and noise.")
    meaning = say(
        "The spectrum shows how much of each frequency the motion holds. "
        "It weighs the middle of the run most, so its period can differ a little from the mean."
    )
    return (
        Hint(meaning),
        result,
        Plot(*axes, around_peak, say("One peak, at {hz:.4f} Hz.", hz=peak.centre_hz), equation=gaussian),
        Plot(*axes, (Curve(say("Spectrum"), frequency_hz, amplitude),), whole, log_y=True),
    )
