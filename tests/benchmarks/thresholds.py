"""Which guards of the search does any film notice? python -m tests.benchmarks.thresholds [FILE.NAME=VALUE ...]

Each threshold is set to the value that switches its guard off, or to the one given, and short films are measured again.
A film notices when it gains or loses its result, its period moves by a thousandth, or its share of used frames by 0.03.
"""

import math
import sys
from itertools import takewhile
from unittest.mock import patch

from pendweb.analysis.swing.free_swings import find_free_swings, stretch_of
from pendweb.analysis.swing.samples import found_in, without_repeats
from pendweb.records import Refusal
from pendweb.slices import finish
from pendweb.synthetic import EMPTY_SCENES, empty_film, random_film
from tests.benchmarks.film_cache import film_file, frames_of
from tests.real_files import CLIPS
from tests.vision.watching import fed

SPANS_S = {
    "hand-in-view.mp4": (0, 6),
    "handheld-two-releases.mp4": (0, 4),
    "wristband.mp4": (4, 10),
    "passes-through.mp4": (0, 8),
    "two-swings.gif": (0, 4),
}
CONDITIONS = ("rod", "huge-bob", "shadow", "people-in-front", "grey-on-grey", "long-blur", "handheld", "post", "hand")
EMPTY = ("fan", "people", "wandering-ball")
FILM_S = 6.0
OFF = {
    "appearance": {
        "OUTGROWN": math.inf,
        "OTHER_COLOUR_WEIGHT": 0,
        "LEAST_AREA_PX2": 0,
        "NEARLY_BLACK": 0,
        "LEAST_BRIGHTNESS_WEIGHT": 1,
    },
    "background": {"EDGE_SLIP_PX": 0, "SHARE_OF_PEAK": 0, "NOISE_MARGIN": 0},
    "coverage": {"LEAST_PEAK": 0.01, "SHADOWY": 0.07, "MOST_ALPHA": math.inf},
    "follow": {"AREA_SPREADS": 0},
    "oscillation": {"LEAST_SEEN_SHARE": 0, "WIDEST_ELLIPSE": math.inf, "WIDEST_ARC_SHARE": math.inf},
    "search": {"LEAST_AREA_SHARE": 0},
    "segment": {"RIVAL_EVIDENCE": 0},
    "stabilise": {
        "INFORMATIVE_SHARE": 0,
        "LEAST_SIDEWAYS_SPREAD_SHARE": 0,
        "WEIGHT_RATE": 0,
        "LEAST_AGREEING_SHARE": 0,
    },
    "crossings": {
        "STEADY_REACH": 9,
        "EVEN_HALVES": 9,
        "WIGGLE_SHARE": 0,
        "LEAST_POINTS_PER_HALF_SWING": 0,
    },
    "free_swings": {
        "LEAST_SHARE_OF_LARGEST": 0,
        "WOBBLE_DEVIATIONS": 0,
        "MOST_WOBBLE": 9,
        "LEAST_SHARE_OF_START": 0,
        "MOST_MISFIT": 9,
        "LEAST_AGREEING_SHARE": 0,
        "MOST_LOCAL_NOISE": 1,
    },
}
ON_TRACKS = ("crossings", "free_swings", "samples", "waveform")


def films():
    def part(video, start_s=0, end_s=FILM_S):
        return [frame for frame in takewhile(lambda it: it.time_s < end_s, frames_of(video)) if frame.time_s >= start_s]

    return {
        **{name: part(CLIPS / name, *span_s) for name, span_s in SPANS_S.items() if CLIPS.is_dir()},
        **{name: part(film_file(random_film(seed, name, duration_s=FILM_S))) for seed, name in enumerate(CONDITIONS)},
        **{f"empty, {name}": part(film_file(empty_film(list(EMPTY_SCENES).index(name)))) for name in EMPTY},
    }


def track_of(frames):
    try:
        return fed(frames).finish()
    except Refusal:
        return None


def outcome(track):
    """The period of the longest free swing, and the share of the frames that it uses."""
    swings = finish(find_free_swings(without_repeats(found_in(track)))) if track else []
    swing = max(swings, key=lambda swing: len(swing.samples), default=None)
    return (stretch_of(swing).period_s, len(swing.samples) / len(track.time_s)) if swing else (0.0, 0.0)


def main(changes):
    frames = films()
    tracks = {name: track_of(each) for name, each in frames.items()}
    usual = {name: outcome(track) for name, track in tracks.items()}
    print("| Threshold | Noticed by (change in the share of frames used) |")
    for file, name, value in changes:
        module = sys.modules[f"pendweb.{'analysis.swing' if file in ON_TRACKS else 'vision'}.{file}"]
        with patch.object(module, name, value):
            now = {film: outcome(tracks[film] if file in ON_TRACKS else track_of(frames[film])) for film in frames}
        noticed = [
            f"{film} ({share - usual[film][1]:+.2f})"
            for film, (period_s, share) in now.items()
            if not math.isclose(period_s, usual[film][0], rel_tol=1e-3) or abs(share - usual[film][1]) > 0.03
        ]
        print(f"| {file}.{name} = {value} | {', '.join(noticed)} |", flush=True)


if __name__ == "__main__":
    given = [(*name.split("."), float(value)) for name, value in (each.split("=") for each in sys.argv[1:])]
    main(given or [(file, name, value) for file, values in OFF.items() for name, value in values.items()])
