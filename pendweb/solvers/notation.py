"""Butcher tableaus as people type and paste them. The text is parsed, never evaluated."""

import re
from fractions import Fraction
from itertools import dropwhile

from pendweb.records import Refusal
from pendweb.solvers.coefficients import DECIMAL, read_coefficient
from pendweb.solvers.pasted import named_parts, plain_lines
from pendweb.solvers.tableau import Row, Tableau

MOST_STAGES = 20
# Twenty full rows of coefficients with sixty digits above and below the bar still fit.
MOST_CHARACTERS = 60_000

RULE_STROKES = str.maketrans("_=─━—", "-----")
WEIGHTS_LABEL = re.compile(r"^[| ]*b\S{0,5}(?= )", re.IGNORECASE)


def read_tableau(text: str) -> Tableau:
    """One line for each stage, c then its row of a, and then one or two lines of weights.

    Bars and rules may be left out, and zeros may fill the rows up to a square. A square needs no c.
    """
    if len(text) > MOST_CHARACTERS:
        raise Refusal("tableau-too-long", most=MOST_STAGES)
    parts = named_parts(text)
    nodes, matrix, weights = _from_parts(parts) if {"a", "b"} <= dict(parts).keys() else _from_layout(text)
    if len(matrix) > MOST_STAGES:
        raise Refusal("tableau-too-long", most=MOST_STAGES)
    if not matrix or len(weights) not in (1, 2):
        raise Refusal("tableau-without-weights")
    below = tuple(_below_diagonal(row, stage, len(matrix)) for stage, row in enumerate(matrix))
    return Tableau(nodes or tuple(sum(row, Fraction(0)) for row in below), below, *weights)


def write_tableau(tableau: Tableau) -> str:
    """The text that `read_tableau` reads back, in columns."""
    nodes = [_written(node) for node in tableau.nodes]
    rows = [[*map(_written, row)] for row in (*tableau.matrix, tableau.weights, tableau.embedded_weights or ())]
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(nodes))]
    margin = max(map(len, nodes))
    lines = [
        f"{node:{margin}} | {'  '.join(map(str.ljust, row, widths))}".rstrip()
        for node, row in zip([*nodes, "", ""], rows, strict=True)
        if node or row
    ]
    lines.insert(len(nodes), "-" * (margin + 1) + "+" + "-" * (sum(widths) + 2 * len(widths) - 1))
    return "\n".join(lines)


def _written(coefficient: Fraction) -> str:
    """As a fraction, unless it was surely written with three or more decimals."""
    decimal = repr(float(coefficient))
    return decimal if coefficient.denominator >= 1000 and Fraction(decimal) == coefficient else str(coefficient)


def _from_parts(parts: list[tuple[str, str]]) -> tuple[Row, list[Row], list[Row]]:
    def numbers(text: str) -> Row:
        return _read_row(" ".join(plain_lines(text)))

    texts = dict(parts)
    nodes, matrix = numbers(texts.get("c", "")), _read_rows(plain_lines(texts["a"]))
    if nodes and len(nodes) != len(matrix):
        raise Refusal("tableau-ragged-nodes", found=len(nodes), needed=len(matrix))
    return nodes, matrix, [numbers(text) for name, text in parts if name == "b"]


def _from_layout(text: str) -> tuple[Row, list[Row], list[Row]]:
    lines = [WEIGHTS_LABEL.sub("|", line) for line in dropwhile(_is_title, plain_lines(text))]
    rows = _read_rows(lines)
    if not rows:
        return (), [], []
    width = len(rows[-1])
    is_oblong = width > 1 and all(len(row) == width for row in rows)
    if is_oblong and len(rows) - width in (1, 2) and not any(any(rows[i][i:]) for i in range(width)):
        return (), rows[:width], rows[width:]
    # A full matrix has a zero in the corner under the nodes.
    stages = _count_stages(lines, len(rows), weight_count=width - (is_oblong and rows[-1][0] == 0))
    weights = [row[1:] if len(row) == stages + 1 and row[0] == 0 else row for row in rows[stages:]]
    return tuple(row[0] for row in rows[:stages]), [row[1:] for row in rows[:stages]], weights


def _is_title(line: str) -> bool:
    """The first stage is only zeros, so any other letter than an exponent's marks a title or headings."""
    return any(sign.isalpha() for sign in DECIMAL.sub("", line))


def _is_rule(line: str) -> bool:
    return "--" in line.translate(RULE_STROKES) and not line.translate(RULE_STROKES).strip("-+|┼: ")


def _holds_numbers(line: str) -> bool:
    return bool(line.strip("| ")) and not _is_rule(line)


def _read_rows(lines: list[str]) -> list[Row]:
    return [_read_row(line) for line in lines if _holds_numbers(line)]


def _read_row(line: str) -> Row:
    return tuple(read_coefficient(word) for word in line.replace("|", " ").split())


def _count_stages(lines: list[str], row_count: int, weight_count: int) -> int:
    """There is one stage to each weight. In a ragged tableau, a rule or a line with no node shows what was meant."""
    rows_above, breaks = 0, []
    for line in lines:
        if rows_above and (_is_rule(line) or (line.startswith("|") and not line.endswith("|"))):
            breaks.append(rows_above)
        rows_above += _holds_numbers(line)
    possible = (row_count - 2, row_count - 1)
    marked = [stages for stages in breaks if stages in possible]
    if weight_count in (marked or possible):
        return weight_count
    return (marked or breaks or [row_count - 1])[0]


def _below_diagonal(row: Row, stage: int, stages: int) -> Row:
    if len(row) > stages:
        return row  # too long even for a square, which the tableau explains
    if any(row[stage:]):
        raise Refusal("tableau-implicit", row=stage + 1)
    return row[:stage]
