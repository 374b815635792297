"""A measured swing, to lay a simulation over."""

from dataclasses import dataclass

from pendweb.dynamics.simple import Friction
from pendweb.records import Floats


@dataclass(frozen=True, eq=False)
class MeasuredSwing:
    """The angles as measured, and the fitted state at `start_s` from which a simulation sets out."""

    time_s: Floats
    angle_rad: Floats
    small_angle_period_s: float
    start_s: float
    start_angle_rad: float
    start_velocity_rad_s: float = 0.0
    length_m: float | None = None
    friction: Friction | None = None
