"""A group's side of a task: its rows, its own working, and handing in."""

import math
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote, urlencode

from pendweb.experiments.classroom.task import (
    LARGEST_VALUE,
    LONGEST_NAME,
    MOST_ROWS,
    OWN,
    HandIn,
    Task,
    complete_rows,
    handed_row,
)
from pendweb.experiments.classroom.working import ASKED_FOR, Feedback, working_of
from pendweb.experiments.run import title_of
from pendweb.experiments.series.result import SeriesResult
from pendweb.experiments.series.table import PERIOD
from pendweb.formats.figures import Table
from pendweb.formats.notebook.plain import WrongShape
from pendweb.formats.notebook.series import Cell, Lesson
from pendweb.lab.classroom.lessons import Lessons, set_up_measure, task_in
from pendweb.lab.downloads import file_stem
from pendweb.lab.events import Download, Edited, Effect, Handlers, Navigate, Pressed, Send, Toggled
from pendweb.lab.store import SeriesWanted
from pendweb.lab.view import Button, Field, Part, Rows, Shown, Text, View
from pendweb.records import Refusal
from pendweb.words import explain
from pendweb.words.language import current_language, number, say
from pendweb.words.numbers import NumberRule, as_decimal, significant

WORKED_OUT = NumberRule(least=1 / LARGEST_VALUE, most=LARGEST_VALUE, positive=True)
OWN_VALUE = NumberRule(least=-LARGEST_VALUE, most=LARGEST_VALUE)


