"""Inputs one small edit away from given ones: simpler ones to shrink a finding, and nearby ones to vary a doctest.

Hypothesis can do neither for a value that it did not draw, nor shrink a value out of the style it was drawn in.
"""

import copy
import dataclasses
import enum
import inspect
import math
import string
import typing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from expecto_tasks.core.previews import in_order

Edit = Callable[[Any], Iterator[Any]]

_SEQUENCES = (str, bytes, list)
_KINDS_OF_CHARACTER = (string.digits, string.ascii_lowercase, string.ascii_uppercase)


def simpler(value: Any) -> Iterator[Any]:
    """The boldest edits come first."""
    if value is True:
        yield False
    elif type(value) is float and math.isfinite(value) and not value.is_integer():
        rounded = (float(math.trunc(value)), float(math.ceil(value)), round(value, 1), round(value, 3), abs(value))
        yield from (number for number in rounded if number != value)
    elif type(value) in (int, float) and math.inf > abs(value) > 0:
        sign, size = type(value)(1 if value > 0 else -1), int(abs(value))
        yield from (sign * (size - (size >> shift)) + 0 for shift in range(size.bit_length()))
        if value < 0:
            yield -value
    elif type(value) in _SEQUENCES:
        for width in (len(value) >> shift for shift in range(len(value).bit_length())):
            yield from (value[:start] + value[start + width :] for start in range(len(value) - width + 1))


def nearby(value: Any) -> Iterator[Any]:
    if type(value) is bool:
        yield not value
    elif type(value) in (int, float):
        yield from (value + 1, value - 1, value * 2, type(value)(0))
    elif type(value) in _SEQUENCES:
        for index in range(len(value)):
            before, item, after = value[:index], value[index : index + 1], value[index + 1 :]
            yield from (before + after, before + item + item + after, before + after[:1] + item + after[1:])
            for kind in _KINDS_OF_CHARACTER:
                if type(item) is str and item in kind:
                    yield from (before + kind[(kind.index(item) + step) % len(kind)] + after for step in (-1, 1, 5))


class Editor:
    """Applies an edit at each place in turn. What the annotations spell out, literals and keys, is left as it is."""

    def __init__(self, hints: Iterable[Any]) -> None:
        self._fixed: list[Any] = []
        for hint in hints:
            if typing.get_origin(hint) is typing.Literal:
                self._fixed += typing.get_args(hint)
            elif hasattr(hint, "__optional_keys__"):
                self._fixed += hint.__annotations__

    def edited(self, inputs: tuple[Any, ...], edit: Edit) -> Iterator[tuple[Any, ...]]:
        return map(tuple, self._one_of(list(inputs), edit))

    def _one_of(self, items: list[Any], edit: Edit) -> Iterator[list[Any]]:
        for index, item in enumerate(items):
            yield from ([*items[:index], new, *items[index + 1 :]] for new in self._anywhere(item, edit))

    def _anywhere(self, value: Any, edit: Edit) -> Iterator[Any]:
        if isinstance(value, enum.Enum) or (isinstance(value, str | int | bytes) and value in self._fixed):
            return
        if (fields := fields_of(value)) is not None:
            for values in self._one_of(list(fields.values()), edit):
                if (instance := built(type(value), dict(zip(fields, values, strict=True)))) is not None:
                    yield instance
        elif isinstance(value, dict):
            yield from self._dicts(value, edit)
        elif type(value) in (list, tuple, deque, set, frozenset):
            items = in_order(value) if isinstance(value, set | frozenset) else list(value)
            # The places of a tuple may differ in type, so they are not reordered.
            yield from (type(value)(new) for new in edit(items) if type(value) is not tuple or len(new) != len(items))
            yield from map(type(value), self._one_of(items, edit))
        else:
            yield from edit(value)

    def _dicts(self, value: dict[Any, Any], edit: Edit) -> Iterator[dict[Any, Any]]:
        keys, values = list(value), list(value.values())
        kept = {key for key in keys if key in self._fixed}
        yield from (_refilled(value, new, map(value.get, new)) for new in edit(keys) if kept <= set(new))
        yield from (_refilled(value, new, values) for new in self._one_of(keys, edit) if len(set(new)) == len(keys))
        yield from (_refilled(value, keys, new) for new in self._one_of(values, edit))


def fields_of(value: Any) -> dict[str, Any] | None:
    """What builds a dataclass or a named tuple again; ``None`` for any other value."""
    if not (dataclasses.is_dataclass(value) or hasattr(value, "_fields")):
        return None
    return {name: getattr(value, name) for name in inspect.signature(type(value)).parameters if hasattr(value, name)}


def built(cls: type, fields: dict[str, Any]) -> Any:
    """``None`` where the class refuses these values."""
    try:
        return cls(**fields)
    except Exception:  # noqa: BLE001 - A class may guard its invariant with any exception.
        return None


def _refilled(original: dict[Any, Any], keys: Iterable[Any], values: Iterable[Any]) -> dict[Any, Any]:
    """Of the same class, and for a ``defaultdict`` with the same default."""
    filled = copy.copy(original)
    filled.clear()
    for key, value in zip(keys, values, strict=True):
        filled[key] = value
    return filled
