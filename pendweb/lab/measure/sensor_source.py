"""A run from the phone's own gyroscope, with the phone as the bob: hang it, count down, swing, stop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pendweb.experiments.experiment import SensorRecorder, Sight
from pendweb.lab.events import Command, Edited, Effect, Event, Handlers
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.setup_form import SetupForm
from pendweb.lab.measure.source import Source, Use
from pendweb.lab.view import Button, Part, Shown, Text, View
from pendweb.records import Caution, Refusal
from pendweb.words import explain
from pendweb.words.language import number, phrase, say

# A phone has stopped swinging long before, and one that was forgotten must not fill its memory.
LONGEST_RUN_S = 900.0
TURN_OFF = Command("sensor.off")
INTERRUPTIONS = {
    "hidden": Caution("run-screen-off"),
    "missing": Caution("run-sensor-lost"),
    "fault": Caution("run-fault"),
}
TROUBLES = {
    "refused": Refusal("sensor-refused"),
    "missing": Refusal("sensor-missing"),
    "hidden": Refusal("sensor-screen-off"),
}
LIVE_WORDS: dict[Sight, str] = {
    "searching": phrase("Feeling for the swing…"),
    "not-found": phrase("No swing felt yet. Pull the phone a little aside, and let it go."),
    "following": phrase("Measuring. After 20 seconds or more, catch the phone and press Stop."),
}


@dataclass(frozen=True)
class SensorOn(Event):
    """The first reading has come."""


@dataclass(frozen=True)
class SensorOff(Event):
    reason: str  # "user", "refused", "missing" or "hidden"


@dataclass(frozen=True)
class SensorRead(Event):
    """Rows of seven doubles: the time in seconds, the rates about x, y and z in °/s, and the accelerations in m/s²."""

    data: bytes


class SensorSource(Source):
    """Stop turns the sensor off, and Start turns it on again."""

    def __init__(self, handlers: Handlers, acquisition: Acquisition, setup: SetupForm, use: Use) -> None:
        super().__init__(acquisition, setup, use)
        self._timers_s = {"sensor-countdown": 3.0, "sensor-stop-after": 0.0}
        self._recorder: SensorRecorder | None = None  # while a run is under way
        self._is_on = self._start_when_on = False
        self._zero_s: float | None = None
        self._run_time_s = 0.0  # negative during the countdown
        self._trouble: Refusal | None = None
        handlers.on(SensorOn, self._turned_on)
        handlers.on(SensorOff, self._turned_off)
        handlers.on(SensorRead, self._take)
        handlers.on(Edited, self._set_timer, *self._timers_s)

    def start(self, event: Event) -> Sequence[Effect]:
        if self._recorder:
            return ()
        self._start_when_on = not self._is_on
        if not self._is_on:
            return (Command("sensor.on"),)
        self._recorder = self._setup.experiment.sensor_recorder()
        if self._recorder is None:
            return self.close()
        self._zero_s, self._run_time_s = None, -self._timers_s["sensor-countdown"]
        plan = self._setup.take_plan(say("Sensor run"), is_live=True)
        self._acquisition.new_run(plan.with_setup_values({"shape": "phone"}), event.now_s)
        self._acquisition.begin("sensor", recorder=self._recorder)
        return ()

    def get_ready(self) -> Sequence[Effect]:
        return () if self._is_on else (Command("sensor.on"),)

    def stop(self) -> Sequence[Effect]:
        return self._end("")

    def change_kind(self, was_for_this_run: bool, now_s: float) -> Sequence[Effect]:
        """Start is the camera's again."""
        return self._use(Source(self._acquisition, self._setup, self._use))

    def recover(self) -> Sequence[Effect]:
        return self._end("fault") if self._recorder else super().recover()

    def close(self) -> Sequence[Effect]:
        self._recorder, self._is_on, self._start_when_on, self._trouble = None, False, False, None
        return (TURN_OFF,)

    def view(self) -> View:
        if self._trouble:
            return {"status": Text(explain(self._trouble), state="failed")}
        if not self._is_on:
            return {"start": Button(say("Start again"))} if self._acquisition.phase in ("done", "failed") else {}
        if self._recorder is None:
            words = say("Hang the phone as shown, then press Start.")
            view: dict[str, Part] = {"sensor": Shown("ready"), "bench": Shown("aiming"), "start": Button(say("Start"))}
            return view | {"status": Text(words, state="aiming")}
        if self._run_time_s < 0:
            return {
                "sensor": Shown("countdown"),
                "status": Text(say("Pull the phone a little aside, and let it go."), state="countdown"),
                "countdown-left": Text(str(math.ceil(-self._run_time_s))),
            }
        angle_rad = self._recorder.angle_rad
        return {
            "sensor": Shown("running"),
            "sensor-angle": Text(
                "—" if angle_rad is None else number(math.degrees(angle_rad), "+.0f") + "°", angle_rad
            ),
            "status": Text(say(LIVE_WORDS[self._acquisition.sight]), state="running"),
            "badge": Text(f"{number(self._run_time_s, '.0f')} s"),
        }

    def _set_timer(self, event: Edited) -> None:
        self._timers_s[event.control] = float(event.text)

    def _turned_on(self, event: SensorOn) -> Sequence[Effect]:
        effects = self._use(self)
        self._is_on, self._trouble = True, None
        if self._recorder is None:
            self._setup.turn_to_the_next_run()
        return *effects, *(self.start(event) if self._start_when_on else ())

    def _turned_off(self, event: SensorOff) -> Sequence[Effect]:
        """The page has turned it off already, and may since have turned it on again."""
        effects = self._use(self) if event.reason in ("refused", "missing") else ()
        has_a_run = self._recorder is not None and self._run_time_s > 0
        self._end(event.reason)
        self._trouble = None if has_a_run else TROUBLES.get(event.reason)
        return effects

    def _take(self, event: SensorRead) -> Sequence[Effect]:
        readings = np.frombuffer(event.data, "<f8").reshape(-1, 7).T
        if self._recorder is None or not readings.size:
            return ()
        if self._zero_s is None:
            self._zero_s = float(readings[0, 0]) - self._run_time_s
        time_s, end_s = readings[0] - self._zero_s, self._timers_s["sensor-stop-after"] or LONGEST_RUN_S
        self._run_time_s = float(time_s[-1])
        if (in_run := (time_s >= 0) & (time_s <= end_s)).any():
            self._recorder.read(time_s[in_run], np.radians(readings[1:4, in_run]), readings[4:, in_run])
            self._acquisition.take_stock(event.now_s)
        return self._end("") if self._run_time_s >= end_s else ()

    def _end(self, reason: str) -> Sequence[Effect]:
        if self._recorder and self._run_time_s > 0:
            self._acquisition.stop([INTERRUPTIONS[reason]] if reason in INTERRUPTIONS else [])
        elif self._recorder:
            self._acquisition.cancel()
        return self.close()
