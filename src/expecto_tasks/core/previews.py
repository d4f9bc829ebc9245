"""Values as text of bounded length, in time that does not grow with the value."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

SHORTENED_INTEGER = re.compile(r"…[0-9]{12} \(about")
_WHOLE_INTEGER_BITS = 3400  # About a thousand digits, the size of a visible example.
_BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), set: ("{", "}"), frozenset: ("frozenset({", "})")}


def show_python(raw: Any, limit: int | None = 1000) -> str:
    """As ``repr``, but cut off at ``limit`` characters, safe for any integer, and with sets in a fixed order."""
    return shortened(_pieces(raw, limit), limit)


def shortened(pieces: Iterable[str], limit: int | None) -> str:
    """Joins only as many pieces as are shown."""
    text = ""
    for piece in pieces:
        text += piece
        if limit is not None and len(text) > limit:
            return f"{text[:limit]}… (shortened)"
    return text


def show_integer(number: int) -> str:
    """A huge integer is given by its size and last digits, since converting all of it takes quadratic time."""
    if number.bit_length() <= _WHOLE_INTEGER_BITS:
        return str(number)
    digits = math.floor(math.log10(abs(number))) + 1
    return f"{'-' if number < 0 else ''}…{abs(number) % 10**12:012d} (about {digits:,} digits)"


def listed(opening: str, items: Iterable[Iterable[str]], closing: str) -> Iterator[str]:
    yield opening
    for position, item in enumerate(items):
        if position:
            yield ", "
        yield from item
    yield closing


def entry(key: Iterable[str], value: Iterable[str]) -> Iterator[str]:
    yield from key
    yield ": "
    yield from value


def _pieces(raw: Any, limit: int | None) -> Iterator[str]:
    kind = type(raw)
    if kind is int:
        yield show_integer(raw)
    elif kind is str:
        yield repr(raw[:limit])
    elif kind is dict:
        yield from listed("{", (entry(_pieces(key, limit), _pieces(item, limit)) for key, item in raw.items()), "}")
    elif kind is tuple:
        yield from listed("(", (_pieces(item, limit) for item in raw), ",)" if len(raw) == 1 else ")")
    elif kind in _BRACKETS and raw:
        items = raw if kind is list else in_order(raw)
        yield from listed(_BRACKETS[kind][0], (_pieces(item, limit) for item in items), _BRACKETS[kind][1])
    else:
        yield repr(raw)


def in_order(values: Iterable[Any]) -> list[Any]:
    """Sorted so that the order depends on the values alone, and not on hashing."""
    items = list(values)
    if len(set(map(type, items))) == 1 and type(items[0]) in (int, str, bool):
        return sorted(items)
    return sorted(items, key=show_python)
