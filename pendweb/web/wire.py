"""Events as the page sends them, and replies as it gets them: JSON, with arrays set aside to be moved, not printed."""

import dataclasses
import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pendweb.formats.figures import Line
from pendweb.lab.events import Event
from pendweb.lab.view import Picture, Rows
from pendweb.records import Frame

Arrays = list[NDArray[Any]]
OPAQUE = 255


def decode(kind: str, fields: Mapping[str, Any], kinds: Mapping[str, type[Event]]) -> Event:
    """A kind that is not among the given ones becomes a bare `Event`, which nothing handles."""
    return kinds[kind](**fields) if kind in kinds else Event(now_s=fields["now_s"])


def event_fields(message: Mapping[str, Any], attached: Any) -> dict[str, Any]:
    """Attached bytes, a JavaScript array, become `data`; or `frame`, if the message says what picture they are."""
    fields = {name: tuple(value) if isinstance(value, list) else value for name, value in message.items()}
    if "picture" in fields:
        time_s, width, height, full_width, full_height = fields.pop("picture")
        pixels = np.empty(height * width * 4, np.uint8)
        attached.assign_to(pixels)
        fields["frame"] = Frame(float(time_s), pixels.reshape(height, width, 4), (full_width, full_height))
    elif attached is not None:
        fields["data"] = attached.to_bytes()
    return fields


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
