"""The result that scripts get: from `pendweb.measure()` as an object, and from `--json` under the same names."""

from dataclasses import dataclass

from pendweb.analysis.swing import Health, Stretch
from pendweb.records import Quantity
from pendweb.words import Notice


@dataclass(frozen=True)
class Measurement:
    """Uncertainties are one standard deviation. What the data cannot give is None."""

    period_s: Quantity  # the mean over the measured stretch, as a stopwatch gives
    small_angle_period_s: Quantity | None
    amplitude_deg: Quantity | None  # at the start of the stretch
    damping_per_s: Quantity | None  # γ in e^(−γt)
    quality_factor: Quantity | None
    friction: str  # "dry", "viscous", "drag", "mix" or "unknown"
    length_m: Quantity | None  # as given, with the uncertainty that went into g
    implied_length_m: Quantity  # the one that would give this period at this place
    g_m_s2: Quantity | None
    frames: int
    tracked: int
    start_s: float
    end_s: float
    free_swings: tuple[Stretch, ...]
    health: Health
    warnings: tuple[Notice, ...]
