"""Files that the page holds for us, taken one at a time."""

from dataclasses import dataclass

from pendweb.formats.file_kinds import BROWSER_VIDEO_ENDINGS, is_named_like_a_video
from pendweb.formats.tables.sheet import MOST_BYTES
from pendweb.lab.events import Command, Event
from pendweb.records import Caution, Frame, Refusal
from pendweb.vision import TOLERATED_SHORTFALL_S, check_limits, working_size
from pendweb.vision.slow_motion import tagged_slow_motion

# Sharp enough on any screen, and quick enough to follow a finger on the slider.
LONGEST_SHOWN_SIDE_PX = 960


@dataclass(frozen=True)
class FileOffered(Event):
    """One of `count` files that were picked together."""

    index: int
    count: int
    name: str
    size_bytes: int

    @property
    def is_video(self) -> bool:
        return is_named_like_a_video(self.name)

    def request(self) -> Command:
        """How the page should open it. What is too large for a table is never fetched whole."""
        if not self.is_video and self.size_bytes <= MOST_BYTES:
            return Command("film.read", {"index": self.index})
        if self.size_bytes == 0:
            raise Refusal("video-empty")
        return self.as_video()

    def as_video(self) -> Command:
        return Command("film.open", {"index": self.index})

    def refusal(self, failure: "FileFailed") -> Refusal:
        """Where the demuxer does not know the format, the name says what the user took the file for."""
        if failure.cause != "unreadable" or self.name.lower().endswith(BROWSER_VIDEO_ENDINGS):
            return failure.refusal
        if self.is_video:
            return Refusal("video-container-not-in-browser")
        if self.size_bytes > MOST_BYTES:
            return Refusal("file-too-large", name=self.name, most_mb=MOST_BYTES // 1_000_000)
        return Refusal("file-not-a-table", name=self.name)


@dataclass(frozen=True)
class FileRead(Event):
    name: str
    data: bytes = b""


@dataclass(frozen=True)
class FileFailed(Event):
    cause: str
    codec: str = ""

    @property
    def refusal(self) -> Refusal:
        match self.cause:
            case "codec" if self.codec == "hevc":
                return Refusal("video-hevc-not-in-browser")
            case "codec":
                return Refusal("video-codec-not-in-browser", codec=self.codec)
            case "no-picture":
                return Refusal("video-without-pictures")
            case "download":
                return Refusal("video-reader-not-downloaded")
            case "stalled":
                return Refusal("video-stalled")
            case "gone":
                return Refusal("file-gone")
        return Refusal("video-damaged")


@dataclass(frozen=True)
class VideoOpened(Event):
    size_px: tuple[int, int]
    duration_s: float
    capture_rate_hz: float = 0  # from a slow-motion tag
    frame_interval_s: float = 0


@dataclass(frozen=True)
class VideoStarted(Event):
    """The frames that follow are those of the latest `play`."""


@dataclass(frozen=True)
class VideoFrame(Event):
    frame: Frame


@dataclass(frozen=True)
class VideoEnded(Event):
    ending: str  # "whole", "damaged" or "stalled"


@dataclass(frozen=True)
class VideoScrubbed(Event):
    frame: Frame


class OpenVideo:
    def __init__(self, opened: VideoOpened) -> None:
        check_limits(*opened.size_px, opened.duration_s)
        self.size_px, self.duration_s = opened.size_px, opened.duration_s
        self.time_s = 0.0
        self.slow_motion = tagged_slow_motion(opened.capture_rate_hz, opened.frame_interval_s)
        self.frame_interval_s = opened.frame_interval_s
        self._times_s: list[float] = []

    @property
    def share(self) -> float:
        return min(1, self.time_s / self.duration_s) if self.duration_s > 0 else 0

    def note_frame(self, time_s: float) -> None:
        self.time_s = time_s
        if not self._times_s or time_s > self._times_s[-1]:
            self._times_s.append(time_s)

    def frame_times_s(self) -> list[float]:
        """Those that have not come yet are taken to follow evenly."""
        times_s = self._times_s or [0.0]
        missing = round((self.duration_s - times_s[-1]) / self.frame_interval_s) if self.frame_interval_s else 0
        return [*times_s, *(times_s[-1] + later * self.frame_interval_s for later in range(1, missing))]

    def play(self, *stretch_s: float) -> Command:
        """To be tracked: from a start to an end, or else all of it."""
        self.time_s = 0
        width, height = working_size(*self.size_px)
        return Command(
            "film.play", {"width": width, "height": height, **dict(zip(("from", "to"), stretch_s, strict=False))}
        )

    def watch(self, start_s: float, end_s: float) -> Command:
        return Command("film.watch", {"from": start_s, "to": end_s, **self._shown_size()})

    def show(self, time_s: float) -> Command:
        self.time_s = time_s
        # The page shows the first frame from this time on, and the last frame starts before the end.
        seconds = min(time_s, max(0, self.duration_s - 1.5 * self.frame_interval_s))
        return Command("film.scrub", {"seconds": seconds, **self._shown_size()})

    def _shown_size(self) -> dict[str, int]:
        scale = min(1, LONGEST_SHOWN_SIDE_PX / max(self.size_px))
        width, height = (max(1, round(side * scale)) for side in self.size_px)
        return {"width": width, "height": height}

    def cautions(self, ending: str) -> tuple[Caution, ...]:
        """`duration_s` is what the file states, so one that was cut off ends before it."""
        if ending == "whole" and self.time_s + self.frame_interval_s > self.duration_s - TOLERATED_SHORTFALL_S:
            return self.slow_motion
        code = {"stalled": "video-stalled-midway", "stopped": "video-stopped"}.get(ending, "video-partly-damaged")
        return (*self.slow_motion, Caution(code, {"seconds": self.time_s}))
