"""A typed formula as a tree, with its value and its derivatives. The text is parsed, never evaluated as code."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pendweb.dynamics.exact import period_ratio
from pendweb.records import Floats, Refusal

# Several times the longest formula of any course, and short enough to fit on a phone without a wait.
MOST_CHARACTERS = 300
MOST_DEPTH = 20

Values = Mapping[str, Floats | float]
Derivatives = dict[str, Any]


def _period_ratio(amplitude_rad: Any) -> Any:
    is_a_swing = np.abs(amplitude_rad) < math.pi
    return np.where(is_a_swing, period_ratio(np.where(is_a_swing, amplitude_rad, 0)), np.nan)


# Each with its derivative.
FUNCTIONS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "-": (np.negative, lambda _: -1.0),
    "sqrt": (np.sqrt, lambda u: 0.5 / np.sqrt(u)),
    "abs": (np.abs, np.sign),
    "exp": (np.exp, np.exp),
    "ln": (np.log, lambda u: 1 / u),
    "log10": (np.log10, lambda u: 1 / (u * math.log(10))),
    "sin": (np.sin, np.cos),
    "cos": (np.cos, lambda u: -np.sin(u)),
    "tan": (np.tan, lambda u: 1 / np.cos(u) ** 2),
    "asin": (np.arcsin, lambda u: 1 / np.sqrt(1 - u * u)),
    "acos": (np.arccos, lambda u: -1 / np.sqrt(1 - u * u)),
    "atan": (np.arctan, lambda u: 1 / (1 + u * u)),
    "sinh": (np.sinh, np.cosh),
    "cosh": (np.cosh, np.sinh),
    "tanh": (np.tanh, lambda u: 1 / np.cosh(u) ** 2),
    "period_ratio": (_period_ratio, lambda u: (_period_ratio(u + 1e-5) - _period_ratio(u - 1e-5)) / 2e-5),
}
OF_AN_ANGLE = ("sin", "cos", "tan", "period_ratio")
OTHER_NAMES = {"log": "ln", "lg": "log10", "sen": "sin", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
SIGNS = str.maketrans("×·⋅÷−–[]{}", "***/--()()")
RAISED, LOWERED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "-0123456789n"
# No function takes two arguments, so a comma can only be a decimal mark.
TOKEN = re.compile(r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?|π|[^\W\d_π][^\Wπ]*|\*\*|\S")
# Before a bracket, a name this short is a factor, as in k(L0 + x). A longer one is a mistyped function.
LONGEST_FACTOR = 2
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}


@dataclass(frozen=True)
class Call:
    function: str
    argument: "Formula"


@dataclass(frozen=True)
class Operation:
    sign: str
    left: "Formula"
    right: "Formula"


Formula = float | str | Call | Operation  # a string is a name


def parse(text: str) -> Formula:
    """A left side such as "y =" is ignored."""
    if len(text) > MOST_CHARACTERS:
        raise Refusal("formula-too-long", most=MOST_CHARACTERS)
    text = re.sub(f"[{RAISED}]+", lambda raised: f"^({raised[0].translate(str.maketrans(RAISED, LOWERED))})", text)
    text = re.sub(r"^\s*\w+(\(x\))?\s*=", "", unicodedata.normalize("NFKC", text).translate(SIGNS))
    return _Parser(["^" if token == "**" else token for token in TOKEN.findall(text)]).whole()


def as_name(text: str) -> str:
    """What stands for this heading in a formula."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", text)).strip("_")
    return name if name[:1].isalpha() and OTHER_NAMES.get(name, name) not in (*FUNCTIONS, "pi") else f"c{name}"


class _Parser:
    """By recursive descent."""

    def __init__(self, tokens: list[str]) -> None:
        self._ahead = ["", *reversed(tokens)]

    def whole(self) -> Formula:
        formula = self._sum(0)
        self._expect("")
        return formula

    def _sum(self, depth: int) -> Formula:
        formula = self._product(depth)
        while self._ahead[-1] in ("+", "-"):
            formula = Operation(self._ahead.pop(), formula, self._product(depth))
        return formula

    def _product(self, depth: int) -> Formula:
        formula = self._power(depth)
        while (token := self._ahead[-1]) in ("*", "/", "(", "√") or token[:1].isalpha():
            formula = Operation(self._ahead.pop() if token in ("*", "/") else "*", formula, self._power(depth))
        return formula

    def _power(self, depth: int) -> Formula:
        if depth > MOST_DEPTH:
            raise Refusal("formula-too-deep", most=MOST_DEPTH)
        if self._ahead[-1] in ("+", "-"):
            return Call("-", self._power(depth + 1)) if self._ahead.pop() == "-" else self._power(depth + 1)
        base = self._atom(depth)
        if self._ahead[-1] != "^":
            return base
        self._ahead.pop()
        exponent = self._power(depth + 1)
        return Call("exp", exponent) if base == "e" else Operation("^", base, exponent)

    def _atom(self, depth: int) -> Formula:
        token = self._ahead.pop()
        if token == "(":
            inner = self._sum(depth + 1)
            self._expect(")")
            return inner
        if token == "√":
            return Call("sqrt", self._atom(depth + 1) if self._ahead[-1] == "(" else self._power(depth + 1))
        if re.match(r"[.,]?[0-9]", token) and math.isfinite(value := float(token.replace(",", "."))):
            return value
        if not token[:1].isalpha():
            raise _unexpected(token)
        is_called = self._ahead[-1] == "("
        if (function := OTHER_NAMES.get(token.lower(), token.lower())) in FUNCTIONS:
            if not is_called:
                raise Refusal("formula-needs-brackets", function=token)
            return Call(function, self._atom(depth))
        if is_called and len(token) > LONGEST_FACTOR:
            raise Refusal("formula-unknown-function", function=token, known=", ".join(list(FUNCTIONS)[1:]))
        return math.pi if token in ("pi", "π") else token

    def _expect(self, wanted: str) -> None:
        if (token := self._ahead.pop()) != wanted:
            raise _unexpected(token)


