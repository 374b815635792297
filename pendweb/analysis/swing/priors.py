"""Priors for the kinds of recording that people make: how each may depart from the ideal, and by about how much."""

import math
from typing import NamedTuple

from pendweb.records import Floats


class Imperfections(NamedTuple):
    """How a recording departs from the ideal. The first four are as in `Pinhole`."""

    yaw_rad: float = 0.0
    pitch_rad: float = 0.0
    distortion: float = 0.0
    widening: float = 0.0
    wide_angle: float = 0.0  # of the lens, as a logarithm
    exposure_squared: float = 0.0  # in frames: a blurred bob is seen at its mean place, inside the arc
    # A rolling shutter sees the bob this many frames later for each half diagonal of the picture, right and down.
    readout_right: float = 0.0
    readout_down: float = 0.0
    creep: float = 0.0  # the share by which the period changes from start to end, as a string stretches
    opening: float = 0.0  # the width of an elliptical path, as a share of its length
    # A support that is stiffer one way opens or closes the ellipse from start to end, and turns it in its own way:
    reopening: float = 0.0
    precession_rad: float = 0.0  # in each swing
    turning_opening: float = 0.0  # as a path this much more open would turn
    # In string lengths: how far the true pivot is from where the string points, or from the user's mark.
    pivot_error_x: float = 0.0
    pivot_error_y: float = 0.0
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

    @property
    def doubts_pivot(self) -> bool:
        return self.spreads.pivot_error_y >= STRAY_PIVOT

    def doubting_timing(self) -> "Prior":
        odds = WILD_ODDS_IF_REAL if self.spreads.opening else WILD_ODDS_IF_IDEAL
        return Prior(odds * self.share, self.spreads._replace(creep=WILD_CREEP))

    def having(self, **spreads: float) -> "Prior":
        return Prior(self.share, self.spreads._replace(**spreads))

    def also_having(self, **spreads: float) -> "Prior":
        """From a second, independent cause."""
        return self.having(**{name: math.hypot(getattr(self.spreads, name), spreads[name]) for name in spreads})

    def imperfections(self, values: Floats) -> Imperfections:
        """From the values of those that it has."""
        given = iter(values.tolist())
        return Imperfections(*[next(given) if spread else 0.0 for spread in self.spreads])


USUAL = Imperfections(exposure_squared=0.1)

CREEP = 2e-3
# A bad clock, a slipping knot or a draught can change the period by a share like this. That is rare in a recording
# that is otherwise ideal, and common in the rest.
WILD_CREEP, WILD_ODDS_IF_IDEAL, WILD_ODDS_IF_REAL = 0.02, 0.03, 0.5
# One of two strings, or the edge of something else, points this far from the pivot.
STRAY_PIVOT = 0.3
# A camera reads its picture from one side or another, and must be done within a frame.
READOUT = 0.3

_SHUTTER = (0.3, READOUT, READOUT)
_SQUARE = (0.0, 0.0, 0.0, 0.0, 0.0, *_SHUTTER)
_TIPPED = (0.0, math.radians(8), 0.02, 0.005, 0.3, *_SHUTTER)
_TURNED = (math.radians(20), math.radians(14), 0.02, 0.005, 0.4, *_SHUTTER)
_STRETCHED = (*_TURNED[:3], 0.3, *_TURNED[4:])
_STEEP = (math.radians(20), math.radians(35), *_TURNED[2:])
_ANY_LENS = (*_TURNED[:4], 1.0, *_SHUTTER)

_IDEAL_STRING = (0.0, 0.0, 0.0, 0.0, 0.0, 0.002, 0.002)
_REAL_STRING = (CREEP, 0.07, 0.1, 0.015, 0.04, 0.01, 0.01)
_CIRCLING = (CREEP, 0.2, *_REAL_STRING[2:])

_SLIGHT_BIAS, _STRONG_BIAS, _GROSS_BIAS = (0.2,) * 4, (1.5,) * 4, (5.0,) * 4

# In each group the plainest comes first.
PRIORS = (
    Prior(0.25, Imperfections(*_SQUARE, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.03, Imperfections(*_SQUARE, *_IDEAL_STRING, *_SLIGHT_BIAS)).having(creep=CREEP),
    Prior(0.11, Imperfections(*_SQUARE, *_REAL_STRING, *_STRONG_BIAS)),
    Prior(0.1, Imperfections(*_TIPPED, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.25, Imperfections(*_TURNED, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.2, Imperfections(*_TURNED, *_REAL_STRING, *_STRONG_BIAS)),
    Prior(0.05, Imperfections(*_TURNED, *_REAL_STRING, *_GROSS_BIAS)),
)
WITH_STRAY_PIVOT = tuple(
    Prior(0.003 * share, spreads).having(pivot_error_x=STRAY_PIVOT, pivot_error_y=STRAY_PIVOT)
    for share, spreads in PRIORS[-3:]
)

# These lie too far from the usual for a fit to find its way there, so each is started from a guess of its own.
FROM_ABOVE = (
    Prior(0.02, Imperfections(*_STEEP, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.02, Imperfections(*_STEEP, *_REAL_STRING, *_STRONG_BIAS)),
)
STRETCHED = (
    Prior(0.005, Imperfections(*_STRETCHED, *_IDEAL_STRING, *_SLIGHT_BIAS)),
    Prior(0.005, Imperfections(*_STRETCHED, *_REAL_STRING, *_STRONG_BIAS)),
)
CONICAL = (
    Prior(0.03, Imperfections(*_ANY_LENS, *_CIRCLING, *_SLIGHT_BIAS)),
    Prior(0.03, Imperfections(*_ANY_LENS, *_CIRCLING, *_STRONG_BIAS)),
)
