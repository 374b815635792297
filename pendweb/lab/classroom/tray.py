"""Results that have arrived. They wait here until the teacher's tap puts them into the pool."""

from dataclasses import dataclass
from typing import Literal

from pendweb.experiments.classroom.pool import MOST_GROUPS, entries_of, group_of, id_prefix
from pendweb.experiments.classroom.task import HandIn
from pendweb.formats.notebook import Entry
from pendweb.lab.classroom.lessons import Lessons, unused
from pendweb.lab.events import Handlers, Pressed
from pendweb.lab.view import Button, Part, Rows, Shown, Text, View
from pendweb.words.language import phrase, say

Standing = Literal["new", "again", "same", "older", "namesake", "renamed", "foreign", "full"]
WORDS: dict[Standing, str] = {
    "new": phrase("{group}. Rows: {count}."),
    "again": phrase("{group}. Rows: {count}, in place of their earlier ones."),
    "same": phrase("“{group}” is already in."),
    "older": phrase("{group}: this is older than what they have handed in since."),
    "namesake": phrase("{group}: another device has handed in under this name."),
    "renamed": phrase("{group}: this device has already handed in, as “{other}”."),
    "foreign": phrase("{group}: this is for a task that is not collected here. Open that task's link first."),
    "full": phrase("{group}: the class is full. Remove a group first."),
}
NEED_NO_CHOICE = ("new", "again", "same")
MOST_WAITING = 2 * MOST_GROUPS


@dataclass(frozen=True)
class Arrival:
    standing: Standing
    pool: Entry | None = None
    earlier: tuple[Entry, ...] = ()  # the rows that it would replace
    names: frozenset[str] = frozenset()  # of the groups in the pool


class Tray:
    def __init__(self, handlers: Handlers, lessons: Lessons) -> None:
        self._lessons = lessons
        self._waiting: dict[str, HandIn] = {}
        handlers.on(Pressed, self._add_all, "arrivals-add")
        handlers.on(Pressed, self._settle, "arrival-replace", "arrival-beside", "arrival-discard")

    def receive(self, hand_in: HandIn) -> Text:
        """Of one group's, the latest waits."""
        key, arrival = id_prefix(hand_in), self._judge(hand_in)
        if arrival.standing == "same":
            return Text(_words(hand_in, arrival), state="done")
        if key not in self._waiting and len(self._waiting) >= MOST_WAITING:
            return Text(say("Too many results are waiting. Add or discard them first."), state="failed")
        if key not in self._waiting or hand_in.made_s >= self._waiting[key].made_s:
            self._waiting[key] = hand_in
        if self._lessons.shown is None:
            self._lessons.show(arrival.pool)
        return Text(say("Received from “{group}”.", group=hand_in.group), state="done")

    def view(self) -> View:
        arrivals = {key: self._judge(hand_in) for key, hand_in in self._waiting.items()}
        rows: dict[str, View] = {}
        for key, arrival in arrivals.items():
            state = None if arrival.standing in NEED_NO_CHOICE else "warning"
            row: dict[str, Part] = {"arrival-text": Text(_words(self._waiting[key], arrival), state=state)}
            row |= {"arrival-replace": Button()} if arrival.standing in ("older", "namesake", "renamed") else {}
            has_room = len(arrival.names) < MOST_GROUPS
            row |= {"arrival-beside": Button()} if arrival.standing in ("namesake", "renamed") and has_room else {}
            rows[key] = row
        view: dict[str, Part] = {"tray": Shown(), "arrivals": Rows(rows)} if rows else {}
        is_any_ready = any(arrival.standing in NEED_NO_CHOICE for arrival in arrivals.values())
        return view | ({"arrivals-add": Button()} if is_any_ready else {})

    def _judge(self, hand_in: HandIn) -> Arrival:
        if (pool := self._lessons.find(hand_in.task_id, is_pool=True)) is None:
            return Arrival("foreign")
        entries = self._lessons.store.entries.values()
        rows = [it for it in entries if it.series == pool.series and it.is_typed_row and not it.deleted]
        names, prefix = frozenset(map(group_of, rows)), id_prefix(hand_in)
        if own := sorted((it for it in rows if it.id.startswith(prefix)), key=lambda entry: entry.id):
            arriving = entries_of(hand_in, pool.series, group_of(own[0]))
            is_same = [(it.timing, it.cells) for it in own] == [(it.timing, it.cells) for it in arriving]
            is_older = hand_in.made_s < own[0].created_s
            return Arrival("same" if is_same else "older" if is_older else "again", pool, tuple(own), names)
        if namesake := [it for it in rows if group_of(it).casefold() == hand_in.group.casefold()]:
            return Arrival("namesake", pool, tuple(namesake), names)
        if same_device := [it for it in rows if it.id.startswith(f"{hand_in.task_id}/{hand_in.sender}/")]:
            latest = group_of(max(same_device, key=lambda entry: entry.created_s))
            return Arrival("renamed", pool, tuple(it for it in same_device if group_of(it) == latest), names)
        return Arrival("new" if len(names) < MOST_GROUPS else "full", pool, (), names)

    def _add_all(self, _: Pressed) -> None:
        """Each is judged after the one before it is in, so that two of one name are noticed."""
        for key, hand_in in list(self._waiting.items()):
            if (arrival := self._judge(hand_in)).standing in NEED_NO_CHOICE:
                self._take(key, arrival, group_of(arrival.earlier[0]) if arrival.earlier else hand_in.group)

    def _settle(self, event: Pressed) -> None:
        if (hand_in := self._waiting.get(event.row)) is None:
            return
        arrival = self._judge(hand_in)
        if event.control == "arrival-discard":
            del self._waiting[event.row]
        elif event.control == "arrival-beside":
            self._take(event.row, Arrival("new", arrival.pool), unused(hand_in.group, arrival.names))
        else:
            self._take(
                event.row, arrival, group_of(arrival.earlier[0]) if arrival.standing == "older" else hand_in.group
            )

    def _take(self, key: str, arrival: Arrival, group: str) -> None:
        if arrival.pool is None:
            return
        entries = entries_of(self._waiting.pop(key), arrival.pool.series, group)
        self._lessons.show(arrival.pool)
        if arrival.standing != "same":
            kept = {entry.id for entry in entries}
            removed = [entry for entry in arrival.earlier if entry.id not in kept]
            self._lessons.series.change(say("Added “{group}”.", group=group), entries, removed)


def _words(hand_in: HandIn, arrival: Arrival) -> str:
    other = group_of(arrival.earlier[0]) if arrival.earlier else ""
    return say(WORDS[arrival.standing], group=hand_in.group, count=len(hand_in.rows), other=other)
