"""How right, and how honest, is pendweb on random compressed films? With the two usual trackers beside it.

python -m tests.benchmarks.accuracy [--clean 24] [--hard 82] [--awkward 26] [--empty 9] [--first-seed 4920]
    [--no-peers] [--each]
"""

import argparse
import math
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.swing import estimate, measure_swing
from pendweb.records import Quantity, Refusal, Track
from pendweb.synthetic import Film, awkward_film, empty_film, hard_film, random_film
from tests.benchmarks import film_cache, peers

PPM = 1e6
WRONG = 0.005
LIVE_AFTER_S = 10
LONG_FILM_S = 60
NOT_GIVEN = Quantity(math.inf, 1.0)


@dataclass(frozen=True)
class Outcome:
    """Errors are shares of the truth, and pulls are errors over their reported uncertainty. NaN after a refusal."""

    film: Film
    codes: tuple[str, ...]
    period_error: float = math.nan
    small_angle_error: float = math.nan
    damping_error: float = math.nan
    period_pull: float = math.nan
    small_angle_pull: float = math.nan
    amplitude_pull: float = math.nan
    damping_pull: float = math.nan

    @property
    def is_measured(self):
        return not math.isnan(self.period_error)

    @property
    def is_silently_wrong(self):
        return not self.codes and max(abs(self.period_error), abs(self.small_angle_error)) > WRONG

    def __str__(self):
        figures = (
            f"period {PPM * self.period_error:+.0f} ppm ({self.period_pull:+.1f} σ), "
            f"small-angle {PPM * self.small_angle_error:+.0f} ppm ({self.small_angle_pull:+.1f} σ), "
            f"amplitude {self.amplitude_pull:+.1f} σ, damping {self.damping_pull:+.1f} σ"
        )
        name = f"{self.film.seed} {' + '.join(self.film.conditions) or 'clean'}"
        return f"{name}: {figures if self.is_measured else 'refused'} {' '.join(self.codes)}"


def judge(film, track):
    """`track` is a tracker's track of the film, or the code of its refusal."""
    if isinstance(track, str):
        return Outcome(film, (track,))
    try:
        swing = measure_swing(track)
    except Refusal as refusal:
        return Outcome(film, (refusal.code,))
    codes = tuple(caution.code for caution in swing.cautions)
    if not film.pendulum.releases:
        return Outcome(film, codes, math.inf, math.inf)
    truth = film.truth(swing.start_s, swing.end_s)
    pairs = (
        (swing.period_s, truth.period_s),
        (swing.small_angle_period_s or NOT_GIVEN, truth.small_angle_period_s),
        (swing.amplitude_rad or NOT_GIVEN, truth.amplitude_rad),
        (swing.damping_per_s, truth.damping_per_s),
    )
    period, small_angle, _, damping = (measured.value / true - 1 if true else math.inf for measured, true in pairs)
    pulls = ((measured.value - true) / measured.uncertainty for measured, true in pairs)
    return Outcome(film, codes, period, small_angle, damping, *pulls)


def pendweb(film):
    return film_cache.pendweb_track(film_cache.film_file(film))


def median_background(film):
    return _peer_track(film, peers.median_background)


def template_matching(film):
    return _peer_track(film, peers.template_matching, film.true_track())


def _peer_track(film, peer, *hints):
    video = film_cache.film_file(film)

    def track():
        return peer(lambda: film_cache.frames_of(video), *hints)

    track.__name__ = peer.__name__
    return film_cache.remembered(video, track, "tests/benchmarks/peers.py")


def live_error(film, track):
    """Of the running estimate, from the first seconds alone."""
    early = slice(np.searchsorted(track.time_s, LIVE_AFTER_S))
    reading = estimate(Track(track.time_s[early], track.x_px[early], track.y_px[early], track.frame_size_px))
    if reading is None or reading.period_s is None:
        return math.inf
    return reading.period_s.value / film.truth(0, LIVE_AFTER_S).period_s - 1


def column(outcomes, name):
    return np.array([getattr(outcome, name) for outcome in outcomes if outcome.is_measured])


def rms(values):
    return math.sqrt(np.mean(np.square(values)))


def count(outcomes, holds):
    return f"{sum(map(holds, outcomes))} of {len(outcomes)}"


def is_timed(outcome):
    return abs(outcome.period_error) < 300 / PPM


def median_error_ppm(outcomes, name):
    """A refusal counts as the worst error."""
    return PPM * np.median([abs(getattr(each, name)) if each.is_measured else math.inf for each in outcomes])


def targets(clean, long, hard, empty):
    films = clean + hard
    live_errors = [live_error(each.film, pendweb(each.film)) for each in clean if each.is_measured]
    yield "Clean: measured", count(clean, lambda each: each.is_measured)
    yield "Clean: small-angle period, rms error", f"{PPM * rms(column(clean, 'small_angle_error')):.0f} ppm"
    yield "Clean: mean period, rms error", f"{PPM * rms(column(clean, 'period_error')):.1f} ppm"
    yield "Clean: warned", count(clean, lambda each: bool(each.codes))
    yield f"Clean: live period after {LIVE_AFTER_S} s, worst error", f"{np.max(np.abs(live_errors)):.3%}"
    yield f"Clean, {LONG_FILM_S} s: damping, worst error", f"{np.max(np.abs(column(long, 'damping_error'))):.2%}"
    yield "Hard: measured, with the mean period within 300 ppm", count(hard, is_timed)
    yield "Hard: small-angle period, median error", f"{median_error_ppm(hard, 'small_angle_error'):.0f} ppm"
    for name in ("period", "small_angle", "amplitude", "damping"):
        yield f"All: rms of error ÷ uncertainty, {name.replace('_', '-')}", f"{rms(column(films, name + '_pull')):.2f}"
    yield "All: off by over 0.5 % with no warning", count(films, lambda each: each.is_silently_wrong)
    yield "No pendulum: gave a number", count(empty, lambda each: each.is_measured)


def print_table(headings, rows):
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(row), "|")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for kind, films in (("clean", 24), ("long", 4), ("hard", 82), ("awkward", 26), ("empty", 9)):
        parser.add_argument(f"--{kind}", type=int, default=films, help="how many films of this kind")
    parser.add_argument("--first-seed", type=int, default=4920, help="those below 4920 were used in development")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--each", action="store_true", help="list every film, not only those that fail")
    arguments = parser.parse_args()

    def measured(make, films):
        seeds = range(arguments.first_seed, arguments.first_seed + films)
        return [judge(film, pendweb(film)) for film in map(make, seeds)]

    clean, hard = measured(random_film, arguments.clean), measured(hard_film, arguments.hard)
    long = measured(lambda seed: random_film(seed, duration_s=LONG_FILM_S), arguments.long)
    print_table(["Films and figure", "Result"], targets(clean, long, hard, measured(empty_film, arguments.empty)))
    for each in clean + hard:
        if arguments.each or not is_timed(each) or abs(each.small_angle_pull) > 3:
            print("-", each)
    for each in measured(awkward_film, arguments.awkward):
        print("-", each)
    if arguments.no_peers:
        return
    rows = []
    for tracker in (pendweb, median_background, template_matching):
        outcomes = hard if tracker is pendweb else [judge(each.film, tracker(each.film)) for each in hard]
        errors = (f"{median_error_ppm(outcomes, name):.1f} ppm" for name in ("period_error", "small_angle_error"))
        rows.append([tracker.__name__.replace("_", " "), count(outcomes, is_timed), *errors])
    print()
    print_table(["Tracker, on the hard films", "Period within 300 ppm", "Median error", "Of small-angle period"], rows)


if __name__ == "__main__":
    main()
