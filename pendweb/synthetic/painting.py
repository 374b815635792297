"""Soft-edged shapes, painted into the small window that each one touches. Points are complex: x + iy."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pendweb.records import Pixels

Colour = tuple[float, float, float]
Plane = NDArray[np.float32]
Segment = tuple[complex, complex]


class Brush:
    """Paints on a canvas that reaches `margin_px` beyond the picture on every side."""

    def __init__(self, canvas: Pixels, margin_px: int = 0) -> None:
        self._canvas = canvas
        self._origin = margin_px * (1 + 1j)

    def stroke(
        self, moments: Sequence[Segment], radius: float, colour: Colour, opacity: float = 1.0, softness: float = 1.0
    ) -> None:
        """A line with round ends, averaged over the moments of an exposure."""
        window, x, y = self._window([end for segment in moments for end in segment], radius + softness)
        cover = np.zeros(window.shape[:2], np.float32)
        for start, end in moments:
            dx, dy, line = x - start.real, y - start.imag, end - start
            if line:
                along = np.clip((dx * line.real + dy * line.imag) / abs(line) ** 2, 0, 1)
                dx, dy = dx - along * line.real, dy - along * line.imag
            cover += np.clip((radius - np.sqrt(dx * dx + dy * dy)) / softness + 0.5, 0, 1)
        cover *= opacity / len(moments)
        _blend(window, cover, [cover * level for level in colour])

    def ball(self, moments: Sequence[complex], radius: float, colours: tuple[Colour, Colour], turn_rad: float) -> None:
        """A ball lit from the upper left, with one colour on each half."""
        window, x, y = self._window(moments, radius + 1)
        cover, lit, second = np.zeros((3, *window.shape[:2]), np.float32)
        for centre in moments:
            dx, dy = (x - centre.real) / radius, (y - centre.imag) / radius
            disc = np.clip((1 - np.sqrt(dx * dx + dy * dy)) * radius + 0.5, 0, 1) / len(moments)
            light = disc * (1.08 - 0.16 * ((dx + 0.35) ** 2 + (dy + 0.4) ** 2))
            cover += disc
            lit += light
            if colours[0] != colours[1]:
                second += light * np.clip((dx * math.cos(turn_rad) + dy * math.sin(turn_rad)) * radius + 0.5, 0, 1)
        _blend(window, cover, [lit * one + second * (other - one) for one, other in zip(*colours, strict=True)])

    def thread(self, start: complex, end: complex, colour: Colour, opacity: float) -> None:
        """A line one pixel wide, which touches too little of its window to be worth a stroke."""
        start, end, canvas = start + self._origin, end + self._origin, self._canvas
        if abs((end - start).real) > abs((end - start).imag):
            start, end, canvas = 1j * start.conjugate(), 1j * end.conjugate(), canvas.transpose(1, 0, 2)
        top, bottom = sorted((start.imag, end.imag))
        rows = np.arange(max(0, math.ceil(top)), min(len(canvas), math.ceil(bottom)))
        across = start.real + (rows - start.imag) * (end - start).real / (end - start).imag
        inside = (across >= 0) & (across < canvas.shape[1] - 1)
        rows, across = rows[inside, None], across[inside, None]
        columns = across.astype(np.intp) + np.arange(2)
        cover = opacity * (1 - np.abs(columns - across))[..., None]
        canvas[rows, columns] = canvas[rows, columns] * (1 - cover) + cover * colour + 0.5

    def box(self, corner: complex, opposite: complex, colour: Colour) -> None:
        self._window([corner, opposite], 0)[0][:] = colour

    def _window(self, points: Sequence[complex], reach: float) -> tuple[Pixels, Plane, Plane]:
        """The part of the canvas within reach of the points, and its pixels' x as a row and y as a column."""
        margin = int(self._origin.real)
        spans = []
        for values, size in zip(([p.imag for p in points], [p.real for p in points]), self._canvas.shape, strict=False):
            low, high = math.floor(min(values) - reach), math.ceil(max(values) + reach) + 1
            spans.append(slice(*(min(max(edge + margin, 0), size) for edge in (low, high))))
        y, x = (np.arange(span.start - margin, span.stop - margin, dtype=np.float32) for span in spans)
        return self._canvas[spans[0], spans[1]], x[None, :], y[:, None]


def _blend(window: Pixels, cover: Plane, paint: Sequence[Plane]) -> None:
    for channel, level in enumerate(paint):
        window[..., channel] = np.minimum(window[..., channel] * (1 - cover) + level + 0.5, 255)
