"""What is known of a swing once it has been measured."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pendweb.dynamics.simple import Friction
from pendweb.records import Caution, Clock, Floats, Mask, Quantity

FrictionLaw = Literal["dry", "viscous", "drag"]
Verdict = Literal[FrictionLaw, "mix", "unknown"]
PivotSource = Literal["arc", "string", "mark"]


@dataclass(frozen=True)
class Stretch:
    """A time in which the pendulum swung freely."""

    start_s: float
    end_s: float
    period_s: float

    @property
    def swings(self) -> float:
        return (self.end_s - self.start_s) / self.period_s


@dataclass(frozen=True, eq=False)
class Arc:
    """The bob's path in the track's own coordinates, as points to draw. The pivot may lie outside the picture."""

    pivot_px: tuple[float, float]
    radius_px: float
    x_px: Floats
    y_px: Floats
    pivot_from: PivotSource = "arc"

    @property
    def amplitude_in_picture_rad(self) -> float:
        """What a protractor on the screen would read. It is the true amplitude only if the camera is square on."""
        directions_rad = np.unwrap(np.arctan2(self.x_px - self.pivot_px[0], self.y_px - self.pivot_px[1]))
        return float(np.ptp(directions_rad)) / 2


@dataclass(frozen=True, eq=False)
class Cycles:
    """Each full swing by itself, at the time of its middle. Amplitudes are in the unit of the angle beside them."""

    time_s: Floats
    period_s: Floats
    period_uncertainty_s: Floats
    amplitude_rad: Floats


@dataclass(frozen=True)
class FrictionFit:
    """Which law the decay follows, and the share of the lost amplitude that the best mix gives to each."""

    verdict: Verdict
    dry_share: float
    viscous_share: float
    drag_share: float
    coefficients: Friction | None  # of the equation of motion, which only an angle can give


@dataclass(frozen=True)
class PeriodBudget:
    """The sources of the small-angle period's uncertainty. They add in quadrature."""

    fit_s: float
    amplitude_s: float
    timing_s: float


@dataclass(frozen=True)
class Health:
    """How good the recording is within the measured stretch. The residual is in the recording's own unit."""

    clock: Clock
    frame_rate_hz: float
    gaps: int
    longest_gap_s: float
    tracked_share: float
    residual: float
    residual_share_of_amplitude: float


@dataclass(frozen=True, eq=False)
class Swing:
    """One free swing, measured.

    The arrays cover the whole recording, frame by frame. Where the recording holds no angle, `amplitude_rad` is
    None and the arrays keep the recording's own unit, counted from the position of rest.
    """

    period_s: Quantity  # the mean over the stretch, as a stopwatch gives
    small_angle_period_s: Quantity | None  # 2π/ω₀: free of the effects of both amplitude and damping
    amplitude_rad: Quantity | None  # at the start of the stretch
    damping_per_s: Quantity | None  # the γ of the viscous friction that would take as much from the swing
    budget: PeriodBudget | None
    friction: FrictionFit
    start_s: float
    end_s: float
    frames: int
    tracked: int
    time_s: Floats
    angle_rad: Floats  # NaN where the bob was not found
    fitted_rad: Floats  # NaN outside the stretch
    fitted_rad_s: Floats
    used: Mask  # the frames in the fit: within the stretch, tracked, and neither repeated nor outliers
    arc: Arc | None
    cycles: Cycles
    stretches: tuple[Stretch, ...]  # every free swing found, in order of time
    choice: int  # which of them this is
    health: Health
    cautions: tuple[Caution, ...]

    @property
    def residual_rad(self) -> Floats:
        return np.where(self.used, self.angle_rad - self.fitted_rad, np.nan)

    def with_scale_uncertainty(self, share: float) -> "Swing":
        """All angles may be off together by this share, and the amplitude's effect on the period by twice that."""
        amplitude, period, budget = self.amplitude_rad, self.small_angle_period_s, self.budget
        if not (share and amplitude and period and budget):
            return self
        added_s = 2 * share * (self.period_s.value - period.value)
        return replace(
            self,
            amplitude_rad=replace(amplitude, uncertainty=math.hypot(amplitude.uncertainty, share * amplitude.value)),
            small_angle_period_s=replace(period, uncertainty=math.hypot(period.uncertainty, added_s)),
            budget=replace(budget, amplitude_s=math.hypot(budget.amplitude_s, added_s)),
        )


@dataclass(frozen=True, eq=False)
class Estimate:
    """A quick reading of the latest free swing in a track that is still growing. Arrays cover its last minutes."""

    time_s: Floats
    angle_rad: Floats
    arc: Arc | None
    cycles: Cycles
    amplitude_rad: float | None  # of the latest swing
    recent_period_s: float | None  # the mean of the last five cycles, or of as many as there are
    period_s: Quantity | None
    small_angle_period_s: Quantity | None
