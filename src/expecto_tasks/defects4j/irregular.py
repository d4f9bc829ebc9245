"""The values of a Defects4J record, which often lack what their schema promises.

The authors' tracer removes null and every empty value, so an absent string or collection is read as empty. An absent
number, boolean or character has no such reading, nor has NaN where the schema says ``int``. With ``fill``, Java's
default value stands in for those.
"""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from expecto_tasks.core.fitting import Misfit, fit
from expecto_tasks.core.json_stream import TextError, parse_json
from expecto_tasks.dsl.decoding import NATIVE, NON_FINITE
from expecto_tasks.dsl.types import (
    BOOL,
    CHAR,
    INT,
    NONETYPE,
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

Reader = Callable[[Any], Any]

_DEFAULTS: dict[Type, Any] = {INT: 0, REAL: 0.0, BOOL: False, CHAR: "\0"}


@lru_cache(maxsize=4096)
def reader(type_: Type, fill: bool = False) -> Reader:
    """A function from a JSON value to one of the type. It raises ``Misfit``."""
    match type_:
        case _ if type_ == NONETYPE:
            return lambda value: None
        case _ if type_ == STRING:
            return _string
        case OptionType():
            element = reader(type_.element, fill)
            # The artifact tells the model that a non-finite number is none, and an integer can hold no other reading.
            absent = (None, *NON_FINITE) if type_.element == INT else (None,)
            return lambda value: None if value in absent else element(value)
        case ListType() | SetType() | MultisetType():
            return _list_reader(type_, type_.element, fill)
        case MapType():
            return _map_reader(type_, fill)
        case TupleType():
            return _tuple_reader(type_, fill)
        case RecordType():
            return _record_reader(type_, fill)
    return _scalar_reader(type_, fill)


def _scalar_reader(type_: Type, fill: bool) -> Reader:
    native, default = NATIVE.get(type_), _DEFAULTS[type_]

    def read(value: Any) -> Any:
        if type(value) is native:
            return value
        if native and type(value) is str:
            value = NON_FINITE.get(value) or _parsed(value, type_)
        if native is float and type(value) is float:
            return value
        if native is float and type(value) is int and value.bit_length() < 1024:
            return float(value)  # As Java converts a long.
        if fill and (value is None or (type(value) is float and not math.isfinite(value))):
            return default
        return fit(value, type_)

    return read


def _parsed(text: str, type_: Type) -> Any:
    """A BigInteger, or a key of a map, is written as its text."""
    try:
        return parse_json(text)
    except TextError:
        raise Misfit(text, type_) from None


def _string(value: Any) -> Any:
    if type(value) is str:
        return value
    if type(value) in (bool, float) or (type(value) is int and value.bit_length() < 1024):
        return str(value).lower() if isinstance(value, bool) else str(value)
    return "" if value is None else fit(value, STRING)


def _list_reader(type_: Type, element_type: Type, fill: bool) -> Reader:
    element, native = reader(element_type, fill), {NATIVE.get(element_type)}

    def read(value: Any) -> Any:
        items = value if type(value) is list else _container(value, list, type_)
        return items if native.issuperset(map(type, items)) else list(map(element, items))

    return read


def _map_reader(type_: MapType, fill: bool) -> Reader:
    pairs = reader(ListType(TupleType((type_.key, type_.value))), fill)

    def read(value: Any) -> Any:
        if isinstance(value, dict):
            # The authors' tracer puts this before a key that is all digits.
            numeric = type_.key in (INT, REAL)
            value = [[re.sub("^field_", "", str(key)) if numeric else key, item] for key, item in value.items()]
        return fit(pairs(value), type_)

    return read


def _tuple_reader(type_: TupleType, fill: bool) -> Reader:
    elements = [reader(element, fill) for element in type_.elements]

    def read(value: Any) -> tuple[Any, ...]:
        items = _container(value, list, type_)
        if len(items) > len(elements):
            raise Misfit(value, type_)
        return tuple(element(items[at] if at < len(items) else None) for at, element in enumerate(elements))

    return read


def _record_reader(type_: RecordType, fill: bool) -> Reader:
    fields = [(name, reader(field, fill)) for name, field in type_.fields]

    def read(value: Any) -> dict[str, Any]:
        given = value if type(value) is dict else _container(value, dict, type_)
        return {name: field(given.get(name)) for name, field in fields}

    return read


def _container(value: Any, kind: type, type_: Type) -> Any:
    if isinstance(value, kind):
        return value
    if value in (None, "", [], {}):
        return kind()
    raise Misfit(value, type_)
