"""What every result offers, and the one report that is made of it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar

from pendweb.experiments.mark_list import mark_notes, mark_tables
from pendweb.experiments.run import Run
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Plot, Readout, Shapes
from pendweb.formats.notebook import Findings, Summary, WriteUp
from pendweb.formats.report import (
    Block,
    Photo,
    Readouts,
    Report,
    Section,
    Warnings,
    fragment_html,
    in_pairs,
    report_html,
)
from pendweb.records import Caution, Clock
from pendweb.words import explain
from pendweb.words.answers import only_shown
from pendweb.words.language import current_language, phrase, readout_text, say

if TYPE_CHECKING:
    from pendweb.experiments.simulation.overlay import MeasuredSwing

CLOCKS: dict[Clock, str] = {
    "file": phrase("the file's timestamps"),
    "capture": phrase("the camera's capture times"),
    "media": phrase("the video stream's clock"),
    "display": phrase("the screen's clock, good to about 17 ms"),
    "table": phrase("the table's times"),
    "sensor": phrase("the times of the sensor's readings"),
}
UNCERTAINTIES = phrase("Uncertainties are one standard deviation, and allow for errors that last over several frames.")
OWN_TEXTS = ("title", "names", "aim", "procedure", "conclusion")


class Hint(str):
    """A paragraph that explains, as against one that states a finding."""


@dataclass(frozen=True)
class Overview:
    """What is in view without unfolding anything: before a run, while it grows, and when it is done."""

    headline: tuple[Readout, ...]
    remark: str = ""
    plot: Plot | None = None
    readouts: tuple[Readout, ...] = ()
    notes: tuple[str, ...] = ()
    cycle_plot: Plot | None = None


@dataclass(frozen=True)
class Topic:
    """A section below the overview, which page, report and terminal all show. It is worked out only when read."""

    name: str
    title: str
    blocks: Callable[[], tuple[Block, ...]]
    uses_setup: bool = False  # otherwise it is kept while the user types
    is_unfolded: bool = False
    is_in_report: bool = True  # until the student chooses

    def is_chosen(self, write_up: WriteUp) -> bool:
        return write_up.sections.get(self.name, self.is_in_report)


class Result(ABC):
    run: Run
    title: ClassVar[str] = phrase("Pendulum report")

    @property
    @abstractmethod
    def fit(self) -> object:
        """What took long to work out. Results that share it have the same plots."""

    @property
    @abstractmethod
    def cautions(self) -> tuple[Caution, ...]: ...

    @property
    @abstractmethod
    def verdict(self) -> str:
        """The result in a sentence."""

    @abstractmethod
    def overview(self) -> Overview: ...

    @abstractmethod
    def topics(self) -> tuple[Topic, ...]: ...

    @abstractmethod
    def method(self) -> tuple[str, ...]: ...

    @abstractmethod
    def measurement(self) -> "Measured":
        """What scripts get: a dataclass whose fields are the keys of the JSON."""

    @abstractmethod
    def csv_table(self) -> CsvTable: ...

    @property
    def is_doubtful(self) -> bool:
        return bool(self.cautions)

    @property
    def conclusion(self) -> str:
        """What follows the readouts on paper."""
        return self.verdict

    @property
    def choices(self) -> tuple[Sequence[str], int]:
        """The free swings or trials that `Run.choice` chooses among, and the one that was taken."""
        return (), 0

    @property
    def likelier_kind(self) -> str | None:
        """Another experiment that takes the same recording, and that it looks more like."""
        return None

    @property
    def summary(self) -> Summary | None:
        """Its row in a series."""
        return None

    def setup_blocks(self) -> tuple[Block, ...]:
        return ()

    def terminal_lines(self) -> tuple[str, ...]:
        return self.overview().notes

    def shapes(self, time_s: float) -> Shapes:
        """What to draw on the frame of that time, in the video's own pixels."""
        return ()

    def trail(self, time_s: float) -> Shapes:
        """Its whole path, for a photo made of that frame."""
        return ()

    def cycles_table(self) -> CsvTable | None:
        return None

    def for_the_simulator(self) -> "Callable[[], MeasuredSwing] | None":
        """Gives the swing that the simulator can lay its own over, if there is one."""
        return None

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self.run.speed_notes(), *map(explain, self.cautions)

    @property
    def findings(self) -> Findings:
        return Findings.of(self.overview().headline, self.is_doubtful, self.summary)

    def main_blocks(self) -> tuple[Block, ...]:
        overview = self.overview()
        readouts = labelled(only_shown((*overview.headline, *overview.readouts)))
        notes = *self.run.speed_notes(), *mark_notes(self.run.marks)
        return readouts, self.conclusion, *notes, Warnings(tuple(map(explain, self.cautions)))

    def figure(self) -> Plot | None:
        return self.overview().plot

    def report_topics(self) -> tuple[Topic, ...]:
        """The sections that its report can have."""

        def swing() -> tuple[Block, ...]:
            overview = self.overview()
            return tuple(filter(None, (overview.plot, overview.cycle_plot)))

        def paired(blocks: Callable[[], tuple[Block, ...]]) -> Callable[[], tuple[Block, ...]]:
            return lambda: in_pairs(blocks())

        return (
            Topic("results", say("Results"), lambda: (*self.main_blocks(), self.run.notes)),
            Topic("set-up", say("Set-up"), lambda: (*in_pairs(self.setup_blocks()), *mark_tables(self.run))),
            Topic("swing", say("The swing"), swing),
            *(replace(topic, blocks=paired(topic.blocks)) for topic in only_shown(self.topics())),
            Topic("method", say("Method"), lambda: (*self.method(), say("Measured with pendweb."))),
        )

    def report(self, write_up: WriteUp | None = None) -> Report:
        return written_report(say(self.title), self.run.name, self.report_topics(), write_up, self.warnings)


