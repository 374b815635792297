"""One axis of a printed plot: its range, its round ticks, and where a value falls on it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pendweb.formats.figures import Span
from pendweb.records import Floats

MARGIN_SHARE = 0.04
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
FEWEST_STEPS, MOST_STEPS = 5, 9


@dataclass(frozen=True)
class Axis:
    """`low` and `high` are powers of ten on a logarithmic axis."""

    low: float
    high: float
    logarithmic: bool
    pixels: Span

    @classmethod
    def around(cls, columns: Iterable[Floats], fixed: Span | None, logarithmic: bool, pixels: Span) -> "Axis":
        values = np.concatenate([np.empty(0), *columns]) if fixed is None else np.array(fixed, dtype=np.float64)
        values = _log10(values) if logarithmic else values
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if math.isclose(low, high, rel_tol=1e-12, abs_tol=1e-200):
            margin = MARGIN_SHARE * max(abs(low), 1e-100) if low else 1
        else:
            margin = MARGIN_SHARE * (high - low) if fixed is None else 0
        return cls(low - margin, high + margin, logarithmic, pixels)

    @property
    def units_per_pixel(self) -> float:
        return (self.high - self.low) / abs(self.pixels[1] - self.pixels[0])

    def widened_to(self, units_per_pixel: float) -> "Axis":
        extra = (self.high - self.low) * (units_per_pixel / self.units_per_pixel - 1) / 2
        return Axis(self.low - extra, self.high + extra, self.logarithmic, self.pixels)

    def place(self, values: Floats | Span) -> Floats:
        """Positions in pixels; NaN for what the axis cannot show."""
        numbers = np.asarray(values, dtype=np.float64)
        with np.errstate(over="ignore", invalid="ignore"):
            share = ((_log10(numbers) if self.logarithmic else numbers) - self.low) / (self.high - self.low)
        # What lies far outside is clipped from the picture, but must stay a number that SVG can hold.
        share = np.where(np.isfinite(share), np.clip(share, -100, 100), np.nan)
        return self.pixels[0] + share * (self.pixels[1] - self.pixels[0])

    def ticks(self, room_px: float) -> list[tuple[float, str]]:
        """The pixel and the label of each round value, at least so far apart."""
        steps = min(max(abs(self.pixels[1] - self.pixels[0]) / room_px, FEWEST_STEPS), MOST_STEPS)
        values = self._logarithmic_ticks(steps) if self.logarithmic else _round_values(self.low, self.high, steps)
        return list(zip(self.place(np.array(values)).tolist(), _labels(values, self.logarithmic), strict=True))

    def _logarithmic_ticks(self, steps: float) -> list[float]:
        decades = self.high - self.low
        if decades < 1:
            return _round_values(10**self.low, 10**self.high, steps)
        powers = range(math.floor(self.low), min(math.ceil(self.high), 307) + 1, math.ceil(decades / steps))
        values = [digit * 10.0**power for power in powers for digit in ((1, 2, 5) if decades < 3 else (1,))]
        return [value for value in values if value and self.low <= math.log10(value) <= self.high]


def _log10(values: Floats) -> Floats:
    return np.log10(np.where(values > 0, values, np.nan))


def _round_values(low: float, high: float, steps: float) -> list[float]:
    least_step = (high - low) / steps
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(digit * power for digit in (1, 2, 5, 10, 20) if digit * power >= least_step)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _labels(values: list[float], logarithmic: bool) -> list[str]:
    """Evenly spaced labels share one number of decimals, unless they are too large or small to write out."""
    if logarithmic or len(values) < 2 or not 1e-4 <= max(map(abs, values)) < 1e6:
        return [format(value, "z.12g") if 1e-4 <= abs(value) < 1e6 else _scientific(value) for value in values]
    decimals = max(0, math.ceil(-math.log10(values[1] - values[0]) - 1e-3))
    return [format(value, f"z.{decimals}f") for value in values]


def _scientific(value: float) -> str:
    if not value:
        return "0"
    digits, exponent = format(value, ".3e").split("e")
    return f"{float(digits):g}×10{str(int(exponent)).translate(SUPERSCRIPTS)}".removeprefix("1×")
