"""One coefficient of a tableau: a decimal that knows its digits, or arithmetic such as (2-√2)/6."""

import math
import re
from collections import deque
from fractions import Fraction

from pendweb.records import Refusal

DECIMAL = re.compile(r"(?:\d{1,80}\.?\d{0,80}|\.\d{1,80})(?:[eE][+-]?\d{1,2})?", re.ASCII)
TOKEN = re.compile(rf"{DECIMAL.pattern}|.", re.ASCII)
MOST_TOKENS = 60
# Far beyond any useful method, and small enough that the order conditions cannot overflow.
LARGEST_COEFFICIENT = 10**6
ROOT_DIGITS = 40


class Printed(Fraction):
    """Written as a decimal, and so perhaps rounded."""

    decimals: int


def read_coefficient(word: str) -> Fraction:
    tokens = deque([*TOKEN.findall(word)[:MOST_TOKENS], ""])
    try:
        value = _sum(tokens)
        if tokens.popleft() or len(TOKEN.findall(word)) > MOST_TOKENS:
            raise ValueError
    except (ValueError, ZeroDivisionError):
        raise Refusal("tableau-not-a-number", word=word[:20]) from None
    if abs(value) > LARGEST_COEFFICIENT:
        raise Refusal("tableau-huge-number", word=word[:20])
    if not DECIMAL.fullmatch(word.lstrip("+-")):
        return value
    digits, _, exponent = word.lower().partition("e")
    printed = Printed(value)
    printed.decimals = len(digits.partition(".")[2]) - int(exponent or 0)
    return printed


def _sum(tokens: deque[str]) -> Fraction:
    total = Fraction(0) if tokens[0] in ("+", "-") else _product(tokens)
    while tokens[0] in ("+", "-"):
        total += _product(tokens) if tokens.popleft() == "+" else -_product(tokens)
    return total


def _product(tokens: deque[str]) -> Fraction:
    product = _factor(tokens)
    while tokens[0] in ("*", "/", "√"):
        sign = "*" if tokens[0] == "√" else tokens.popleft()  # as in 14√5
        product = product * _factor(tokens) if sign == "*" else product / _factor(tokens)
    return product


def _factor(tokens: deque[str]) -> Fraction:
    token = tokens.popleft()
    if token == "√":
        return Fraction(math.isqrt(math.floor(_factor(tokens) * 100**ROOT_DIGITS)), 10**ROOT_DIGITS)
    if DECIMAL.fullmatch(token):
        return Fraction(token)
    if token == "(":
        inside = _sum(tokens)
        if tokens.popleft() == ")":
            return inside
    raise ValueError
