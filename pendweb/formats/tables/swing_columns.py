"""Which columns of a recording show the swing best, and what is in doubt about that choice."""

import re
from collections.abc import Sequence

import numpy as np

from pendweb.formats.tables.headings import Role
from pendweb.formats.tables.motion import lie_on_an_arc
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions
from pendweb.formats.tables.times import time_column
from pendweb.formats.tables.units import JOULE, NEWTON, simplified
from pendweb.formats.tables.worked_out import is_from_a_model
from pendweb.records import Caution, Refusal

SENSOR_ROLES: tuple[Role, ...] = ("spin", "acceleration", "axis")
# What to follow when there is neither a position nor an angle, best first.
FALLBACK_ROLES: tuple[Role, ...] = (
    "x", "position", "z", "y", *SENSOR_ROLES, "velocity", "amplitude", "unknown", "length",
)  # fmt: skip
SAME_ON_BOTH_SIDES = re.compile(r"(?<![a-z])(height|altura|hohe|hauteur|tension|force|energ\w+|cos)(?![a-z])")
# A size that comes down to zero in every swing gets at least this near to it, as a share of its range.
NEAR_ZERO_SHARE = 0.1
# These are often counted from where the bob was let go.
MAY_START_AT_ZERO: tuple[Role, ...] = ("x", "position", "angle")


def swing_columns(sheet: Sheet, options: TableOptions) -> tuple[list[Column], tuple[Caution, ...]]:
    if options.value_columns:
        chosen = [*dict.fromkeys(map(sheet.column, options.value_columns[:2]))]
        return chosen, _about_beating_twice(chosen)
    clock = time_column(sheet, options)
    moving = [column for column in sheet.columns if column is not clock and _spread([column]) > 0]
    moving = [column for column in moving if not is_from_a_model(column)] or moving
    by_owner = [
        _best_columns([column for column in moving if column.owner == owner])
        for owner in dict.fromkeys(column.owner for column in moving)
    ]
    candidates = [columns for columns in by_owner if columns]
    if not candidates:
        raise Refusal("table-no-swing-column")
    # Of several objects the bob moves most, and of several runs the fullest is the best guess.
    columns = max(candidates, key=lambda columns: (columns[0].role in ("x", "angle", "radius"), _spread(columns)))
    cautions: tuple[Caution, ...] = ()
    labels = ", ".join(column.label for column in columns)
    first = columns[0]
    alike = [other for other in moving if (other.role, other.unit) == (first.role, first.unit)]
    if len(alike) > 1 and first.role in ("x", "angle", "radius", "position"):
        cautions += (Caution("table-several-swings", {"columns": labels}),)
    if first.role == "unknown" and len(columns) == 2:
        cautions += (Caution("table-assumed-positions", {"columns": labels}),)
    return columns, cautions + _about_beating_twice(columns)


def _best_columns(columns: list[Column]) -> list[Column]:
    """Positions come before an angle, which is only right if whoever measured it put the origin on the pivot."""

    def having(role: Role) -> list[Column]:
        return [column for column in columns if column.role == role]

    axes = [having(axis)[0] for axis in ("x", "y", "z") if having(axis)]
    if len(axes) > 1 and having("z") and len({axis.unit for axis in axes}) == 1 and (axes[0].unit or len(axes) == 3):
        return axes
    if pairs := [pair for pair in zip(having("x"), having("y"), strict=False) if _share_a_scale(*pair)]:
        return list(max(pairs, key=lambda pair: _spread(pair) if pair[0].unit == pairs[0][0].unit else 0))
    if having("angle"):
        return having("radius")[:1] + having("angle")[:1]
    role = next((role for role in FALLBACK_ROLES if having(role)), None)
    if role is None:
        return []
    found = having(role)
    are_lengths = all(column.unit is None or column.unit.dimension in ("length", "pixels") for column in found[:2])
    if role == "unknown" and len(found) > 1 and are_lengths and lie_on_an_arc(found[0].values, found[1].values):
        return found[:2]
    return [axis for axis in found if axis.unit == found[0].unit][:3] if role in SENSOR_ROLES else found[:1]


def _share_a_scale(x: Column, y: Column) -> bool:
    return x.unit is None or y.unit is None or x.unit.dimension == y.unit.dimension


def _about_beating_twice(columns: list[Column]) -> tuple[Caution, ...]:
    """The bob's height, its speed, its energies and the string's tension are the same on both sides of the swing."""
    column, values = columns[0], columns[0].values[np.isfinite(columns[0].values)]
    if len(columns) > 1 or not len(values):
        return ()
    name = simplified(column.heading.name)
    is_named = column.role in ("y", "z") or column.unit in (NEWTON, JOULE) or SAME_ON_BOTH_SIDES.search(name)
    # Whatever its name, such a size keeps falling to zero and no further, also once the swing has shrunk.
    is_a_size = 0 <= values.min() <= values[-len(values) // 3 :].min() <= NEAR_ZERO_SHARE * np.ptp(values)
    is_speed = column.role == "velocity" and values.min() >= 0
    may_beat_twice = is_named or is_speed or (is_a_size and column.role not in MAY_START_AT_ZERO)
    return (Caution("table-may-beat-twice", {"column": column.label}),) if may_beat_twice else ()


def _spread(columns: Sequence[Column]) -> float:
    known = [column.values[np.isfinite(column.values)] for column in columns]
    return sum(float(values.var()) * len(values) for values in known if len(values) and np.ptp(values) > 0)
