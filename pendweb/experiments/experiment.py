"""What each kind of oscillator provides: how to record it, read it from a table and analyse it, and its sample."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from pendweb.analysis.setup import LIMITS
from pendweb.experiments.result import Overview, Result
from pendweb.experiments.run import Run
from pendweb.experiments.tables import TableReading
from pendweb.formats.csv_out import CsvTable
from pendweb.formats.figures import Plot, Point, Readout, Shapes
from pendweb.formats.notebook import OwnCurve
from pendweb.formats.tables import Sheet, TableOptions
from pendweb.records import Clock, Floats, Frame, Model, Recording, Refusal
from pendweb.slices import Progressing, Slices
from pendweb.words.answers import only_shown
from pendweb.words.language import phrase, readout_text, say
from pendweb.words.numbers import NumberRule

if TYPE_CHECKING:
    from pendweb.vision.marked import Trace

MarkingTool = Literal["bob", "elbow", "tip", "pivot", "moments"]
Sight = Literal["searching", "not-found", "lost", "following"]

# A bob may pass behind something, and the status line should not flicker when it does.
LOST_AFTER_S = 2.0
LONG_SEARCH_S = 8.0
# Enough of the past to see the decay, and little enough for each swing to show on a phone.
LIVE_WINDOW_S = 15
TRAIL_S = 0.5
# The ring stands clear of the bob, so that the student can see what is inside it.
RING_RADII = 1.35


@dataclass(frozen=True)
class SetupField:
    """A number with its rule, or one of some options, of which the first is the default. A tick box is off or on.

    `key` is an attribute of `Setup`, or else a key of the run's model.
    """

    key: str
    rule: NumberRule | None = None
    options: tuple[str, ...] = ()
    describes: Literal["recording", "apparatus", "place"] = "apparatus"


TICK_BOX = ("off", "on")


def setup_rule(attribute: str, si_per_unit: float = 1) -> NumberRule:
    least, most = (limit / si_per_unit for limit in LIMITS[attribute])
    return NumberRule(least=least, most=most, positive=least > 0, si_per_unit=si_per_unit)


SLOW_MOTION = {"slowed": SetupField("slowed", setup_rule("slowed"), describes="recording")}


@dataclass(frozen=True)
class Varied:
    """What is changed from one run to the next, for a graph."""

    control: str
    preset: str  # of that graph
    button: str
    prompt: str
    label: str
    unit: str
    si_per_unit: float


TruthRows = tuple[tuple[str, str, str], ...]  # a label, the true value and the measured one


@dataclass(frozen=True)
class Sample:
    """A synthetic film, whose truth is known."""

    frames: Iterator[Frame]
    run: Run
    truth: Callable[[Result], TruthRows]


def beside_the_truth(readouts: Iterable[Readout], true_values: Mapping[str, str]) -> TruthRows:
    """The true values go by the names of the readouts."""
    return tuple((say(each.label), true_values.get(each.name, ""), readout_text(each)) for each in only_shown(readouts))


class Recorder(ABC):
    """Frames in, one at a time, and a recording out."""

    @property
    def missed_until_s(self) -> float | None:
        """Up to when it would like to be fed a video's frames again, now that it knows what to look for."""
        return None

    @abstractmethod
    def feed(self, frame: Frame) -> None:
        """May raise a refusal."""

    @abstractmethod
    def point_out(self, taps_px: Sequence[Point]) -> None:
        """Follow what was tapped, from as far back as is remembered."""

    @abstractmethod
    def refresh(self, run: Run) -> tuple[Sight, Recording]:
        """Take stock, a few times a second. The recording so far is empty until it is worth keeping."""

    @abstractmethod
    def overview(self, run: Run) -> Overview | None:
        """As of the last refresh."""

    def growing_plot(self, run: Run) -> Plot | None:
        """The overview's plot up to the latest frame, if that is cheap to make between refreshes."""
        return None

    def trace(self) -> "Trace | None":
        """Where it saw each part, for corrections by hand, if its recording does not say."""
        return None

    @abstractmethod
    def shapes(self, time_s: float) -> Shapes:
        """What to draw on the frame of that time, in the video's own pixels."""

    @abstractmethod
    def finish(self) -> Slices[Recording]:
        """May raise a refusal. The frames that it remembered are let go, since the fit needs their room."""


