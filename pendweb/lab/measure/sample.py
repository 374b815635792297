"""A run from a synthetic film, at the speed of life or slower where the device needs it. No frame is skipped."""

from collections.abc import Sequence

from pendweb.formats.figures import Point
from pendweb.lab.events import Effect
from pendweb.lab.legacy import Event
from pendweb.lab.measure.bench import Bench
from pendweb.lab.measure.saving import Autosave
from pendweb.lab.view import Text, View
from pendweb.records import Frame
from pendweb.words.language import say

MOST_FRAMES_A_TICK = 3


class SampleSource:
    def __init__(self, bench: Bench, now_s: float) -> None:
        name = say("Synthetic sample")
        self._bench, self._zero_s = bench, now_s
        self._frames = bench.experiment.begin_sample(name)
        self._next = next(self._frames, None)
        autosave = Autosave(name, now_s)
        autosave.is_synthetic = True
        bench.reset("running", autosave)

    @property
    def wants_ticks(self) -> bool:
        return self._bench.phase == "running"

    def handle(self, event: Event) -> Sequence[Effect]:
        if self.wants_ticks and event.name == "tick":
            self._play(event.now_s)
        if self.wants_ticks and (event.name == "stop" or self._next is None):
            self._bench.stop()
        return ()

    def point_out(self, taps_px: Sequence[Point]) -> Sequence[Effect]:
        """There is nothing else to choose in the sample."""
        return ()

    def close(self) -> Sequence[Effect]:
        return ()

    def view(self) -> View:
        return {"badge": Text(say("Synthetic sample"))}

    def _play(self, now_s: float) -> None:
        played: list[Frame] = []
        while self._next and self._next.time_s <= now_s - self._zero_s and len(played) < MOST_FRAMES_A_TICK:
            played.append(self._next)
            self._bench.feed(self._next, now_s)
            self._next = next(self._frames, None)
        if played:
            self._bench.show(played[-1])
        if len(played) == MOST_FRAMES_A_TICK:
            self._zero_s = now_s - played[-1].time_s
