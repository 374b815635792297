"""The order conditions: one equation for each rooted tree, which a method must meet to match Taylor's series."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count

# A tree is the sorted tuple of the subtrees on its root, so a lone root is ().
Tree = tuple["Tree", ...]

# No explicit method of twenty stages is known to do better, and the trees nearly triple with each order.
HIGHEST_CHECKED_ORDER = 10
# Lets through coefficients printed to a dozen digits, but no slip of the pen.
ROUNDING_TOLERANCE = 1e-9
SUBSCRIPTS = "ᵢⱼₖₗₘₙₚᵣₛₜ"
SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class FailedCondition:
    order: int
    formula: str
    needed: Fraction
    found: float


def first_failed_condition(matrix: Sequence[Sequence[Fraction]], weights: Sequence[Fraction]) -> FailedCondition | None:
    rows = [[float(entry) for entry in row] for row in matrix]
    float_weights = [float(weight) for weight in weights]

    @cache
    def stage_values(tree: Tree) -> list[float]:
        return [math.prod(_dot(row, stage_values(branch)) for branch in tree) for row in rows]

    for order in range(1, HIGHEST_CHECKED_ORDER + 1):
        for tree in trees(order):
            found = _dot(float_weights, stage_values(tree))
            if not math.isclose(found * density(tree), 1, rel_tol=ROUNDING_TOLERANCE):
                return FailedCondition(order, formula(tree), Fraction(1, density(tree)), found)
    return None


def order_of(matrix: Sequence[Sequence[Fraction]], weights: Sequence[Fraction]) -> int:
    failed = first_failed_condition(matrix, weights)
    return failed.order - 1 if failed else HIGHEST_CHECKED_ORDER


@cache
def trees(nodes: int) -> tuple[Tree, ...]:
    """Every rooted tree of this size, the bushiest first, as textbooks list them."""
    if nodes == 1:
        return ((),)
    return tuple(sorted({grown for tree in trees(nodes - 1) for grown in _with_one_more_leaf(tree)}))


def density(tree: Tree) -> int:
    return _size(tree) * math.prod(density(branch) for branch in tree)


def formula(tree: Tree) -> str:
    """The left side of a tree's condition, such as Σ bᵢ cᵢ aᵢⱼ cⱼ."""
    unused = count(1)

    def factors(node: Tree, index: str) -> Iterator[str]:
        if leaves := node.count(()):
            yield f"c{index}" + (str(leaves).translate(SUPERSCRIPT_DIGITS) if leaves > 1 else "")
        for branch in node[leaves:]:
            inner = SUBSCRIPTS[next(unused)]
            yield f"a{index}{inner}"
            yield from factors(branch, inner)

    return " ".join([f"Σ b{SUBSCRIPTS[0]}", *factors(tree, SUBSCRIPTS[0])])


def _with_one_more_leaf(tree: Tree) -> Iterator[Tree]:
    yield ((), *tree)
    for place, branch in enumerate(tree):
        for grown in _with_one_more_leaf(branch):
            yield tuple(sorted((*tree[:place], grown, *tree[place + 1 :])))


def _size(tree: Tree) -> int:
    return 1 + sum(map(_size, tree))


def _dot(row: Sequence[float], values: Sequence[float]) -> float:
    return sum(entry * value for entry, value in zip(row, values, strict=False))