def _unexpected(token: str) -> Refusal:
    shown = token if token.isprintable() else ascii(token)[1:-1]
    return Refusal("formula-unexpected", token=shown) if token else Refusal("formula-unfinished")


def parts_of(formula: Formula) -> Iterator[Formula]:
    """From left to right, each before its own parts."""
    waiting = [formula]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, Call | Operation):
            waiting += [part.argument] if isinstance(part, Call) else [part.right, part.left]


def names_in(formula: Formula) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part for part in parts_of(formula) if isinstance(part, str)))


def degree_in(formula: Formula, names: Collection[str]) -> float:
    """0 if it is free of these names, 1 if it is linear in them, and otherwise more."""
    match formula:
        case Call(function, argument):
            degree = degree_in(argument, names)
            return degree if function == "-" or not degree else math.inf
        case Operation(sign, left, right):
            first, second = degree_in(left, names), degree_in(right, names)
            if sign in "+-*":
                return first + second if sign == "*" else max(first, second)
            return math.inf if second or (first and sign == "^") else first
    return int(formula in names)


@np.errstate(all="ignore")
def evaluate(formula: Formula, values: Values, varied: Collection[str] = ()) -> tuple[Any, Derivatives]:
    """The value, and its derivative by each varied name in it. NaN stands for what has no value."""
    return _evaluated(formula, values, varied)


def _evaluated(formula: Formula, values: Values, varied: Collection[str]) -> tuple[Any, Derivatives]:
    """Automatic differentiation, in forward mode."""
    match formula:
        case str():
            return np.asarray(values[formula], dtype=np.float64), {formula: 1.0} if formula in varied else {}
        case Call(function, argument):
            inner, by_name = _evaluated(argument, values, varied)
            outer, slope = FUNCTIONS[function]
            return outer(inner), _chained((slope(inner), by_name)) if by_name else {}
        case Operation(sign, left, right):
            (u, of_u), (v, of_v) = _evaluated(left, values, varied), _evaluated(right, values, varied)
            if sign in "+-":
                factor = 1.0 if sign == "+" else -1.0
                return u + factor * v, _chained((1.0, of_u), (factor, of_v))
            if sign == "*":
                return u * v, _chained((v, of_u), (u, of_v))
            if sign == "/":
                return u / v, _chained((1 / v, of_u), (-u / v / v if of_v else 0, of_v))
            power = u**v
            by_exponent = np.where(power == 0, 0, power * np.log(u)) if of_v else 0
            return power, _chained((v * u ** (v - 1) if of_u else 0, of_u), (by_exponent, of_v))
    return np.float64(formula), {}


def _chained(*links: tuple[Any, Derivatives]) -> Derivatives:
    """What does not move its argument does not move a function, however steep that is there."""
    total: Derivatives = {}
    for slope, by_name in links:
        for name, inner in by_name.items():
            total[name] = total.get(name, 0) + np.where(inner == 0, 0, slope * inner)
    return total


def written(formula: Formula, spelling: Mapping[str, str] | None = None, decimal_mark: str = ".") -> str:
    """As a textbook prints it, which shows how the typed text was understood. Names may be spelt otherwise."""

    def bracketed(part: Formula, least: float) -> str:
        return f"({write(part)})" if _precedence(part) < least else write(part)

    def write(part: Formula) -> str:
        match part:
            case str():
                return (spelling or {}).get(part, part)
            case Call("-", argument):
                return f"−{bracketed(argument, 2)}"
            case Call(function, argument):
                return f"{'√' if function == 'sqrt' else function}({write(argument)})"
            case Operation("^", left, right):
                exponent, base = bracketed(right, 4), bracketed(left, 4)
                base = f"({base})" if base[-1] in RAISED and base[0] != "(" else base
                is_raised = set(exponent) <= set(LOWERED)
                return base + (exponent.translate(str.maketrans(LOWERED, RAISED)) if is_raised else f"^{exponent}")
            case Operation(sign, left, right):
                level, shown = PRECEDENCE[sign], {"+": " + ", "-": " − ", "*": "·", "/": "/"}[sign]
                first = write(left) if isinstance(left, Call) else bracketed(left, level)
                return first + shown + bracketed(right, level + 0.5)
        return "π" if part == math.pi else f"{part:.12g}".replace(".", decimal_mark)

    return write(formula)


def _precedence(formula: Formula) -> float:
    if isinstance(formula, Operation):
        return PRECEDENCE[formula.sign]
    return 1 if isinstance(formula, Call) and formula.function == "-" else 4
