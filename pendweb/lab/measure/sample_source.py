"""A run from a synthetic film, at the speed of life or slower where the device needs it. No frame is skipped."""

from collections.abc import Sequence
from dataclasses import replace

from pendweb.experiments.experiment import Sample
from pendweb.formats.figures import Table
from pendweb.lab.events import Effect, Handlers, Pressed
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.setup_form import SetupForm
from pendweb.lab.measure.source import Source, Use
from pendweb.lab.view import Part, Shown, Text, View
from pendweb.records import Frame
from pendweb.words.language import say

MOST_FRAMES_A_TICK = 3


class SampleSource(Source):
    def __init__(self, handlers: Handlers, acquisition: Acquisition, setup: SetupForm, use: Use) -> None:
        super().__init__(acquisition, setup, use)
        self._sample: Sample | None = None
        self._next: Frame | None = None
        self._zero_s = 0.0
        handlers.on(Pressed, self._start, "sample")

    @property
    def wants_ticks(self) -> bool:
        return self._acquisition.phase == "recording"

    def tick(self, now_s: float) -> None:
        if not (self._sample and self.wants_ticks):
            return
        played: list[Frame] = []
        while self._next and self._next.time_s <= now_s - self._zero_s and len(played) < MOST_FRAMES_A_TICK:
            played.append(self._next)
            self._acquisition.feed(self._next, now_s)
            self._next = next(self._sample.frames, None)
        if played:
            self._acquisition.show(played[-1])
        if len(played) == MOST_FRAMES_A_TICK:
            self._zero_s = now_s - played[-1].time_s
        if self._next is None:
            self._acquisition.stop()

    def close(self) -> Sequence[Effect]:
        self._sample = self._next = None
        return ()

    def view(self) -> View:
        if self._sample is None or not self._acquisition.run_id:
            return {}
        view: dict[str, Part] = {"badge": Text(say("Synthetic sample"))}
        if result := self._acquisition.result:
            truth = Table(("", say("True"), say("Measured")), self._sample.truth(result))
            view |= {"truth-card": Shown(), "truth": truth}
        return view

    def _start(self, event: Pressed) -> Sequence[Effect]:
        if self._sample and self.wants_ticks:  # a double tap
            return ()
        effects = self._use(self)
        self._sample, self._zero_s = self._setup.experiment.sample(), event.now_s
        self._next = next(self._sample.frames, None)
        self._acquisition.new_run(replace(self._sample.run, name=say("Synthetic sample")), event.now_s, "sample")
        self._acquisition.begin("file")
        return effects
