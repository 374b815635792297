"""What is the student's own in a series: cells, columns and graphs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pendweb.formats.notebook.plain import WrongShape

LARGEST_VALUE = 1e100  # its square still has room in a float
Angles = Literal["", "deg", "rad"]  # empty for each column as it was entered


@dataclass(frozen=True)
class Cell:
    """A number, its repeats, or words. Numbers are in their column's unit."""

    values: tuple[float, ...] = ()
    uncertainty: float | None = None
    text: str = ""

    def __post_init__(self) -> None:
        uncertainty = self.uncertainty or 0
        if uncertainty < 0 or not all(abs(value) <= LARGEST_VALUE for value in (*self.values, uncertainty)):
            raise WrongShape


@dataclass(frozen=True)
class OwnColumn:
    """Cells and graphs name it by its key, which outlasts a change of name. One of pendweb's keys shows that column."""

    key: str
    name: str = ""
    unit: str = ""
    uncertainty: float | None = None  # of each cell that states none
    formula: str = ""
    is_text: bool = False

    def __post_init__(self) -> None:
        if not 0 <= (self.uncertainty or 0) <= LARGEST_VALUE:
            raise WrongShape


@dataclass(frozen=True)
class Graph:
    """Columns by their keys. There is a curve for each y, and for each value in the column `split`."""

    x: str
    y: str
    model: str = "line"  # a named one, "formula", or empty for no fit
    formula: str = ""
    guesses: str = ""  # as typed: "a = 2; n = 0.5"
    second_y: str = ""
    split: str = ""
    log_x: bool = False
    log_y: bool = False
    angles: Angles = ""
    worst_lines: bool = False
    widens: bool = False  # whether scatter beyond the error bars widens the parameters' uncertainties


@dataclass(frozen=True)
class Lesson:
    """What makes a series that of a class's task: one group's rows, or the teacher's pool of all."""

    task: str  # as in its link
    is_pool: bool = False
    is_joined: bool = False  # new runs go into this series
    hides_answers: bool = False  # while it is joined
    sender: str = ""
    texts: Mapping[str, str] = field(default_factory=dict)  # the group's name and working, as typed
