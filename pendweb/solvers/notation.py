"""Butcher tableaus as people type and paste them. The text is parsed, never evaluated."""

import re
from fractions import Fraction

from pendweb.records import Refusal
from pendweb.solvers.tableau import Row, Tableau

MOST_STAGES = 20
# Twenty full rows of coefficients with sixty digits above and below the bar still fit.
MOST_CHARACTERS = 60_000
# Far beyond any useful method, and small enough that the order conditions cannot overflow.
LARGEST_COEFFICIENT = 10**6

DECIMAL = r"(?:\d{1,80}\.?\d{0,80}|\.\d{1,80})(?:[eE][+-]?\d{1,2})?"
COEFFICIENT = re.compile(rf"([+-]?{DECIMAL})(?:/({DECIMAL}))?", re.ASCII)
DECIMAL_WITH_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+)?")
RULE_STROKES = str.maketrans("_=─━—", "-----")
LATEX_FRACTION = re.compile(r"\\[dt]?frac\s?\{([^{}]*)\}\s?\{([^{}]*)\}")
LATEX_LAYOUT = re.compile(r"\\begin\{\w+\}(\{[lcr| ]*\})?|\\end\{\w+\}|\$")
NESTED_ROW_END = re.compile(r"\]\s?,?\s?\[")
PLAIN_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "⁄": "/", "│": "|", "\ufeff": ""}
    | {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅙": "1/6", "⅛": "1/8", "⅜": "3/8"}
    | dict.fromkeys("&;[]", " ")
)


def read_tableau(text: str) -> Tableau:
    """One line for each stage, c then its row of a, and then one or two lines of weights.

    Bars and rules may be left out, and zeros may fill the rows up to a square.
    """
    if len(text) > MOST_CHARACTERS:
        raise Refusal("tableau-too-long", most=MOST_STAGES)
    lines = _plain_lines(text)
    rows = [_read_row(line) for line in lines if _holds_numbers(line)]
    if len(rows) > MOST_STAGES + 2:
        raise Refusal("tableau-too-long", most=MOST_STAGES)
    stages = _count_stages(lines, rows)
    if stages > MOST_STAGES:
        raise Refusal("tableau-too-long", most=MOST_STAGES)
    if stages == 0 or len(rows) - stages not in (1, 2):
        raise Refusal("tableau-without-weights")
    nodes = tuple(row[0] for row in rows[:stages])
    matrix = tuple(_below_diagonal(row[1:], stage, stages) for stage, row in enumerate(rows[:stages]))
    # A full matrix has a zero in the corner under the nodes.
    weights = (row[1:] if len(row) == stages + 1 and row[0] == 0 else row for row in rows[stages:])
    return Tableau(nodes, matrix, *weights)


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


def _plain_lines(text: str) -> list[str]:
    text = LATEX_FRACTION.sub(r"\1/\2", LATEX_LAYOUT.sub("", text))
    if text.lstrip().startswith("["):  # a matrix from Python or MATLAB
        text = NESTED_ROW_END.sub("\n", text).replace(";", "\n")
    text = text.replace("\\\\", "\n").replace("\\hline", "\n--\n").translate(PLAIN_SIGNS)
    lines = [" ".join(line.partition("#")[0].split()) for line in text.splitlines()]
    words = " ".join(lines).replace("|", " ").split()
    comma = "." if all(DECIMAL_WITH_COMMA.fullmatch(word) for word in words if "," in word) else " "
    return [line.replace(",", comma).replace(" / ", "/").strip() for line in lines if line]


def _is_rule(line: str) -> bool:
    return "--" in line.translate(RULE_STROKES) and not line.translate(RULE_STROKES).strip("-+|┼ ")


def _holds_numbers(line: str) -> bool:
    return bool(line.strip("| ")) and not _is_rule(line)


def _read_row(line: str) -> Row:
    return tuple(_read_coefficient(word) for word in line.replace("|", " ").split())


def _read_coefficient(word: str) -> Fraction:
    match = COEFFICIENT.fullmatch(word)
    if not match or (denominator := Fraction(match[2] or 1)) == 0:
        raise Refusal("tableau-not-a-number", word=word[:20])
    coefficient = Fraction(match[1]) / denominator
    if abs(coefficient) > LARGEST_COEFFICIENT:
        raise Refusal("tableau-huge-number", word=word[:20])
    return coefficient


def _count_stages(lines: list[str], rows: list[Row]) -> int:
    """The weights begin after a rule or at a line with no node. Failing both, there is one stage to each weight."""
    stages = 0
    for line in lines:
        if stages and (_is_rule(line) or (line.startswith("|") and not line.endswith("|"))):
            return stages
        stages += _holds_numbers(line)
    if len(rows) > 1 and rows[-1][0] == 0 and len(rows[0]) > 1 and len({len(row) for row in rows}) == 1:
        return len(rows[-1]) - 1
    if len(rows) < 2 or len(rows) - len(rows[-1]) in (1, 2):
        return len(rows[-1]) if rows else 0
    return len(rows) - 1


def _below_diagonal(row: Row, stage: int, stages: int) -> Row:
    if len(row) > stages:
        return row  # too long even for a square, which the tableau explains
    if any(row[stage:]):
        raise Refusal("tableau-implicit", row=stage + 1)
    return row[:stage]