class GroupView:
    def __init__(self, handlers: Handlers, lessons: Lessons) -> None:
        self._lessons = lessons
        self._drawn: tuple[object, SeriesResult | None] = None, None
        self._hand_in: HandIn | None = None
        self._checked: object = None  # what was typed then, so that nobody is corrected in the middle of a number
        self._typed_values: dict[str, Field] = {}
        self._is_handing_in = False
        self.now_s = 0.0
        handlers.on(Edited, self._type, "group", "gradient", "answer")
        handlers.on(Edited, self._type_value, "own-value")
        handlers.on(Pressed, self._check, "check")
        handlers.on(Pressed, self._go, "go-measure", "go-notebook", "go-play")
        handlers.on(Pressed, self._open_hand_in, "hand-in")
        handlers.on(Pressed, self._download, "hand-in-file")
        handlers.on(Pressed, self._leave_or_rejoin, "leave", "rejoin")

    def view(self, task: Task, lesson: Lesson) -> View:
        result = self._result(task)
        view: dict[str, Part] = {"group-side": Shown(), "group": Field(lesson.texts.get("group", ""))}
        if not lesson.is_joined:
            view["rejoin"] = Button()
        elif task.place == "lab":
            view |= {"leave": Button(), "go-measure": Button(), "go-notebook": Button()}
        else:
            view |= {"leave": Button(), "go-play": Button()}
        view |= {"hidden-note": Shown()} if lesson.is_joined and lesson.hides_answers else {}
        if result.table.entries:
            view |= self._rows_view(task, result)
        if task.aim in ASKED_FOR:
            view |= self._working_view(task, lesson, result)
        return {**view, **self._hand_in_view(task, lesson)}

    def _result(self, task: Task) -> SeriesResult:
        table = self._lessons.series.table
        if self._drawn[0] != (basis := (table, current_language().code)) or self._drawn[1] is None:
            self._drawn = basis, (result := SeriesResult(table, task.graph))
            return result
        return self._drawn[1]

    def _rows_view(self, task: Task, result: SeriesResult) -> View:
        view: dict[str, Part] = {"own-rows": _rows_table(result), "own-data": Shown()}
        view |= {"own-plot": plot} if (plot := result.figure()) else {}
        if task.varied == "own":
            heading = result.table.columns[OWN].heading if OWN in result.table.columns else task.own_name
            fields: dict[str, View] = {}
            for entry in result.table.entries[:MOST_ROWS]:
                stored = Field(" ".join(map(number, entry.cells.get(OWN, Cell()).values)))
                label = Text(f"{title_of(entry)}: {heading}")
                fields[entry.id] = {"own-label": label, "own-value": self._typed_values.get(entry.id, stored)}
            view["own-values"] = Rows(fields)
        return view

    def _working_view(self, task: Task, lesson: Lesson, result: SeriesResult) -> View:
        symbol, unit, gradient_unit = ASKED_FOR[task.aim]
        (gradient, gradient_field), (answer, answer_field) = (_worked_out(lesson, it) for it in ("gradient", "answer"))
        view: dict[str, Part] = {
            "working": Shown(),
            "gradient": gradient_field,
            "gradient-unit": Text(gradient_unit),
            "answer": answer_field,
            "answer-label": Text(say("Your {symbol}", symbol=symbol)),
            "answer-unit": Text(unit),
        }
        if self._checked != lesson.texts:
            return view
        if (working := working_of(task, result.table)) is None:
            feedback = [Feedback(False, say("Your rows do not fix a gradient yet. Add more, or check those you have."))]
        else:
            feedback = [working.about_gradient(gradient)] if gradient else []
            feedback += [working.about_answer(answer, gradient)] if answer else []
        feedback = feedback or [Feedback(False, say("Type what you have worked out first."))]
        texts = (Text(each.words, state="done" if each.follows else "warning") for each in feedback)
        return view | {"feedback": Rows({str(at): {"feedback-text": text} for at, text in enumerate(texts)})}

    def _hand_in_view(self, task: Task, lesson: Lesson) -> View:
        if not self._is_handing_in:
            return {"hand-in": Button()}
        if isinstance(hand_in := self._made(task, lesson), str):
            return {"hand-in": Button(), "hand-in-note": Text(hand_in, state="warning")}
        note = say("Rows of “{group}” to hand in: {count}.", group=hand_in.group, count=len(hand_in.rows))
        if lacking := int(self._lessons.series.table.used.sum()) - len(hand_in.rows):
            note += " " + say("Rows that lack a value for the graph, and stay behind: {count}.", count=lacking)
        view: View = {"hand-in-note": Text(note, state="warning" if lacking else "done"), "hand-in-file": Button()}
        return {**view, **self._lessons.sharing_view(hand_in)}

    def _made(self, task: Task, lesson: Lesson) -> HandIn | str:
        """Or what is missing. It keeps its time, and so its code, until something in it changes."""
        table, group = self._lessons.series.table, " ".join(lesson.texts.get("group", "").split())[:LONGEST_NAME]
        rows = complete_rows(task, table)
        if not group:
            return say("Type your group's name first.")
        if not rows:
            return say("No row has both values of the graph yet. Measure first.")
        if len(rows) > MOST_ROWS:
            return say("A group can hand in {most} rows. Leave some out in the Notebook.", most=MOST_ROWS)
        try:
            handed = tuple(handed_row(task, table, at) for at in rows)
            numbers = (_worked_out(lesson, name)[0] for name in ("gradient", "answer"))
            hand_in = HandIn(task.id, lesson.sender, int(self.now_s), group, handed, *numbers)
        except (Refusal, WrongShape):
            return say("A row holds a value that no pendulum has. Correct it in the Notebook.")
        if self._hand_in is None or replace(hand_in, made_s=self._hand_in.made_s) != self._hand_in:
            earliest_s = self._hand_in.made_s + 1 if self._hand_in else 0
            self._hand_in = replace(hand_in, made_s=max(hand_in.made_s, earliest_s))
        return self._hand_in

    def _type(self, event: Edited) -> None:
        if (shown := self._lessons.shown) and shown.lesson:
            text = event.text[:LONGEST_NAME].encode(errors="ignore").decode()
            self._lessons.edit(shown, texts={**shown.lesson.texts, event.control: text})

    def _type_value(self, event: Edited) -> None:
        store = self._lessons.store
        try:
            value = OWN_VALUE.read(event.text)
        except Refusal as refusal:
            self._typed_values[event.row] = Field(event.text, explain(refusal))
            return
        self._typed_values.pop(event.row, None)
        if entry := store.entries.get(event.row):
            store.put(replace(entry, cells={**entry.cells, OWN: Cell(() if value is None else (value,))}))

    def _check(self, _: Pressed) -> None:
        shown = self._lessons.shown
        self._checked = shown.lesson.texts if shown and shown.lesson else None

    def _go(self, event: Pressed) -> Sequence[Effect]:
        if not ((shown := self._lessons.shown) and shown.lesson and (task := task_in(shown))):
            return ()
        if event.control == "go-measure":
            return set_up_measure(task), Navigate("measure")
        if event.control == "go-notebook":
            events = SeriesWanted(shown.series), Toggled("row-form", is_on=True)
            return *(Send("notebook", each) for each in events), Navigate("notebook")
        query = {"series": shown.series, "group": shown.lesson.texts.get("group", ""), "planet": task.place}
        query |= {"mystery": str(1 + int(task.id, 16) % 9999)} if task.place == "unknown" else {}  # one for the class
        return (Navigate(f"simulate/play?{urlencode(query, quote_via=quote)}"),)

    def _open_hand_in(self, _: Pressed) -> None:
        self._is_handing_in = True

    def _download(self, _: Pressed) -> Sequence[Effect]:
        shown = self._lessons.shown
        if not (shown and shown.lesson and (task := task_in(shown))):
            return ()
        if isinstance(hand_in := self._made(task, shown.lesson), str):
            return ()
        text = f"{task.title}\n{hand_in.group}\n{self._lessons.link(hand_in)}\n"
        return (Download(f"{file_stem(f'{hand_in.group} {task.title}')}.txt", "text/plain", text.encode()),)

    def _leave_or_rejoin(self, event: Pressed) -> Sequence[Effect]:
        if (shown := self._lessons.shown) and (task := task_in(shown)):
            if event.control == "rejoin":
                return self._lessons.join(task, event.now_s)
            self._lessons.edit(shown, is_joined=False)
        return ()


def _rows_table(result: SeriesResult) -> Table:
    """Only what is plotted, and the period, so that it fits a phone. The Notebook has the rest."""
    table, graph = result.table, result.graph
    columns = [table.columns[key] for key in dict.fromkeys((graph.x, PERIOD, graph.y)) if key in table.columns]
    values = zip(*(column.values[table.used].tolist() for column in columns), strict=True)
    rows = (tuple("" if math.isnan(it) else significant(it, 4, keeps_zeros=True) for it in row) for row in values)
    return Table(tuple(column.short_heading for column in columns), tuple(rows))


def _worked_out(lesson: Lesson, name: str) -> tuple[float | None, Field]:
    """No gradient here has thousands, so 4,024 is a decimal in any language."""
    text = lesson.texts.get(name, "")
    try:
        return WORKED_OUT.read(as_decimal(text)), Field(text)
    except Refusal as refusal:
        return None, Field(text, explain(refusal))
