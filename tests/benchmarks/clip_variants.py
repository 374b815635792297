"""The real clips, altered as other cameras might have filmed them: python -m tests.benchmarks.clip_variants

A variant counts when its period, with no options, is within the tolerance that the clip's index gives.
"""

import csv
import math

import cv2
import numpy as np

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
}


def periods_s(path):
    trackers = {name: Tracker() for name in VARIANTS}
    for number, frame in enumerate(frames_of(path)):
        for name, alter in VARIANTS.items():
            if name != "half the rate" or number % 2:
                trackers[name].feed(Frame(frame.time_s, alter(frame.pixels, frame.time_s)))
    for tracker in trackers.values():
        try:
            yield measure_swing(tracker.finish()).period_s.value
        except Refusal:
            yield math.nan


if __name__ == "__main__":
    with (CLIPS / "index.csv").open(encoding="utf-8", newline="") as index:
        rows = [row for row in csv.DictReader(index) if row["kind"] in ("steady", "hard")]
    print("| Clip | Listed | Measured | Within tolerance | Missed |")
    for row in rows:
        measured_s = np.array(list(periods_s(CLIPS / row["file"])))
        good = np.abs(measured_s / float(row["period_s"]) - 1) <= float(row["tolerance"])
        missed = ", ".join(name for name, is_good in zip(VARIANTS, good, strict=True) if not is_good)
        print(
            f"| {row['file']} | {row['period_s']} s | {measured_s[0]:.4f} s | {good.sum()} of {len(good)} | {missed} |"
        )
