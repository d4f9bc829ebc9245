"""Choosing a problem's visible examples, and writing pairs in the language's own literals."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

from expecto_tasks.core.fitting import fit
from expecto_tasks.core.previews import SHORTENED_INTEGER, entry, in_order, listed, shortened, show_integer, show_python
from expecto_tasks.core.problem import Pair, Parameter, Signature
from expecto_tasks.dsl.types import (
    BOOL,
    CHAR,
    INT,
    REAL,
    STRING,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    TupleType,
    Type,
)

__all__ = ["show_bindings", "show_call", "show_named", "show_python", "show_value", "visible_examples"]

VISIBLE = 3
MAX_CHARACTERS = 1000

_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\"}


def visible_examples(pairs: Sequence[Pair], seed: str | None = None) -> tuple[Pair, ...]:
    """Three short pairs with different inputs: the first three, or with a seed a random three."""
    candidates = list(pairs)
    if seed is not None:
        random.Random(seed).shuffle(candidates)
    chosen: dict[str, Pair] = {}
    for pair in candidates:
        text = show_python(pair.values, MAX_CHARACTERS)
        if len(text) <= MAX_CHARACTERS and not SHORTENED_INTEGER.search(text):
            chosen.setdefault(show_python(pair.inputs), pair)
        if len(chosen) == VISIBLE:
            break
    return tuple(chosen.values())


def show_value(raw: Any, type_: Type, limit: int = 2 * MAX_CHARACTERS) -> str:
    """A literal of the language, unless it is longer than ``limit``: then it is cut off, and says so."""
    return shortened(_pieces(fit(raw, type_), type_, limit), limit)


def show_call(pair: Pair, signature: Signature) -> str:
    """``spec([1, 2], 3)``"""
    return f"spec({', '.join(map(show_value, pair.values, signature.types))})"


def show_named(pair: Pair, signature: Signature) -> str:
    """``xs = [1, 2], result = 3``"""
    return show_bindings(pair.values, signature.parameters)


def show_bindings(values: Sequence[Any], parameters: Sequence[Parameter], limit: int = 2 * MAX_CHARACTERS) -> str:
    named = zip(values, parameters, strict=True)
    return ", ".join(f"{name} = {show_value(value, type_, limit)}" for value, (name, type_) in named)


def _pieces(value: Any, type_: Type, limit: int) -> Iterator[str]:
    match type_:
        case _ if value is None:
            yield "none"
        case _ if type_ in (INT, REAL, BOOL, CHAR, STRING):
            yield _scalar(value, type_, limit)
        case OptionType():
            yield from listed("some(", [_pieces(value, type_.element, limit)], ")")
        case ListType():
            yield from listed("[", (_pieces(item, type_.element, limit) for item in value), "]")
        case SetType() | MultisetType():
            opening = "{" if isinstance(type_, SetType) else "multiset{"
            yield from listed(opening, (_pieces(item, type_.element, limit) for item in in_order(value)), "}")
        case TupleType():
            items = (_pieces(item, element, limit) for item, element in zip(value, type_.elements, strict=True))
            yield from listed("(", items, ",)" if len(value) == 1 else ")")
        case MapType():
            pairs = value.items() if isinstance(value, dict) else value
            entries = (entry(_pieces(key, type_.key, limit), _pieces(item, type_.value, limit)) for key, item in pairs)
            yield from listed("map{", entries, "}")
        case RecordType():
            fields = (entry([name], _pieces(value[name], field, limit)) for name, field in type_.fields)
            yield from listed("record{", fields, "}")


def _scalar(value: Any, type_: Type, limit: int) -> str:
    if type_ == INT:
        return show_integer(value)
    if type_ == REAL:
        return "nan" if math.isnan(value) else repr(value)
    if type_ == BOOL:
        return "true" if value else "false"
    quote = "'" if type_ == CHAR else '"'
    return quote + "".join(_character(character, quote) for character in value[:limit]) + quote


def _character(character: str, quote: str) -> str:
    if character == quote:
        return f"\\{quote}"
    if character in _ESCAPES:
        return _ESCAPES[character]
    return character if character.isprintable() else f"\\u{{{ord(character):X}}}"
