"""A run from the live camera: aim, count down, follow, stop."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from pendweb.formats.figures import Point
from pendweb.lab.events import Command, Effect, Send
from pendweb.lab.legacy import Event
from pendweb.lab.measure.bench import Bench
from pendweb.lab.measure.camera import LiveCamera
from pendweb.lab.measure.saving import Autosave
from pendweb.lab.measure.stage import Stage
from pendweb.lab.measure.throttle import Throttle
from pendweb.lab.view import Button, Part, Sentences, Shown, Text, View
from pendweb.records import Caution, Clock, Frame
from pendweb.words import explain
from pendweb.words.language import number, say

# At 60 frames a second, drawing on every other frame leaves time to track them all.
LEAST_OVERLAY_GAP_S = 0.025
TURN_OFF = Command("camera.off")
# Loading the notebook at a run's first save would cost frames.
WAKE_NOTEBOOK = Send("notebook", Event("close"))
INTERRUPTIONS = {
    "hidden": Caution("run-hidden"),
    "lost": Caution("run-camera-lost"),
    "turned": Caution("run-camera-turned"),
    "fault": Caution("run-fault"),
}


class CameraSource:
    """Stop releases the camera, and Start turns it on again where needed."""

    wants_ticks = False

    def __init__(self, bench: Bench, timers_s: dict[str, float]) -> None:
        self._bench, self._timers_s = bench, timers_s
        self._camera: LiveCamera | None = None
        self._last_frame: Frame | None = None
        self._overlays = Throttle(LEAST_OVERLAY_GAP_S)
        self._start_when_on = False
        self._trouble = ""  # "failed" or "lost"

    def handle(self, event: Event) -> Sequence[Effect]:
        match event.name:
            case "frame" if self._camera and isinstance(event.payload, Frame):
                dropped_frames, waiting_frames = event.numbers
                frame = replace(event.payload, is_late=dropped_frames + waiting_frames > 0)
                return self._take(self._camera, frame, int(dropped_frames), event.now_s)
            case "camera-on":
                return (*self._turned_on(event), WAKE_NOTEBOOK)
            case "camera-off" | "stop":
                return self.end(event.text)
            case "camera-failed":
                self._camera, self._start_when_on, self._trouble = None, False, "failed"
            case "start" if self._bench.phase != "running":
                return self._start(event.now_s)
        return ()

    def point_out(self, taps_px: Sequence[Point]) -> Sequence[Effect]:
        if self._bench.phase == "running":
            self._bench.experiment.point_out(taps_px)
        return ()

    def close(self) -> Sequence[Effect]:
        return (TURN_OFF,)

    def view(self) -> View:
        camera, phase = self._camera, self._bench.phase
        if self._trouble == "failed":  # the page has put its own advice on the line
            return {"status": Shown("failed")}
        if self._trouble == "lost":
            advice = say("The camera was lost. Check that it is connected and free, then turn it on again.")
            return {"status": Text(advice, state="failed")}
        if camera is None:
            return {"start": Button(say("Start again"))} if phase == "ended" else {}
        if phase != "running":
            return self._aiming_view(camera)
        if camera.run_time_s < 0:
            waits = self._bench.experiment.needs_its_release
            words = (
                say("Lift the links, and let go after the countdown.")
                if waits
                else say("Let the pendulum go, and step back.")
            )
            return {
                "status": Text(words, state="countdown"),
                "countdown-left": Text(str(math.ceil(-camera.run_time_s))),
            }
        return {"badge": Text(f"{number(camera.run_time_s, '.0f')} s")}

    def _aiming_view(self, camera: LiveCamera) -> View:
        view: dict[str, Part] = {"start": Button(say("Start")), "bench": Shown("aiming")}
        view["status"] = Text(say("Aim at the swing, let the pendulum go, then press Start."), state="aiming")
        if self._bench.experiment.needs_its_release:
            view["status"] = Text(
                say("Aim at the pendulum's whole reach, press Start, then let it go."), state="aiming"
            )
        if camera.advice:
            view["coach"] = Sentences(tuple(map(explain, camera.advice)))
        return view

    def _turned_on(self, event: Event) -> Sequence[Effect]:
        size_px = int(event.numbers[0]), int(event.numbers[1])
        if self._camera and self._bench.phase == "running":
            return (self._camera.order(),) if size_px == self._camera.size_px else self.end("turned")
        self._camera, self._trouble = LiveCamera(size_px, cast(Clock, event.text), *event.numbers[2:]), ""
        self._bench.stage = Stage()
        return self._start(event.now_s) if self._start_when_on else (self._camera.order(),)

    def _start(self, now_s: float) -> Sequence[Effect]:
        self._start_when_on = self._camera is None
        if self._camera is None:
            return (Command("camera.on"),)
        name, self._last_frame, self._overlays = say("Camera run"), None, Throttle(LEAST_OVERLAY_GAP_S)
        self._bench.experiment.begin(name, self._camera.clock)
        self._bench.reset("running", Autosave(name, now_s))
        return (self._camera.start(self._timers_s["countdown"]),)

    def _take(self, camera: LiveCamera, frame: Frame, dropped_frames: int, now_s: float) -> Sequence[Effect]:
        in_run = camera.take(frame)
        if in_run is None:
            return ()
        self._bench.feed(in_run, now_s)
        if self._overlays.allows(in_run.time_s, in_run.is_late):
            self._bench.show(in_run, is_camera=True)
        self._last_frame = in_run
        if 0 < self._timers_s["stop-after"] <= in_run.time_s:
            return self.end("")
        return camera.keep_pace(dropped_frames, frame.is_late)

    def end(self, reason: str) -> Sequence[Effect]:
        camera, self._camera = self._camera, None
        if camera and self._bench.phase == "running":
            if self._last_frame is None:
                self._bench.clear()
            else:
                self._bench.show(self._last_frame)
                self._bench.stop([INTERRUPTIONS[reason]] if reason in INTERRUPTIONS else [])
        elif reason == "lost":
            self._trouble = reason
        # The page has already turned off a camera that it reports, and may since have turned on another.
        return (TURN_OFF,) if camera and reason in ("", "turned", "fault") else ()
