"""Which columns of a recording show the swing: the headings propose, and the motion decides.

The bob's height, its speed and the pull along the string peak each time that it passes the bottom. They beat twice
a period, and are often the strongest thing in a table.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pendweb.formats.tables.headings import Role
from pendweb.formats.tables.motion import lie_on_an_arc
from pendweb.formats.tables.rhythm import FEWEST_CYCLES, Rhythm, direction_at, trade_energy
from pendweb.formats.tables.sheet import Column, Sheet, TableOptions
from pendweb.formats.tables.times import MOST_COMPARED, Times, time_column
from pendweb.formats.tables.units import JOULE, NEWTON, simplified
from pendweb.formats.tables.worked_out import is_from_a_model
from pendweb.records import Caution, Floats, Refusal

Group = list[Column]
Rhythms = Mapping[Column, Rhythm]

SENSOR_ROLES: tuple[Role, ...] = ("spin", "acceleration", "axis")
AXIS_ROLES: tuple[Role, ...] = ("x", "y", "z")
# What to follow when there is neither a position nor an angle, best first.
FALLBACK_ROLES: tuple[Role, ...] = (
    "x", "position", "z", "y", *SENSOR_ROLES, "velocity", "amplitude", "unknown", "length",
)  # fmt: skip
SIGNED_ROLES: tuple[Role, ...] = ("x", "position", "angle", "spin")
SIGNED_SPEED = re.compile(r"x(?![a-z])|θ|theta|horizontal|tangent")
SAME_ON_BOTH_SIDES = re.compile(r"(?<![a-z])(height|altura|hohe|hauteur|tension|force|energ\w+|cos)(?![a-z])")
# A size that comes down to zero in every swing gets at least this near to it, as a share of its range.
NEAR_ZERO_SHARE = 0.1
# Without its sign a sine has cusps, and with them an overtone a fifth as high. An angle has no such overtone.
CUSP_OVERTONE_SHARE = 0.1
# A column with this much of the string's beat in it is a poor one to time.
MIXED_SHARE = 0.5
# The overtone of the pull on the string stays below this share, even in a swing of 90°.
LEAST_PULL_SHARE = 0.15
# A swing whose oval is wider than this share of its length is not in one plane.
MOST_OVALNESS = 0.3


@dataclass(frozen=True, eq=False)
class SwingColumns:
    """`values` is one reading that stands for the columns, where they are a sensor's axes or have lost their sign."""

    columns: Group
    values: Floats | None
    rivals: list[Group]  # what might be the swing instead
    cautions: tuple[Caution, ...]


def proposed_groups(sheet: Sheet, options: TableOptions) -> list[Group]:
    """For each object or run, the likeliest first. Of objects the bob moves most, and of runs the fullest is best."""
    if options.value_columns:
        return [[*dict.fromkeys(map(sheet.column, options.value_columns[:2]))]]
    moving = _moving(sheet, time_column(sheet, options))
    if chosen := _best_columns([column for column in moving if column.is_chosen]):
        return [chosen]
    owners = dict.fromkeys(column.owner for column in moving)
    groups = filter(None, (_best_columns([column for column in moving if column.owner == owner]) for owner in owners))
    return sorted(groups, key=lambda group: (group[0].role not in ("x", "angle", "radius"), -_spread(group)))


def swing_columns(
    sheet: Sheet, groups: list[Group], clock: Column | None, times: Times, options: TableOptions
) -> SwingColumns:
    group, is_given = groups[0], bool(options.value_columns) or groups[0][0].is_chosen
    others = [column for column in _moving(sheet, clock) if column.owner in ("", group[0].owner)]
    others = [column for column in others if column.role not in ("time", "frame", "magnitude", "uncertainty")]
    rhythms = {column: Rhythm(times.time_s, column.values[times.rows]) for column in group + others[:MOST_COMPARED]}
    if not is_given:
        group = _swinging_group(group, rhythms)
    cycles = rhythms[_strongest(group, rhythms)].peak
    slower = _slower_group(group, rhythms)
    if is_halved := bool(slower) and (slower == group or not is_given):
        group = slower
    if len(group) == 2 and group[0].role == "unknown" and not is_given:  # of two bare positions, x moves more
        group = sorted(group, key=lambda column: column is not _strongest(group, rhythms))
    found = SwingColumns(group, None, [], ())
    if len(group) > 1 and not (options.value_columns or _are_positions(group, is_halved)):
        direction, ovalness = direction_at([rhythms[axis] for axis in group], cycles, is_halved)
        values = direction @ np.array([axis.values[times.rows] for axis in group])
        # A gyroscope in known units gets an analysis of its own, which tells of twisting.
        is_oval = ovalness > MOST_OVALNESS and not (group[0].unit and group[0].unit.dimension == "spin")
        found = SwingColumns(group, values, [], (Caution("table-not-in-a-plane"),) if is_oval else ())
    followed = rhythms[_strongest(group, rhythms)] if found.values is None else Rhythm(times.time_s, found.values)
    if slower and not followed.beats_at(cycles / 2):
        found = _doubted(found, _strongest(group, rhythms))
    elif not is_halved:
        found = _checked_for_sign(found, followed, rhythms, times, is_given)
    return found if is_given else _with_rivals(found, followed, rhythms, groups[1:])


