"""Turns the screen's time into the simulation's. It decides how far a run gets, and never which steps it takes."""

from pendweb.solvers.run import Run

# A longer wait between two ticks was a hidden tab or a busy device, and is not made up for.
LONGEST_TICK_S = 0.1
PACE_WINDOW_S = 0.5
# Rounding and one odd frame are no reason to speak of a slow device.
KEEPING_UP = 0.9


class Clock:
    def __init__(self) -> None:
        self.slowed_to: float | None = None  # simulated seconds in each real one, while short of the speed asked for
        self._last_tick_s: float | None = None
        self._real_s = self._wanted_s = self._achieved_s = 0.0

    def tick(self, run: Run, now_s: float, speed: float) -> None:
        real_s = 0.0 if self._last_tick_s is None else max(now_s - self._last_tick_s, 0.0)
        real_s = min(real_s, LONGEST_TICK_S)
        self._last_tick_s = now_s
        before_s = run.time
        run.advance(before_s + speed * real_s)
        self._real_s += real_s
        self._wanted_s += speed * real_s
        self._achieved_s += run.time - before_s
        if self._real_s >= PACE_WINDOW_S:
            keeps_up = self._achieved_s >= KEEPING_UP * self._wanted_s
            self.slowed_to = None if keeps_up else self._achieved_s / self._real_s
            self._real_s = self._wanted_s = self._achieved_s = 0.0