class SensorRecorder(Recorder):
    """Readings of a sensor in the bob take the place of frames, and there is no picture."""

    @property
    @abstractmethod
    def angle_rad(self) -> float | None:
        """At the latest reading, once the swing has been found."""

    @abstractmethod
    def read(self, time_s: Floats, rates_rad_s: Floats, accelerations_m_s2: Floats) -> None:
        """With a row for each of the sensor's axes. An acceleration includes gravity, and may be NaN."""

    def feed(self, frame: Frame) -> None:
        pass

    def point_out(self, taps_px: Sequence[Point]) -> None:
        pass

    def shapes(self, time_s: float) -> Shapes:
        return ()


class Experiment(ABC):
    """Holds no state. Its texts are phrases, to be translated where they are shown.

    Its folder also holds its part of the page: `sketch.html`, `fields.html`, `more-fields.html` and, for any
    further way to record it, `sources.html`.
    """

    invitation: ClassVar[str]
    release_step: ClassVar[str] = phrase("Let the pendulum go, then press Start.")
    aiming_words: ClassVar[str] = phrase("Aim at the swing, let the pendulum go, then press Start.")
    countdown_words: ClassVar[str] = phrase("Let the pendulum go, and step back.")
    live_words: ClassVar[Mapping[Sight, str]]
    fields: ClassVar[Mapping[str, SetupField]] = SLOW_MOTION  # by the names of their controls
    taps_needed: ClassVar[int] = 1  # to point it out in a picture
    marking_tools: ClassVar[tuple[MarkingTool, ...]] = ()  # what can be marked in a film, the moving parts first
    # For a batch: the heading of each attribute of its measurement, and the factor from its unit to the heading's.
    batch_columns: ClassVar[Mapping[str, tuple[str, float]]] = {}
    csv_name: ClassVar[str] = "angles"  # ends the name of a run's CSV file
    joins_trials: ClassVar[bool] = False  # several files are one run
    varied: ClassVar[Varied | None] = None
    takes_own_curve: ClassVar[bool] = False  # a motion that the student has computed, to compare
    makes_series: ClassVar[bool] = False

    @property
    def marked_parts(self) -> int:
        return len({"bob", "elbow", "tip"}.intersection(self.marking_tools))

    @abstractmethod
    def recorder(self, clock: Clock, taps_px: Sequence[Point] = ()) -> Recorder: ...

    def sensor_recorder(self) -> SensorRecorder | None:
        """If the phone itself can be what swings."""
        return None

    @abstractmethod
    def read_table(self, sheet: Sheet, options: TableOptions) -> TableReading: ...

    @abstractmethod
    def analyse(self, run: Run, earlier: Result | None = None) -> Progressing[Result]:
        """May raise a refusal. It takes over what still holds of an earlier result, and pauses before any long work."""

    @abstractmethod
    def sample(self) -> Sample: ...

    @abstractmethod
    def overview(self, run: Run) -> Overview:
        """Of a run that has no result, or no recording yet."""

    def csv_table(self, run: Run) -> CsvTable | None:
        """What can be saved of a run that has no result."""
        return None

    def own_curve(self, name: str, sheet: Sheet) -> OwnCurve:
        """Where `takes_own_curve`. May raise a refusal."""
        raise Refusal("own-curve-not-angles")

    def batch_note(self, run: Run) -> str:
        """About a batch whose runs all have this one's set-up."""
        return ""

    def completed(self, model: Model) -> Model:
        """With the defaults, and the values that follow from others."""
        return model

    def objections(self, model: Model) -> Mapping[str, Refusal]:
        """To values that are possible one by one but not together, by the control to mark."""
        return {}
