"""Columns that a student worked out from the others, and the periods that some of them give back."""

import math
import re
from dataclasses import replace

import numpy as np

from pendweb.formats.tables.sheet import Column
from pendweb.formats.tables.units import SECOND, simplified, unit_named
from pendweb.records import Floats

SQUARE = re.compile(r"(\^|\*\*) ?2|squared|(?<![a-z])sq(?![a-z])|quadr|cuadr|carre|^t ?[*·×x] ?t$")
FREQUENCY = re.compile(r"^[fν]\d?$|^fre[qc]|^1 ?/ ?t$")
SWINGS_IN_A_TIME = re.compile(r"(?<![a-z])(?:(?:in|em|en) (\d+) ?|(?:per|por|pro) )([a-z]+)\W*$")
# Headings can be whole sentences, in which these signs would mean something else.
NAME_CHARACTERS = 20
FORMULA = re.compile(r"\^|\*\*|√|(?<![a-z])(sqrt|log|ln|g|f|freq\w*|name)(?![a-z])")
PERCENTAGE = re.compile(r"%|percent|relative")
FROM_A_MODEL = re.compile(
    r"(?<![a-z])(t?th?eo(r\w*)?|t?th|t?calc|pred(icted)?|expected|accepted|model\w*|fit|fitted|formula|ideal|sim(ul\w*)?)"
    r"(?![a-z])"
)
# A square that was rounded for the table is still this near to the true one.
ROUNDING_SHARE = 0.01


def is_worked_out(column: Column, others: tuple[Column, ...]) -> bool:
    name = simplified(column.heading.name)
    return not column.is_chosen and bool(
        (column.unit and column.unit.dimension in ("other", "acceleration"))
        or FORMULA.search(name[:NAME_CHARACTERS])
        or (not column.unit and PERCENTAGE.search(simplified(column.heading.text)))
        or (is_from_a_model(column) and any(_is_measured_time(other) for other in others))
        or as_periods(column)
        or (name == "t2" and any(_is_square_of(other.values, column.values) for other in others))
    )


def is_from_a_model(column: Column) -> bool:
    return bool(FROM_A_MODEL.search(simplified(column.heading.name)))


def _is_measured_time(column: Column) -> bool:
    """Without one, a period from a fit or a simulation is what the table has to offer."""
    return column.role in ("time", "period", "trial", "unknown") and not is_from_a_model(column)


def as_periods(column: Column) -> Column | None:
    """The same column in seconds, if it holds T², a frequency, or the swings counted in a fixed time."""
    name, symbol = simplified(column.heading.name), column.unit.symbol if column.unit else ""
    symbol = "Hz" if "1/s" in column.heading.text and FREQUENCY.search(name) else symbol
    values = np.where(column.values > 0, column.values, np.nan)
    if column.role == "uncertainty" or is_from_a_model(column) or not np.isfinite(values).any():
        return None
    if symbol == "s²" or (not symbol and column.role in ("time", "period") and SQUARE.search(name)):
        periods_s = np.sqrt(values)
    elif symbol == "rad/s" or (not symbol and name in ("ω", "omega")):
        periods_s = math.tau / values
    elif symbol == "Hz" or (not symbol and FREQUENCY.search(name)):
        periods_s = 1 / values
    elif counting_s := _counting_time_s(column):
        periods_s = counting_s / values
    else:
        return None
    return replace(column, heading=replace(column.heading, unit=SECOND, role="period"), values=periods_s)


def _counting_time_s(column: Column) -> float | None:
    """From a heading such as "swings in 30 s" or "cycles per minute"."""
    text = simplified(column.heading.text)
    stated = SWINGS_IN_A_TIME.search(text)
    unit = unit_named(stated[2]) if stated else None
    is_a_count = re.match(r"(n|no|number|count|swings|osc\w+|cycles|ciclos|numero|anzahl|schwingungen)\b", text)
    if not (stated and unit and unit.dimension == "time" and is_a_count):
        return None
    return float(stated[1] or 1) * unit.si_per_unit


def _is_square_of(roots: Floats, values: Floats) -> bool:
    """Only its numbers tell whether T2 is a second trial or a square."""
    known = np.isfinite(roots + values)
    is_square, is_same = (np.allclose(values[known], roots[known] ** power, ROUNDING_SHARE) for power in (2, 1))
    return bool(is_square and not is_same and known.sum() > 2)
