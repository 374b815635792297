"""Numbers as users give and get them: units, limits, either decimal mark, and powers of ten."""

import math
import re
from dataclasses import dataclass

from pendweb.formats.axes import SUPERSCRIPTS
from pendweb.records import Quantity, Refusal
from pendweb.words.language import current_language, measured, number, phrase

# The units that fields show, in SI units.
GRAM, CENTIMETRE, DEGREE, MILLI = 1e-3, 1e-2, math.pi / 180, 1e-3
DECIMAL_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
# The one shape in which a mark could as well set the thousands apart: 1,200 but neither 0,125 nor 1,25.
COULD_BE_THOUSANDS = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
# A value that was converted to SI units and back may miss its limit in the last digits.
CONVERSION_ROUNDING = 1e-14

WORDS = {
    "not-a-number": phrase("Type a number, such as 12.5, without its unit."),
    "number-ambiguous": phrase("Do you mean {thousands} or {decimal}? Type the one that you mean."),
    "not-positive": phrase("Type a number above zero."),
    "not-whole": phrase("Type a whole number."),
    "number-too-small": phrase("Type {least} or more."),
    "number-too-large": phrase("Type {most} or less."),
}


@dataclass(frozen=True)
class NumberRule:
    """What a field or an argument accepts, in the unit that the field shows. With no default it may stay empty."""

    default: float | None = None
    least: float = -math.inf
    most: float = math.inf
    positive: bool = False
    whole: bool = False
    si_per_unit: float = 1

    def read(self, text: str) -> float | None:
        """The typed number in SI units. One that the reader's language could take for thousands is asked about."""
        text = text.strip()
        if not text and self.default is None:
            return None
        if (decimal := as_decimal(text)) != text:
            raise Refusal("number-ambiguous", thousands=re.sub("[.,]", "", text), decimal=decimal)
        plain = text.replace(",", ".").replace("−", "-")
        if not DECIMAL_NUMBER.fullmatch(plain):
            raise Refusal("not-a-number")
        return self.check(float(plain) * self.si_per_unit)

    def check(self, si_value: float) -> float:
        """The same value, if it is allowed. A refusal gives the limit in the field's unit."""
        value = si_value / self.si_per_unit
        if not math.isfinite(value):
            raise Refusal("not-a-number")
        rounding = 0 if self.si_per_unit == 1 else abs(value) * CONVERSION_ROUNDING
        if self.positive and value <= 0:
            raise Refusal("not-positive")
        if self.whole and abs(value - round(value)) > rounding:
            raise Refusal("not-whole")
        if value + rounding < self.least:
            raise Refusal("number-too-small", least=self.least)
        if value - rounding > self.most:
            raise Refusal("number-too-large", most=self.most)
        return si_value


def as_decimal(text: str) -> str:
    """In a link or a terminal's option either mark is a decimal one. This spells it so that `read` need not ask."""
    return re.sub("[.,]", current_language().decimal_mark, text) if COULD_BE_THOUSANDS.fullmatch(text.strip()) else text


def as_typed(value: float) -> str:
    """For a field: every digit that was typed, and none that a change of unit has added."""
    return number(value, ".10g")


def measured_briefly(quantity: Quantity, unit: str = "") -> str:
    """Rounded to its uncertainty, with a power of ten where zeros would pile up: (1.23 ± 0.04)×10⁻⁷."""
    size = max(abs(quantity.value), quantity.uncertainty)
    if not quantity.uncertainty > 1e-10 * size:
        return f"{significant(quantity.value, 8)} {unit}".strip()
    if 1e-4 <= size < 1e6:
        return measured(quantity, unit)
    power = math.floor(math.log10(max(size, 1e-300)))
    return f"({measured(quantity.scaled(10.0**-power))})×10{str(power).translate(SUPERSCRIPTS)} {unit}".strip()


def significant(value: float, figures: int = 3, *, keeps_zeros: bool = False) -> str:
    """0.0123 or 1.23×10⁻⁷."""
    lead, _, exponent = number(value, f"{'#' * keeps_zeros}.{figures}g").partition("e")
    if not exponent:
        return lead.rstrip(".,")
    power = int(exponent.replace("−", "-"))
    return number(float(f"{value:.{figures}g}")) if 0 < power < 5 else f"{lead}×10{str(power).translate(SUPERSCRIPTS)}"
