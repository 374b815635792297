"""A video file as a stream of upright frames with square pixels, at their true times."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange, VideoReformatter

from pendweb.records import Caution, Floats, Frame, Pixels, Refusal
from pendweb.vision import TOLERATED_SHORTFALL_S, check_limits, resized, working_size
from pendweb.vision.slow_motion import CAPTURE_RATE_TAG, tagged_slow_motion

Sizing = Callable[[int, int], tuple[int, int]]

FRAMES_FOR_RATE = 100  # as in the page, which must not read a whole file to open it
NO_FILM = re.compile(r"^(tty|bin|xbin|adf|idf|image2)$|_pipe$")
PLAIN_YUV = ("yuv420p", "yuvj420p")
# The shares of red and blue in brightness, by FFmpeg's number for a colour space: BT.709, and BT.601 for all others.
LUMA_SHARES, USUAL_LUMA_SHARES = {1: (0.2126, 0.0722)}, (0.299, 0.114)
TURNS = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)


class Video:
    """Iterate over it once for its frames; `cautions` is complete after that."""

    def __init__(self, container: InputContainer, start_s: float, end_s: float, sizing: Sizing) -> None:
        self._container = container
        self._stream = _picture_stream(container)
        self._start_s, self._end_s = start_s, end_s
        self._sizing = sizing
        self._reformatter = VideoReformatter()
        self._damaged = False
        self._read_until_s = 0.0
        self.cautions: tuple[Caution, ...] = ()
        self._check_limits()

    @property
    def duration_s(self) -> float | None:
        """Of the whole file, if it says."""
        if self._stream.duration and self._stream.time_base:
            return float(self._stream.duration * self._stream.time_base)
        return self._container.duration / av.time_base if self._container.duration else None

    @property
    def frame_count(self) -> int | None:
        """About how many frames will come, for a progress bar."""
        if self.duration_s is None or not self._stream.average_rate:
            return None
        return round((min(self.duration_s, self._end_s) - self._start_s) * self._stream.average_rate)

    def __iter__(self) -> Iterator[Frame]:
        """FFmpeg decodes ahead in its own threads. One of ours would only contend for the interpreter's lock."""
        last_s, times_s = -math.inf, []
        for time_s, picture in self._timed_pictures():
            if time_s > self._end_s:
                break
            # A file need not state its true size or duration.
            check_limits(picture.width, picture.height, time_s - self._start_s)
            if time_s >= self._start_s and time_s > last_s:
                last_s = time_s
                times_s.append(time_s)
                yield self._upright(time_s, picture)
        else:
            self._damaged |= self._read_until_s < (self.duration_s or 0) - TOLERATED_SHORTFALL_S
        if last_s < 0:
            raise Refusal("video-damaged") if self._damaged or not self._start_s else Refusal("video-part-empty")
        if len(times_s) > 1:
            interval_s = float(np.median(np.diff(times_s[:FRAMES_FOR_RATE])))
            self.cautions += tagged_slow_motion(self._capture_rate_hz(), interval_s)
        if self._damaged:
            self.cautions += (Caution("video-partly-damaged", {"seconds": last_s}),)

    def _capture_rate_hz(self) -> float:
        try:
            return float(self._container.metadata.get(CAPTURE_RATE_TAG, 0))
        except ValueError:
            return 0

    def _check_limits(self) -> None:
        check_limits(self._stream.width, self._stream.height, min(self.duration_s or 0, self._end_s) - self._start_s)
        if self._end_s <= self._start_s or self._start_s >= (self.duration_s or math.inf):
            raise Refusal("video-part-empty")

    def _timed_pictures(self) -> Iterator[tuple[float, av.VideoFrame]]:
        """Times count from the first picture that a player shows."""
        origin = self._stream.start_time or 0
        tick_s = float(self._stream.time_base or 0)
        if self._start_s and tick_s:
            self._container.seek(origin + int(self._start_s / tick_s), stream=self._stream)
        for picture in self._pictures():
            if picture.pts is None:
                raise Refusal("video-without-times")
            yield (picture.pts - origin) * tick_s, picture

    def _pictures(self) -> Iterator[av.VideoFrame]:
        """Whatever decodes: a bad packet is skipped, and a broken container ends the film."""
        try:
            for packet in self._container.demux():
                # Any stream may be the one that lasts as long as the file says.
                if packet.pts is not None and packet.time_base:
                    end_s = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                    self._read_until_s = max(self._read_until_s, end_s)
                if packet.stream.index != self._stream.index:
                    continue
                try:
                    yield from self._stream.decode(cast("av.Packet[av.VideoStream]", packet))
                except av.FFmpegError:
                    self._damaged = True
        except av.FFmpegError:
            self._damaged = True

    def _upright(self, time_s: float, picture: av.VideoFrame) -> Frame:
        quarter_turns = round(picture.rotation / 90) % 4
        order = -1 if quarter_turns % 2 else 1
        square_width = round(picture.width * (self._stream.sample_aspect_ratio or 1))
        full_width, full_height = (square_width, picture.height)[::order]
        width, height = self._sizing(full_width, full_height)[::order]
        if picture.format.name in PLAIN_YUV and 2 * width <= picture.width:
            pixels = _reduced_then_coloured(picture, (width, height))
        else:
            whole = self._reformatter.reformat(picture, format="rgb24", threads=1).to_ndarray()
            pixels = resized(np.asarray(whole, np.uint8), (width, height))
        if quarter_turns:
            pixels = np.asarray(cv2.rotate(pixels, TURNS[quarter_turns - 1]), np.uint8)
        return Frame(time_s, pixels, (full_width, full_height))


