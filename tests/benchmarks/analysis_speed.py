"""What the final fit and the live estimate cost, in processor time, as a run grows.

python -m tests.benchmarks.analysis_speed
"""

import time
from itertools import pairwise

import numpy as np

from pendweb.analysis.swing import estimate, measure_in_slices
from tests.analysis.swing.recordings import TrueSwing

POINTS = (450, 4_500, 45_000)
REPEATS = 5


def costs_s(track):
    """Of the final fit, of its longest slice, and of one live estimate."""
    marks_s = [time.process_time(), *(time.process_time() for _ in measure_in_slices(track)), time.process_time()]
    estimate(track)
    live_s = time.process_time() - marks_s[-1]
    return marks_s[-1] - marks_s[0], max(end_s - start_s for start_s, end_s in pairwise(marks_s)), live_s


def main():
    swings = (TrueSwing(duration_s=points / 30, damping_per_s=min(0.01, 45 / points)) for points in POINTS)
    tracks = [swing.track(noise_px=0.3, memory=0.5) for swing in swings]
    table_s = np.median([[costs_s(track) for track in tracks] for _ in range(REPEATS)], axis=0)
    print("| Points | Final fit | Times the row above | Longest slice | Live estimate |\n" + "|---" * 5 + "|")
    growths = ["", *(f"{later / earlier:.1f}" for earlier, later in pairwise(table_s[:, 0]))]
    for points, growth, (final_s, slice_s, live_s) in zip(POINTS, growths, table_s, strict=True):
        print(f"| {points:,} | {final_s:.2f} s | {growth} | {1e3 * slice_s:.0f} ms | {1e3 * live_s:.0f} ms |")


if __name__ == "__main__":
    main()
