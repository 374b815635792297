"""Words and numbers in the reader's language. The English sentence is the key to its translations."""

import math
import re
import string
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from pendweb.formats.figures import Readout
from pendweb.records import Quantity

Audience = Literal["page", "terminal", "python"]

# A line may break before the sign, but not between it and the uncertainty.
PLUS_OR_MINUS = " ±\N{NO-BREAK SPACE}"
# No tape measure gives a length to more.
SCHOOL_FIGURES = 4


@dataclass(frozen=True)
class Language:
    code: str = "en"
    decimal_mark: str = "."
    translations: Mapping[str, str] = field(default_factory=dict)
    audience: Audience = "python"


_language = Language()


def use_language(language: Language) -> None:
    global _language
    _language = language


def current_language() -> Language:
    return _language


@contextmanager
def speaking_to(audience: Audience) -> Iterator[None]:
    before = _language
    use_language(replace(before, audience=audience))
    try:
        yield
    finally:
        use_language(before)


def phrase(english: str) -> str:
    """Mark a sentence that is stored now and goes through `say` later."""
    return english


# A sentence points to a setting by its flag, as in " (--rate)". Python and the page have names of their own for it.
HINT = re.compile(r" \((--[^)]*)\)")
SPACE_BEFORE_UNIT = re.compile(r"(?<=[}\d]) (?=(s|ms|mm|cm|m|Hz|rad|%)(?!\w))")
ARGUMENTS = {"--rate": "rate_hz", "--start": "start_s", "--end": "end_s", "--point": "point_px"}
ARGUMENTS |= {"--mark": "marks", "--pivot": "pivot_px", "--mass": "mass_kg"}
ARGUMENTS |= {
    "--dt": "dt_s",
    "--max-dt": "max_dt_s",
    "--drive": "drive_rad_s2",
    "--drive-frequency": "drive_frequency_hz",
}
CONTROLS = {
    "--dt": phrase("Min dt"),
    "--max-dt": phrase("Max dt"),
    "--epsilon": phrase("Epsilon"),
    "--decimal": phrase("Decimal mark"),
    "--rate": phrase("Rate, if there are no times"),
    "--sheet": phrase("Table"),
    **dict.fromkeys(("--column", "--time-column", "--length-column"), phrase("What it holds")),
    **dict.fromkeys(("--unit", "--time-unit", "--length-unit"), phrase("Unit")),
    "--swings": phrase("Swings per timing"),
    "--slowed": phrase("Slow-motion factor"),
}


def translated(english: str) -> str:
    """For a text that has no fields, or that may come from a file."""
    return _language.translations.get(english, english)


def say(english: str, /, **facts: object) -> str:
    """Translate a sentence and fill its {fields}, which take format specifications."""
    sentence = HINT.sub(_hint, translated(english))
    if _language.audience == "page":
        sentence = SPACE_BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", sentence)
    return _LocalFormatter().vformat(sentence, (), facts)


def quoted(names: Iterable[str]) -> str:
    return ", ".join(say("“{name}”", name=name) for name in names)


def _hint(found: re.Match[str]) -> str:
    names = flags = found[1].split(", ")
    if _language.audience == "python":
        names = [_argument(*flag.split()) for flag in flags]
    elif _language.audience == "page":
        names = [quoted([translated(CONTROLS[flag])]) if flag in CONTROLS else _gesture(flag) for flag in flags]
    return f" ({', '.join(filter(None, names))})" if any(names) else ""


def _argument(flag: str, value: str = "") -> str:
    return ARGUMENTS.get(flag, flag[2:].replace("-", "_")) + (f'="{value}"' if value else "=")


def _gesture(flag: str) -> str:
    return say("tap the picture") if flag == "--point" else ""


def number(value: float, specification: str = "g") -> str:
    """A number with the language's decimal mark and a true minus sign."""
    sign = "+" if specification.startswith("+") else ""
    return (
        format(value, f"{sign}z{specification.removeprefix(sign)}")
        .replace(".", _language.decimal_mark)
        .replace("-", "−")
    )


def measured(quantity: Quantity, unit: str = "") -> str:
    """A value rounded to its uncertainty."""
    if (decimals := quantity.decimals) is not None:
        digits = PLUS_OR_MINUS.join(number(part, f".{decimals}f") for part in (quantity.value, quantity.uncertainty))
    else:
        digits = number(quantity.value, ".4g")
    return _with_unit(digits, unit)


def readout_text(readout: Readout) -> str:
    if readout.value is None:
        return "—"
    factor = math.degrees(1) if readout.unit == "°" else 1
    if readout.uncertainty is not None:
        return measured(Quantity(readout.value, readout.uncertainty).scaled(factor), readout.unit)
    digits = number(readout.value * factor, f".{readout.decimals}f")
    return _with_unit(f"> {digits}" if readout.is_lower_bound else digits, readout.unit)


def school_text(quantity: Quantity, unit: str = "") -> str:
    """For a sentence. Where the uncertainty lies beyond a school lab's digits, the value stands alone."""
    decimals = school_decimals(quantity)
    return measured(quantity, unit) if decimals is None else _with_unit(number(quantity.value, f".{decimals}f"), unit)


def headline_text(readout: Readout, *, all_digits: bool = False) -> str:
    """The value with its unit, and its uncertainty on a second line. One that is cut short is rounded up."""
    if readout.value is None or readout.uncertainty is None:
        return readout_text(readout)
    quantity = Quantity(readout.value, readout.uncertainty).scaled(math.degrees(1) if readout.unit == "°" else 1)
    if all_digits or (decimals := school_decimals(quantity)) is None:
        value, _, uncertainty = measured(quantity).partition(PLUS_OR_MINUS)
        return _with_unit(value, readout.unit) + (f"\n±\N{NO-BREAK SPACE}{uncertainty}" if uncertainty else "")
    bound = number(math.ceil(quantity.uncertainty * 10**decimals) / 10**decimals, f".{decimals}f")
    return school_text(quantity, readout.unit) + "\n" + say("± {uncertainty} or less", uncertainty=bound)


def school_decimals(quantity: Quantity) -> int | None:
    """None unless that is fewer than its uncertainty justifies."""
    if quantity.decimals is None or not 0 < abs(quantity.value) < math.inf:
        return None
    decimals = max(0, SCHOOL_FIGURES - 1 - math.floor(math.log10(abs(quantity.value))))
    return decimals if decimals < quantity.decimals else None


def _with_unit(digits: str, unit: str) -> str:
    space = "\N{NO-BREAK SPACE}" if _language.audience == "page" else " "
    return digits + unit if unit in ("", "°") else digits + space + unit


class _LocalFormatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, float) or (isinstance(value, int) and format_spec):
            return number(value, format_spec or "g")
        return format(value, format_spec)
