"""What the Measure panel needs from each kind of pendulum."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from pendweb.formats.figures import Disc, Line, Point
from pendweb.formats.notebook.runs import Recording, Run, RunDetails
from pendweb.lab.legacy import Panel
from pendweb.lab.view import View
from pendweb.records import Caution, Clock, Frame, Refusal


@dataclass(frozen=True)
class Kept:
    """What the notebook stores of a run."""

    recording: Recording
    details: RunDetails


class Experiment(Panel, Protocol):
    """Follows frames or reads a table, and shows the results. It wants ticks while a result is being worked out."""

    @property
    def taps_needed(self) -> int:
        """How many taps on the picture point out the pendulum."""

    @property
    def invitation(self) -> str:
        """The phrase for the status line before anything is measured."""

    @property
    def needs_its_release(self) -> bool:
        """Whether the camera should be started before the pendulum is let go."""

    @property
    def outcome(self) -> str | Refusal | None:
        """The result in a sentence for the status line, or why there is none, or None when nothing is shown."""

    @property
    def kept(self) -> Kept | None:
        """Also of a run that is still going. The same object for as long as nothing in it changes."""

    @property
    def missed_until_s(self) -> float | None:
        """Up to when it would like to be fed a video's frames again, now that it knows what to look for."""

    def clear(self) -> None: ...

    def begin(self, name: str, clock: Clock, taps_px: Sequence[Point] = ()) -> None:
        """Start a run, in place of what is shown."""

    def begin_sample(self, name: str) -> Iterator[Frame]:
        """Start a run on a synthetic film, whose true values are shown beside the result."""

    def feed(self, frame: Frame) -> None:
        """May raise a refusal."""

    def point_out(self, taps_px: Sequence[Point]) -> None:
        """During a live run, follow what was tapped."""

    def refresh(self) -> str:
        """Bring the live view up to date, a few times a second, and say what is happening."""

    def growing_plots(self) -> View:
        """Parts of the live view that are cheap to bring up to the latest frame between refreshes."""

    def finish(self, cautions: Sequence[Caution]) -> None:
        """End the run. The cautions are those of its source."""

    def overlay(self, time_s: float) -> tuple[Line | Disc, ...]:
        """What to draw on the frame of that time, in the video's own pixels, during the run or after it."""

    def read_table(self, name: str, data: bytes) -> None: ...

    def restore(self, run: Run) -> None: ...
