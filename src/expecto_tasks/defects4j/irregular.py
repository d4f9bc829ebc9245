"""The values of a Defects4J record, which often lack what their schema promises.

The authors' tracer removes null and every empty value, so an absent string or collection is read as empty. Nothing can
stand in for an absent number, nor for NaN where the schema says ``int``: for those, ``widen`` gives a type that fits.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from expecto_tasks.core.fitting import Misfit, fit
from expecto_tasks.core.json_stream import TextError, parse_json
from expecto_tasks.dsl.types import (
    BOOL,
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

_NATIVE: dict[Type, type] = {INT: int, REAL: float, BOOL: bool, STRING: str}
_NON_FINITE = ("NaN", "Infinity", "-Infinity")


@lru_cache(maxsize=4096)
def reader(type_: Type) -> Reader:
    """A function from a JSON value to one of the type. It raises ``Misfit``."""
    match type_:
        case _ if type_ == NONETYPE:
            return lambda value: None
        case _ if type_ == STRING:
            return _string
        case OptionType():
            element = reader(type_.element)
            return lambda value: None if value is None else element(value)
        case ListType() | SetType() | MultisetType():
            return _list_reader(type_, type_.element)
        case MapType():
            return _map_reader(type_)
        case TupleType():
            return _tuple_reader(type_)
        case RecordType():
            return _record_reader(type_)
    native = _NATIVE.get(type_)
    return lambda value: value if type(value) is native else _scalar(value, type_)


def widen(type_: Type, values: Sequence[Any]) -> Type:
    """The type, with an option wherever a value is absent that cannot be empty, and real for an int that is none."""
    if all(_fits(value, type_) for value in values):
        return type_
    present = [value for value in values if value is not None]
    if isinstance(type_, OptionType):
        return OptionType(widen(type_.element, present))
    if len(present) < len(values) and not _fits(None, type_):
        return OptionType(widen(type_, present))
    match type_:
        case RecordType():
            objects = [value for value in present if isinstance(value, dict)]
            return RecordType(tuple((name, widen(part, [o.get(name) for o in objects])) for name, part in type_.fields))
        case ListType() | SetType() | MultisetType() if type_ != STRING:
            items = [item for value in present if isinstance(value, list) for item in value]
            return type(type_)(widen(type_.element, items))
        case MapType():
            items = [item for value in present if isinstance(value, dict) for item in value.values()]
            return MapType(type_.key, widen(type_.value, items))
    return REAL if type_ == INT and all(_fits(value, REAL) for value in present) else type_


def _fits(value: Any, type_: Type) -> bool:
    try:
        reader(type_)(value)
    except Misfit:
        return False
    return True


def _scalar(value: Any, type_: Type) -> Any:
    if isinstance(value, str) and type_ in _NATIVE and value not in _NON_FINITE:
        try:
            value = parse_json(value)  # A BigInteger, or a key of a map, is written as its text.
        except TextError:
            raise Misfit(value, type_) from None
    if type_ == REAL and type(value) is int and value.bit_length() < 1024:
        return float(value)  # As Java converts a long.
    return fit(value, type_)


def _string(value: Any) -> Any:
    if type(value) is str:
        return value
    if type(value) in (bool, float) or (type(value) is int and value.bit_length() < 1024):
        return str(value).lower() if isinstance(value, bool) else str(value)
    return "" if value is None else fit(value, STRING)


def _list_reader(type_: Type, element_type: Type) -> Reader:
    element, native = reader(element_type), {_NATIVE.get(element_type)}

    def read(value: Any) -> Any:
        items = _container(value, list, type_)
        return items if set(map(type, items)) <= native else [element(item) for item in items]

    return read


def _map_reader(type_: MapType) -> Reader:
    pairs = reader(ListType(TupleType((type_.key, type_.value))))

    def read(value: Any) -> Any:
        if isinstance(value, dict):
            # The authors' tracer puts this before a key that is all digits.
            numeric = type_.key in (INT, REAL)
            value = [[re.sub("^field_", "", str(key)) if numeric else key, item] for key, item in value.items()]
        return fit(pairs(value), type_)

    return read


def _tuple_reader(type_: TupleType) -> Reader:
    elements = [reader(element) for element in type_.elements]

    def read(value: Any) -> tuple[Any, ...]:
        items = _container(value, list, type_)
        if len(items) > len(elements):
            raise Misfit(value, type_)
        return tuple(element(items[at] if at < len(items) else None) for at, element in enumerate(elements))

    return read


def _record_reader(type_: RecordType) -> Reader:
    fields = [(name, reader(field)) for name, field in type_.fields]

    def read(value: Any) -> dict[str, Any]:
        given = _container(value, dict, type_)
        return {name: field(given.get(name)) for name, field in fields}

    return read


def _container(value: Any, kind: type, type_: Type) -> Any:
    if isinstance(value, kind):
        return value
    if value in (None, "", [], {}):
        return kind()
    raise Misfit(value, type_)
