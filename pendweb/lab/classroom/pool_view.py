"""The teacher's side of a task: its link, and the graph and the groups of the whole class."""

from collections.abc import Sequence
from dataclasses import replace

from pendweb.experiments.classroom.pool import Pool
from pendweb.experiments.classroom.task import Task
from pendweb.experiments.classroom.working import ASKED_FOR
from pendweb.experiments.series.result import SeriesResult
from pendweb.lab.classroom.lessons import Lessons, task_in
from pendweb.lab.downloads import CsvStyle, report_download
from pendweb.lab.events import Edited, Effect, Handlers, Navigate, Pressed, Send, Toggled
from pendweb.lab.store import SeriesWanted
from pendweb.lab.view import Checkbox, Part, Rows, Sentences, Shown, Text, View
from pendweb.words.language import measured, say

MOST_LISTED_OUTLIERS = 30


class PoolView:
    def __init__(self, handlers: Handlers, lessons: Lessons) -> None:
        self._lessons, self._csv = lessons, CsvStyle()
        self._drawn: tuple[Pool, View] | None = None
        handlers.on(Toggled, self._leave_out, "outlier-left-out")
        handlers.on(Pressed, self._remove, "group-remove")
        handlers.on(Edited, lambda event: self._csv.choose(event.text), "class-csv-style")
        handlers.on(Pressed, self._export, "class-csv", "class-report", "class-notebook")

    def view(self, task: Task) -> View:
        view = {**self._pool(task)[1], **self._lessons.sharing_view(task)}
        return view | {"teacher-side": Shown(), "class-csv-style": self._csv.view()}

    def _pool(self, task: Task) -> tuple[Pool, View]:
        table = self._lessons.series.table
        if self._drawn is None or self._drawn[0].result.table is not table:
            pool = Pool(task, SeriesResult(table, task.graph))
            self._drawn = pool, _pool_view(pool) if table.entries else {"pool-empty": Shown()}
        return self._drawn

    def _leave_out(self, event: Toggled) -> None:
        if entry := self._lessons.store.entries.get(event.row):
            self._lessons.store.put(replace(entry, left_out=event.is_on))

    def _remove(self, event: Pressed) -> None:
        task = task_in(self._lessons.shown)
        for group in self._pool(task)[0].groups if task else ():
            if group.entries[0].id == event.row:
                rows = [replace(entry, deleted=True) for entry in group.entries]
                self._lessons.series.change(say("Deleted “{name}”.", name=group.name), rows)

    def _export(self, event: Pressed) -> Sequence[Effect]:
        if not (task := task_in(self._lessons.shown)):
            return ()
        pool, name = self._pool(task)[0], self._lessons.series.name
        if event.control == "class-notebook":
            return Send("notebook", SeriesWanted(name)), Navigate("notebook")
        if event.control == "class-csv":
            return (self._csv.download(name, *pool.csv_table()),)
        return (report_download(name, pool.report()),)


def _pool_view(pool: Pool) -> View:
    result, entries = pool.result, {entry.id: entry for entry in pool.result.table.entries}
    outliers: dict[str, View] = {
        row_id: {"outlier-text": Text(words), "outlier-left-out": Checkbox(entries[row_id].left_out)}
        for row_id, words in list(pool.outliers.items())[:MOST_LISTED_OUTLIERS]
    }
    view: dict[str, Part] = {
        "pool": Shown(),
        "pool-count": Text(say("Groups: {groups}. Rows: {rows}.", groups=len(pool.groups), rows=len(entries))),
        "pool-groups": pool.groups_table(),
        "pool-warnings": Sentences(pool.warnings),
        "pool-verdict": Text(result.verdict if pool.warnings == result.warnings else ""),
        "removable": Rows({it.entries[0].id: {"group-name": Text(it.name or "—")} for it in pool.groups}),
    }
    view |= {"pool-plot": pool.plot} if pool.plot else {}
    view |= {"outliers-card": Shown(), "outliers": Rows(outliers)} if outliers else {}
    if answer := pool.answer:
        symbol, unit, _ = ASKED_FOR[pool.task.aim]
        is_doubtful = any(not entries[row_id].left_out for row_id in pool.outliers)
        view["pool-answer"] = Text(
            f"{symbol} = {measured(answer, unit)}", answer.value, "warning" * is_doubtful or None
        )
        if is_doubtful:
            view["pool-verdict"] = Text(say("This includes the outliers. Check them, or leave them out."))
    return view
