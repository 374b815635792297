"""The #class panel. A link, a code or a file only ever makes an offer, which a tap takes up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pendweb.experiments.classroom.links import LONGEST_TEXT, Unreadable, read_all
from pendweb.experiments.classroom.qr import read_qr
from pendweb.experiments.classroom.task import HandIn, Task
from pendweb.lab.classroom.group import GroupView
from pendweb.lab.classroom.lessons import Lessons, task_in
from pendweb.lab.classroom.pool_view import PoolView
from pendweb.lab.classroom.task_form import VARIED, TaskForm
from pendweb.lab.classroom.tray import Tray
from pendweb.lab.events import (
    Closed,
    Command,
    Edited,
    Effect,
    Event,
    FilePicked,
    Handlers,
    LanguageChanged,
    Navigate,
    Opened,
    Pressed,
)
from pendweb.lab.store import EntriesChanged, Store
from pendweb.lab.view import Button, Choice, Field, Part, Shown, Text, View
from pendweb.records import Frame
from pendweb.words.language import say


@dataclass(frozen=True)
class SiteKnown(Event):
    address: str


@dataclass(frozen=True)
class ScanFrame(Event):
    frame: Frame


@dataclass(frozen=True)
class TextPasted(Event):
    text: str


class ClassPanel:
    wants_ticks = False

    def __init__(self, store: Store) -> None:
        store.watchers.append("class")
        self._store, self.handlers = store, Handlers()
        handlers, self._lessons = self.handlers, Lessons(store, self._offer_undo)
        self._form, self._tray = TaskForm(handlers), Tray(handlers, self._lessons)
        self._group, self._pool = GroupView(handlers, self._lessons), PoolView(handlers, self._lessons)
        self._offered: Task | None = None
        self._news: Text | None = None
        self._undos: list[Callable[[], None]] = []
        self._is_open = self._news_is_fresh = False
        self._last_scanned, self._links = "", Field("")
        self._view: View | None = None  # kept while frames and the store's receipts come
        self._edition = store.edition
        handlers.on(Opened, self._open)
        handlers.on(Closed, self._close)
        handlers.on(LanguageChanged, lambda _: self._tell(None))
        handlers.on(SiteKnown, self._note_site)
        handlers.on(ScanFrame, self._scan)
        handlers.on(TextPasted, lambda event: self._receive(event.text))
        handlers.on(Edited, self._type_links, "links")
        handlers.on(Pressed, self._read_links, "links-read")
        handlers.on(FilePicked, self._read_file, "results-file")
        handlers.on(Edited, self._choose, "lesson")
        handlers.on(Pressed, lambda event: store.when_listed(lambda: self._make(event)), "task-make")
        handlers.on(Pressed, self._take_up, "join", "collect", "decline")
        handlers.on(Pressed, self._undo, "undo")
        handlers.on(Pressed, lambda _: self._tell(None), "news-close")

    def handle(self, event: Event) -> Sequence[Effect]:
        self._group.now_s, self._news_is_fresh = event.now_s, False
        if not isinstance(event, ScanFrame | EntriesChanged):
            self._view = None
        return [*self.handlers.handle(event), *self._store.news()]

    def view(self) -> View:
        if not (self._is_open and self._store.is_listed):
            return {}
        if self._view is None or self._edition != self._store.edition:
            self._view, self._edition = self._new_view(), self._store.edition
        return self._view

    def _new_view(self) -> View:
        view: dict[str, Part] = {**self._tray.view(), "links": self._links}
        if self._news:
            view |= {"class-news": Shown(self._news.state), "class-status": self._news}
            view |= {"undo": Button()} if self._undos else {}
        if self._offered:
            return {**view, **_brief(self._offered), "offer": Shown()}
        shown = self._lessons.shown
        if names := [entry.series for entry in self._lessons.all()]:
            options = (*((name, name) for name in names), ("", say("Write a new task")))
            view["lesson"] = Choice(shown.series if shown else "", options)
        if not (shown and shown.lesson and (task := task_in(shown))):
            return {**view, **self._form.view()}
        side = self._pool.view(task) if shown.lesson.is_pool else self._group.view(task, shown.lesson)
        return {**view, **_brief(task), **side}

    def _open(self, event: Opened) -> Sequence[Effect]:
        def follow_the_link() -> None:
            self._view = None
            if joined := self._store.joined or (None if self._lessons.shown else next(iter(self._lessons.all()), None)):
                self._lessons.show(joined)
            if event.query:
                self._receive(event.query)

        self._is_open = True
        return Command("classroom.open"), *self._store.when_listed(follow_the_link)

    def _close(self, _: Closed) -> None:
        self._is_open, self._offered, self._last_scanned = False, None, ""
        self._tell(None)

    def _note_site(self, event: SiteKnown) -> None:
        self._lessons.site = event.address

    def _scan(self, event: ScanFrame) -> None:
        """A phone that stays before the camera is read once."""
        if (text := read_qr(event.frame.pixels)) and text != self._last_scanned:
            self._last_scanned, self._view = text, None
            self._receive(text)

    def _type_links(self, event: Edited) -> None:
        self._links = Field(event.text[: LONGEST_TEXT + 1])

    def _read_links(self, _: Pressed) -> None:
        self._receive(self._links.text)
        if self._news is None or self._news.state != "failed":
            self._links = Field("")

    def _read_file(self, event: FilePicked) -> None:
        self._receive(event.data[: LONGEST_TEXT + 1].decode("latin-1"), f"{event.name}: ")  # a link is ASCII

    def _receive(self, text: str, source: str = "") -> None:
        news: list[Text] = []
        for found in read_all(text):
            if isinstance(found, Unreadable):
                news.append(Text(source + say(found.args[0]), state="failed"))
            elif isinstance(found, HandIn):
                news.append(self._tray.receive(found))
            else:
                self._offer(found)
        failures = [each for each in news if each.state == "failed"]
        if source and self._news and self._news.state == "failed" and not failures:
            return  # of several files, the one that failed must not pass unseen
        self._tell(next(iter(failures or news[::-1]), None))

    def _offer(self, task: Task) -> None:
        joined = self._lessons.find(task.id, is_pool=False)
        if joined and joined.lesson and joined.lesson.is_joined:
            self._lessons.show(joined)
        else:
            self._offered = task

    def _take_up(self, event: Pressed) -> Sequence[Effect]:
        task, self._offered = self._offered, None
        effects: list[Effect] = [Navigate("class", quietly=True)]
        if task and event.control == "collect":
            self._lessons.collect(task, event.now_s)
        elif task and event.control == "join":
            effects += self._lessons.join(task, event.now_s)
        return effects

    def _make(self, event: Pressed) -> None:
        if self._lessons.shown is None and (task := self._form.task()):  # a double tap makes one
            self._lessons.collect(task, event.now_s)

    def _choose(self, event: Edited) -> None:
        self._lessons.series.wanted_name = event.text
        self._tell(None)

    def _offer_undo(self, news: str, undo: Callable[[], None]) -> None:
        """All that one tap did is told and undone together."""
        undos, self._news_is_fresh = [undo, *(self._undos if self._news_is_fresh else ())], True
        news = say("Groups added: {count}.", count=len(undos)) if len(undos) > 1 else news
        self._news, self._undos = Text(news, state="done"), undos

    def _undo(self, _: Pressed) -> None:
        for undo in self._undos:
            undo()
        self._last_scanned = ""
        self._tell(None)

    def _tell(self, news: Text | None) -> None:
        self._news, self._undos = news, []


def _brief(task: Task) -> View:
    varied = task.own_name if task.varied == "own" else say(VARIED[task.varied])
    facts = [say("Each group varies: {quantity}.", quantity=varied), say("Answers are hidden.") * task.hides_answers]
    return {
        "brief": Shown(),
        "brief-title": Text(task.title),
        "brief-instructions": Text(task.instructions),
        "brief-facts": Text(" ".join(facts).strip()),
    }
