"""The real clips, altered as other cameras might have filmed them: python -m tests.benchmarks.clip_variants [FILE ...]

A variant counts when it does, with no options, what the kind of its clip says in the index.
"""

import csv
import math
import sys

import cv2

from pendweb.analysis.swing import measure_swing
from pendweb.records import Frame, Refusal
from pendweb.vision import Tracker, resized
from tests.benchmarks.film_cache import frames_of
from tests.real_files import CLIPS


def moved(pixels, turn_deg, shift_px=0j):
    height, width = pixels.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), turn_deg, 1)
    matrix[:, 2] += shift_px.real, shift_px.imag
    return cv2.warpAffine(pixels, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


def shaken(pixels, time_s):
    x, y, turn = (2.5 * math.sin(1.1 * time_s + phase) + math.sin(4.7 * time_s + 2 * phase) for phase in (0, 2, 5))
    return moved(pixels, 0.15 * turn, complex(x, y))


def dim_jpeg(pixels, _):
    return cv2.imdecode(cv2.imencode(".jpg", pixels // 2, [cv2.IMWRITE_JPEG_QUALITY, 55])[1], cv2.IMREAD_COLOR)


VARIANTS = {
    "as filmed": lambda pixels, _: pixels,
    "mirrored": lambda pixels, _: cv2.flip(pixels, 1),
    "rolled": lambda pixels, _: moved(pixels, -7),
    "cropped": lambda pixels, _: pixels[len(pixels) // 7 :, pixels.shape[1] // 14 :].copy(),
    "smaller": lambda pixels, _: resized(pixels, (round(pixels.shape[1] / 1.6), round(len(pixels) / 1.6))),
    "dim JPEG": dim_jpeg,
    "shaken": shaken,
    "half the rate": lambda pixels, _: pixels,
    "turned": lambda pixels, _: cv2.rotate(pixels, cv2.ROTATE_90_CLOCKWISE),
}


def swings_of(frames):
    """For each variant, the measured swing or None."""
    trackers = {name: Tracker() for name in VARIANTS}
    for number, frame in enumerate(frames):
        for name, alter in VARIANTS.items():
            if name != "half the rate" or number % 2:
                trackers[name].feed(Frame(frame.time_s, alter(frame.pixels, frame.time_s)))
    return {name: _swing(tracker) for name, tracker in trackers.items()}


def _swing(tracker):
    try:
        return measure_swing(tracker.finish())
    except Refusal:
        return None


def verdict(swing, clip):
    if swing is None:
        return "right" if clip["kind"] == "doubtful" else "refused"
    if clip["kind"] in ("short", "doubtful") and not swing.cautions:
        return "unwarned"
    if clip["kind"] == "doubtful":
        return "right"
    if abs(swing.period_s.value / float(clip["period_s"]) - 1) > float(clip["tolerance"]):
        return "wrong"
    return "given an angle" if clip["kind"] == "spring" and swing.amplitude_rad else "right"


if __name__ == "__main__":
    with (CLIPS / "index.csv").open(encoding="utf-8", newline="") as index:
        clips = [row for row in csv.DictReader(index) if row["kind"] not in ("double", "coupled")]
    print("| Clip | Kind | Listed | Measured | Forms that are right | The others |")
    for clip in (clip for clip in clips if clip["file"] in sys.argv[1:] or not sys.argv[1:]):
        swings = swings_of(frames_of(CLIPS / clip["file"]))
        others = [
            f"{name}: {verdict(swing, clip)}" for name, swing in swings.items() if verdict(swing, clip) != "right"
        ]
        measured = f"{swings['as filmed'].period_s.value:.4f} s" if swings["as filmed"] else "refused"
        cells = clip["file"], clip["kind"], clip["period_s"], measured, len(swings) - len(others), ", ".join(others)
        print("|", " | ".join(map(str, cells)), "|", flush=True)
