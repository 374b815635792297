"""What happens to a panel, and what a panel may ask of the world in return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pendweb.lab.view import View


@dataclass(frozen=True)
class Event:
    """Named after the control that sent it, or "open", "close", "tick" or "language". After a panel has
    raised an error, it gets "fault".

    | From | Carries |
    |---|---|
    | the route, as "open" | `text`: the URL's query |
    | a button, field or select | `text`: its value |
    | a checkbox | `text`: "on" or "" |
    | a file input | `text`: the file's name, and `data` |
    | a drawing | `text`: "down", "move", "up" or "cancel"; `numbers`: x and y in its box |
    | a plot | `numbers`: the ends of the span that was dragged over |
    | another panel | `payload` |
    """

    name: str
    text: str = ""
    numbers: tuple[float, ...] = ()
    data: bytes = b""
    key: str = ""
    payload: object = None
    now_s: float = 0  # since 1970, on a clock that never steps back while the page is open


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


class Panel(Protocol):
    @property
    def wants_ticks(self) -> bool:
        """Whether to get a "tick" at each screen refresh, to animate or to do a slice of long work."""

    def handle(self, event: Event) -> Sequence[Effect]: ...

    def view(self) -> View: ...
