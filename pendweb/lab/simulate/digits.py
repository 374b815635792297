"""Errors span many powers of ten, which are written here as in a textbook."""

from pendweb.formats.axes import SUPERSCRIPTS
from pendweb.words.language import number


def significant(value: float, figures: int = 3) -> str:
    """0.0123 or 1.23×10⁻⁷."""
    lead, _, exponent = number(value, f".{figures}g").partition("e")
    if not exponent:
        return lead
    power = int(exponent.replace("−", "-"))
    return number(float(f"{value:.{figures}g}")) if 0 < power < 5 else f"{lead}×10{str(power).translate(SUPERSCRIPTS)}"
