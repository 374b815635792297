"""The units that tables name, in their many spellings."""

import math
import unicodedata
from dataclasses import dataclass
from typing import Literal

Dimension = Literal["time", "length", "angle", "mass", "pixels", "frames", "acceleration", "spin", "other"]


@dataclass(frozen=True)
class Unit:
    symbol: str
    dimension: Dimension
    si_per_unit: float = 1


SECOND = Unit("s", "time")
MILLISECOND = Unit("ms", "time", 1e-3)
MICROSECOND = Unit("us", "time", 1e-6)
NANOSECOND = Unit("ns", "time", 1e-9)
# The symbol of a video editor's time codes, whose unit is one frame.
TIME_CODE_FRAMES = "hh:mm:ss:ff"
METRE = Unit("m", "length")
CENTIMETRE = Unit("cm", "length", 1e-2)
MILLIMETRE = Unit("mm", "length", 1e-3)
DEGREE = Unit("deg", "angle", math.pi / 180)
RADIAN = Unit("rad", "angle")
PIXEL = Unit("px", "pixels")
GRAM = Unit("g", "mass", 1e-3)
KILOGRAM = Unit("kg", "mass")
NEWTON = Unit("N", "other")
JOULE = Unit("J", "other")

SPELLINGS = {
    SECOND: "sec secs second seconds seg segundo segundos sek sekunden secondes secondi с",
    MILLISECOND: "msec millis millisecond milliseconds",
    Unit("cs", "time", 1e-2): "",
    MICROSECOND: "μs usec micros microseconds",
    NANOSECOND: "nanos nanoseconds",
    Unit("min", "time", 60): "mins minute minutes minutos",
    METRE: "meter meters metre metres metro metros",
    CENTIMETRE: "centimeter centimeters centimetre centimetres centimetros",
    MILLIMETRE: "millimeter millimeters millimetre millimetres milimetros",
    Unit("dm", "length", 0.1): "",
    Unit("yd", "length", 0.9144): "yard yards",
    Unit("in", "length", 0.0254): "inch inches",
    Unit("ft", "length", 0.3048): "foot feet",
    DEGREE: "° o degs degree degrees grad grado grados grau graus gradi degre degres град",
    RADIAN: "rads radian radians radianes radianos radianti",
    Unit("gon", "angle", math.pi / 200): "",
    Unit("mrad", "angle", 1e-3): "",
    Unit("rev", "angle", math.tau): "turns",
    PIXEL: "pixel pixels pix",
    Unit("frames", "frames"): "frame",
    GRAM: "gram grams gramas gramos",
    KILOGRAM: "kilogram kilograms",
    Unit("m/s²", "acceleration"): "m/s2 m/s^2 m/s/s ms-2 ms^-2",
    Unit("rad/s", "spin"): "rad/sec",
    Unit("deg/s", "spin", math.pi / 180): "°/s dps deg/sec degrees/s",
    Unit("s²", "other"): "s2 s^2 sec2 sec^2",
    Unit("m/s", "other"): "",
    Unit("cm/s", "other"): "",
    Unit("rad/s²", "other"): "rad/s2 rad/s^2",
    Unit("Hz", "other"): "hertz s-1 s^-1 s−1",
    Unit("V", "other"): "volt volts",
    Unit("μT", "other"): "ut",
    NEWTON: "newton newtons",
    JOULE: "",
    Unit("counts", "other"): "ticks adc lsb",
}


def simplified(text: str) -> str:
    """Text without case, accents, or the wide and raised forms of characters."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).strip()


_UNITS = {simplified(name): unit for unit, others in SPELLINGS.items() for name in (unit.symbol, *others.split())}


def unit_named(text: str) -> Unit | None:
    """The unit in text such as "cm", "[s]", "(in degrees)" or "(± 0.1 cm)"."""
    words = simplified(text).strip("()[] ").split()
    if len(words) > 1 and (words[0] in ("in", "en", "em") or words[0].startswith(("±", "+"))):
        words = [words[-1]]
    if words and words[0].startswith("1/"):  # 1/30 s is no second, and 1/s no time
        return None
    return _UNITS.get("".join(words).lstrip("±+/-0123456789.,").rstrip("."))
