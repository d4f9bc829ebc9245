"""From native Python values, or their JSON forms, to the values that specifications run on."""

import dataclasses
import math
import numbers
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any

from expecto_tasks.dsl.errors import ArgumentError
from expecto_tasks.dsl.runtime.arithmetic import to_real
from expecto_tasks.dsl.runtime.undefined import Deferred, Undefined
from expecto_tasks.dsl.showing import show_native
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
from expecto_tasks.dsl.values import FrozenMap, field_names, nan_test, part_types

Decoder = Callable[[Any], Any]

NATIVE: dict[Type, type] = {INT: int, REAL: float, BOOL: bool, STRING: str}
"""The types whose values are held just as Python holds them."""

NON_FINITE = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}


@lru_cache(maxsize=4096)
def decoder(type_: Type) -> Decoder:
    """Raises ``ArgumentError`` for a value that does not fit. A set or map with a NaN key becomes undefined."""
    decode = _decoder(type_)

    def whole(value: Any) -> Any:
        try:
            return decode(value)
        except Undefined:
            return Deferred(None, reason="undefined")

    return whole if may_be_undefined(type_) else decode


def may_be_undefined(type_: Type) -> bool:
    keyed = isinstance(type_, SetType | MultisetType | MapType) and nan_test(part_types(type_)[0]) is not None
    return keyed or any(map(may_be_undefined, part_types(type_)))


def _misfit(value: Any, expected: object) -> ArgumentError:
    return ArgumentError(f"expected {expected}, found {show_native(value)}")


def _int(value: Any) -> int:
    if value.__class__ is int or (isinstance(value, numbers.Integral) and not isinstance(value, bool)):
        return int(value)
    raise _misfit(value, INT)


def _real(value: Any) -> float:
    if isinstance(value, float):
        return float(value)
    if isinstance(value, str) and value in NON_FINITE:
        return NON_FINITE[value]
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return to_real(value)  # type: ignore[arg-type]
    raise _misfit(value, REAL)


def _bool(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    raise _misfit(value, BOOL)


def _char(value: Any) -> str:
    if isinstance(value, str) and len(value) == 1:
        return str.__str__(value)
    raise _misfit(value, "char, a string of length 1")


def _string(value: Any) -> str:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, list | tuple) and all(isinstance(item, str) and len(item) == 1 for item in value):
        return "".join(value)
    raise _misfit(value, STRING)


def _none(value: Any) -> None:
    if value is not None:
        raise _misfit(value, "none")


_SCALARS: dict[Type, Decoder] = {INT: _int, REAL: _real, BOOL: _bool, CHAR: _char, STRING: _string, NONETYPE: _none}


def _decoder(type_: Type) -> Decoder:
    match type_:
        case _ if type_ in _SCALARS:
            return _SCALARS[type_]
        case OptionType(element):
            inside = _decoder(element)
            return lambda value: None if value is None else (inside(value),)
        case ListType(element):
            return _elements(type_, element)
        case SetType(element) | MultisetType(element):
            return _bag(type_, element)
        case MapType():
            return _map(type_)
        case RecordType():
            return _record(type_)
    assert isinstance(type_, TupleType)
    return _tuple(type_)


def _each(decoders: Sequence[Decoder], items: Sequence[Any], places: Sequence[object]) -> tuple[Any, ...]:
    decoded: list[Any] = []
    try:
        for decode, item in zip(decoders, items, strict=True):
            decoded.append(decode(item))
    except ArgumentError as error:
        raise _within(places[len(decoded)], error) from None
    return tuple(decoded)


def _within(place: object, error: ArgumentError) -> ArgumentError:
    step = f"[{place}]" if isinstance(place, int) else f".{place}"
    return ArgumentError(f"{step}{error}" if str(error)[0] in "[." else f"{step}: {error}")


def _elements(type_: Type, element: Type) -> Decoder:
    decode, native = _decoder(element), NATIVE.get(element)

    def elements(value: Any) -> tuple[Any, ...]:
        if value.__class__ is not list and (not isinstance(value, Sequence) or isinstance(value, str | bytes)):
            raise _misfit(value, type_)
        for item in value:
            if type(item) is not native:
                break
        else:
            return tuple(value)
        try:
            return tuple(map(decode, value))
        except ArgumentError:
            return _each([decode] * len(value), value, range(len(value)))

    return elements


def _refuse_nan(keys: Sequence[Any], type_: Type) -> None:
    if (has_nan := nan_test(type_)) and any(map(has_nan, keys)):
        raise Undefined


def _bag(type_: Type, element: Type) -> Decoder:
    decode = _elements(type_, element)

    def bag(value: Any) -> Any:
        if isinstance(value, Counter):
            value = list(value.elements())
        elements = decode(list(value) if isinstance(value, Set) else value)
        _refuse_nan(elements, element)
        return frozenset(elements) if isinstance(type_, SetType) else FrozenMap(Counter(elements))

    return bag


def _map(type_: MapType) -> Decoder:
    decode = _elements(type_, TupleType((type_.key, type_.value)))

    def mapping(value: Any) -> FrozenMap:
        pairs = decode(list(value.items()) if isinstance(value, Mapping) else value)
        _refuse_nan([key for key, _ in pairs], type_.key)
        return FrozenMap(pairs)

    return mapping


def _tuple(type_: TupleType) -> Decoder:
    decoders = [_decoder(element) for element in type_.elements]
    places = range(len(decoders))

    def components(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) != len(decoders):
            raise _misfit(value, type_)
        return _each(decoders, value, places)

    return components


def _record(type_: RecordType) -> Decoder:
    names, decoders = field_names(type_), [_decoder(field) for field in part_types(type_)]

    def fields(value: Any) -> tuple[Any, ...]:
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        elif isinstance(value, tuple) and hasattr(value, "_asdict"):
            value = value._asdict()
        if not isinstance(value, Mapping):
            raise _misfit(value, type_)
        if missing := [name for name in names if name not in value]:
            raise ArgumentError(f"the field `{missing[0]}` of {type_} is missing")
        if len(value) > len(names):
            raise ArgumentError(f"{type_} has no field {show_native(next(key for key in value if key not in names))}")
        return _each(decoders, [value[name] for name in names], names)

    return fields


def decode_arguments(parameters: Sequence[tuple[str, Type]], values: Sequence[Any]) -> tuple[Any, ...]:
    if len(values) != len(parameters):
        wanted = ", ".join(f"{name}: {type_}" for name, type_ in parameters)
        count = f"{len(parameters)} value{'' if len(parameters) == 1 else 's'}"
        raise ArgumentError(f"spec({wanted}) takes {count}, but got {len(values)}")
    try:
        return _each([decoder(type_) for _, type_ in parameters], values, [name for name, _ in parameters])
    except ArgumentError as error:
        raise ArgumentError(f"argument {str(error)[1:]}") from None
