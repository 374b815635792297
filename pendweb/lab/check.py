"""The engine's part in "Check this device". The page drives and judges it, since the engine may never start."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pendweb.analysis.swing import measure_in_slices
from pendweb.lab.events import Closed, Command, Effect, Event, Fault, Handlers
from pendweb.lab.job import Job
from pendweb.lab.view import View
from pendweb.records import Frame
from pendweb.slices import Slices
from pendweb.synthetic import sample_film
from pendweb.vision import Tracker, working_size

# Five swings, at a dim room's frame rate: enough for 0.1 %, and few frames for an old phone to paint.
SAMPLE_DURATION_S, SAMPLE_RATE_HZ = 8, 15


@dataclass(frozen=True)
class SampleStep(Event):
    """Asks for one more slice of measuring the sample. The last is answered with "check.note"."""


@dataclass(frozen=True)
class TrialCamera(Event):
    width: int
    height: int


@dataclass(frozen=True)
class TrialFrame(Event):
    """The page times how long it takes to track."""

    frame: Frame


class CheckPanel:
    wants_ticks = False

    def __init__(self) -> None:
        self._sample: Job[dict[str, float]] | None = None
        self._tracker = Tracker()
        self.handlers = Handlers()
        self.handlers.on(SampleStep, self._step)
        self.handlers.on(TrialCamera, self._begin_camera)
        self.handlers.on(TrialFrame, lambda event: self._tracker.feed(event.frame))
        self.handlers.on(Closed, lambda _: self._forget())
        self.handlers.on(Fault, lambda _: self._conclude({"failure": "fault"}))

    def handle(self, event: Event) -> Sequence[Effect]:
        return self.handlers.handle(event)

    def view(self) -> View:
        return {}

    def _step(self, _: SampleStep) -> Sequence[Effect]:
        job = self._sample = self._sample or Job(_measure_sample())
        job.do_a_slice()
        if job.refusal:
            return self._conclude({"failure": job.refusal.code})
        return self._conclude(dict(job.result)) if job.result else ()

    def _begin_camera(self, camera: TrialCamera) -> Sequence[Effect]:
        width, height = working_size(camera.width, camera.height)
        return self._conclude({"width": width, "height": height})

    def _conclude(self, facts: dict[str, object]) -> Sequence[Effect]:
        self._forget()
        return (Command("check.note", facts),)

    def _forget(self) -> None:
        self._sample, self._tracker = None, Tracker()


def _measure_sample() -> Slices[dict[str, float]]:
    film = sample_film()
    film = replace(film, timing=replace(film.timing, duration_s=SAMPLE_DURATION_S, rate_hz=SAMPLE_RATE_HZ))
    tracker = Tracker()
    for frame in film.frames():
        tracker.feed(frame)
        yield
    swing = yield from measure_in_slices(tracker.finish())
    return {"period_s": swing.period_s.value, "true_period_s": film.truth(swing.start_s, swing.end_s).period_s}
