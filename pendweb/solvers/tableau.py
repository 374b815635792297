"""A Runge-Kutta method is only its coefficients."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from pendweb.records import Refusal
from pendweb.solvers.order import ROUNDING_TOLERANCE, FailedCondition, first_failed_condition, order_of

Row = tuple[Fraction, ...]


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
        return order_of(self.matrix, self.weights)

    @cached_property
    def embedded_order(self) -> int | None:
        return None if self.embedded_weights is None else order_of(self.matrix, self.embedded_weights)

    @property
    def error_order(self) -> int | None:
        return None if self.embedded_order is None else min(self.order, self.embedded_order)

    @property
    def error_weights(self) -> Row:
        return tuple(b - other for b, other in zip(self.weights, self.embedded_weights or (), strict=False))

    @property
    def first_failed_condition(self) -> FailedCondition | None:
        return first_failed_condition(self.matrix, self.weights)

    @property
    def first_unbalanced_stage(self) -> int | None:
        """The first stage, counted from zero, whose node is not the sum of its row: nearly always a typing slip."""
        gaps = (abs(node - sum(row)) for node, row in zip(self.nodes, self.matrix, strict=True))
        return next((stage for stage, gap in enumerate(gaps) if gap > ROUNDING_TOLERANCE), None)

    @property
    def ends_on_its_result(self) -> bool:
        """Whether the last stage is the next step's first ("first same as last"), which saves an evaluation."""
        return len(self.nodes) > 1 and self.nodes[-1] == 1 and (*self.matrix[-1], 0) == self.weights
