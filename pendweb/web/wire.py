"""A reply as the page receives it: JSON, with arrays set aside so that they can be moved, not printed."""

import dataclasses
import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pendweb.formats.figures import Line
from pendweb.lab.view import Picture, Rows

Arrays = list[NDArray[Any]]
OPAQUE = 255


def encode(message: object) -> tuple[str, Arrays]:
    arrays: Arrays = []
    return json.dumps(_plain(message, arrays), separators=(",", ":")), arrays


def _plain(value: object, arrays: Arrays) -> object:
    match value:
        case float():
            return value if math.isfinite(value) else None
        case str() | int() | None:
            return value
        case tuple() | list():
            return [_plain(item, arrays) for item in value]
        case np.ndarray():
            return _set_aside(value.astype(np.float64, copy=False), arrays)
        case np.generic():
            return _plain(value.item(), arrays)
        case bytes():
            return _set_aside(np.frombuffer(value, np.uint8), arrays)
        case Mapping():
            return {key: _plain(item, arrays) for key, item in value.items()}
        case Picture(pixels):
            rgba = _set_aside(_with_alpha(pixels), arrays)
            return {"kind": "Picture", "width": pixels.shape[1], "height": pixels.shape[0], "rgba": rgba}
    return {"kind": type(value).__name__} | {name: _plain(item, arrays) for name, item in _fields(value).items()}


def _set_aside(array: NDArray[Any], arrays: Arrays) -> dict[str, int]:
    arrays.append(np.ascontiguousarray(array).reshape(-1))
    return {"$array": len(arrays) - 1}


def _fields(record: Any) -> Mapping[str, object]:
    if isinstance(record, Rows):
        return {"rows": list(record.views.items())}  # JavaScript would reorder keys that look like numbers
    fields = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    return fields | {"points": np.array(record.points)} if isinstance(record, Line) else fields


def _with_alpha(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if pixels.shape[2] == 4:
        return pixels
    rgba = np.full((*pixels.shape[:2], 4), OPAQUE, np.uint8)
    for channel in range(3):
        rgba[..., channel] = pixels[..., channel]
    return rgba