def is_video(path: Path) -> bool:
    """The demuxer's verdict. It would also play a photograph, and text as a terminal shows it."""
    try:
        with _opened(path) if path.is_file() else nullcontext() as container:
            return bool(container and container.streams.video and not NO_FILM.search(container.format.name))
    except av.FFmpegError:
        return False


def _opened(path: Path) -> InputContainer:
    """A playlist posing as a video must not make us fetch anything."""
    return av.open(str(path.resolve()), options={"protocol_whitelist": "file"}, metadata_errors="ignore")


@contextmanager
def open_video(
    path: str | Path, start_s: float | None = None, end_s: float | None = None, sizing: Sizing = working_size
) -> Iterator[Video]:
    """Open a file, or the part between two times. `sizing` gives the size of the frames from that of the video."""
    path = Path(path)
    if not path.is_file():
        raise Refusal("video-missing", name=str(path))
    if not path.stat().st_size:
        raise Refusal("video-empty")
    try:
        container = _opened(path)
    except PermissionError:
        raise
    except av.FFmpegError:
        raise Refusal("video-damaged") from None
    with container, _opencv_on_one_thread():
        yield Video(container, max(start_s or 0.0, 0.0), math.inf if end_s is None else end_s, sizing)


@contextmanager
def _opencv_on_one_thread() -> Iterator[None]:
    """On pictures this small its further threads only spin, on the cores that the decoder needs."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)


def _reduced_then_coloured(picture: av.VideoFrame, size: tuple[int, int]) -> Pixels:
    """Half the work of converting every pixel first."""
    planes = [
        np.frombuffer(cast(bytes, each), np.uint8).reshape(each.height, -1)[:, : each.width] for each in picture.planes
    ]
    matrix = _rgb_from_yuv(picture.colorspace, picture.color_range == ColorRange.JPEG)
    return np.asarray(cv2.transform(cv2.merge([resized(plane, size) for plane in planes]), matrix), np.uint8)


@cache
def _rgb_from_yuv(colour_space: int, full_range: bool) -> Floats:
    """Three rows of weights for Y, U and V, and an offset."""
    red, blue = LUMA_SHARES.get(colour_space, USUAL_LUMA_SHARES)
    luma = np.array([red, 1 - red - blue, blue])
    yuv_from_rgb = np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])
    black, spans = (0, [255, 255, 255]) if full_range else (16, [219, 224, 224])
    weights = np.linalg.inv(yuv_from_rgb) * 255 / np.array(spans)
    return np.column_stack([weights, -weights @ np.array([black, 128, 128])])


def _picture_stream(container: InputContainer) -> av.VideoStream:
    streams = [each for each in container.streams.video if not each.disposition & each.disposition.attached_pic]
    if not streams:
        raise Refusal("video-without-pictures")
    if streams[0].codec_context is None:
        raise Refusal("video-codec-unknown")
    streams[0].thread_type = "AUTO"
    return streams[0]
