"""All the panels together: one event in, and out come the parts that changed and what the page must do."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from pendweb.lab.events import Command, Download, Event, Navigate, Panel, Send
from pendweb.lab.view import Part, View
from pendweb.words.language import Language, use_language

PageEffect = Download | Navigate | Command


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
        self._shown: dict[str, View] = {}
        self._waiting: list[Send] = []

    def dispatch(self, panel_name: str, event: Event) -> Reply:
        waiting, self._waiting = self._waiting, []
        return self._settle(deque([*waiting, Send(panel_name, event)]), event.now_s)

    def speak(self, language: Language, now_s: float) -> Reply:
        """Change the language, and send every view again."""
        use_language(language)
        self._shown.clear()
        return self._settle(deque(Send(name, Event("language")) for name in self._panels), now_s)

    def _settle(self, pending: deque[Send], now_s: float) -> Reply:
        effects: list[tuple[str, PageEffect]] = []
        touched = set()
        while pending:
            message = pending.popleft()
            panel = self._panels.get(message.panel) or self._make_panel(message.panel)
            if panel is None:
                self._waiting.append(message)
                continue
            self._panels[message.panel] = panel
            touched.add(message.panel)
            for effect in panel.handle(replace(message.event, now_s=now_s)):
                if isinstance(effect, Send):
                    pending.append(effect)
                else:
                    effects.append((message.panel, effect))
        changes = {name: self._changes(name) for name in touched}
        return Reply(changes, tuple(effects), tuple(name for name, panel in self._panels.items() if panel.wants_ticks))

    def _changes(self, name: str) -> dict[str, Part | None]:
        before, now = self._shown.get(name, {}), dict(self._panels[name].view())
        self._shown[name] = now
        changed = {key: part for key, part in now.items() if (old := before.get(key)) is not part and old != part}
        return {**dict.fromkeys(before.keys() - now.keys()), **changed}
