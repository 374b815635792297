"""The spectrum of a swing sampled at any times, and the Gaussian fitted to its peak."""

import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.least_squares import fit_nonlinear
from pendweb.records import Complexes, Floats, Quantity

# A Gaussian window makes the peak a true Gaussian, even as the swing decays. At three widths it is down to 1 %.
WINDOW_WIDTHS_PER_RUN = 6
# A frame stands in for its lost neighbours, but not for a whole gap.
MOST_FRAMES_STOOD_FOR = 2
# A wide swing has a third harmonic, and a hand-held sensor a second.
HIGHEST_HARMONIC = 4
POINTS_PER_RESOLUTION = 4
# The peak is fitted down to this share of its height; below it, noise and drift shape the skirts.
PEAK_FOOT_SHARE = 0.2
# The noise under the peak is judged over this many peak widths to each side.
NOISE_WIDTHS = 15
# Noise as high as the peak moves the fitted centre by this many widths. The fit weighs the run by t·window²,
# and the integrals of these Gaussians leave this number.
SHIFT_PER_NOISE = 2**-0.25
# With phases within π/4 of a grid point, the eleventh term of their exponential is below 1e-7.
TAYLOR_TERMS = 10


@dataclass(frozen=True)
class Gaussian:
    height: float
    centre_hz: float
    width_hz: float

    def at(self, frequency_hz: Floats) -> Floats:
        return self.height * np.exp(-(((frequency_hz - self.centre_hz) / self.width_hz) ** 2) / 2)


@dataclass(frozen=True, eq=False)
class Spectrum:
    frequency_hz: Floats
    amplitude: Floats
    peak: Gaussian
    peak_hz: Quantity

    @property
    def period_s(self) -> Quantity:
        return Quantity(1 / self.peak_hz.value, self.peak_hz.uncertainty / self.peak_hz.value**2)


def measure_spectrum(time_s: Floats, values: Floats, fitted: Floats, mean_period_s: Quantity) -> Spectrum:
    """`fitted` is the swing without its noise. It tells how far noise, and the period's drift, move the peak.

    The Gaussian fit's own covariance would not: neighbouring points of a spectrum are not independent.
    """
    mean_hz = 1 / mean_period_s.value
    nyquist_hz = 0.5 / float(np.median(np.diff(time_s)))
    highest_hz = max(1.5 * mean_hz, min(HIGHEST_HARMONIC * mean_hz, nyquist_hz))
    frequency_hz, (amplitude, clean, noise) = periodograms(time_s, (values, fitted, values - fitted), highest_hz)
    peak, clean_peak = fit_peak(frequency_hz, amplitude, mean_hz), fit_peak(frequency_hz, clean, mean_hz)
    nearby = np.abs(frequency_hz - peak.centre_hz) < NOISE_WIDTHS * peak.width_hz
    from_noise_hz = SHIFT_PER_NOISE * peak.width_hz * math.sqrt(np.mean(noise[nearby] ** 2)) / peak.height
    from_drift_hz = clean_peak.centre_hz - mean_hz
    # The full fit weighs every frame and knows the clock, so the peak cannot be surer than that.
    least_hz = mean_hz * mean_period_s.relative_uncertainty
    uncertainty_hz = math.hypot(max(from_noise_hz, least_hz), from_drift_hz)
    return Spectrum(frequency_hz, amplitude, peak, Quantity(peak.centre_hz, uncertainty_hz))


def window(time_s: Floats) -> Floats:
    middle_s, width_s = (time_s[0] + time_s[-1]) / 2, (time_s[-1] - time_s[0]) / WINDOW_WIDTHS_PER_RUN
    bell: Floats = np.exp(-(((time_s - middle_s) / width_s) ** 2) / 2)
    # A step at the window's ends, or the hole of a lost frame, would leak into all frequencies and bury the harmonics.
    spacing_s = np.gradient(time_s)
    weights: Floats = (bell - bell.min()) * np.minimum(spacing_s, MOST_FRAMES_STOOD_FOR * np.median(spacing_s))
    return weights / float(weights.sum())


def periodograms(time_s: Floats, signals: tuple[Floats, ...], highest_hz: float) -> tuple[Floats, list[Floats]]:
    """Lomb and Scargle's spectrum of each signal: at each frequency, the size of the best-fitting sine."""
    weights = window(time_s)
    step_s = 1 / (4 * highest_hz)
    size = 2 ** math.ceil(math.log2(POINTS_PER_RESOLUTION * (time_s[-1] - time_s[0]) / step_s + 1))
    elapsed_s = time_s - time_s[0]
    # How far sine and cosine are from orthogonal at these times: zero for even sampling, far from Nyquist.
    overlap = _fourier_sums(2 * elapsed_s / step_s, weights, size)
    amplitudes = []
    for signal in signals:
        sums = _fourier_sums(elapsed_s / step_s, weights * (signal - weights @ signal), size)
        power = (np.abs(sums) ** 2 - (overlap.conj() * sums**2).real) / np.maximum(1 - np.abs(overlap) ** 2, 1e-6)
        amplitudes.append(2 * np.sqrt(np.abs(power)))
    return np.arange(1, size // 4 + 1, dtype=np.float64) / (size * step_s), amplitudes


def fit_peak(frequency_hz: Floats, amplitude: Floats, near_hz: float) -> Gaussian:
    """Fit a Gaussian to the highest peak within half of `near_hz`."""
    top = int(np.argmax(np.where(np.abs(frequency_hz - near_hz) < near_hz / 2, amplitude, 0)))
    feet = np.flatnonzero(amplitude < PEAK_FOOT_SHARE * amplitude[top])
    under_peak = slice(feet[feet < top].max(initial=0), feet[feet > top].min(initial=len(amplitude)) + 1)
    height, centre_hz = float(amplitude[top]), float(frequency_hz[top])
    width_hz = float(np.ptp(frequency_hz[under_peak])) / 4

    def scaled(parameters: Floats) -> Gaussian:
        taller, shift, wider = parameters.tolist()
        return Gaussian(height * taller, centre_hz + width_hz * shift, width_hz * wider)

    def residuals(parameters: Floats) -> Floats:
        return scaled(parameters).at(frequency_hz[under_peak]) - amplitude[under_peak]

    return scaled(fit_nonlinear(residuals, (1, 0, 1), lower=(0.1, -2, 0.1), upper=(10, 2, 10)).parameters)


def _fourier_sums(position: Floats, values: Floats, size: int) -> Complexes:
    """Σ value · exp(−2πi k position / size) for k from 1 to size/4, in the time of a few FFTs.

    Each sample moves to the nearest whole position, and a Taylor series in the distance moved puts it back.
    """
    nearest = np.round(position)
    cells = nearest.astype(np.intp) % size
    turn = -2j * np.pi * np.arange(1, size // 4 + 1, dtype=np.float64) / size
    sums, factor = np.zeros_like(turn), np.ones_like(turn)
    for term in range(1, TAYLOR_TERMS + 1):
        sums += factor * np.fft.rfft(np.bincount(cells, values, size))[1 : size // 4 + 1]
        values, factor = values * (position - nearest), factor * turn / term
    return sums
