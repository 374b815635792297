"""What happens to a panel, and what a panel may ask of the world in return."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

from pendweb.lab.view import View


@dataclass(frozen=True)
class Event:
    """The page names an event by its class. Those of a device or of another panel stand beside their handlers."""

    now_s: float = field(default=0, kw_only=True)  # since 1970, on a clock that never steps back while the page is open


@dataclass(frozen=True)
class Opened(Event):
    """The address names this panel, or its query has changed."""

    query: str = ""
    reduced_motion: bool = False


@dataclass(frozen=True)
class Closed(Event):
    """The address names another panel."""


@dataclass(frozen=True)
class Tick(Event):
    """A screen refresh, while the panel `wants_ticks`."""


@dataclass(frozen=True)
class LanguageChanged(Event):
    """Words that the panel has kept are in the wrong language now."""


@dataclass(frozen=True)
class Fault(Event):
    """The panel raised an error at its last event."""


@dataclass(frozen=True)
class ControlEvent(Event):
    """`control` is the element's `name`. Inside a copy made by `Rows`, `row` is that copy's key."""

    control: str
    row: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Pressed(ControlEvent):
    """A button."""

    value: str = ""


@dataclass(frozen=True)
class Edited(ControlEvent):
    """A field, select or slider."""

    text: str


@dataclass(frozen=True)
class Toggled(ControlEvent):
    """A checkbox, or a `<details>` named by its `data-unfold`."""

    is_on: bool


@dataclass(frozen=True)
class FilePicked(ControlEvent):
    name: str
    data: bytes


@dataclass(frozen=True)
class Touched(ControlEvent):
    """A drawing, at a point of its own box."""

    phase: Literal["down", "move", "up", "cancel"]
    point: tuple[float, float]


@dataclass(frozen=True)
class SpanChosen(ControlEvent):
    """A drag over a plot, in the unit of its x axis."""

    start: float
    end: float


@dataclass(frozen=True)
class PlotWanted(Event):
    """As a file. The laboratory answers this for every panel."""

    path: tuple[str, ...]  # the name of each `Rows` around it with the row's key, and then its own name
    file_type: Literal["png", "svg", "csv"]
    title: str = ""
    decimal_mark: str = ""
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Download:
    file_name: str
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Send:
    """Hand an event to another panel."""

    panel: str
    event: Event


@dataclass(frozen=True)
class Navigate:
    """Go to a route such as "simulate?angle=30". A quiet change only rewrites the address, for sharing."""

    route: str
    quietly: bool = False


@dataclass(frozen=True)
class Command:
    """Ask one of the page's devices, such as "store.put", to act. It answers with events."""

    name: str
    arguments: Mapping[str, object] = field(default_factory=dict)


Effect = Download | Send | Navigate | Command


E = TypeVar("E", bound=Event)
Route = tuple[type[Event], str]  # the control is "" for an event that comes from none


class Handlers:
    """Sends each event to the one handler of its class and control."""

    def __init__(self) -> None:
        self._handlers: dict[Route, Callable[[Any], Sequence[Effect] | None]] = {}
        self._kinds: dict[str, type[Event]] = {}

    def on(self, kind: type[E], handler: Callable[[E], Sequence[Effect] | None], *controls: str) -> None:
        if self._kinds.setdefault(kind.__name__, kind) is not kind:
            raise ValueError(f"Two kinds of event are called {kind.__name__}, and the page could not tell them apart.")
        for control in controls or ("",):
            if (kind, control) in self._handlers:
                raise ValueError(f"{kind.__name__}({control!r}) already has a handler.")
            self._handlers[kind, control] = handler

    def handle(self, event: Event) -> Sequence[Effect]:
        """Nothing happens for an event without a handler."""
        handler = self._handlers.get((type(event), event.control if isinstance(event, ControlEvent) else ""))
        return (handler(event) or ()) if handler else ()

    @property
    def routes(self) -> Collection[Route]:
        return self._handlers.keys()

    @property
    def kinds(self) -> Mapping[str, type[Event]]:
        """The classes that have a handler, by the name that the page gives them."""
        return self._kinds


class Panel(Protocol):
    @property
    def handlers(self) -> Handlers:
        """The parts of a panel register their own controls here."""

    @property
    def wants_ticks(self) -> bool:
        """Whether to get a `Tick` at each screen refresh, to animate or to do a slice of long work."""

    def handle(self, event: Event) -> Sequence[Effect]:
        """Normally just `handlers.handle`."""

    def view(self) -> View: ...
