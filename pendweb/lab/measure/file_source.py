"""Runs from files: a video frame by frame, a table at once, or many of them into one table."""

from collections.abc import Sequence
from dataclasses import replace

from pendweb.analysis.setup import Setup
from pendweb.formats.figures import Point
from pendweb.formats.file_kinds import kind_of_data
from pendweb.lab.downloads import report_download
from pendweb.lab.events import Command, Effect, Navigate, Send
from pendweb.lab.legacy import Event
from pendweb.lab.measure.bench import Bench
from pendweb.lab.measure.files import OfferedFile, OpenVideo, failure
from pendweb.lab.measure.saving import Autosave
from pendweb.lab.measure.simple import SimpleExperiment
from pendweb.lab.measure.throttle import Throttle
from pendweb.lab.results.batch import Batch
from pendweb.lab.view import Button, Field, Part, Progress, Shown, Text, View
from pendweb.records import Caution, Frame, Refusal
from pendweb.words.language import say

# Showing every frame of a file would take as long as tracking it.
PREVIEW_EVERY_S = 0.15
CLOSE = Command("film.close")


class FileSource:
    def __init__(self, bench: Bench, count: int) -> None:
        self._bench, self._count = bench, count
        self._waiting: list[OfferedFile] = []
        self._file: OfferedFile | None = None  # the one being measured
        self._concluded: OfferedFile | None = None
        self._video: OpenVideo | None = None
        self._batch = Batch(Setup())
        self._is_playing = False
        self._ending: tuple[Caution, ...] | None = None  # known once the video has been through
        self._previews = Throttle(PREVIEW_EVERY_S)
        self._batch_view: View = {}
        bench.clear()

    @property
    def wants_ticks(self) -> bool:
        """A file that has its outcome is concluded at the next tick, when its run has been saved."""
        return self._file is not None and self._bench.phase == "ended" and not self._bench.experiment.wants_ticks

    @property
    def is_reading(self) -> bool:
        return self._file is not None

    def handle(self, event: Event) -> Sequence[Effect]:
        try:
            return self._handle_video(self._video, event) if self._video else self._handle_file(event)
        except Refusal as refusal:
            self._bench.fail(refusal)
            return self.close()

    def point_out(self, taps_px: Sequence[Point]) -> Sequence[Effect]:
        """Go through the video again. The notebook keeps the earlier result unless this gives a new one."""
        autosave = self._bench.autosave
        if self._video is None or autosave is None or self._count > 1:
            return ()
        self._file = self._file or self._concluded
        return self._play(self._video, autosave, taps_px)

    def close(self) -> Sequence[Effect]:
        self._video, self._is_playing = None, False
        return (CLOSE,)

    def view(self) -> View:
        view: dict[str, Part] = dict(self._batch_view)
        if self._file and (self._bench.phase in ("idle", "running") or self._waiting):
            view |= {"status": Text(self._reading_words(self._file), state="running"), "bench": Shown("running")}
            # In whole per cents, so that the bar is not repainted for every frame.
            view |= {"cancel": Button(), "progress": Progress(round(self._video.share, 2) if self._video else None)}
        elif self._file and self._count > 1:
            view["status"] = Text(self._reading_words(self._file), state="running")
        elif self._video:
            view["scrub"] = Field(str(self._video.share))
        elif self._bench.autosave:
            view["bench"] = Shown("table")
        if self._batch_view and not self._file:
            view["status"] = self._batch_status()
        return view

    def _handle_file(self, event: Event) -> Sequence[Effect]:
        match event.name:
            case "file-offered":
                index, _, size_bytes = map(int, event.numbers)
                self._waiting.append(OfferedFile(index, event.text, size_bytes, event.data))
                return self._next_file() if len(self._waiting) == self._count else ()
            case "file-read" if self._file:
                return self._read(event)
            case "video-opened" if self._file:
                self._video = OpenVideo(int(event.numbers[0]), int(event.numbers[1]), *event.numbers[2:])
                return self._play(self._video, Autosave(self._file.name, event.now_s))
            case "file-failed" if self._file:
                raise failure(event.text, event.key)
        return self._handle_any(event)

    def _handle_video(self, video: OpenVideo, event: Event) -> Sequence[Effect]:
        match event.name, event.payload:
            case "frame", Frame() as frame if self._is_playing:
                self._take(video, frame, event.now_s)
                if self._ending is not None and frame.time_s >= (self._bench.experiment.missed_until_s or 0):
                    return self._stop()
            case "video-started", _:
                self._is_playing = self._bench.phase == "running"
            case "video-ended", _ if self._is_playing:
                return self._ended(video, event.text)
            case "stop", _ if self._bench.phase == "running":
                return self._stop()
            case "scrub", _ if self._bench.phase == "ended":
                return (video.show(float(event.text) * video.duration_s),)
            case "scrubbed", Frame() as frame if self._bench.phase == "ended":
                self._bench.show(frame)
        return self._handle_any(event)

    def _handle_any(self, event: Event) -> Sequence[Effect]:
        experiment = self._bench.experiment
        match event.name:
            case "tick" if self._file and self.wants_ticks:
                return self._conclude(self._file)
            case "cancel":
                self._file, self._waiting = None, []
                self._bench.clear()
                return self.close()
            case "batch-download" if isinstance(experiment, SimpleExperiment):
                return (experiment.results.csv_style.download("pendulums", *self._batch.csv_table()),)
            case "batch-report":
                return (report_download("pendulums", self._batch.report()),)
            case "language":
                self._tabulate()
            case _ if isinstance(experiment, SimpleExperiment) and experiment.results.setup != self._batch.setup:
                self._batch = replace(self._batch, setup=experiment.results.setup)
                self._tabulate()
        return ()

    def _next_file(self) -> Sequence[Effect]:
        self._file, self._video = self._waiting.pop(0), None
        self._bench.reset("idle", None)
        return (self._file.request(),)

    def _read(self, event: Event) -> Sequence[Effect]:
        if isinstance(self._bench.experiment, SimpleExperiment) and kind_of_data(event.text, event.data) != "recording":
            self._file = None
            handed_over = Send("notebook", Event("import", text=event.text, data=event.data))
            return (handed_over, *(self._next_file() if self._waiting else (Navigate("notebook"),)))
        self._bench.experiment.read_table(event.text, event.data)
        self._bench.reset("ended", Autosave(event.text, event.now_s))
        return ()

    def _play(self, video: OpenVideo, autosave: Autosave, taps_px: Sequence[Point] = ()) -> Sequence[Effect]:
        """Frames of an earlier pass may still be on their way, so none counts until the page says it has started."""
        self._bench.experiment.begin(autosave.name, "file", taps_px)
        self._bench.reset("running", autosave)
        self._is_playing, self._ending, self._previews = False, None, Throttle(PREVIEW_EVERY_S)
        return (video.play(),)

    def _ended(self, video: OpenVideo, ending: str) -> Sequence[Effect]:
        """The start is played once more for an experiment that missed it."""
        self._is_playing = False
        if self._ending is None:
            self._ending = video.cautions(ending)
            if self._bench.experiment.missed_until_s is not None:
                return (video.play(),)
        self._bench.stop(self._ending)
        return ()

    def _stop(self) -> Sequence[Effect]:
        self._is_playing = False
        self._bench.stop(self._ending or ())
        return (Command("film.pause"),)

    def _take(self, video: OpenVideo, frame: Frame, now_s: float) -> None:
        video.time_s = frame.time_s
        self._bench.feed(frame, now_s)
        if self._previews.allows(now_s):
            self._bench.show(frame)

    def _conclude(self, file: OfferedFile) -> Sequence[Effect]:
        self._file, self._concluded = None, file
        outcome, experiment = self._bench.outcome, self._bench.experiment
        if isinstance(outcome, Refusal):
            self._batch = self._batch.plus(file.name, outcome)
        elif isinstance(experiment, SimpleExperiment) and experiment.results.run:
            self._batch = replace(self._batch, setup=experiment.results.setup).plus(file.name, experiment.results.run)
        self._tabulate()
        if self._waiting:
            return self._next_file()
        return (self._video.show(self._video.time_s / 2),) if self._video else ()

    def _tabulate(self) -> None:
        if self._count > 1 and self._batch.files:
            self._batch_view = {"batch-card": Shown(), "batch": self._batch.table()}
            if isinstance(self._bench.experiment, SimpleExperiment):
                self._batch_view = {**self._batch_view, "batch-actions": Shown(), "batch-note": Text(self._batch.note)}

    def _reading_words(self, file: OfferedFile) -> str:
        if self._count == 1:
            return say("Reading {name}…", name=file.name)
        return say(
            "Reading {name}, file {number} of {count}…", name=file.name, number=file.index + 1, count=self._count
        )

    def _batch_status(self) -> Text:
        measured = self._count - len(self._batch.files) + self._batch.measured_count
        words = say(
            "{measured} of {count} files gave a result. The table is below.", measured=measured, count=self._count
        )
        return Text(words, state="done" if measured else "failed")
