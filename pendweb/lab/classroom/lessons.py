"""The tasks on this device. Each is a series of the notebook, whose definition holds the task."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count

from pendweb.experiments.classroom.links import query_of, read_all
from pendweb.experiments.classroom.pool import pooled_columns
from pendweb.experiments.classroom.qr import qr_pixels
from pendweb.experiments.classroom.task import HandIn, Task
from pendweb.experiments.series.rows import series_name
from pendweb.experiments.series.table import new_definition
from pendweb.formats.notebook import Entry, new_id
from pendweb.formats.notebook.series import Lesson
from pendweb.lab.events import Effect, Send
from pendweb.lab.notebook.open_series import OpenSeries
from pendweb.lab.store import KindWanted, Store
from pendweb.lab.view import Field, Picture, Shown, View
from pendweb.words.language import say


class Lessons:
    def __init__(self, store: Store, tell: Callable[[str, Callable[[], None]], None]) -> None:
        self.store, self.series = store, OpenSeries(store, tell)
        self.site = ""  # its address, once the page has told it

    def all(self) -> list[Entry]:
        """The newest first."""
        kept = (entry for entry in self.store.lessons.values() if task_in(entry))
        return sorted(kept, key=lambda entry: -entry.created_s)

    @property
    def shown(self) -> Entry | None:
        return next((entry for entry in self.all() if entry.series == self.series.wanted_name), None)

    def show(self, definition: Entry | None) -> None:
        self.series.wanted_name = definition.series if definition else ""

    def find(self, task_id: str, *, is_pool: bool) -> Entry | None:
        fitting = (entry for entry in self.all() if entry.lesson and entry.lesson.is_pool == is_pool)
        return next((entry for entry in fitting if (task := task_in(entry)) and task.id == task_id), None)

    def collect(self, task: Task, now_s: float) -> None:
        name, lesson = say("{title}: the class", title=task.title), Lesson(query_of(task), is_pool=True)
        self.show(self.find(task.id, is_pool=True) or self._add(task, name, lesson, now_s))

    def join(self, task: Task, now_s: float) -> Sequence[Effect]:
        """In place of any other."""
        lesson = Lesson(query_of(task), hides_answers=task.hides_answers, sender=new_id()[:8])
        joined = self.find(task.id, is_pool=False) or self._add(task, task.title, lesson, now_s)
        for entry in self.all():
            self.edit(entry, is_joined=entry.id == joined.id)
        self.show(joined)
        return (set_up_measure(task),) if task.place == "lab" else ()

    def edit(self, definition: Entry, **changes: object) -> None:
        if definition.lesson and (lesson := replace(definition.lesson, **changes)) != definition.lesson:  # type: ignore[arg-type]
            self.store.put(replace(definition, lesson=lesson))

    def link(self, record: Task | HandIn) -> str:
        return f"{self.site}#class?{query_of(record)}"

    def sharing_view(self, record: Task | HandIn) -> View:
        if not self.site:
            return {}
        link = self.link(record)
        code = _code(link)
        return {"sharing": Shown(), "link": Field(link), **({"qr": code} if code else {"no-qr": Shown()})}

    def _add(self, task: Task, name: str, lesson: Lesson, now_s: float) -> Entry:
        name = unused(series_name(name), {"", *self.series.names})
        columns = pooled_columns(task) if lesson.is_pool else task.columns
        definition = replace(new_definition(name), created_s=now_s, columns=columns, graph=task.graph, lesson=lesson)
        self.store.put(definition)
        return self.store.entries[definition.id]


def task_in(definition: Entry | None) -> Task | None:
    return _task(definition.lesson.task) if definition and definition.lesson else None


def set_up_measure(task: Task) -> Send:
    return Send("measure", KindWanted("spring" if task.aim == "spring" else "simple"))


def unused(name: str, taken: Iterable[str]) -> str:
    folded = {each.casefold() for each in taken}
    numbered = (f"{name} ({number})".strip() if number > 1 else name for number in count(1))
    return next(each for each in numbered if each.casefold() not in folded)


@lru_cache(maxsize=64)
def _task(query: str) -> Task | None:
    return task if isinstance(task := read_all(query)[0], Task) else None


@lru_cache(maxsize=2)
def _code(link: str) -> Picture | None:
    return None if (pixels := qr_pixels(link)) is None else Picture(pixels)
