"""Timing some swings: by hand with a stopwatch, or by a light gate. Both follow the pendulum's own clock."""

import math
from collections.abc import Iterable

from pendweb.dynamics.release import HIGHEST_RELEASE_DEG
from pendweb.experiments.simulation.passes import Pass
from pendweb.lab.events import Send
from pendweb.lab.simulate.play.bob import Bob
from pendweb.words.language import say

GATE_RESOLUTION_S = 0.001
# The slider's length is exact, but a row that states no uncertainty is given a tape measure's.
LENGTH_UNCERTAINTY_M = 1e-4
# Two presses closer than this on the pendulum's clock are a double tap.
SHORTEST_TIMING_S = 0.25


class Timer:
    """One timing of one bob. It keeps that bob, so a later change of the settings cannot alter its row."""

    def __init__(self, bob: Bob, swings: int, is_gate: bool, series: str) -> None:
        self.series = series
        self.bob, self.swings, self.is_gate = bob, swings, is_gate
        self.is_running, self.is_saved = True, False
        self.elapsed_s = 0.0
        self._asked_s = bob.run.time
        self._start = None if is_gate else Pass(bob.run.time, is_rightwards=True)
        self._counted = 0
        self._squared_amplitudes = 0.0  # summed over time

    @property
    def period_s(self) -> float:
        return self.elapsed_s / self.swings

    @property
    def amplitude_rad(self) -> float:
        """The period grows with the amplitude's square, so this is the root mean square."""
        return math.sqrt(self._squared_amplitudes / self.elapsed_s)

    @property
    def is_free_swing(self) -> bool:
        """Only then does the period tell g."""
        return not self.bob.pendulum.drive and 0 < self.bob.reach_rad <= math.radians(HIGHEST_RELEASE_DEG)

    def follow(self, passes: Iterable[Pass]) -> None:
        for found in passes if self.is_gate and self.is_running else ():
            if self._start is None:
                self._start = found if found.time_s >= self._asked_s else None
            elif found.is_rightwards == self._start.is_rightwards and self.is_running:
                self._counted += 1
                if self._counted == self.swings:
                    self._run_to(found.time_s)
                    self.is_running = False
        if self.is_running:
            self._run_to(self.bob.run.time)

    def stop(self) -> None:
        self.is_running = self.elapsed_s < SHORTEST_TIMING_S

    def progress(self) -> str:
        if not self.is_gate:
            return say("Count the full swings, there and back, and press Stop at {swings}.", swings=self.swings)
        if self._start is None:
            return say("Waiting for the bob to pass the middle…")
        return say("Swing {swing} of {swings}…", swing=self._counted + 1, swings=self.swings)

    def save(self, series: str, group: str, now_s: float) -> Send:
        """An empty name leaves it the series that it was made with."""
        # Most visits save nothing, and need none of this code.
        from pendweb.analysis.stopwatch import Timing
        from pendweb.experiments.series.table import new_row
        from pendweb.lab.store import EntryMade

        timing = Timing(
            (round(self.elapsed_s, 3 if self.is_gate else 2),),
            self.swings,
            GATE_RESOLUTION_S if self.is_gate else None,
            self.bob.pendulum.length_m,
            LENGTH_UNCERTAINTY_M,
            min(self.amplitude_rad, self.bob.reach_rad),
            self.bob.mass_kg,
        )
        self.is_saved, self.series = True, series.strip() or self.series
        return Send("store", EntryMade(new_row(self.series, now_s, timing, group=group, simulated=True)))

    def _run_to(self, time_s: float) -> None:
        if self._start:
            elapsed_s = time_s - self._start.time_s
            self._squared_amplitudes += self.bob.amplitude_rad**2 * (elapsed_s - self.elapsed_s)
            self.elapsed_s = elapsed_s
