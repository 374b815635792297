"""A run from the live camera: aim, count down, follow, stop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pendweb.formats.figures import Point
from pendweb.lab.events import Command, Edited, Effect, Event, Handlers, Pressed
from pendweb.lab.job import Throttle
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.camera import LiveCamera
from pendweb.lab.measure.picture import PictureView
from pendweb.lab.measure.setup_form import SetupForm
from pendweb.lab.measure.source import Source, Use
from pendweb.lab.view import Button, Part, Sentences, Shown, Text, View
from pendweb.records import Caution, Clock, Frame
from pendweb.words import explain
from pendweb.words.language import number, say

# At 60 frames a second, drawing on every other frame leaves time to track them all.
LEAST_OVERLAY_GAP_S = 0.025
TURN_OFF = Command("camera.off")
INTERRUPTIONS = {
    "hidden": Caution("run-hidden"),
    "lost": Caution("run-camera-lost"),
    "turned": Caution("run-camera-turned"),
    "fault": Caution("run-fault"),
}


@dataclass(frozen=True)
class CameraOn(Event):
    """Also after the phone was turned, or its frame rate has changed."""

    size_px: tuple[int, int]
    clock: Clock
    rate_hz: float = 0


@dataclass(frozen=True)
class CameraOff(Event):
    reason: str  # "user", "hidden" or "lost"


@dataclass(frozen=True)
class CameraFailed(Event):
    """The page has put its own advice on the status line."""


@dataclass(frozen=True)
class CameraFrame(Event):
    frame: Frame
    dropped: int = 0  # since the last one
    waiting: int = 0  # newer ones


class CameraSource(Source):
    """Stop releases the camera, and Start turns it on again where needed."""

    def __init__(self, handlers: Handlers, acquisition: Acquisition, setup: SetupForm, use: Use) -> None:
        super().__init__(acquisition, setup, use)
        self._camera: LiveCamera | None = None
        self._timers_s = {"countdown": 0.0, "stop-after": 0.0}
        self._last_frame: Frame | None = None
        self._overlays = Throttle(LEAST_OVERLAY_GAP_S)
        self._is_running = self._start_when_on = False
        self._trouble = ""  # "failed" or "lost"
        handlers.on(CameraOn, self._turned_on)
        handlers.on(CameraOff, lambda event: self._end(event.reason))
        handlers.on(CameraFailed, self._failed)
        handlers.on(CameraFrame, self._take)
        handlers.on(Edited, self._set_timer, *self._timers_s)

    @property
    def can_point_out(self) -> bool:
        return self._is_running

    def point_out(self, taps_px: Sequence[Point]) -> Sequence[Effect]:
        if self._acquisition.recorder:
            self._acquisition.recorder.point_out(taps_px)
        return ()

    def start(self, event: Pressed | CameraOn) -> Sequence[Effect]:
        if self._is_running:
            return ()
        self._start_when_on = self._camera is None
        if self._camera is None:
            return (Command("camera.on"),)
        self._is_running, self._last_frame, self._overlays = True, None, Throttle(LEAST_OVERLAY_GAP_S)
        self._acquisition.new_run(self._setup.take_plan(say("Camera run"), is_live=True), event.now_s)
        self._acquisition.begin(self._camera.clock)
        return (self._camera.start(self._timers_s["countdown"]),)

    def get_ready(self) -> Sequence[Effect]:
        return () if self._camera else (Command("camera.on"),)

    def stop(self) -> Sequence[Effect]:
        return self._end("")

    def go_on(self, now_s: float) -> Sequence[Effect]:
        """A frame that was refused has ended the recording."""
        return self.close() if self._is_running and self._acquisition.phase != "recording" else ()

    def change_kind(self, was_for_this_run: bool, now_s: float) -> Sequence[Effect]:
        return self.close() if self._is_running else ()

    def recover(self) -> Sequence[Effect]:
        return self._end("fault") if self._is_running else super().recover()

    def close(self) -> Sequence[Effect]:
        self._camera, self._is_running, self._start_when_on, self._trouble = None, False, False, ""
        return (TURN_OFF,)

    def view(self) -> View:
        camera, experiment = self._camera, self._setup.experiment
        if self._trouble == "failed":
            return {"status": Shown("failed")}
        if self._trouble == "lost":
            advice = say("The camera was lost. Check that it is connected and free, then turn it on again.")
            return {"status": Text(advice, state="failed")}
        if camera is None:
            return {"start": Button(say("Start again"))} if self._acquisition.phase in ("done", "failed") else {}
        if not self._is_running:
            view: dict[str, Part] = {"start": Button(say("Start")), "bench": Shown("aiming")}
            view["status"] = Text(say(experiment.aiming_words), state="aiming")
            return view | {"advice": Sentences(tuple(map(explain, camera.advice)))} if camera.advice else view
        if camera.run_time_s < 0:
            return {
                "status": Text(say(experiment.countdown_words), state="countdown"),
                "countdown-left": Text(str(math.ceil(-camera.run_time_s))),
            }
        return {"badge": Text(f"{number(camera.run_time_s, '.0f')} s")}

    def _set_timer(self, event: Edited) -> None:
        self._timers_s[event.control] = float(event.text)

    def _turned_on(self, event: CameraOn) -> Sequence[Effect]:
        if self._camera and self._is_running:
            return (self._camera.order(),) if event.size_px == self._camera.size_px else self._end("turned")
        effects = self._use(self)
        if self._camera is None:
            self._setup.turn_to_the_next_run()
        self._camera, self._trouble = LiveCamera(event.size_px, event.clock, event.rate_hz), ""
        self._acquisition.picture = PictureView()
        return *effects, *(self.start(event) if self._start_when_on else (self._camera.order(),))

    def _failed(self, _: CameraFailed) -> Sequence[Effect]:
        effects = self._use(self)
        self._camera, self._start_when_on, self._trouble = None, False, "failed"
        return effects

    def _take(self, event: CameraFrame) -> Sequence[Effect]:
        frame = replace(event.frame, is_late=event.dropped + event.waiting > 0)
        if self._camera is None or (in_run := self._camera.take(frame)) is None:
            return ()
        self._acquisition.feed(in_run, event.now_s)
        if self._overlays.allows(in_run.time_s, in_run.is_late):
            self._acquisition.show(in_run, is_camera=True)
        self._last_frame = in_run
        if 0 < self._timers_s["stop-after"] <= in_run.time_s:
            return self._end("")
        return self._camera.keep_pace(event.dropped, frame.is_late)

    def _end(self, reason: str) -> Sequence[Effect]:
        camera, was_running = self._camera, self._is_running
        self._camera, self._is_running = None, False
        if was_running and self._last_frame:
            self._acquisition.show(self._last_frame)
            self._acquisition.stop([INTERRUPTIONS[reason]] if reason in INTERRUPTIONS else [])
        elif was_running:
            self._acquisition.cancel()
        elif camera and reason == "lost":
            self._trouble = reason
        # The page has already turned off a camera that it reports, and may since have turned on another.
        return (TURN_OFF,) if camera and reason in ("", "turned", "fault") else ()
