"""Are the uncertainties honest? Seeded tracks with correlated noise, under each law of friction.

python -m tests.benchmarks.coverage [--tracks 200] [--first-seed 1000] [--angles]
"""

import argparse
import math
from collections import Counter

import numpy as np

from pendweb.analysis.swing import measure_swing
from tests.analysis.swing.recordings import TrueSwing

LAWS = ("dry", "viscous", "drag", "mix")
QUANTITIES = ("period", "small-angle period", "amplitude", "damping")


def random_swing(seed, law, as_angles=False):
    """Loses a fifth to two thirds of its amplitude in 20 to 40 s."""
    random = np.random.default_rng([seed, LAWS.index(law)])
    period_s, amplitude_deg, duration_s = random.uniform([0.8, 5, 20], [2.4, 60, 40])
    top_speed = math.radians(amplitude_deg) * math.tau / period_s
    shares = np.full(3, 1 / 3) if law == "mix" else np.eye(3)[LAWS.index(law)]
    dry, viscous, drag = shares * random.uniform(0.2, 0.67) / duration_s
    truth = TrueSwing(
        period_s, amplitude_deg, duration_s, viscous, dry * top_speed * math.pi / 2, drag / top_speed * 3 * math.pi / 4
    )
    view = {"noise_px": random.uniform(0.1, 0.6), "memory": random.uniform(0.3, 0.9), "seed": seed}
    if as_angles:
        return truth, truth.signal(view["noise_px"] / 320, seed=seed, memory=view["memory"])
    if random.random() < 0.5:
        view |= {"yaw_deg": random.uniform(-30, 30), "pitch_deg": random.normal(0, 6), "roll_deg": random.normal(0, 4)}
    return truth, truth.track(**view)


def pulls(truth, swing):
    """Each error over its reported uncertainty. The damping has a true value only under the viscous law."""
    is_viscous = not (truth.dry_rad_s2 or truth.drag_per_rad)
    pairs = (
        (swing.period_s, truth.mean_period_s(swing.start_s, swing.end_s)),
        (swing.small_angle_period_s, truth.small_angle_period_s),
        (swing.amplitude_rad, truth.amplitude_rad(swing.start_s)),
        (swing.damping_per_s, truth.damping_per_s if is_viscous else math.nan),
    )
    return [(measured.value - true) / measured.uncertainty for measured, true in pairs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=200, help="for each law")
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--angles", action="store_true", help="columns of angles instead of filmed places")
    arguments = parser.parse_args()
    print("Share of the tracks with the truth within two standard deviations (rms of error ÷ uncertainty)\n")
    print("| Friction | " + " | ".join(QUANTITIES) + " | verdict right | cannot tell | other |\n" + "|---" * 8 + "|")
    for law in LAWS:
        table, verdicts = [], Counter()
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.tracks):
            truth, track = random_swing(seed, law, arguments.angles)
            swing = measure_swing(track)
            table.append(pulls(truth, swing))
            verdicts[swing.friction.verdict] += 1
        cells = [
            "" if np.isnan(column).any() else f"{np.mean(abs(column) < 2):.1%} ({math.sqrt(np.mean(column**2)):.2f})"
            for column in np.transpose(table)
        ]
        right, unknown = verdicts[law], verdicts["unknown"]
        print("|", " | ".join(map(str, [law, *cells, right, unknown, arguments.tracks - right - unknown])), "|")


if __name__ == "__main__":
    main()
