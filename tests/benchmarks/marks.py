"""Following from one rough mark in a random frame, on a rendered film of each named condition, or of all.

python -m tests.benchmarks.marks [FIRST_SEED [CONDITION ...]]
"""

import sys

import numpy as np

from pendweb.analysis.swing import measure_swing
from pendweb.experiments.marking import marked_recording
from pendweb.records import Frame, Mark, Marks, Refusal
from pendweb.synthetic import CONDITIONS, random_film
from pendweb.synthetic.conditions import FAMILIES
from pendweb.vision.frames import working_pixels
from tests.marked_scenes import followed

DURATION_S = 8


def outcome(seed, condition):
    """The mark misses the bob's centre by half its radius. Of a moving camera, only the first frame's view is known."""
    film = random_film(seed, condition, duration_s=DURATION_S)
    truth, random = film.true_track(), np.random.default_rng(seed)
    is_steady = CONDITIONS[condition] not in FAMILIES[2].values()
    number = int(random.integers(len(film.time_s))) if is_steady else 0
    place = complex(truth.x_px[number], truth.y_px[number]) + truth.bob_radius_px / 2 * 1j ** random.uniform(0, 4)
    frames = [Frame(frame.time_s, working_pixels(frame), frame.size_px) for frame in film.frames()]
    try:
        trace, _ = followed(frames, [Mark(float(film.time_s[number]), (place.real, place.imag))])
        swing = measure_swing(marked_recording(trace, Marks()))
    except Refusal as refusal:
        return f"refused: {refusal.code}"
    error_s = swing.period_s.value - film.truth(swing.start_s, swing.end_s).period_s
    codes = " ".join(caution.code for caution in swing.cautions)
    return (
        f"{swing.tracked / swing.frames:4.0%} tracked {1e6 * error_s / swing.period_s.value:+7.0f} ppm "
        f"{error_s / swing.period_s.uncertainty:+5.1f} sd {codes}"
    )


if __name__ == "__main__":
    for seed, condition in enumerate(sys.argv[2:] or CONDITIONS, int(sys.argv[1]) if sys.argv[1:] else 0):
        print(f"{condition:22}", outcome(seed, condition), flush=True)
