"""How right are the methods, and how fast is Dormand-Prince beside SciPy's?

python -m tests.benchmarks.solvers
"""

import math
import time

import numpy as np
from scipy.integrate import solve_ivp

import pendweb
from pendweb.dynamics.exact import exact_swing
from pendweb.dynamics.simple import Pendulum
from pendweb.solvers.integration import Integration, StepControl
from pendweb.solvers.methods import DORMAND_PRINCE, METHODS
from tests.solvers.problems import PROBLEMS, final_error, observed_order, scipy_swing

RACE_S = 50
REPEATS = 5


def methods_table():
    print("Observed order, and the error at the end of each reference problem\n")
    print("| Method | Stated | Observed | Epsilon | " + " | ".join(PROBLEMS) + " |\n" + "|---" * 9 + "|")
    for name, method in METHODS.items():
        cells = [""] * (1 + len(PROBLEMS))
        if method.error_order:
            control = StepControl(epsilon=1e-12 if method.order > 2 else 1e-8)
            errors = (final_error(method, problem, control) for problem in PROBLEMS.values())
            cells = [f"{value:.0e}" for value in (control.epsilon, *errors)]
        print(f"| {name} | {method.order} | {observed_order(method):.2f} | {' | '.join(cells)} |")


def accuracy():
    time_s = np.linspace(0, 10, 2001) * math.sqrt(9.81)
    amplitudes = np.radians(np.arange(1, 171))
    gap = max(np.abs(exact_swing(time_s, angle)[0] - scipy_swing(time_s, angle)[0]).max() for angle in amplitudes)
    print(f"\nExact solution against SciPy's, 1° to 170°, 10 s on 1 m: {gap:.1e} rad at most")
    samples = pendweb.simulate(duration_s=600).samples
    truth, _ = scipy_swing(samples.time_s * math.sqrt(9.81), math.radians(10))
    print(f"Default settings for ten minutes: {np.abs(samples.angle_rad - truth).max():.1e} rad at most\n")


def stepper(angle_rad, tolerance):
    run = Integration(DORMAND_PRINCE, Pendulum().rate, (angle_rad, 0.0), StepControl(epsilon=tolerance))
    return np.array([(knot.time, knot.state[0]) for knot in run.until(RACE_S)]).T


def whole_call(angle_rad, tolerance):
    samples = pendweb.simulate(angle_deg=math.degrees(angle_rad), duration_s=RACE_S, epsilon=tolerance).samples
    return samples.time_s, samples.angle_rad


def scipy_rk45(angle_rad, tolerance):
    def rate(_, state):
        return state[1], -9.81 * math.sin(state[0])

    solution = solve_ivp(rate, (0, RACE_S), (angle_rad, 0.0), rtol=tolerance, atol=tolerance)
    return solution.t, solution.y[0]


def error_rad(solver, angle_rad, tolerance):
    time_s, angles = solver(angle_rad, tolerance)
    return np.abs(angles - scipy_swing(time_s * math.sqrt(9.81), angle_rad)[0]).max()


def cpu_s(function, *arguments):
    started = time.process_time()
    function(*arguments)
    return time.process_time() - started


def race():
    print(f"Dormand-Prince against solve_ivp's RK45 over {RACE_S} s: CPU time, the best of {REPEATS} turns each\n")
    print("| Release | Their error | Ours | solve_ivp | Stepper | pendweb.simulate() |\n" + "|---" * 6 + "|")
    for angle_deg, tolerance in ((10, 1e-6), (10, 1e-11), (60, 1e-9), (170, 1e-10)):
        angle_rad, epsilon = math.radians(angle_deg), 2 * tolerance
        theirs = error_rad(scipy_rk45, angle_rad, tolerance)
        while (ours := error_rad(stepper, angle_rad, epsilon)) > theirs:
            epsilon *= 0.9 * theirs / ours
        entrants = ((scipy_rk45, tolerance), (stepper, epsilon), (whole_call, epsilon))
        turns = [[cpu_s(solver, angle_rad, aim) for solver, aim in entrants] for _ in range(REPEATS)]
        peer, bare, whole = np.min(turns, axis=0)
        speeds = f"{1000 * peer:.0f} ms | {peer / bare:.1f}× | {peer / whole:.1f}×"
        print(f"| {angle_deg}° | {theirs:.1e} | {ours:.1e} | {speeds} |")


if __name__ == "__main__":
    methods_table()
    accuracy()
    race()
