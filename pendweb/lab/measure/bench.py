"""One experiment on the bench, and the run that it is making or showing, whatever the source."""

from collections.abc import Sequence
from typing import Literal

from pendweb.lab.events import Effect
from pendweb.lab.experiment import Experiment
from pendweb.lab.measure.saving import Autosave
from pendweb.lab.measure.stage import Stage
from pendweb.lab.measure.throttle import Throttle
from pendweb.lab.view import Text, View
from pendweb.records import Caution, Frame, Refusal
from pendweb.words import explain
from pendweb.words.language import say

Phase = Literal["idle", "running", "fitting", "ended"]

# Digits that change faster than this cannot be read.
REFRESH_S = 0.4
# A curve that grows this often seems to flow.
GROW_EVERY_S = 0.09


class Bench:
    """A run goes from "running" through "fitting" to "ended". The fit waits for a tick, so that the page can say so."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.phase: Phase = "idle"
        self.stage = Stage()
        self.autosave: Autosave | None = None
        self._refusal: Refusal | None = None
        self._progress_words = ""
        self._cautions: Sequence[Caution] | None = None
        self._refreshing, self._growing = Throttle(REFRESH_S), Throttle(GROW_EVERY_S)
        self._results: View | None = None

    @property
    def outcome(self) -> str | Refusal | None:
        return self._refusal or self.experiment.outcome

    def clear(self) -> None:
        self.experiment.clear()
        self.reset("idle", None)

    def reset(self, phase: Phase, autosave: Autosave | None) -> None:
        """Follow the experiment into a new run, table or stored run."""
        self.phase, self.autosave, self.stage = phase, autosave, Stage()
        self._refusal = self._cautions = self._results = None
        self._refreshing, self._growing = Throttle(REFRESH_S), Throttle(GROW_EVERY_S)
        self._progress_words = say("Looking for the swing…")

    def fail(self, refusal: Refusal) -> None:
        self.clear()
        self.phase, self._refusal = "ended", refusal

    def feed(self, frame: Frame, now_s: float) -> None:
        self.experiment.feed(frame)
        if self._refreshing.allows(now_s, frame.is_late):
            self._results = None
            self._progress_words = self.experiment.refresh()

    def show(self, frame: Frame, is_camera: bool = False) -> None:
        self.stage.show(frame, self.experiment.overlay(frame.time_s), is_camera)
        if self.phase == "running" and self._results and self._growing.allows(frame.time_s, frame.is_late):
            self._results = {**self._results, **self.experiment.growing_plots()}

    def stop(self, cautions: Sequence[Caution] = ()) -> None:
        self.phase, self._cautions = "fitting", cautions

    def work(self) -> None:
        """Take the fit a step further."""
        if self._cautions is not None:
            self.experiment.finish(self._cautions)
            self._cautions = self._results = None
        if not self.experiment.wants_ticks:
            self.phase = "ended"
            self.stage.draw(self.experiment.overlay(self.stage.time_s))

    def save(self, now_s: float) -> Sequence[Effect]:
        return self.autosave.save(self.experiment.kept, now_s) if self.autosave else ()

    def forget_view(self) -> None:
        self._results = None

    def view(self) -> View:
        """The results are kept between refreshes, since this is asked for at every frame."""
        if self._results is None:
            self._results = self.experiment.view()
        return {**self._results, **self.stage.view()}

    def status(self) -> Text:
        if self.phase == "running":
            return Text(self._progress_words, state="running")
        if self.phase == "fitting" or self.experiment.wants_ticks:
            return Text(say("Fitting the motion…"), state="fitting")
        match self.outcome:
            case Refusal() as refusal:
                return Text(explain(refusal), state="failed")
            case str(result):
                return Text(result, state="done")
        return Text(say(self.experiment.invitation), state="idle")
