"""Runs from files, one after another: a video frame by frame, a table at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pendweb.experiments.run import Run
from pendweb.formats.figures import Point
from pendweb.formats.file_kinds import kind_of_data
from pendweb.lab.downloads import CsvStyle
from pendweb.lab.events import Command, Edited, Effect, Event, FilePicked, Handlers, Navigate, Pressed, Send, Touched
from pendweb.lab.job import Throttle
from pendweb.lab.measure.acquisition import Acquisition
from pendweb.lab.measure.batch import BatchTable
from pendweb.lab.measure.files import (
    FileFailed,
    FileOffered,
    FileRead,
    OpenVideo,
    VideoEnded,
    VideoFrame,
    VideoOpened,
    VideoScrubbed,
    VideoStarted,
)
from pendweb.lab.measure.setup_form import SetupForm
from pendweb.lab.measure.source import Source, Use
from pendweb.lab.measure.table_import import TableImport
from pendweb.lab.view import Button, Field, Part, Progress, Rows, Shown, Text, View
from pendweb.records import Caution, Refusal
from pendweb.words.language import say

if TYPE_CHECKING:
    from pendweb.lab.measure.marking.editor import Editor

# Showing every frame of a file would take as long as tracking it.
PREVIEW_EVERY_S = 0.15
CLOSE = Command("film.close")


class FileSource(Source):
    def __init__(
        self, handlers: Handlers, acquisition: Acquisition, setup: SetupForm, use: Use, csv_style: CsvStyle
    ) -> None:
        super().__init__(acquisition, setup, use)
        self.batch, self.table = BatchTable(handlers, acquisition, csv_style), TableImport(handlers, acquisition)
        self._files: list[FileOffered] = []
        self._arriving: list[FileOffered] = []  # files that were picked together are offered one by one
        self._file: FileOffered | None = None  # the one being read
        self._video: OpenVideo | None = None
        self._is_playing = False
        self._ending: tuple[Caution, ...] | None = None  # known once the video has been through
        self._previews = Throttle(PREVIEW_EVERY_S)
        self._editor: Editor | None = None  # kept when it is closed, with all that can be undone
        self._is_marking = False
        self._batch_videos: list[FileOffered] = []  # those that could be opened
        handlers.on(FileOffered, self._offered)
        handlers.on(FileRead, self._read)
        handlers.on(FileFailed, lambda event: self._fail(self._file.refusal(event)) if self._file else ())
        handlers.on(VideoOpened, self._opened)
        handlers.on(VideoStarted, lambda event: self._mark(event) if self._is_marking else self._started(event))
        handlers.on(VideoFrame, lambda event: self._mark(event) if self._is_marking else self._take(event))
        handlers.on(VideoEnded, lambda event: self._mark(event) if self._is_marking else self._ended(event))
        handlers.on(VideoScrubbed, lambda event: self._mark(event) if self._is_marking else self._show_moment(event))
        handlers.on(Pressed, self._begin_marking, "mark-by-hand")
        handlers.on(Pressed, self._single_out, "mark-file")
        handlers.on(Pressed, self._end_marking, "mark-done")
        handlers.on(Pressed, self._mark, "mark")
        handlers.on(Edited, self._mark, "mark-time", "mark-meaning")
        handlers.on(Touched, self._mark, "mark-picture")
        handlers.on(Edited, self._scrub, "scrub")
        handlers.on(Pressed, self._cancel, "cancel")

    @property
    def can_point_out(self) -> bool:
        return self._video is not None and not self.is_batch and bool(self._acquisition.run_id)

    @property
    def is_batch(self) -> bool:
        return len(self._files) > 1

    def point_out(self, taps_px: Sequence[Point]) -> Sequence[Effect]:
        self._file = self._files[0]
        return self._play(taps_px)

    def stop(self) -> Sequence[Effect]:
        if self._video is None or self._acquisition.phase != "recording":
            return ()
        self._is_playing = False
        self._acquisition.stop(self._video.cautions("stopped") if self._ending is None else self._ending)
        return (Command("film.pause"),)

    def go_on(self, now_s: float) -> Sequence[Effect]:
        """Once a file has given a recording or a refusal. Its fit goes on beside the next one."""
        acquisition, effects = self._acquisition, list[Effect]()
        self._is_marking &= bool(acquisition.run_id)  # another tab may have deleted the run
        while self._file and acquisition.phase in ("fitting", "done", "failed"):
            if self._is_playing:
                self._is_playing = False
                effects.append(Command("film.pause"))
            if self.is_batch:
                self.batch.note(self._file.index, acquisition.refusal or acquisition.run_id)
                self._batch_videos += [self._file] if self._video else []
            effects += self._next_file(self._file.index + 1, now_s)
        return effects

    def change_kind(self, was_for_this_run: bool, now_s: float) -> Sequence[Effect]:
        """The files are still open, so they are measured as that kind."""
        return self._begin(now_s) if was_for_this_run and self._files else self.close()

    def recover(self) -> Sequence[Effect]:
        """A class's other files go on."""
        if self._editor and self._is_marking:
            return self._editor.put_down()
        return self._fail(Refusal("fault")) if self._file else ()

    def close(self) -> Sequence[Effect]:
        acquisition = self._acquisition
        if self._file and self._video and acquisition.phase == "recording":
            self.stop()
            if self.is_batch:
                self.batch.note(self._file.index, acquisition.run_id)
        self._files, self._file, self._video, self._is_playing = [], None, None, False
        self._editor, self._is_marking, self._batch_videos = None, False, []
        return (CLOSE,)

    def view(self) -> View:
        acquisition = self._acquisition
        if self._file:
            return {
                "status": Text(self._reading_words(self._file), state="running"),
                "bench": Shown("running"),
                "cancel": Button(),
                # In whole per cents, so that the bar is not repainted for every frame.
                "progress": Progress(round(self._video.share, 2) if self._video else None),
            }
        if self._editor and self._is_marking:
            return self._editor.view()
        view: dict[str, Part] = {"status": self.batch.status()} if self.is_batch else {}
        view |= self._ways_on()
        return {**view, "scrub": Field(str(self._video.share))} if self._video and acquisition.run_id else view

    def _ways_on(self) -> View:
        """A video that has no pictures to show can still be timed with a stopwatch."""
        acquisition, experiment = self._acquisition, self._setup.experiment
        has_failed = acquisition.phase == "failed" or acquisition.refusal is not None
        view: dict[str, Part] = {}
        refused = [file for file in self._batch_videos if self.batch.is_refused(file.index)]
        if refused and experiment.marking_tools:
            buttons = {str(file.index): Button(say("Mark {name} by hand", name=file.name)) for file in refused}
            view["mark-files"] = Rows({index: {"mark-file": button} for index, button in buttons.items()})
        if self._can_mark:
            view["mark-by-hand"] = Shown("needed" if has_failed else None)
        elif has_failed and experiment.makes_series and not refused and any(file.is_video for file in self._files):
            view["use-stopwatch"] = Shown("needed")
        return view

    @property
    def _can_mark(self) -> bool:
        moves = self._video is not None and self._video.duration_s > self._video.frame_interval_s > 0
        return moves and self.can_point_out and not self._file and bool(self._acquisition.experiment.marking_tools)

    def _begin_marking(self, _: Pressed) -> Sequence[Effect]:
        from pendweb.lab.measure.marking.editor import Editor  # most videos never need it

        if self._is_marking or not (self._can_mark and self._video):
            return ()
        if self._editor is None or not self._editor.work.is_current:
            self._editor = Editor(self._acquisition, self._video, self._ending or self._video.slow_motion)
        self._is_marking = True
        return self._editor.begin()

    def _mark(self, event: Event) -> Sequence[Effect] | None:
        return self._editor.handle(event) if self._editor and self._is_marking else None

    def _end_marking(self, _: Pressed) -> Sequence[Effect]:
        was_marking, self._is_marking = self._is_marking, False
        if was_marking and self._batch_videos and self._acquisition.run.recording:
            self.batch.note(self._files[0].index, self._acquisition.run_id)
        return self._editor.put_down() if self._editor and was_marking else ()

    def _single_out(self, event: Pressed) -> Sequence[Effect]:
        """Read one of a batch's videos again by itself, which makes it the open one."""
        chosen = [file for file in self._batch_videos if str(file.index) == event.row]
        if self._file or not chosen:
            return ()
        self._files = chosen
        return self._next_file(0, event.now_s)

    def _offered(self, event: FileOffered) -> Sequence[Effect]:
        effects = [*self.close(), *self._use(self)] if event.index == 0 else []
        self._arriving[event.index :] = [event]
        if len(self._arriving) != event.count:
            return effects
        self._files, self._arriving = self._arriving, []
        return [*effects, *self._begin(event.now_s)]

    def _begin(self, now_s: float) -> Sequence[Effect]:
        if self.is_batch:
            self.batch.begin(self._setup.experiment, [file.name for file in self._files])
        return self._next_file(0, now_s)

    def _next_file(self, index: int, now_s: float) -> Sequence[Effect]:
        acquisition = self._acquisition
        if index >= len(self._files):
            self._file = None
            return (self._video.show(self._video.time_s / 2),) if self._video else ()
        self._file, self._video, self._is_playing = self._files[index], None, False
        self._editor, self._is_marking = None, False
        if index and acquisition.run_id:  # what was typed for the batch so far holds for the rest
            plan = Run(
                acquisition.run.kind, name=self._file.name, setup=acquisition.run.setup, model=acquisition.run.model
            )
        else:
            plan = self._setup.take_plan(self._file.name)
        joins = self.is_batch and self._setup.experiment.joins_trials
        if joins:
            plan = replace(plan, name=", ".join(file.name for file in self._files))
        acquisition.new_run(plan, now_s, joins=joins and index > 0)
        acquisition.batch_ids = self.batch.run_ids if self.is_batch else ()
        self.table.forget()
        try:
            return (self._file.request(),)
        except Refusal as refusal:
            return self._fail(refusal)

    def _read(self, event: FileRead) -> Sequence[Effect]:
        if self._file is None or self._file.name != event.name or self._acquisition.phase != "idle":
            return ()
        kind = kind_of_data(event.name, event.data)
        if kind == "binary":
            return (self._file.as_video(),)
        if kind == "recording" or (kind == "series" and not self._setup.experiment.makes_series):
            self.table.read(event.name, event.data)
            return ()
        effects: list[Effect] = [Send("notebook", FilePicked("import", event.name, event.data))]
        if self.is_batch:
            self.batch.note(self._file.index, Refusal("file-for-the-notebook"))
        effects += self._next_file(self._file.index + 1, event.now_s)
        if self._file is None:
            self._put_down()
            if not (self.is_batch and self.batch.has_recordings):
                effects += *self.close(), Navigate("notebook")
        return effects

    def _opened(self, event: VideoOpened) -> Sequence[Effect]:
        if self._file is None or self._acquisition.phase != "idle":
            return ()
        try:
            self._video = OpenVideo(event)
        except Refusal as refusal:
            return self._fail(refusal)
        return self._play()

    def _play(self, taps_px: Sequence[Point] = ()) -> Sequence[Effect]:
        """Frames of an earlier pass may still be on their way, so none counts until the page says it has started."""
        assert self._video
        self._acquisition.begin("file", taps_px)
        self._is_playing, self._ending, self._previews = False, None, Throttle(PREVIEW_EVERY_S)
        return (self._video.play(),)

    def _started(self, _: VideoStarted) -> None:
        self._is_playing = self._video is not None and self._acquisition.phase == "recording"

    def _take(self, event: VideoFrame) -> Sequence[Effect]:
        acquisition, frame = self._acquisition, event.frame
        if not (self._is_playing and self._video and acquisition.recorder):
            return ()
        recorder = acquisition.recorder
        self._video.note_frame(frame.time_s)
        acquisition.feed(frame, event.now_s)
        if self._previews.allows(event.now_s):
            acquisition.show(frame)
        return self.stop() if self._ending is not None and frame.time_s >= (recorder.missed_until_s or 0) else ()

    def _ended(self, event: VideoEnded) -> Sequence[Effect]:
        """The start is played once more for a recorder that missed it."""
        recorder = self._acquisition.recorder
        if not (self._is_playing and self._video and recorder):
            return ()
        self._is_playing = False
        if self._ending is None:
            self._ending = self._video.cautions(event.ending)
            if recorder.missed_until_s is not None:
                return (self._video.play(),)
        self._acquisition.stop(self._ending)
        return ()

    def _scrub(self, event: Edited) -> Sequence[Effect]:
        return (self._video.show(float(event.text) * self._video.duration_s),) if self._video and not self._file else ()

    def _show_moment(self, event: VideoScrubbed) -> None:
        if self._video and not self._file and self._acquisition.run_id:
            self._acquisition.show(event.frame)

    def _fail(self, refusal: Refusal) -> Sequence[Effect]:
        self._acquisition.fail(refusal)
        self._video, self._is_playing = None, False
        return (CLOSE,)

    def _cancel(self, _: Pressed) -> Sequence[Effect]:
        """The files that were read keep their runs."""
        if self._file is None:
            return ()
        self._file, self._is_playing = None, False
        self._put_down()
        if self._video and self._acquisition.run_id and not self.is_batch:  # it was being read again
            return Command("film.pause"), self._video.show(self._video.duration_s / 2)
        self._video = None
        return (CLOSE,) if self.is_batch else self.close()

    def _put_down(self) -> None:
        """Give up the run that was begun for a file, and show the batch's last one, so that the fields edit it."""
        acquisition = self._acquisition
        acquisition.cancel()
        if self.is_batch and self.batch.run_ids:
            acquisition.open(self.batch.run_ids[-1], "user")
            acquisition.batch_ids = self.batch.run_ids

    def _reading_words(self, file: FileOffered) -> str:
        if not self.is_batch:
            return say("Reading {name}…", name=file.name)
        return say("Reading {name}, file {number} of {count}…", name=file.name, number=file.index + 1, count=file.count)
