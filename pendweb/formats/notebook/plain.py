"""Dataclasses to JSON's plain values and back, with every value checked against its annotation."""

import dataclasses
import typing
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union

Record = TypeVar("Record")


class WrongShape(ValueError):
    """A plain value is not what its place calls for."""


def to_plain(value: object) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(item) for item in value]
    return value.item() if hasattr(value, "item") else value  # NumPy's scalars


def from_plain(kind: type[Record], plain: object) -> Record:
    """Unknown keys are ignored and missing ones take their defaults, so that a version can gain optional fields."""
    if not isinstance(plain, dict):
        raise WrongShape
    try:
        return kind(**{name: _checked(hint, plain[name]) for name, hint in _hints(kind).items() if name in plain})
    except TypeError:
        raise WrongShape from None


_hints: Callable[[type], dict[str, Any]] = cache(typing.get_type_hints)


def _checked(hint: Any, plain: object) -> object:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (Union, UnionType):
        return _one_of(arguments, plain)
    if origin is tuple and isinstance(plain, list):
        hints = arguments[:1] * len(plain) if arguments[-1] is Ellipsis else arguments
        if len(hints) == len(plain):
            return tuple(map(_checked, hints, plain))
    if origin is Mapping and isinstance(plain, dict):
        return {key: _checked(arguments[1], item) for key, item in plain.items()}
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return from_plain(hint, plain)
    if (origin is Literal and plain in arguments) or _is_simple(hint, plain):
        return plain
    raise WrongShape


def _one_of(hints: tuple[Any, ...], plain: object) -> object:
    for hint in hints:
        try:
            return _checked(hint, plain)
        except WrongShape:
            continue
    raise WrongShape


def _is_simple(hint: object, plain: object) -> bool:
    if hint is float:
        return isinstance(plain, int | float) and abs(plain) < 1e300  # false for NaN too
    return hint in (str, int, bool, NoneType) and type(plain) is hint
