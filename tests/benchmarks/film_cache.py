"""Compressed films and their tracks, kept in the temporary folder so that a second run only repeats what changed.

A film is known by its description, its true track and its first picture. After a change to `pendweb.synthetic`
that shows in none of these, delete the folder.
"""

import hashlib
import os
import pickle
import tempfile
from functools import cache
from pathlib import Path

from pendweb.api.video import open_video
from pendweb.records import Refusal
from pendweb.vision import Tracker
from tests.films import H264, write_film

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(tempfile.gettempdir()) / "pendweb-benchmark"
TRACKER_CODE = ("pendweb/vision/*.py", "pendweb/api/video.py")


def film_file(film):
    first_picture = next(film.frames()).pixels
    path = FOLDER / f"{_digest(repr(film).encode(), film.true_track().x_px.tobytes(), first_picture.tobytes())}.mp4"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        write_film(film, path.with_suffix(f".{os.getpid()}.mp4"), codec=H264).replace(path)
    return path


def frames_of(video):
    with open_video(video) as frames:
        yield from frames


def pendweb_track(video):
    """The track, or the code of the tracker's refusal."""

    def pendweb():
        tracker = Tracker()
        for frame in frames_of(video):
            tracker.feed(frame)
        return tracker.finish()

    return remembered(video, pendweb, *TRACKER_CODE)


def remembered(video, track, *code):
    """What `track()` gives, worked out once for each state of the files named in `code`."""
    path = FOLDER / f"{video.stem}.{track.__name__}.{_source(*code)}.pickle"
    if not path.exists():
        try:
            outcome = track()
        except Refusal as refusal:
            outcome = refusal.code
        FOLDER.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(outcome))
    return pickle.loads(path.read_bytes())


@cache
def _source(*patterns):
    return _digest(*(path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))))


def _digest(*parts):
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
