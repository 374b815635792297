"""What a panel shows. Each part is painted onto the element whose `data-view` is its name.

An element whose part is missing from the view is hidden. One with `data-when` is not painted, but is shown while its
select has that value, or its checkbox is "on". Only parts that changed are sent to the page;
plots are compared by identity, so a panel keeps the ones that stay the same.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from pendweb.formats.figures import Drawing, Plot, Table
from pendweb.records import Pixels


@dataclass(frozen=True)
class Shown:
    """An element that is visible as the HTML wrote it. The state goes to `data-state`."""

    state: str | None = None


@dataclass(frozen=True)
class Text:
    """Words or digits. The unrounded SI value goes to `data-value`."""

    text: str
    value: float | None = None
    state: str | None = None


@dataclass(frozen=True)
class Sentences:
    """The items of a list."""

    texts: tuple[str, ...]


@dataclass(frozen=True)
class Button:
    text: str | None = None
    enabled: bool = True
    pressed: bool | None = None


@dataclass(frozen=True)
class Field:
    """An input, slider or text area. Its text is left alone while the user types in it."""

    text: str
    error: str = ""


@dataclass(frozen=True)
class Checkbox:
    """Also whether a `<details>` is unfolded."""

    checked: bool
    enabled: bool = True


@dataclass(frozen=True)
class Choice:
    """A select, with its (value, label) options unless the HTML lists them."""

    chosen: str
    options: tuple[tuple[str, str], ...] | None = None


@dataclass(frozen=True)
class Progress:
    share: float | None


@dataclass(frozen=True, eq=False)
class Picture:
    """Rows × columns × RGB or RGBA."""

    pixels: Pixels


@dataclass(frozen=True)
class Rows:
    """One copy of the element's `<template>` for each key. Events from inside a copy carry its key."""

    views: Mapping[str, "View"]


Control = Button | Field | Checkbox | Choice
Figure = Table | Plot | Drawing | Picture
Part = Shown | Text | Sentences | Progress | Rows | Control | Figure
View = Mapping[str, Part]


def present(parts: Mapping[str, Part | None]) -> dict[str, Part]:
    """A view from parts of which some are None, and so hidden."""
    return {name: part for name, part in parts.items() if part is not None}


def stacked(digits: str, value: float | None) -> Text:
    """The uncertainty goes on a line of its own, so that the page can set the value above it in large digits."""
    return Text(digits.replace(" ±", "\n±"), value)
