"""Words and numbers in the reader's language. The English sentence is the key to its translations."""

import math
import re
import string
from collections.abc import Mapping
from dataclasses import dataclass, field

from pendweb.records import Quantity

# A line may break before the sign, but not between it and the uncertainty.
PLUS_OR_MINUS = " ±\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Language:
    code: str = "en"
    decimal_mark: str = "."
    translations: Mapping[str, str] = field(default_factory=dict)
    names_options: bool = True  # whether a hint for the terminal, such as "(--rate)", stays in a sentence


_language = Language()


def use_language(language: Language) -> None:
    global _language
    _language = language


def current_language() -> Language:
    return _language


def phrase(english: str) -> str:
    """Mark a sentence that is stored now and goes through `say` later."""
    return english


def say(english: str, /, **facts: object) -> str:
    """Translate a sentence and fill its {fields}, which take format specifications."""
    sentence = _language.translations.get(english, english)
    if not _language.names_options:
        sentence = re.sub(r" \(--[^)]*\)", "", sentence)
    return _LocalFormatter().vformat(sentence, (), facts)


def number(value: float, specification: str = "g") -> str:
    """A number with the language's decimal mark and a true minus sign."""
    sign = "+" if specification.startswith("+") else ""
    return (
        format(value, f"{sign}z{specification.removeprefix(sign)}")
        .replace(".", _language.decimal_mark)
        .replace("-", "−")
    )


def measured(quantity: Quantity, unit: str = "") -> str:
    """A value rounded to its uncertainty, which keeps a second digit when its first is 1 or 2."""
    if 0 < quantity.uncertainty < math.inf:
        decimals = max(0, -math.floor(math.log10(quantity.uncertainty / 3)))
        digits = PLUS_OR_MINUS.join(number(part, f".{decimals}f") for part in (quantity.value, quantity.uncertainty))
    else:
        digits = number(quantity.value, ".4g")
    return digits + unit if unit in ("", "°") else f"{digits} {unit}"


class _LocalFormatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, float) or (isinstance(value, int) and format_spec):
            return number(value, format_spec or "g")
        return format(value, format_spec)
