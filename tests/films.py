"""Synthetic films saved as real, compressed video files."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

# The quickest preset, but with the smoothing of block edges that every camera's encoder has.
H264 = ("libx264", {"crf": "22", "preset": "ultrafast", "x264-params": "deblock=1:subme=1"})
# Every Chromium decodes VP9, and some lack H.264. At this speed it costs no more to encode.
VP9 = ("libvpx-vp9", {"crf": "28", "b": "0", "deadline": "realtime", "cpu-used": "8"})
USUAL_CODECS = {".mp4": VP9, ".webm": VP9, ".mov": H264, ".y4m": ("rawvideo", {})}
TICK_S = Fraction(1, 90_000)


def as_rgba(pixels):
    """As a canvas gives them."""
    return np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])


def write_film(film, path, quarter_turns=0, codec=None):
    """Save as VP9 (.mp4, .webm), H.264 (.mov) or, for Chromium's fake camera, evenly timed raw frames (.y4m).

    `codec=H264` gives an MP4 as a phone would. A browser test that plays H.264 asks for the fixture `needs_h264`.
    With `quarter_turns` the pictures are stored on their side, as a phone does, with a note to turn them back.
    """
    path = Path(path)
    encoder, options = codec or USUAL_CODECS[path.suffix]
    aspect = Fraction(film.camera.pixel_aspect).limit_denominator(100)
    width, height = film.camera.size_px[:: -1 if quarter_turns % 2 else 1]
    with av.open(str(path), "w") as container:
        rate = Fraction(film.timing.rate_hz).limit_denominator(1001)
        stream = container.add_stream(encoder, rate=rate, options=options)
        stream.width, stream.height, stream.pix_fmt = 2 * round(width / aspect / 2), height, "yuv420p"
        stream.codec_context.sample_aspect_ratio = aspect
        stream.codec_context.thread_count = 1  # the same bytes on every machine
        stream.codec_context.time_base = tick_s = 1 / rate if encoder == "rawvideo" else TICK_S
        if quarter_turns:
            stream.set_display_rotation(90 * quarter_turns)
        for number, frame in enumerate(film.frames()):
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(frame.pixels, -quarter_turns)), "rgb24")
            picture.pts = number if encoder == "rawvideo" else round(frame.time_s / tick_s)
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
