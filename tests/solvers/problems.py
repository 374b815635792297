"""Problems whose answers are known to the last digit, and what a method makes of them."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ellipj, ellipkm1

from pendweb.solvers.integration import Integration, StepControl

MOON = 0.012277471


class Problem(NamedTuple):
    rate: object
    start: tuple
    end: float
    answer: tuple


def arenstorf(_, state):
    x, y, vx, vy = state
    earth, moon = (1 - MOON) / math.hypot(x + MOON, y) ** 3, MOON / math.hypot(x - 1 + MOON, y) ** 3
    return vx, vy, x + 2 * vy - earth * (x + MOON) - moon * (x - 1 + MOON), y - 2 * vx - (earth + moon) * y


ORBIT_START = (0.994, 0.0, 0.0, -2.00158510637908252240537862224)
PROBLEMS = {
    "y cos t": Problem(lambda t, y: (y[0] * math.cos(t),), (1.0,), 20, (2.491650271850414,)),
    "logistic": Problem(lambda t, y: (y[0] / 4 * (1 - y[0] / 20),), (1.0,), 20, (17.73016648131483,)),
    "rigid body": Problem(
        lambda t, y: (y[1] * y[2], -y[0] * y[2], -0.51 * y[0] * y[1]),
        (0.0, 1.0, 1.0),
        20,
        (-0.9396570798729192, -0.3421177754000779, 0.7414126596199957),
    ),
    "Van der Pol": Problem(
        lambda t, y: (y[1], (1 - y[0] ** 2) * y[1] - y[0]), (2.0, 0.0), 20, (2.008149762174948, -0.04250887527320057)
    ),
    "Arenstorf": Problem(arenstorf, ORBIT_START, 17.0652165601579625588917206249, ORBIT_START),
}


def final_error(method, problem, control):
    integration = Integration(method, problem.rate, problem.start, control)
    *_, last = integration.until(problem.end)
    return math.dist(last.state, problem.answer)


def scipy_swing(time, amplitude_rad):
    """The textbook's θ = 2 asin(k sn(K − t)) and its rate, for ω₀ = 1."""
    k = math.sin(amplitude_rad / 2)
    sn, cn, _, _ = ellipj(ellipkm1(math.cos(amplitude_rad / 2) ** 2) - time, k * k)
    return 2 * np.arcsin(k * sn), -2 * k * cn


def observed_order(method):
    """From the largest error in a 30° swing at two steps, short enough to show the order and clear of rounding."""
    amplitude_rad, steps = math.radians(30), 128 if method.order > 2 else 1024

    def worst_error(dt):
        run = Integration(method, lambda _, y: (y[1], -math.sin(y[0])), (amplitude_rad, 0.0), StepControl(dt, dt))
        time, angle = np.array([(knot.time, knot.state[0]) for knot in run.until(6.0)]).T
        return np.abs(angle - scipy_swing(time, amplitude_rad)[0]).max()

    return math.log2(worst_error(6 / steps) / worst_error(3 / steps))
