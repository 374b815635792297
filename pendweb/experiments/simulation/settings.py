"""The defaults and limits of a simulation, the same in the page, the terminal and Python."""

from pendweb.dynamics.release import HIGHEST_RELEASE_DEG
from pendweb.solvers.methods import DORMAND_PRINCE
from pendweb.words.numbers import DEGREE, NumberRule

MODELS = ("nonlinear", "linear")
LENGTH = NumberRule(1, least=0.001, most=10_000, positive=True)
GRAVITY = NumberRule(9.81, least=0.001, most=1000, positive=True)
ANGLE = NumberRule(10, least=-HIGHEST_RELEASE_DEG, most=HIGHEST_RELEASE_DEG, si_per_unit=DEGREE)
VELOCITY = NumberRule(0, least=-100_000, most=100_000, si_per_unit=DEGREE)
DRIVE = NumberRule(1, least=-10_000, most=10_000)
DRIVE_FREQUENCY = NumberRule(0.4, least=1e-4, most=1000, positive=True)
DURATION = NumberRule(10, least=1e-6, most=1e9, positive=True)
FRICTION = {
    "damping": NumberRule(0.05, least=0, most=100),
    "drag": NumberRule(0, least=0, most=10),
    "dry": NumberRule(0, least=0, most=100),
}

DEFAULT_METHOD = DORMAND_PRINCE.name
DT = NumberRule(0.001, least=1e-9, most=1000, positive=True)
# The last digit of a float is 1e-16 of it, so a smaller error cannot be told from rounding.
EPSILON = NumberRule(1e-12, least=1e-15, most=10, positive=True)
SAFETY = NumberRule(0.9, least=0.1, most=1, positive=True)
