"""A Runge-Kutta method is only its coefficients."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from pendweb.records import Refusal
from pendweb.solvers.coefficients import Printed
from pendweb.solvers.order import ROUNDING_TOLERANCE, FailedCondition, first_failed_condition, order_of

Row = tuple[Fraction, ...]
# Nobody rounds a method more coarsely than this.
FEWEST_ROUNDED_DECIMALS = 3


@dataclass(frozen=True)
class Tableau:
    """Stage i samples the slope at t + cᵢ·dt and y + dt·Σ aᵢⱼkⱼ; the step is dt·Σ bᵢkᵢ.

    The matrix holds what lies below the diagonal. A second row of weights gives a second result from the same
    slopes, and the gap between the two estimates the error.
    """

    nodes: Row
    matrix: tuple[Row, ...]
    weights: Row
    embedded_weights: Row | None = None

    def __post_init__(self) -> None:
        for stage, row in enumerate(self.matrix):
            if len(row) != stage:
                raise Refusal("tableau-ragged", row=stage + 1, found=len(row) + 1, needed=stage + 1)
        for weights in (self.weights, self.embedded_weights):
            if weights is not None and len(weights) != len(self.nodes):
                raise Refusal("tableau-ragged-weights", found=len(weights), needed=len(self.nodes))
        if self.weights == self.embedded_weights:
            raise Refusal("tableau-same-weights")

    @cached_property
    def order(self) -> int:
        """To the digits given."""
        return order_of(self.matrix, self.weights, self.rounding)

    @property
    def is_rounded(self) -> bool:
        """Whether it has its order only to the digits given."""
        return order_of(self.matrix, self.weights) < self.order

    def rounding(self, coefficient: Fraction) -> float:
        """One unit of its last decimal. A short decimal among long ones, such as 0.4 beside 0.29697761, is exact."""
        decimals = _decimals(coefficient)
        return 10.0**-decimals if decimals >= max(FEWEST_ROUNDED_DECIMALS, self._most_decimals / 2) else 0.0

    @cached_property
    def _most_decimals(self) -> int:
        return max(_decimals(entry) for row in (self.nodes, *self.matrix, self.weights) for entry in row)

    @cached_property
    def embedded_order(self) -> int | None:
        return None if self.embedded_weights is None else order_of(self.matrix, self.embedded_weights, self.rounding)

    @property
    def error_order(self) -> int | None:
        return None if self.embedded_order is None else min(self.order, self.embedded_order)

    @property
    def error_weights(self) -> Row:
        return tuple(b - other for b, other in zip(self.weights, self.embedded_weights or (), strict=False))

    @property
    def first_failed_condition(self) -> FailedCondition | None:
        return first_failed_condition(self.matrix, self.weights, self.rounding)

    @property
    def first_unbalanced_stage(self) -> int | None:
        """The first stage, counted from zero, whose node is not the sum of its row: nearly always a typing slip."""
        for stage, (node, row) in enumerate(zip(self.nodes, self.matrix, strict=True)):
            if abs(node - sum(row)) > ROUNDING_TOLERANCE + sum(map(self.rounding, (node, *row))):
                return stage
        return None

    @property
    def ends_on_its_result(self) -> bool:
        """Whether the last stage is the next step's first ("first same as last"), which saves an evaluation."""
        return len(self.nodes) > 1 and self.nodes[-1] == 1 and (*self.matrix[-1], 0) == self.weights


def _decimals(coefficient: Fraction) -> int:
    return coefficient.decimals if isinstance(coefficient, Printed) else 0
