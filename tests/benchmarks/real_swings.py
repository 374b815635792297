"""Amplitudes and small-angle periods of the real clips: python -m tests.benchmarks.real_swings [--exports]

Their truth is unknown, so each is held against itself: its two halves, its string as seen by eye, and its exports.
"""

import argparse
import csv
import math
from contextlib import suppress

import numpy as np

from pendweb.analysis.swing import measure_swing
from pendweb.records import Frame, Refusal
from pendweb.vision import Tracker
from tests.benchmarks import film_cache
from tests.benchmarks.accuracy import PPM, print_table, rms
from tests.real_files import CLIPS

EXPORT_RATES_HZ = (24, 25, 29.7, 30)
# Midway between two turning points, and half the angle between the string's directions at them (model-labelled).
STRINGS = {
    "apple.mov": (0.5, 25.6),
    "hand-in-view.mp4": (1.55, 17.0),
    "handheld-two-releases.mp4": (6.22, 46.8),
    "short-string.mp4": (6.17, 65.3),
    "rod-slowed.webm": (3.15, 75.0),
}


def pull(one, other):
    return (one.value - other.value) / math.hypot(one.uncertainty, other.uncertainty)


def halves_pull(track, swing):
    """The test of halves: by how many standard deviations their small-angle periods differ. NaN if one gives none."""
    middle_s = (swing.start_s + swing.end_s) / 2
    with suppress(Refusal):
        halves = [measure_swing(track, span_s) for span_s in ((swing.start_s, middle_s), (middle_s, swing.end_s))]
        if all(half.small_angle_period_s for half in halves):
            return pull(*(half.small_angle_period_s for half in halves))
    return math.nan


def amplitude_deg_at(swing, time_s):
    """From the fitted energy."""
    row = np.argmin(np.abs(swing.time_s - time_s))
    speed = swing.fitted_rad_s[row] * swing.small_angle_period_s.value / math.tau
    return math.degrees(2 * math.asin(math.hypot(math.sin(swing.fitted_rad[row] / 2), speed / 2)))


def against_the_string(swing, time_s, string_deg):
    """The amplitude then, and the same as the fitted camera would show it."""
    true_deg = amplitude_deg_at(swing, time_s)
    seen_deg = true_deg * swing.arc.amplitude_in_picture_rad / swing.amplitude_rad.value
    return f"{true_deg:.1f}° against {string_deg}°", f"{seen_deg:.1f}°"


def exported_tracks(path):
    """Each tick of an even clock shows the nearest frame. The pictures are not compressed again."""

    def exports():
        trackers, ticks = {rate_hz: Tracker() for rate_hz in EXPORT_RATES_HZ}, dict.fromkeys(EXPORT_RATES_HZ, 0)
        shown = None
        for frame in film_cache.frames_of(path):
            for rate_hz, tracker in trackers.items():
                while shown and ticks[rate_hz] / rate_hz < (shown.time_s + frame.time_s) / 2:
                    tracker.feed(Frame(ticks[rate_hz] / rate_hz, shown.pixels, shown.full_size_px))
                    ticks[rate_hz] += 1
            shown = frame
        return [tracker.finish() for tracker in trackers.values()]

    return film_cache.remembered(path, exports, *film_cache.TRACKER_CODE)


def export_pull(track, original):
    """Of the amplitudes at a moment that both measure, since an export's stretch may start elsewhere."""
    with suppress(Refusal):
        swing = measure_swing(track)
        time_s = max(swing.start_s, original.start_s) + 0.1
        if swing.amplitude_rad and time_s < min(swing.end_s, original.end_s):
            now = (
                each.amplitude_rad.scaled(amplitude_deg_at(each, time_s) / each.amplitude_rad.value)
                for each in (swing, original)
            )
            return pull(*now)
    return math.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exports", action="store_true", help="track each clip at four more frame rates")
    arguments = parser.parse_args()
    with (CLIPS / "index.csv").open(encoding="utf-8", newline="") as index:
        names = [row["file"] for row in csv.DictReader(index) if row["kind"] in ("steady", "hard")]
    swings, pulls, rows = {}, [], []
    for name in names:
        track = film_cache.pendweb_track(CLIPS / name)
        swings[name] = swing = measure_swing(track)
        pulls.append(halves_pull(track, swing))
        amplitude_deg, string = swing.amplitude_rad.scaled(math.degrees(1)), STRINGS.get(name)
        rows.append(
            [
                name,
                f"{amplitude_deg.value:.1f} ± {amplitude_deg.uncertainty:.1f}°",
                swing.arc.pivot_from,
                *(against_the_string(swing, *string) if string else ("", "")),
                f"{PPM * swing.small_angle_period_s.relative_uncertainty:.0f} ppm",
                f"{pulls[-1]:+.1f} σ",
                " ".join(caution.code for caution in swing.cautions),
            ]
        )
    print_table(
        [
            "Clip",
            "Amplitude",
            "Pivot from",
            "Against the string",
            "In the picture",
            "Uncertainty",
            "Halves",
            "Warnings",
        ],
        rows,
    )
    median_ppm = PPM * np.median([swing.small_angle_period_s.relative_uncertainty for swing in swings.values()])
    print(
        f"Median uncertainty {median_ppm:.0f} ppm; halves {rms([p for p in pulls if math.isfinite(p)]):.2f} σ rms\n",
        flush=True,
    )
    for name in names if arguments.exports else ():
        tracks = exported_tracks(CLIPS / name)
        cells = (
            [tracks] if isinstance(tracks, str) else [f"{export_pull(each, swings[name]):+.1f} σ" for each in tracks]
        )
        print(f"- {name}, amplitude at {EXPORT_RATES_HZ} frames a second:", *cells, flush=True)


if __name__ == "__main__":
    main()
