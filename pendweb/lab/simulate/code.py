"""The #simulate/code panel. The code runs in a worker of its own, so stopping it costs nothing else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

import numpy as np

from pendweb.experiments.programming.exercise import STEPS, Grading
from pendweb.experiments.programming.program import MOST_CHARACTERS, Outcome, python_file, read_outcome, uses_runs
from pendweb.experiments.programming.script import Failure
from pendweb.experiments.programming.texts import REMARKS, TASKS, TITLES, starter
from pendweb.experiments.simulation.odeint import CLASSIC, OdeintRun
from pendweb.experiments.simulation.single_run import ENERGIES
from pendweb.formats.figures import Colour, Curve, Drawing, Plot
from pendweb.formats.notebook import Whole, notebook_bytes
from pendweb.lab.events import (
    Closed,
    Command,
    Download,
    Edited,
    Effect,
    Event,
    Handlers,
    LanguageChanged,
    Navigate,
    Opened,
    Pressed,
    Send,
    Tick,
)
from pendweb.lab.simulate.compare import OdeintOffered
from pendweb.lab.simulate.scene import hanging, link, pivot_pin, plumb_line
from pendweb.lab.store import Store
from pendweb.lab.view import Button, Choice, Field, Part, Rows, Shown, Text, View
from pendweb.records import Floats
from pendweb.words.language import phrase, say

SHEETS = ("exercise", "free")
METHODS: dict[str, tuple[str, Colour]] = {
    "euler": (phrase("Your Euler"), "orange"),
    "rk4": (phrase("Your RK4"), "blue"),
}
TROUBLES = {
    "stopped": phrase("Stopped. Your code is unchanged."),
    "download": phrase("Python could not be started for your code. Check the connection, then run it again."),
    "crash": phrase("Your code used up the memory or went too deep, and was ended. It is unchanged."),
    "too-long": phrase("This code is too long to run. Keep it under 100,000 characters."),
}
PIVOT, STRING, BOB_RADIUS = (200, 14), 170, 11
# Below this an error is rounding, which a logarithmic axis would give half its height to.
LEAST_DRAWN_ERROR_DEG = 1e-10


@dataclass(frozen=True)
class CodeRecalled(Event):
    """What the device kept of each sheet, or None."""

    exercise: str | None = None
    free: str | None = None


@dataclass(frozen=True)
class NotebookRead(Event):
    button: str
    data: bytes


@dataclass(frozen=True)
class CodePrinted(Event):
    """All that is kept of the output so far."""

    text: str


@dataclass(frozen=True)
class CodeEnded(Event):
    outcome: str = ""
    trouble: str = ""


class CodePanel:
    def __init__(self, store: Store) -> None:
        self._store, self._sheet = store, SHEETS[0]
        self._codes: dict[str, str] = {}
        self._replaced: tuple[str, str] | None = None  # a sheet and its code, for undoing
        self._from_link = ""
        self._shared: str | None = None
        self._is_recalled = self._is_running = self._is_still = False
        self._odeint: OdeintRun | None = None
        self._forget_outcome()
        self.handlers = Handlers()
        on = self.handlers.on
        on(Opened, self._open)
        on(Closed, self._close)
        on(OdeintOffered, self._take_odeint)
        on(CodeRecalled, self._recall)
        on(LanguageChanged, lambda _: self._draw())
        on(Edited, self._edit, "code")
        on(Pressed, self._choose_sheet, "sheet-exercise", "sheet-free")
        on(Pressed, self._gather_runs, "run-code", "save-code")
        on(NotebookRead, self._use_code)
        on(Pressed, lambda _: self._stop("stopped"), "stop-code")
        on(CodePrinted, self._print)
        on(CodeEnded, self._end)
        on(Pressed, lambda _: self._replace(self._sheet, starter(self._sheet)), "start-again")
        on(Pressed, lambda _: self._replace(*self._replaced, undoes=True) if self._replaced else (), "undo")
        on(Pressed, self._answer_link, "link-take", "link-drop")
        on(Pressed, self._share, "share-code")
        on(Pressed, self._swing, "swing")
        on(Tick, self._tick)

    @property
    def wants_ticks(self) -> bool:
        return self._swing_start_s is not None

    def handle(self, event: Event) -> Sequence[Effect]:
        return self.handlers.handle(event)

    def view(self) -> View:
        view: dict[str, Part] = {"editor": Shown(self._sheet), "sheet": Choice(self._sheet), **self._figures}
        view |= {f"sheet-{sheet}": Button(pressed=sheet == self._sheet) for sheet in SHEETS}
        view |= {"run-code": Button(enabled=not self._is_running), "stop-code": Button(enabled=self._is_running)}
        view |= {"code-output": Text(self._output_text(), state=self._state()), "code-status": self._status()}
        if self._is_recalled:
            view["code"] = Field(self._code)
        if self._replaced:
            view["undo"] = Button()
        if self._shared == self._code:
            view["link-made"] = Shown()
        if self._from_link and self._from_link not in self._codes.values():
            view |= {"link-card": Shown(), "link-code": Text(self._from_link)}
        if self._outcome.failure and self._ran == self._code:
            view["failed-line"] = Text(str(self._outcome.failure.line))
        if self._outcome.grading and self._outcome.grading.states:
            view |= {"bobs": self._bobs(self._outcome.grading), "swing": Button(pressed=self.wants_ticks)}
        return view

    @property
    def _code(self) -> str:
        return self._codes[self._sheet] if self._sheet in self._codes else starter(self._sheet)

    def _forget_outcome(self) -> None:
        self._outcome, self._printed, self._trouble = Outcome(), "", ""
        self._ran: str | None = None
        self._swing_start_s: float | None = None
        self._swing_s = 0.0
        self._draw()

    def _open(self, event: Opened) -> Sequence[Effect]:
        """Code in a link is only shown."""
        self._from_link, self._is_still = (
            parse_qs(event.query).get("code", [""])[0][:MOST_CHARACTERS],
            event.reduced_motion,
        )
        return (Command("code.open"),)

    def _close(self, _: Closed) -> Sequence[Effect]:
        self._swing_start_s = None
        return *self._stop("stopped"), Command("code.close")

    def _take_odeint(self, event: OdeintOffered) -> None:
        self._odeint = event.access.stored

    def _recall(self, event: CodeRecalled) -> None:
        kept = {sheet: code for sheet in SHEETS if (code := getattr(event, sheet)) is not None}
        self._codes, self._is_recalled = kept | self._codes, True

    def _edit(self, event: Edited) -> Sequence[Effect]:
        self._codes[self._sheet] = event.text
        return (Command("code.keep", {"sheet": self._sheet, "code": event.text}),) if not self._is_recalled else ()

    def _choose_sheet(self, event: Pressed) -> Sequence[Effect]:
        return self._show_sheet(event.control.removeprefix("sheet-"))

    def _show_sheet(self, sheet: str) -> Sequence[Effect]:
        if sheet == self._sheet:
            return ()
        effects, self._sheet = self._stop(""), sheet
        self._forget_outcome()
        return effects

    def _replace(self, sheet: str, code: str, *, undoes: bool = False) -> Sequence[Effect]:
        effects = self._show_sheet(sheet)
        if code != self._code or undoes:
            self._replaced, self._codes[sheet] = None if undoes else (sheet, self._code), code
        return *effects, Command("code.keep", {"sheet": sheet, "code": code})

    def _answer_link(self, event: Pressed) -> Sequence[Effect]:
        code, self._from_link = self._from_link, ""
        effects = self._replace("free", code) if event.control == "link-take" and code else ()
        return *effects, Navigate("simulate/code", quietly=True)

    def _share(self, _: Pressed) -> Sequence[Effect]:
        self._shared = self._code
        return (Command("code.share", {"route": f"simulate/code?{urlencode({'code': self._code}, errors='replace')}"}),)

    def _gather_runs(self, event: Pressed) -> Sequence[Effect]:
        def hand_on(whole: list[Whole]) -> Sequence[Effect]:
            return (Send("code", NotebookRead(event.control, notebook_bytes(whole))),)

        def read() -> Sequence[Effect]:
            run_ids = [entry.id for entry in self._store.entries.values() if entry.run and not entry.deleted]
            return self._store.with_contents(run_ids, hand_on)

        if event.control == "run-code":
            self._forget_outcome()
            self._is_running = True
        if not uses_runs(self._code):
            return self._use_code(NotebookRead(event.control, b""))
        return *self._store.when_listed(read), *self._store.news()

    def _use_code(self, event: NotebookRead) -> Sequence[Effect]:
        if event.button == "save-code":
            return (Download(f"pendulum_{self._sheet}.py", "text/x-python", python_file(self._code, event.data)),)
        if len(self._code) > MOST_CHARACTERS:
            return self._stop("too-long")
        self._ran = self._code
        program = {"code": self._code, "is_exercise": self._sheet == "exercise", "notebook": event.data}
        return (Command("code.run", program),) if self._is_running else ()

    def _stop(self, trouble: str) -> Sequence[Effect]:
        if not self._is_running:
            return ()
        self._is_running, self._trouble = False, trouble
        return (Command("code.stop"),)

    def _print(self, event: CodePrinted) -> None:
        if self._is_running:
            self._printed = event.text

    def _end(self, event: CodeEnded) -> None:
        if not self._is_running:
            return
        self._is_running, self._trouble = False, event.trouble
        self._outcome = read_outcome(event.outcome) if event.outcome else Outcome()
        self._draw()
        if self._outcome.grading and self._outcome.grading.states and not self._is_still:
            self._swing_start_s = event.now_s

    def _swing(self, event: Pressed) -> None:
        self._swing_start_s = None if self.wants_ticks else event.now_s - self._swing_s % CLASSIC.duration_s

    def _tick(self, event: Tick) -> None:
        if self._swing_start_s is not None:
            self._swing_s = min(event.now_s - self._swing_start_s, CLASSIC.duration_s)
            if self._swing_s == CLASSIC.duration_s:
                self._swing_start_s = None

    def _state(self) -> str:
        if self._is_running:
            return "running"
        return "failed" if self._trouble or self._outcome.failure else "idle" if self._ran is None else "done"

    def _output_text(self) -> str:
        ending = say(TROUBLES[self._trouble]) if self._trouble else _failure_text(self._outcome.failure)
        return "\n".join(filter(None, (self._printed.rstrip("\n"), ending)))

    def _status(self) -> Text:
        grading, state = self._outcome.grading, self._state()
        if state == "running":
            return Text(say("Running…"), state=state)
        if state == "failed":
            return Text(
                say(TROUBLES[self._trouble]) if self._trouble else say("Your code has an error. See below."),
                state=state,
            )
        if state == "idle" or self._ran != self._code:
            return Text(say("Write your code, then press Run."), state="idle")
        if grading is None:
            return Text(say("Your code has run."), state=state)
        return Text(say("{passed} of {count} steps are right.", passed=grading.passed, count=len(STEPS)), state=state)

    def _draw(self) -> None:
        grading = self._outcome.grading or Grading()
        plots = (*_exercise_plots(grading, self._odeint), *self._outcome.plots)
        self._figures: View = {
            "steps": Rows({step: _step_view(index, step, grading) for index, step in enumerate(STEPS)}),
            "plots": Rows({f"{index} {plot.y_label}": {"plot": plot} for index, plot in enumerate(plots)}),
        }

    def _bobs(self, grading: Grading) -> Drawing:
        row = round(self._swing_s / CLASSIC.dt_s)
        angles_rad = {method: float(states[min(row, len(states) - 1), 0]) for method, states in grading.states.items()}
        bobs = [
            link(PIVOT, hanging(PIVOT, STRING, angle_rad), BOB_RADIUS, METHODS[method][1])
            for method, angle_rad in angles_rad.items()
            if math.isfinite(angle_rad)
        ]
        shapes = plumb_line(PIVOT, STRING), *(shape for bob in bobs for shape in bob), pivot_pin(PIVOT)
        return Drawing(400, 200, shapes, say("A bob for each of your methods, in the colour of its curve."))


def _failure_text(failure: Failure | None) -> str:
    if failure is None:
        return ""
    place = say("Line {line}: {source}", line=failure.line, source=failure.source) if failure.line else ""
    return "\n".join(filter(None, (place, failure.message)))


def _step_view(index: int, step: str, grading: Grading) -> View:
    state = "right" if index < grading.passed else "current" if index == grading.passed else "waiting"
    view: dict[str, Part] = {"step": Shown(state), "step-title": Text(say(TITLES[step]))}
    if state == "current":
        view["step-task"] = Text(say(TASKS[step]))
    if index < len(grading.remarks):
        remark = grading.remarks[index]
        view["step-remark"] = Text(say(REMARKS[remark.code], **remark.facts), state=remark.code)
    return view


def _exercise_plots(grading: Grading, odeint: OdeintRun | None) -> tuple[Plot, ...]:
    if not grading.states:
        return ()
    time_s = CLASSIC.report_times_s()
    exact_deg = np.degrees(CLASSIC.release.pendulum.frictionless_swing(time_s, *CLASSIC.release.state)[0])
    angles_deg = {
        (say(METHODS[method][0]), METHODS[method][1]): np.degrees(states[:, 0])
        for method, states in grading.states.items()
    }
    if odeint:
        angles_deg["odeint", "green"] = np.degrees(odeint.states[0])

    def curve(label: str, values: Floats, colour: Colour) -> Curve:
        return Curve(label, time_s[: len(values)], np.where(np.isfinite(values), values, np.nan), colour)

    angles = [curve(label, values, colour) for (label, colour), values in angles_deg.items()]
    errors = [
        curve(it.label, np.maximum(np.abs(it.y - exact_deg[: len(it.y)]), LEAST_DRAWN_ERROR_DEG), it.colour)
        for it in angles
    ]
    exact = Curve(say("Exact"), time_s, exact_deg, "ink", "dashed")
    plots = [
        Plot(say("Time (s)"), say("Angle (°)"), (*angles, exact), say("Curves that agree lie on top of each other.")),
        Plot(
            say("Time (s)"),
            say("Error (°)"),
            tuple(errors),
            say("How far each is from the exact solution."),
            log_y=True,
        ),
    ]
    if grading.energies is not None:
        curves = (
            curve(say(label), values, colour)
            for (label, colour), values in zip(ENERGIES.values(), grading.energies.T, strict=True)
        )
        plots.append(
            Plot(say("Time (s)"), say("Energy (J)"), tuple(curves), say("Your energies, along your RK4's swing."))
        )
    return tuple(plots)
