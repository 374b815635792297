"""Two methods that keep a swing's energy near its true value for ever. A state lists positions, then velocities."""

from pendweb.solvers.stepper import Attempt, Rate, State


class SemiImplicitEuler:
    """Euler's method, but the position moves with the new velocity."""

    name = "semi-implicit-euler"
    order = 1
    error_order: int | None = None
    stages = 1
    reuses_last_slope = False

    def attempt(self, rate: Rate, time: float, state: State, slope: State, dt: float) -> Attempt:
        half = len(state) // 2
        velocities = _pushed(state[half:], dt, slope[half:])
        return Attempt([*_pushed(state[:half], dt, velocities), *velocities])


class VelocityVerlet:
    """Half a kick, a drift, and another half kick."""

    name = "verlet"
    order = 2
    error_order: int | None = None
    stages = 2
    reuses_last_slope = True

    def attempt(self, rate: Rate, time: float, state: State, slope: State, dt: float) -> Attempt:
        half = len(state) // 2
        midway_velocities = _pushed(state[half:], dt / 2, slope[half:])
        positions = _pushed(state[:half], dt, midway_velocities)
        # Friction needs the final velocity before it is known. Euler's guess of it keeps the second order.
        guessed_velocities = _pushed(state[half:], dt, slope[half:])
        accelerations = rate(time + dt, [*positions, *guessed_velocities])[half:]
        velocities = _pushed(midway_velocities, dt / 2, accelerations)
        return Attempt([*positions, *velocities], [*velocities, *accelerations])


def _pushed(values: State, dt: float, rates: State) -> State:
    return [value + dt * rate for value, rate in zip(values, rates, strict=True)]
