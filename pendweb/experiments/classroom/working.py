"""Whether a pupil's gradient, and g or k, follow from their own rows, and the likely slip if not."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pendweb.analysis.series import FOUR_PI_SQUARED, LEAST_LENGTH_RATIO, fit_line
from pendweb.experiments.classroom.task import Task, complete_rows
from pendweb.experiments.series.presets import TEXTBOOK_G_M_S2
from pendweb.experiments.series.table import SQUARE, SeriesTable
from pendweb.records import Floats
from pendweb.words.language import phrase, say

# A line drawn by eye on graph paper is good to the first, and a result rounded to two figures to the second.
BY_EYE_SHARE, ROUNDING_SHARE = 0.03, 0.015
# Rows that leave the gradient wider open than this would let a slip pass for right.
MOST_RELATIVE_UNCERTAINTY = 0.15
# Each with its symbol, its unit, and its gradient's unit.
ASKED_FOR = {"gravity": ("g", "m/s²", "s²/m"), "spring": ("k", "N/m", "s²/kg")}

UPSIDE_DOWN = phrase("It looks upside down. Divide the rise in T² by the step along the other axis.")
SMALL_UNITS = {
    "gravity": {
        100: phrase("Were the lengths in centimetres? Use metres."),
        1000: phrase("Were the lengths in millimetres? Use metres."),
    },
    "spring": {1000: phrase("Were the masses in grams? Use kilograms.")},
}


@dataclass(frozen=True)
class Feedback:
    follows: bool
    words: str


@dataclass(frozen=True)
class Gradients:
    """From the least to the greatest that a fair line through the rows can have."""

    least: float
    most: float

    def hold(self, gradient: float) -> bool:
        return self.least <= gradient <= self.most


@dataclass(frozen=True)
class Working:
    task: Task
    squared: Gradients
    unsquared: Gradients
    swings: tuple[float, ...]

    def about_gradient(self, typed: float) -> Feedback:
        if self.squared.hold(typed):
            return Feedback(True, say("Your gradient follows from your data."))
        units = SMALL_UNITS[self.task.aim].items()
        undone = [
            (1 / typed, UPSIDE_DOWN),
            *((typed * factor, slip) for factor, slip in units),
            *((factor / typed, UPSIDE_DOWN) for factor, _ in units),
            *(
                (typed / count**2, phrase("Divide each time by the number of swings before you square it."))
                for count in self.swings
            ),
            (FOUR_PI_SQUARED / typed, phrase("That looks like the final answer. The gradient comes before it.")),
        ]
        slips = [slip for gradient, slip in undone if self.squared.hold(gradient)]
        slips += [phrase("Did you plot T? Square it first.")] * self.unsquared.hold(typed)
        advice = phrase("Draw one straight line through all the points, and use two places on it that lie far apart.")
        return _wrong(say("Your gradient does not follow from your data."), slips, advice)

    def about_answer(self, typed: float, own_gradient: float | None) -> Feedback:
        """An answer must fit the data, and the pupil's own gradient too where that is right."""
        symbol = ASKED_FOR[self.task.aim][0]
        is_gradient_right = own_gradient is not None and self.squared.hold(own_gradient)
        basis = _around(own_gradient, ROUNDING_SHARE) if own_gradient and is_gradient_right else self.squared
        if basis.hold(FOUR_PI_SQUARED / typed):
            return Feedback(True, say("Your {symbol} follows from your data.", symbol=symbol))
        if own_gradient and _around(own_gradient, ROUNDING_SHARE).hold(FOUR_PI_SQUARED / typed):
            return Feedback(False, say("Your {symbol} follows from your gradient, so mend that first.", symbol=symbol))
        misread = phrase("Check the constant: (2π)² is 4π², about 39.5.")
        undone = [
            (typed / FOUR_PI_SQUARED, phrase("Did you multiply by the gradient? Divide by it.")),
            (typed * FOUR_PI_SQUARED, phrase("The fraction looks upside down. The gradient goes below the line.")),
            *((constant / typed, misread) for constant in (math.tau, 2 * math.tau, math.pi**2, 2 * math.pi**2, 1)),
            *((FOUR_PI_SQUARED / typed * factor, slip) for factor, slip in SMALL_UNITS[self.task.aim].items()),
        ]
        slips = [slip for gradient, slip in undone if basis.hold(gradient)]
        if self.task.aim == "gravity" and abs(typed - TEXTBOOK_G_M_S2) < 0.015:
            slips.append(phrase("That is the textbook's value. Give the one that your own gradient leads to."))
        advice = phrase("Square the formula for the period, and see what multiplies the quantity that you varied.")
        if self.squared.hold(FOUR_PI_SQUARED / typed):
            return _wrong(say("Your {symbol} does not follow from your gradient.", symbol=symbol), slips, advice)
        return _wrong(say("Your {symbol} does not follow from your data.", symbol=symbol), slips, advice)


def working_of(task: Task, table: SeriesTable) -> Working | None:
    """None until the rows fix a gradient."""
    rows = complete_rows(task, table)
    if task.aim not in ASKED_FOR or len(rows) < 2:
        return None
    x, square = table.columns[task.graph.x].values[rows], table.columns[SQUARE]
    if x.max() <= LEAST_LENGTH_RATIO * x.min():
        return None
    y, errors = square.values[rows], square.uncertainties[rows]
    squared = _gradients(x, y, errors, may_pass_the_origin=task.aim == "gravity")
    unsquared = _gradients(x, np.sqrt(y), errors / (2 * np.sqrt(y)), may_pass_the_origin=False)
    swings = {entry.timing.swings for entry in table.entries if entry.timing} - {1}
    return Working(task, squared, unsquared or Gradients(0, 0), tuple(sorted(swings))) if squared else None


def _gradients(x: Floats, y: Floats, errors: Floats, *, may_pass_the_origin: bool) -> Gradients | None:
    """A pupil weighs all points alike, and pendweb by their error bars. Both are fair."""
    free = fit_line(x, y, errors).slope
    if free.value <= 0 or free.relative_uncertainty > MOST_RELATIVE_UNCERTAINTY:
        return None
    slopes = [free.value, fit_line(x, y, np.ones_like(y)).slope.value]
    slopes += [fit_line(x, y, errors, through_origin=True).slope.value] * may_pass_the_origin
    margin = max(BY_EYE_SHARE * free.value, free.uncertainty)
    return Gradients(min(slopes) - margin, max(slopes) + margin)


def _around(gradient: float, share: float) -> Gradients:
    return Gradients(gradient * (1 - share), gradient * (1 + share))


def _wrong(verdict: str, slips: Iterable[str], advice: str) -> Feedback:
    return Feedback(False, f"{verdict} {say(next(iter(slips), advice))}")