def _moving(sheet: Sheet, clock: Column | None) -> Group:
    moving = [column for column in sheet.columns if column is not clock and column.role != "ignored"]
    moving = [column for column in moving if _spread([column]) > 0]
    return [column for column in moving if column.is_chosen or not is_from_a_model(column)] or moving


def _strongest(group: Group, rhythms: Rhythms) -> Column:
    comparable = group[1:] if group[0].role == "radius" else group
    return max(comparable or group, key=lambda column: rhythms[column].heights.max())


def _swinging_group(group: Group, rhythms: Rhythms) -> Group:
    """A counter or a temperature may come first, and a column may be named x and yet hold only noise."""
    first = rhythms[group[0]]
    if len(group) == 1 and group[0].role == "unknown" and first.swings and first.share_at(2 * first.peak) > MIXED_SHARE:
        in_step = [column for column, rhythm in rhythms.items() if rhythm.beats_at(first.peak)]
        return [max(in_step, key=lambda column: rhythms[column].purity)]
    if any(rhythms[column].swings or (rhythms[column].purity and column.role != "unknown") for column in group):
        return group
    return _best_columns([column for column, rhythm in rhythms.items() if rhythm.swings]) or group


def _slower_group(group: Group, rhythms: Rhythms) -> Group:
    """The columns that show a swing at half the frequency of these, which are then never the pendulum's own."""
    lead = _strongest(group, rhythms)
    half, is_signed = rhythms[lead].peak / 2, _is_signed(lead, group)
    if half < FEWEST_CYCLES + 1 or not rhythms[lead].purity:
        return []
    slower = [column for column, rhythm in rhythms.items() if rhythm.swings and rhythm.beats_at(half)]
    # Beside an angle, a slower angle is another pendulum, and a slower rate of turning is a twist.
    slower = [column for column in slower if not (is_signed and column.role == lead.role)]
    if best := _best_columns(sorted(slower, key=lambda column: -rhythms[column].purity)):
        return group if best[0] in group else _with_its_axes(best[0], rhythms) if len(best) == 1 else best
    faint = max(rhythms, key=lambda column: rhythms[column].share_at(half))
    if is_signed or not rhythms[faint].share_at(half):
        return []
    return group if faint in group and len(group) > 1 else _with_its_axes(faint, rhythms, even_if_unnamed=True)


