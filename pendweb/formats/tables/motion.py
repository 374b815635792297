"""Columns to the motion of a bob: angles in radians from rest, and positions with the pivot above."""

import math

import numpy as np

from pendweb.formats.tables.sheet import Column
from pendweb.formats.tables.units import DEGREE, RADIAN, Unit
from pendweb.records import Caution, Floats

# As degrees, a smaller swing than this would hardly be seen, so such numbers are radians.
LARGEST_SURE_RADIANS = 0.7
# Tracker measures from the x axis, so in radians a pendulum rests this near to a quarter turn.
REST_TOLERANCE_RAD = 0.2
# Larger numbers are a sensor's counts.
LARGEST_DEGREES = 361
# A bob strays from its arc by a few percent of its swing. Two unrelated columns fill an area.
MOST_STRAY_FROM_ARC = 0.15


def angle_unit(column: Column) -> tuple[Unit | None, tuple[Caution, ...]]:
    """The unit that the heading states or the numbers betray; None when degrees and radians both make sense."""
    low, rest, high = np.nanpercentile(column.values, [0.5, 50, 99.5])
    reach, facts = (high - low) / 2, {"column": column.label}
    if column.unit and column.unit.dimension == "angle":
        if column.unit == RADIAN and reach > math.tau:
            return None, (Caution("table-not-radians", facts),)
        return column.unit, ()
    known = column.values[np.isfinite(column.values)]
    if np.ptp(known) <= math.tau + REST_TOLERANCE_RAD and np.ptp(np.unwrap(known)) < np.ptp(known) - 1:
        return RADIAN, (Caution("table-assumed-radians", facts),)  # it jumps by a turn
    if max(-low, high) > LARGEST_DEGREES:
        return None, (Caution("table-angle-counts", facts),)
    if reach > math.pi or abs(rest) > math.tau:
        # In degrees, a swing is centred on an axis, or starts from one where the sensor was zeroed.
        reaches_an_axis = (high + reach / 2) // 90 != (low - reach / 2) // 90
        return DEGREE, () if reaches_an_axis else (Caution("table-assumed-degrees", facts),)
    rests_on_an_axis = abs(abs(rest) - math.pi / 2) < REST_TOLERANCE_RAD and reach < math.pi / 2
    if reach < LARGEST_SURE_RADIANS or rests_on_an_axis:
        return RADIAN, (Caution("table-assumed-radians", facts),)
    return None, (Caution("table-angle-unit", facts),)


def from_rest(angle_rad: Floats) -> Floats:
    """An angle without jumps of a full turn, counted from the axis that it rests nearest to."""
    known = np.isfinite(angle_rad)
    smooth = angle_rad.copy()
    smooth[known] = np.unwrap(angle_rad[known])
    return smooth - math.pi / 2 * round(float(np.median(smooth[known])) / (math.pi / 2))


def upright(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Positions with y down, whichever way the table's axes pointed: the arc's centre is above the bob."""
    known = np.isfinite(x + y)
    if np.any(places := known & (x != y)):
        # When they lose the bob, home-made trackers write one number twice: zero, or one far off its path.
        low, high = np.quantile([x[places], y[places]], [0, 1], axis=1)[..., None]
        is_far = (np.abs(np.array([x, y]) - (high + low) / 2) > (high - low).max() * 0.6).any(axis=0)
        known &= places | ~(is_far | (x == 0))
    if np.std(y[known]) > 2 * np.std(x[known]):
        x, y = y, x
    across, along = x[known] - x[known].mean(), y[known] - y[known].mean()
    squares = across**2 + along**2
    centre = np.linalg.lstsq(np.column_stack([across, along]), (squares - squares.mean()) / 2, rcond=None)[0]
    return np.where(known, x, np.nan), np.where(known, -y if centre[1] > 0 else y, np.nan)


def in_their_plane(axes: list[Floats]) -> tuple[Floats, Floats]:
    """Positions in space, along the two directions in which they move most: across the arc, and along its string."""
    points = np.column_stack(axes)
    _, directions = np.linalg.eigh(np.cov(points[np.isfinite(points).all(axis=1)].T))
    return points @ directions[:, -1], points @ directions[:, -2]


def lie_on_an_arc(x: Floats, y: Floats) -> bool:
    known = np.isfinite(x + y)
    if known.sum() < 4:
        return False
    across, along = sorted((x[known] - x[known].mean(), y[known] - y[known].mean()), key=lambda axis: -axis.std())
    terms = np.column_stack([np.ones_like(across), across, across**2])
    strays = along - terms @ np.linalg.lstsq(terms, along, rcond=None)[0]
    # Unlike columns of other quantities, such as an angle and its rate, the two are no mere noise apart.
    return bool(strays.std() < MOST_STRAY_FROM_ARC * across.std() and strays.std() < 0.9 * along.std())
