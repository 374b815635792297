"""All the panels together: one event in, and out come the parts that changed and what the page must do."""

import json
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from pendweb.formats.figures import Plot
from pendweb.lab.events import Command, Download, Event, LanguageChanged, Navigate, Panel, PlotWanted, Send
from pendweb.lab.view import Part, Rows
from pendweb.words.answers import hide_answers
from pendweb.words.language import Language, use_language

PageEffect = Download | Navigate | Command


@dataclass(frozen=True)
class LanguageChosen(Event):
    """For the whole laboratory. The catalogue is the text of the language's file."""

    code: str
    catalogue: str

    @property
    def language(self) -> Language:
        catalogue = json.loads(self.catalogue)
        return Language(self.code, catalogue["decimal_mark"], catalogue["translations"], audience="page")


@dataclass(frozen=True)
class Reply:
    """Changes are by panel, then by part; None hides a part. Each effect comes with the panel that asked for it."""

    changes: Mapping[str, Mapping[str, Part | None]]
    effects: tuple[tuple[str, PageEffect], ...]
    ticking: tuple[str, ...]


class Laboratory:
    """Makes each panel when it is first needed, so that a visit loads only the code that it uses.

    Where `make_panel` cannot give a panel yet, what other panels send to it waits.
    """

    def __init__(self, make_panel: Callable[[str], Panel | None]) -> None:
        self._make_panel = make_panel
        self._panels: dict[str, Panel] = {}
        self._shown: dict[str, Mapping[str, Part | None]] = {}
        self._waiting: list[Send] = []
        self._hides_answers = False

    def panel(self, name: str) -> Panel | None:
        if name not in self._panels and (panel := self._make_panel(name)):
            # The HTML shows a panel's first view, whose parts must be hidden if its first event takes them away.
            self._panels[name], self._shown[name] = panel, dict.fromkeys(panel.view())
        return self._panels.get(name)

    def dispatch(self, panel_name: str, *events: Event) -> Reply:
        waiting, self._waiting = self._waiting, []
        return self._settle(deque([*waiting, *(Send(panel_name, event) for event in events)]), events[-1].now_s)

    def speak(self, language: Language, now_s: float) -> Reply:
        """Change the language, and send every view again."""
        use_language(language)
        self._shown = {name: dict.fromkeys(view) for name, view in self._shown.items()}
        return self._settle(deque(Send(name, LanguageChanged()) for name in self._panels), now_s)

    def _settle(self, pending: deque[Send], now_s: float) -> Reply:
        try:
            pending += self._follow_the_task()
            return self._answer(pending, now_s)
        finally:
            hide_answers(False)

    def _follow_the_task(self) -> list[Send]:
        """When a task hides the answers or gives them back, what the panels have worded is out of date."""
        were_hidden, self._hides_answers = (
            self._hides_answers,
            getattr(self._panels.get("store"), "hides_answers", False),
        )
        hide_answers(self._hides_answers)
        return [Send(name, LanguageChanged()) for name in self._panels] if were_hidden != self._hides_answers else []

    def _answer(self, pending: deque[Send], now_s: float) -> Reply:
        effects: list[tuple[str, PageEffect]] = []
        touched = set()
        while pending:
            message = pending.popleft()
            panel = self.panel(message.panel)
            if panel is None:
                self._waiting.append(message)
                continue
            touched.add(message.panel)
            event = message.event if message.event.now_s == now_s else replace(message.event, now_s=now_s)
            for effect in self._saved(message.panel, event) if isinstance(event, PlotWanted) else panel.handle(event):
                if isinstance(effect, Send):
                    pending.append(effect)
                else:
                    effects.append((message.panel, effect))
            pending += self._follow_the_task()
        changes = {name: self._changes(name) for name in touched}
        return Reply(changes, tuple(effects), tuple(name for name, panel in self._panels.items() if panel.wants_ticks))

    def _saved(self, panel: str, wanted: PlotWanted) -> tuple[PageEffect, ...]:
        from pendweb.lab.saved_plots import saved_plot  # few visits save a plot

        view, path = self._shown[panel], wanted.path
        while len(path) > 1 and isinstance(rows := view.get(path[0]), Rows):
            view, path = rows.views.get(path[1], {}), path[2:]
        return (saved_plot(plot, wanted),) if isinstance(plot := view.get(path[0]), Plot) else ()

    def _changes(self, name: str) -> dict[str, Part | None]:
        before, now = self._shown.get(name, {}), dict(self._panels[name].view())
        self._shown[name] = now
        changed = {key: part for key, part in now.items() if (old := before.get(key)) is not part and old != part}
        return {**dict.fromkeys(before.keys() - now.keys()), **changed}
