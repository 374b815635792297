"""The double pendulum with the page's default settings: its energy, and 1,000 Monte Carlo runs of 5 s.

python -m tests.benchmarks.monte_carlo
"""

import math
import tracemalloc

import numpy as np

from pendweb.analysis.monte_carlo import EnsembleRun, draw_errors, monte_carlo, perturbed
from pendweb.lab.simulate.double import DoubleScene
from pendweb.lab.simulate.forecast import MOMENTS
from pendweb.slices import finish
from pendweb.solvers.dense import sample
from tests.analysis.ensembles import BARS, CHAOTIC, GENTLE, MEASURED, coverage, fresh_angles, looped_angles
from tests.benchmarks.solvers import cpu_s

RUNS = 1000
TIME_S = np.linspace(0, 5, MOMENTS)
# The loop is timed on this many of the runs and scaled up, since all of them would take minutes.
LOOPED_RUNS = 20
TURNS = 3


def energy():
    scene = DoubleScene()
    pendulum, solver = scene.body_form.pendulum, scene.solver_form.solver
    link_j = pendulum.upper.mass_kg * pendulum.gravity_m_s2 * pendulum.upper.length_m
    for angles_deg in ((120, 120), (90, 90), (170, -60), (179, 179)):
        start = (*map(math.radians, angles_deg), 0.0, 0.0)
        knots = solver.start(pendulum.balance.rates, start).until(60)
        drift_j = max(abs(pendulum.energy_j(knot.state) - pendulum.energy_j(start)) for knot in knots)
        print(f"From {angles_deg}°, the energy strays by {drift_j / link_j:.1e} of one link's m·g·L in 60 s")


def forecast(start=CHAOTIC, seed=1):
    return finish(monte_carlo(BARS, MEASURED, start, TIME_S, RUNS, seed))


def looped(start, method, tolerance):
    return looped_angles(start, draw_errors(RUNS, seed=1)[:, :LOOPED_RUNS], TIME_S, method, tolerance)


def speed(start):
    truth = looped(start, "DOP853", 1e-13)

    def error_rad(angles):
        """Chaos spreads the runs' errors over decades, so this is their geometric mean."""
        return math.exp(np.log(np.abs(angles - truth).max(axis=(0, 1))).mean())

    run = EnsembleRun(*perturbed(BARS, MEASURED, start, draw_errors(RUNS, seed=1)), 0)
    ours = error_rad(sample(run, TIME_S)[:, :2, :LOOPED_RUNS])
    print(f"\nFrom {math.degrees(start[0]):.0f}°, a typical run of the ensemble is off by {ours:.1e} rad within 5 s")
    for method in ("RK45", "DOP853"):
        tolerance = 1e-9
        while (theirs := error_rad(looped(start, method, tolerance))) < ours:  # the loop gets the looser aim
            tolerance *= 1.2 * (ours / theirs) ** 0.8
        turns = [(cpu_s(forecast, start), cpu_s(looped, start, method, tolerance)) for _ in range(TURNS)]
        ours_s, loop_s = np.min(turns, axis=0) * (1, RUNS / LOOPED_RUNS)
        print(f"{method}, off by {theirs:.1e}: {loop_s:.1f} s against our {ours_s:.2f} s: {loop_s / ours_s:.0f}×")


def memory():
    tracemalloc.start()
    forecast()
    print(f"\nMemory at its peak: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
    tracemalloc.stop()


def honesty():
    pairs = ((forecast(seed=seed), fresh_angles(TIME_S, RUNS, seed)) for seed in range(10))
    held = np.array([[coverage(bands, angles, percent) for percent in (95, 68)] for bands, angles in pairs])
    wide, narrow = held.mean(axis=0)
    print(f"Of fresh runs, over time and ten ensembles, the 95 % band holds {wide:.1%} and the 68 % band {narrow:.1%}")


if __name__ == "__main__":
    energy()
    speed(CHAOTIC)
    speed(GENTLE)
    memory()
    honesty()
