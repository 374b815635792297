"""The order conditions: one equation for each rooted tree, which a method must meet to match Taylor's series."""

import math
from collections.abc import Callable, Iterator, Sequence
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


Rounding = Callable[[Fraction], float]  # how far a coefficient may be from the one that was meant


def first_failed_condition(
    matrix: Sequence[Sequence[Fraction]], weights: Sequence[Fraction], rounding: Rounding = lambda _: 0.0
) -> FailedCondition | None:
    """A condition is a polynomial with no minus sign, so rounding moves it most with every coefficient positive."""
    value = _elementary_weights(matrix, weights, float)
    size = _elementary_weights(matrix, weights, lambda entry: abs(float(entry)))
    widest = _elementary_weights(matrix, weights, lambda entry: abs(float(entry)) + rounding(entry))
    for order in range(1, HIGHEST_CHECKED_ORDER + 1):
        for tree in trees(order):
            miss = abs(value(tree) - 1 / density(tree))
            if miss * density(tree) > ROUNDING_TOLERANCE and miss > widest(tree) - size(tree):
                return FailedCondition(order, formula(tree), Fraction(1, density(tree)), value(tree))
    return None


def order_of(
    matrix: Sequence[Sequence[Fraction]], weights: Sequence[Fraction], rounding: Rounding = lambda _: 0.0
) -> int:
    failed = first_failed_condition(matrix, weights, rounding)
    return failed.order - 1 if failed else HIGHEST_CHECKED_ORDER


def _elementary_weights(
    matrix: Sequence[Sequence[Fraction]], weights: Sequence[Fraction], read: Callable[[Fraction], float]
) -> Callable[[Tree], float]:
    """The left side of each tree's condition."""
    *rows, last = ([read(entry) for entry in row] for row in (*matrix, weights))

    @cache
    def stage_values(tree: Tree) -> list[float]:
        return [math.prod(_dot(row, stage_values(branch)) for branch in tree) for row in rows]

    return lambda tree: _dot(last, stage_values(tree))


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
