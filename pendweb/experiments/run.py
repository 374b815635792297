"""A run: what was recorded, and all that its owner has said about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TypeVar

from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Span
from pendweb.formats.notebook import Contents, Entry, OwnCurve, RunDetails, TableChoices
from pendweb.records import AnglePair, Caution, Marks, Model, Recording, Signal, Track
from pendweb.words.language import say

Timed = TypeVar("Timed", Track, Signal, AnglePair, Track | Signal)


@dataclass(frozen=True)
class Run:
    """The recording and the span keep the file's clock, and only this class turns that into real time.

    Before anything is recorded, a run is the set-up of the next one.
    """

    kind: str = "simple"
    recording: Recording = ()
    name: str = ""
    notes: str = ""
    setup: Setup = field(default_factory=Setup)
    model: Model = field(default_factory=dict)  # the part of the set-up that only this kind has
    span_s: Span | None = None
    choice: int | None = None  # which free swing or trial, if not the best
    table: TableChoices | None = None
    table_data: bytes = field(default=b"", repr=False)
    finished: bool = True
    marks: Marks = field(default_factory=Marks)  # the recording already holds what came of them
    own_curve: OwnCurve | None = None

    @classmethod
    def stored(cls, entry: Entry, details: RunDetails, contents: Contents) -> "Run":
        return cls(name=entry.name, notes=entry.notes, **vars(details), **vars(contents))

    @property
    def details(self) -> RunDetails:
        return RunDetails(**{part.name: getattr(self, part.name) for part in fields(RunDetails)})

    @property
    def contents(self) -> Contents:
        return Contents(self.recording, self.table_data)

    @property
    def trials(self) -> tuple[Track | Signal | AnglePair, ...]:
        return self.recording if isinstance(self.recording, tuple) else (self.recording,)

    @property
    def slowed(self) -> float:
        return self.setup.slowed or 1

    @property
    def real_span_s(self) -> Span | None:
        return self.span_s and (self.real_s(self.span_s[0]), self.real_s(self.span_s[1]))

    def real_s(self, file_s: float) -> float:
        return file_s / self.slowed

    def file_s(self, real_s: float) -> float:
        return real_s * self.slowed

    def in_real_time(self, trial: Timed) -> Timed:
        """Once the user has given a factor, the one that the file suggests has had its answer."""
        if self.setup.slowed is None:
            return trial
        cautions = tuple(caution for caution in trial.cautions if caution.code != "video-slow-motion")
        return replace(trial, time_s=trial.time_s / self.slowed, cautions=cautions)

    def has_the_motion_of(self, other: "Run") -> bool:
        """Whether a fit to the one is a fit to the other."""
        mine, theirs = ((run.kind, run.recording, run.setup.slowed, run.span_s) for run in (self, other))
        return mine == theirs

    def with_recording(self, recording: Recording, cautions: Iterable[Caution] = ()) -> "Run":
        """New trials join those that the run has. The cautions are those of their source."""
        added = tuple(cautions)
        if not isinstance(recording, tuple):
            setup = replace(self.setup, swing_axis=recording.axis if isinstance(recording, Signal) else None)
            return replace(self, recording=replace(recording, cautions=recording.cautions + added), setup=setup)
        earlier = self.recording if isinstance(self.recording, tuple) else ()
        return replace(self, recording=(*earlier, *(replace(new, cautions=new.cautions + added) for new in recording)))

    def setup_value(self, key: str) -> float | str | None:
        value: float | str | None = getattr(self.setup, key, self.model.get(key))
        return value

    def with_setup_values(self, values: Mapping[str, float | str | None]) -> "Run":
        """By the name of an attribute of `Setup`, or else by a key of the model. May raise a refusal."""
        of_setup = {key: value for key, value in values.items() if hasattr(self.setup, key)}
        of_model = {key: value for key, value in values.items() if key not in of_setup}
        return replace(self, setup=replace(self.setup, **of_setup), model={**self.model, **of_model})  # type: ignore[arg-type]

    def speed_notes(self) -> tuple[str, ...]:
        if self.slowed == 1:
            return ()
        return (say("Taken as slow motion: all times are divided by {factor:g}.", factor=self.slowed),)


def title_of(entry: Entry) -> str:
    if entry.name.strip():
        return entry.name
    if entry.run:
        return say("Unnamed run")
    if entry.defines_series:
        return say("Columns, graph and report of “{name}”", name=entry.series or say("My series"))
    if group := entry.cells.get("group"):
        return group.text
    return say("Simulated") if entry.simulated else say("Stopwatch") if entry.timing else say("Typed row")
