"""Untyped events, and the adapter that feeds them to the panels that have no `Handlers` of their own yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pendweb.lab import events
from pendweb.lab.view import View

NAMES = {events.Closed: "close", events.Tick: "tick", events.LanguageChanged: "language", events.Fault: "fault"}


@dataclass(frozen=True)
class Event(events.Event):
    name: str
    text: str = ""
    numbers: tuple[float, ...] = ()
    data: bytes = b""
    key: str = ""
    payload: object = None


class Panel(Protocol):
    @property
    def wants_ticks(self) -> bool: ...

    def handle(self, event: Event) -> Sequence[events.Effect]: ...

    def view(self) -> View: ...


class LegacyPanel:
    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.handlers = events.Handlers()
        kinds: list[type[events.Event]] = [events.Opened, *NAMES, *events.ControlEvent.__subclasses__()]
        for kind in kinds:
            self.handlers.on(kind, self.handle)

    @property
    def wants_ticks(self) -> bool:
        return self.panel.wants_ticks

    def handle(self, event: events.Event) -> Sequence[events.Effect]:
        if not isinstance(event, Event):
            event = Event(**_untyped(event), now_s=event.now_s)
        return [_typed(effect) for effect in self.panel.handle(event)]

    def view(self) -> View:
        return self.panel.view()


def measure_panel() -> LegacyPanel:
    from pendweb.lab.measure.panel import MeasurePanel

    return LegacyPanel(MeasurePanel())


def notebook_panel() -> LegacyPanel:
    from pendweb.lab.notebook.panel import NotebookPanel

    return LegacyPanel(NotebookPanel())


def device_event(name: str, fields: Mapping[str, Any]) -> Event:
    """A message with a name in lower case, such as "camera-on"."""
    return Event(name, **{"payload" if field == "frame" else field: value for field, value in fields.items()})


def _untyped(event: events.Event) -> dict[str, Any]:
    if isinstance(event, events.ControlEvent):
        return {"name": event.control, "key": event.row} | _carried(event)
    if isinstance(event, events.Opened):
        return {"name": "open", "text": event.query, "key": "reduced-motion" if event.reduced_motion else ""}
    return {"name": NAMES.get(type(event), "nothing")}


def _carried(event: events.ControlEvent) -> dict[str, Any]:
    match event:
        case events.Pressed(value=text) | events.Edited(text=text):
            return {"text": text}
        case events.Toggled():
            return {"text": "on" if event.is_on else ""}
        case events.FilePicked():
            return {"text": event.name, "data": event.data}
        case events.Touched():
            return {"text": event.phase, "numbers": event.point}
        case events.SpanChosen():
            return {"numbers": (event.start, event.end)}
    return {}


def _typed(effect: events.Effect) -> events.Effect:
    if isinstance(effect, events.Send) and effect.panel == "simulate" and isinstance(effect.event, Event):
        from pendweb.lab.simulate.live import OverlayRequested

        swing: Any = effect.event.payload
        return events.Send("simulate", OverlayRequested(swing))
    return effect