def _with_its_axes(column: Column, rhythms: Rhythms, even_if_unnamed: bool = False) -> Group:
    """A sensor's axes stand side by side, in threes."""
    if column.role not in SENSOR_ROLES and not (even_if_unnamed and column.role in ("unknown", *AXIS_ROLES)):
        return [column]
    roles = AXIS_ROLES if column.role in AXIS_ROLES else (column.role,)
    alike = [other for other in rhythms if other.role in roles and other.unit == column.unit]
    alike.sort(key=lambda other: other.number)
    return alike[alike.index(column) // 3 * 3 :][:3]


def _are_positions(group: Group, hides_a_slower_swing: bool) -> bool:
    """Three bare axes are a sensor's, and so are two that move mostly at twice the rate."""
    first = group[0]
    if first.role == "radius" or (first.unit and first.unit.dimension in ("length", "pixels")):
        return True
    return len(group) == 2 and first.role not in SENSOR_ROLES and not hides_a_slower_swing


def _is_signed(lead: Column, group: Group) -> bool:
    """Whether its heading says that it changes sign with the angle."""
    name = simplified(lead.heading.name)
    is_named = lead.role in SIGNED_ROLES or (lead.role == "velocity" and SIGNED_SPEED.search(name))
    is_bare_axis = lead.role == "x" and len(group) == 3 and not lead.unit
    return bool(is_named and not (is_bare_axis or lead.unit in (NEWTON, JOULE) or SAME_ON_BOTH_SIDES.search(name)))


def _checked_for_sign(
    found: SwingColumns, followed: Rhythm, rhythms: Rhythms, times: Times, is_given: bool
) -> SwingColumns:
    """Another column at twice the frequency vouches for this one."""
    group, lead, samples = found.columns, _strongest(found.columns, rhythms), followed.samples
    if any(rhythm.beats_at(2 * followed.peak) for rhythm in rhythms.values()):
        return found
    # The string's axis may feel more of the swing than of the pull, if the phone hangs askew.
    others = [rhythms[axis] for axis in group if axis is not lead and axis.role == "acceleration"]
    if any(axis.share_at(2 * followed.peak) > LEAST_PULL_SHARE for axis in others):
        return found
    if _is_signed(lead, group):
        falls_to_zero = 0 <= samples.min() <= NEAR_ZERO_SHARE * np.ptp(samples)
        if len(group) > 1 or not falls_to_zero or followed.share_at(2 * followed.peak) < CUSP_OVERTONE_SHARE:
            return found
        unfolded = _with_sign(lead.values[times.rows], times.time_s, followed)
        return replace(found, values=unfolded, cautions=(Caution("table-no-sign", {"column": lead.label}),))
    # Along the string the pull never changes sign, with gravity or without.
    steady = np.linalg.norm([rhythms[axis].samples.mean() for axis in group])
    is_accelerometer = lead.role == "acceleration" or (lead.role in AXIS_ROLES and found.values is not None)
    if is_accelerometer and not is_given and abs(samples.mean()) > max(0.9 * float(steady), samples.std()):
        raise Refusal("table-only-string-axis", column=lead.label)
    return _doubted(found, lead)


def _doubted(found: SwingColumns, lead: Column) -> SwingColumns:
    return replace(found, cautions=(*found.cautions, Caution("table-may-beat-twice", {"column": lead.label})))


def _with_sign(sizes: Floats, time_s: Floats, rhythm: Rhythm) -> Floats:
    """The sign changes at each cusp, which is where the fundamental is lowest."""
    even_s = np.linspace(time_s[0], time_s[-1], len(rhythm.samples))
    phase_rad = np.interp(time_s, even_s, np.unwrap(np.angle(rhythm.wave())))
    signed = sizes.copy()
    for hump_to_hump in np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(phase_rad // (2 * np.pi))) + 1):
        cusp = hump_to_hump[np.argmin(np.nan_to_num(sizes[hump_to_hump], nan=np.inf))]
        if 0 < cusp < len(sizes) - 1 and sizes[cusp] <= min(sizes[cusp - 1], sizes[cusp + 1]):
            signed[cusp + int(sizes[cusp - 1] > sizes[cusp + 1]) :] *= -1
    return signed


def _with_rivals(found: SwingColumns, followed: Rhythm, rhythms: Rhythms, of_other_owners: list[Group]) -> SwingColumns:
    """Columns of the same kind, and any that swing to a beat of their own."""
    first, labels = found.columns[0], ", ".join(column.label for column in found.columns)
    rest = [column for column in rhythms if column not in found.columns]

    def is_rival(column: Column) -> bool:
        rhythm, is_alike = rhythms[column], (column.role, column.unit) == (first.role, first.unit)
        if is_alike and first.role in ("x", "angle", "radius", "position"):
            return True
        overtones = (2, 3, 4) if is_alike and len(found.columns) == 1 else (1, 2, 3, 4)
        return rhythm.swings and not any(rhythm.beats_at(overtone * followed.peak) for overtone in overtones)

    rivals = [group for group in of_other_owners if group[0].role == first.role]
    while rival := _best_columns([column for column in rest if is_rival(column) or column.role == "y"]):
        rivals += [rival] if is_rival(rival[0]) else []
        rest = [column for column in rest if column not in rival]
    cautions = [Caution("table-several-swings", {"columns": labels})] if rivals else []
    if any(trade_energy(followed, rhythms[rival[0]]) for rival in rivals if rival[0] in rhythms):
        cautions.insert(0, Caution("table-looks-coupled"))
    if first.role == "unknown" and len(found.columns) == 2 and found.values is None:
        cautions.append(Caution("table-assumed-positions", {"columns": labels}))
    return replace(found, rivals=rivals, cautions=(*cautions, *found.cautions))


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


def _spread(columns: Sequence[Column]) -> float:
    known = [column.values[np.isfinite(column.values)] for column in columns]
    return sum(float(values.var()) * len(values) for values in known if len(values) and np.ptp(values) > 0)
