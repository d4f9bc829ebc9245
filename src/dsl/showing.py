"""Values as short text on one line."""

import math
import reprlib
from collections.abc import Iterable
from itertools import islice
from typing import Any

from expecto_tasks.dsl.errors import printable
from expecto_tasks.dsl.printer import quote
from expecto_tasks.dsl.types import (
    CHAR,
    INT,
    STRING,
    FunctionType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    TupleType,
    Type,
)
from expecto_tasks.dsl.values import Complement, field_names, in_stable_order


def _integer(number: int) -> str:
    """A long integer by its ends, found without writing out all its digits."""
    size = abs(number)
    if size < 10**40:
        return str(number)
    if size.bit_length() > 200_000:
        return f"{'-' * (number < 0)}<about {int(math.log10(size)) + 1} digits>"
    hidden = int(math.log10(size)) - 12
    head = str(size // 10**hidden)
    return f"{'-' * (number < 0)}{head[:10]}...{size % 10**10:010} ({hidden + len(head)} digits)"


class _Short(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        return _integer(x)


def show_native(value: Any) -> str:
    """Any Python value."""
    return printable(_Short().repr(value))[:200]


def show_value(value: Any, type_: Type, width: int = 100) -> str:
    """A decoded value in the syntax of the language, cut to about ``width``."""
    match type_:
        case _ if type_ == STRING:
            shown = max(width, 20)
            return quote(value) if len(value) <= shown else f"{quote(value[:shown])}... ({len(value)} characters)"
        case OptionType(element):
            return "none" if value is None else f"some({show_value(value[0], element, width)})"
        case ListType(element):
            return f"[{_listed(((None, item, element) for item in value), len(value), width)}]"
        case SetType() if isinstance(value, Complement):
            return f"set_complement({show_value(value.excluded, type_, width)})"
        case SetType(element):
            return f"{{{_listed(((None, item, element) for item in in_stable_order(value)), len(value), width)}}}"
        case MultisetType(element):
            items = ((None, item, element) for item, count in value.items() for _ in range(count))
            return f"multiset{{{_listed(items, sum(value.values()), width)}}}"
        case MapType(key, image):
            entries = ((show_value(name, key, width // 3), item, image) for name, item in value.items())
            return f"map{{{_listed(entries, len(value), width)}}}"
        case TupleType(elements):
            parts = ((None, item, element) for item, element in zip(value, elements, strict=True))
            return f"({_listed(parts, len(value), width)}{',' * (len(value) == 1)})"
        case RecordType(fields):
            held = dict(zip(field_names(type_), value, strict=True))
            return f"record{{{_listed(((name, held[name], field) for name, field in fields), len(value), width)}}}"
        case FunctionType():
            return "<function>"
    if type_ == INT:
        return _integer(value)
    return quote(value, "'") if type_ == CHAR else repr(value).lower()


def _listed(items: Iterable[tuple[str | None, Any, Type]], count: int, width: int) -> str:
    shown: list[str] = []
    for label, item, type_ in islice(items, 100):
        if width <= 0 and shown:
            break
        shown.append(("" if label is None else f"{label}: ") + show_value(item, type_, width * 2 // 3))
        width -= len(shown[-1]) + 2
    return ", ".join(shown if len(shown) == count else [*shown, f"... ({count} in all)"])
