"""What scripts get: from `pendweb.measure()` as an object, and from `--json` under the same names."""

from dataclasses import dataclass

import numpy as np

from pendweb.analysis.swing import Cycles, Health, Stretch, Swing
from pendweb.experiments.result import Measured
from pendweb.records import Floats, Quantity
from pendweb.words import Notice


@dataclass(frozen=True, eq=False)
class Samples:
    """One value for each frame or row, in real time.

    Data that hold no angle, such as an accelerometer's, have NaN for the angles. Their values are in `signal` and
    `fitted_signal`, in the file's own unit and counted from rest.

    Attributes
    ----------
    time_s
        When each was taken.
    angle_rad
        From straight down, counter-clockwise. NaN where the bob was not found.
    fitted_rad
        The fitted motion. NaN outside the measured stretch.
    residual_rad
        The angle less the fitted one. NaN for each sample that the fit left out.
    signal, fitted_signal
        What was fitted, whether or not it is an angle.
    """

    time_s: Floats
    angle_rad: Floats
    fitted_rad: Floats
    residual_rad: Floats
    signal: Floats
    fitted_signal: Floats


@dataclass(frozen=True)
class Measurement(Measured):
    """One free swing of a simple pendulum or a spring. `dataclasses.asdict` of it is the JSON of `pendweb measure`.

    Uncertainties are one standard deviation. What the data cannot give is None.
    """

    period_s: Quantity  # the mean over the measured stretch, as a stopwatch gives
    small_angle_period_s: Quantity | None
    amplitude_deg: Quantity | None  # at the start of the stretch
    damping_per_s: Quantity | None  # γ in e^(−γt)
    quality_factor: Quantity | None
    friction: str  # "dry", "viscous", "drag", "mix" or "unknown"
    length_m: Quantity | None  # as given, with the uncertainty that went into g
    implied_length_m: Quantity | None  # the one that would give a pendulum this period at this place
    g_m_s2: Quantity | None
    frames: int
    tracked: int
    start_s: float
    end_s: float
    free_swings: tuple[Stretch, ...]
    health: Health
    warnings: tuple[Notice, ...]
    spring_constant_n_m: Quantity | None = None  # of a spring whose mass is given

    @property
    def samples(self) -> Samples:
        """The recording and the fit, as arrays."""
        swing: Swing = self._result.swing
        curves = swing.angle_rad, swing.fitted_rad, swing.residual_rad
        angle, fitted, residual = (self._angles(curve) for curve in curves)
        return Samples(swing.time_s.copy(), angle, fitted, residual, swing.angle_rad.copy(), swing.fitted_rad.copy())

    @property
    def cycles(self) -> Cycles:
        """Each full swing by itself: arrays of `time_s`, `period_s`, `period_uncertainty_s` and `amplitude_rad`."""
        cycles: Cycles = self._result.swing.cycles
        periods_s = cycles.period_s.copy(), cycles.period_uncertainty_s.copy()
        return Cycles(cycles.time_s.copy(), *periods_s, self._angles(cycles.amplitude_rad))

    def _angles(self, values: Floats) -> Floats:
        return values.copy() if self._result.curves_are_angles else np.full(len(values), np.nan)
