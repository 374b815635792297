"""Synthetic films saved as real, compressed video files."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

# The quickest preset, but with the smoothing of block edges that every camera's encoder has.
H264 = ("libx264", {"crf": "22", "preset": "ultrafast", "x264-params": "deblock=1:subme=1"})
CODECS = {
    ".mp4": H264,
    ".mov": H264,
    ".webm": ("libvpx-vp9", {"crf": "28", "b": "0", "deadline": "realtime", "cpu-used": "8"}),
    ".y4m": ("rawvideo", {}),
}
TICK_S = Fraction(1, 90_000)


def as_rgba(pixels):
    """As a canvas gives them."""
    return np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])


def write_film(film, path, quarter_turns=0):
    """Save as H.264 (.mp4, .mov), VP9 (.webm) or, for Chromium's fake camera, evenly timed raw frames (.y4m).

    With `quarter_turns` the pictures are stored on their side, as a phone does, with a note to turn them back.
    """
    path = Path(path)
    codec, options = CODECS[path.suffix]
    aspect = Fraction(film.camera.pixel_aspect).limit_denominator(100)
    width, height = film.camera.size_px[:: -1 if quarter_turns % 2 else 1]
    with av.open(str(path), "w") as container:
        rate = Fraction(film.timing.rate_hz).limit_denominator(1001)
        stream = container.add_stream(codec, rate=rate, options=options)
        stream.width, stream.height, stream.pix_fmt = 2 * round(width / aspect / 2), height, "yuv420p"
        stream.codec_context.sample_aspect_ratio = aspect
        stream.codec_context.thread_count = 1  # the same bytes on every machine
        stream.codec_context.time_base = tick_s = 1 / rate if codec == "rawvideo" else TICK_S
        if quarter_turns:
            stream.set_display_rotation(90 * quarter_turns)
        for number, frame in enumerate(film.frames()):
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(frame.pixels, -quarter_turns)), "rgb24")
            picture.pts = number if codec == "rawvideo" else round(frame.time_s / tick_s)
            picture.time_base = tick_s
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


def remuxed(source, path, shift_s=0.0, **options):
    """The same packets in another container. A shift to before zero gives an MP4 an edit list."""
    with av.open(str(source)) as old, av.open(str(path), "w", options=options) as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in old.demux():
            if packet.size:
                packet.pts = packet.dts = packet.pts + round(shift_s / packet.time_base)
                packet.stream = stream
                new.mux(packet)
    return path
