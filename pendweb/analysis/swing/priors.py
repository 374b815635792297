"""Priors for the kinds of recording that people make: how each may depart from the ideal, and by about how much."""

import math
from typing import NamedTuple

from pendweb.records import Floats


class Imperfections(NamedTuple):
    """How a recording departs from the ideal. The first four are as in `Camera`."""

    yaw_rad: float = 0.0
    pitch_rad: float = 0.0
    distortion: float = 0.0
    widening: float = 0.0
    wide_angle: float = 0.0  # of the lens, as a logarithm
    exposure_squared: float = 0.0  # in frames: a blurred bob is seen at its mean place, inside the arc
    creep: float = 0.0  # the share by which the period changes from start to end, as a string stretches
    opening: float = 0.0  # the width of an elliptical path, as a share of its length
    precession_rad: float = 0.0  # how far the plane of the swing turns in each swing
    # Shadows and light shift where the tracker sees the bob, by the square and the cube of its angle. The unit is
    # the track's scatter: a tracker that is unsteady is likely to be biased too.
    even_bias_along: float = 0.0
    odd_bias_along: float = 0.0
    even_bias_across: float = 0.0
    odd_bias_across: float = 0.0

    @property
    def off_square_rad(self) -> float:
        """The turn that would narrow the swing, or flatten its arc, as much as these do."""
        return math.acos(math.cos(self.yaw_rad) * math.cos(self.pitch_rad) * math.exp(-abs(self.widening)))


class Prior(NamedTuple):
    """One kind of recording: a normal distribution for each imperfection that it has."""

    share: float  # of all recordings
    spreads: Imperfections  # zero for what this kind of recording does not have

    def imperfections(self, values: Floats) -> Imperfections:
        """From the values of those that it has."""
        given = iter(values.tolist())
        return Imperfections(*(next(given) if spread else 0.0 for spread in self.spreads))


USUAL = Imperfections(exposure_squared=0.1)

CREEP = 2e-3


_SQUARE = (0.0, 0.0, 0.0, 0.0, 0.0, 0.3)

_TIPPED = (0.0, math.radians(8), 0.02, 0.005, 0.3, 0.3)

_TURNED = (math.radians(20), *_TIPPED[1:])

_STRETCHED = (math.radians(20), math.radians(20), 0.04, 0.25, 0.3, 0.3)

_STEEP = (math.radians(20), math.radians(35), *_TIPPED[2:])

_IDEAL_STRING, _REAL_STRING = (0.0, 0.0, 0.0), (CREEP, 0.05, 0.005)

_SLIGHT_BIAS, _STRONG_BIAS, _GROSS_BIAS = (0.2,) * 4, (1.5,) * 4, (5.0,) * 4


# The first has every imperfection: its fit is where the others start.
PRIORS = (
    Prior(0.05, Imperfections(*_TURNED, *_REAL_STRING, *_GROSS_BIAS)),
    Prior(0.2, Imperfections(*_TURNED, *_REAL_STRING, *_STRONG_BIAS)),
    Prior(0.25, Imperfections(*_TURNED, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.1, Imperfections(*_TIPPED, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.28, Imperfections(*_SQUARE, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.11, Imperfections(*_SQUARE, *_REAL_STRING, *_STRONG_BIAS)),
    Prior(0.01, Imperfections(*_STRETCHED, *_IDEAL_STRING, *_SLIGHT_BIAS)),
)

# From well above, a wide swing looks like a narrow one whose string creeps. These are the rivals to that hypothesis.
FROM_ABOVE = (
    Prior(0.02, Imperfections(*_STEEP, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.02, Imperfections(*_STEEP, *_REAL_STRING, *_STRONG_BIAS)._replace(creep=0.0)),
)