def written_report(
    title: str, subtitle: str, topics: Iterable[Topic], write_up: WriteUp | None, warnings: tuple[str, ...]
) -> Report:
    """The chosen topics, between the student's own opening and ending. No choice of them drops the warnings."""
    write_up = write_up or WriteUp()
    own = {name: write_up.texts.get(name, "").strip() for name in OWN_TEXTS}
    photo = write_up.photo and Photo(write_up.photo, say("The set-up, with the path that was followed."))
    chosen = [Section(topic.title, topic.blocks()) for topic in topics if topic.is_chosen(write_up)]
    if warnings and not any(isinstance(block, Warnings) for section in chosen for block in section.blocks):
        chosen.append(Section(say("Warnings"), (Warnings(warnings),)))
    sections = (
        Section(say("Aim"), (own["aim"],)),
        Section(say("What we did"), (own["procedure"], photo)),
        *chosen,
        Section(say("Conclusion"), (own["conclusion"],)),
    )
    return Report(own["title"] or title, own["names"] or subtitle, tuple(it for it in sections if any(it.blocks)))


class Drawable(Protocol):
    def main_blocks(self) -> tuple[Block, ...]: ...

    def figure(self) -> Plot | None: ...


Self = TypeVar("Self", bound="Measured")


class Measured:
    """The base of the dataclasses that scripts get. What the JSON lacks is no field, and comes from the result."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _result: Any

    def made_from(self: Self, result: Drawable) -> Self:
        object.__setattr__(self, "_result", result)
        return self

    def _repr_html_(self) -> str | None:
        """Jupyter shows this in place of the repr. A copy made with `dataclasses.replace` has only the repr."""
        result: Drawable | None = getattr(self, "_result", None)
        return fragment_html((*result.main_blocks(), *filter(None, [result.figure()]))) if result else None


def labelled(readouts: Iterable[Readout]) -> Readouts:
    """Those that are known, for paper and the terminal."""
    return Readouts(tuple((say(each.label), readout_text(each)) for each in readouts if each.value is not None))


def timing_line(clock: Clock, rate_hz: float, tracked_share: float) -> str:
    if clock == "sensor":
        return say("Timed by {clock}, {rate:.0f} a second.", clock=say(CLOCKS[clock]), rate=rate_hz)
    return say(
        "Timed by {clock}: {rate:.0f} frames a second, {tracked:.0f} % tracked.",
        clock=say(CLOCKS[clock]),
        rate=rate_hz,
        tracked=100 * tracked_share,
    )


def report_bytes(report: Report) -> bytes:
    language, dateline = current_language(), say("Saved on {day}", day=time.strftime("%Y-%m-%d"))
    return report_html(replace(report, dateline=dateline), language.code, language.decimal_mark)
