"""Video files as phones, editors and broken transfers leave them."""

import struct

import av

from pendweb.vision.slow_motion import CAPTURE_RATE_TAG
from tests.films import remuxed, write_film


def cut_off(source, path, share):
    """With its index first, so that what is left can be read."""
    data = remuxed(source, path, **({"movflags": "faststart"} if path.suffix == ".mp4" else {})).read_bytes()
    path.write_bytes(data[: round(share * len(data))])
    return path


def edited(source, path, *spans_s):
    """Every frame is kept, and an edit list shows these spans, as after trimming on a phone."""
    data = bytearray(remuxed(source, path).read_bytes())
    movie = data.rindex(b"moov")
    movie_hz, media_hz = (struct.unpack_from(">I", data, data.index(box, movie) + 16)[0] for box in (b"mvhd", b"mdhd"))
    for box in (b"moov", b"trak", b"edts", b"elst"):
        size_at = data.index(box, movie) - 4
        struct.pack_into(">I", data, size_at, struct.unpack_from(">I", data, size_at)[0] + 12 * (len(spans_s) - 1))
    edits = [(round((end - start) * movie_hz), round(start * media_hz), 1 << 16) for start, end in spans_s]
    count_at = data.index(b"elst", movie) + 8
    data[count_at : count_at + 16] = struct.pack(">I", len(edits)) + b"".join(struct.pack(">3I", *e) for e in edits)
    path.write_bytes(data)
    return path


def tagged(source, path, capture_rate):
    """Android stores the rate as a float, and FFmpeg copies it as text."""
    with av.open(str(source)) as old, av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as new:
        new.metadata[CAPTURE_RATE_TAG] = capture_rate if isinstance(capture_rate, str) else "####"
        stream = new.add_stream_from_template(old.streams.video[0])
        for packet in old.demux():
            if packet.size:
                packet.stream = stream
                new.mux(packet)
    if isinstance(capture_rate, float):
        as_text, as_float = struct.pack(">II4s", 1, 0, b"####"), struct.pack(">IIf", 23, 0, capture_rate)
        path.write_bytes(path.read_bytes().replace(as_text, as_float))
    return path


def with_a_bad_frame(film, path, number):
    """VP9 with a key frame every ten, and one frame overwritten."""
    write_film(film, path, codec=("libvpx-vp9", {"g": "10", "deadline": "realtime", "cpu-used": "8", "crf": "32"}))
    with av.open(str(path)) as container:
        start, size = [(packet.pos, packet.size) for packet in container.demux()][number]
    data = bytearray(path.read_bytes())
    data[start : start + size] = b"\x55" * size
    path.write_bytes(data)
    return path
