"""Raw Python values as the checker takes them. A value of another type is converted only if nothing is lost.

So ``True`` fits ``int``, ``2.0`` fits ``int``, ``2`` fits ``real`` and any empty container is the empty list, but
``2.5`` is no ``int`` and ``10 ** 30 + 1`` is no ``real``.
"""

import dataclasses
import enum
import numbers
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence, Set, ValuesView
from functools import lru_cache
from typing import Any

from expecto_tasks.core.previews import in_order, show_python
from expecto_tasks.core.problem import Pair, Parameter, Signature
from expecto_tasks.core.unions import OTHER, is_union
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
from expecto_tasks.errors import ExpectoError

Fitter = Callable[[Any], Any]


class Misfit(ExpectoError):
    """A value that its type cannot hold."""

    def __init__(self, raw: Any, type_: Type | None = None) -> None:
        """Without a type, ``raw`` is the whole message."""
        super().__init__(raw if type_ is None else f"{show_python(raw, 80)} does not fit the type {type_}")


def fit(raw: Any, type_: Type) -> Any:
    """The result may share parts with ``raw``. A set or map whose members Python cannot hash is given as a list."""
    return _fitter(type_)(raw)


def fit_all(values: Sequence[Any], parameters: Sequence[Parameter]) -> tuple[Any, ...]:
    if len(values) != len(parameters):
        names = ", ".join(name for name, _ in parameters)
        raise Misfit(f"expected {len(parameters)} values ({names}) but found {len(values)}")
    fitted = []
    for value, (name, type_) in zip(values, parameters, strict=True):
        try:
            fitted.append(_fitter(type_)(value))
        except Misfit as error:
            raise Misfit(f"`{name}`: {error}") from None
    return tuple(fitted)


def spec_arguments(pair: Pair, signature: Signature) -> tuple[Any, ...]:
    return fit_all(pair.inputs, signature.inputs) + fit_all(pair.outputs, signature.outputs)


def alternative_for(raw: Any, union: RecordType) -> tuple[str, Type]:
    """The field of a union that takes ``raw``: one of its own type if possible, or else one it converts to."""
    members = [(name, field.element) for name, field in union.fields if isinstance(field, OptionType)]
    own = [(name, member) for name, member in members if name != OTHER and _is_native(raw, member)]
    for name, member in own if OTHER in dict(members) else own + members:
        try:
            fit(raw, member)
        except Misfit:
            continue
        return name, member
    if OTHER in dict(members):
        return OTHER, STRING
    raise Misfit(raw, union)


@lru_cache(maxsize=4096)
def _fitter(type_: Type) -> Fitter:
    if type_ in _SCALARS:
        return _SCALARS[type_]
    match type_:
        case ListType():
            return _list_fitter(type_, type_.element)
        case SetType():
            return _set_fitter(type_)
        case MultisetType():
            elements = _list_fitter(type_, type_.element)
            return lambda raw: in_order(elements(list(raw.elements()) if isinstance(raw, Counter) else raw))
        case OptionType():
            element = _fitter(type_.element)
            return lambda raw: None if raw is None else element(raw)
        case MapType():
            return _map_fitter(type_)
        case TupleType():
            return _tuple_fitter(type_)
        case RecordType():
            return _union_fitter(type_) if is_union(type_) else _record_fitter(type_)
    raise ValueError(f"no value has the type {type_}")


def _number(raw: Any, kind: Callable[[Any], Any], type_: Type) -> Any:
    try:
        if isinstance(raw, numbers.Number) or _is_array(raw):
            converted = kind(raw)
            if converted == raw or (kind is float and raw != raw):
                return converted
    except (OverflowError, ValueError, TypeError):
        pass
    raise Misfit(raw, type_)


def _int(raw: Any) -> Any:
    return raw if type(raw) is int else _number(raw, int, INT)


def _real(raw: Any) -> Any:
    if type(raw) is float:
        return raw
    return float(raw) if isinstance(raw, str) and raw in NON_FINITE else _number(raw, float, REAL)


def _bool(raw: Any) -> Any:
    return raw if type(raw) is bool else _number(raw, bool, BOOL)


def _char(raw: Any) -> str:
    if isinstance(raw, str) and len(raw) == 1:
        return str(raw)
    raise Misfit(raw, CHAR)


def _string(raw: Any) -> str:
    if isinstance(raw, enum.Enum):
        return str(raw.name)
    if isinstance(raw, str):
        return str(raw)
    if _is_empty(raw):
        return ""
    if isinstance(raw, list | tuple) and all(isinstance(item, str) and len(item) == 1 for item in raw):
        return "".join(raw)
    raise Misfit(raw, STRING)


def _none(raw: Any) -> None:
    if raw is not None:
        raise Misfit(raw, NONETYPE)


_SCALARS: dict[Type, Fitter] = {INT: _int, REAL: _real, BOOL: _bool, CHAR: _char, STRING: _string, NONETYPE: _none}


def _is_empty(raw: Any) -> bool:
    return isinstance(raw, str | list | tuple | dict | set | frozenset) and not raw


def _is_array(raw: Any) -> bool:
    return hasattr(raw, "ndim") and hasattr(raw, "tolist")


def _is_native(raw: Any, type_: Type) -> bool:
    match type_:
        case _ if type_ in NATIVE:
            return type(raw) is NATIVE[type_]
        case ListType() | MultisetType():
            return isinstance(raw, list)
        case TupleType():
            return isinstance(raw, tuple)
        case SetType():
            return isinstance(raw, Set)
        case MapType() | RecordType():
            return isinstance(raw, Mapping) or dataclasses.is_dataclass(raw)
    return False


def _items(raw: Any, type_: Type) -> Sequence[Any]:
    if isinstance(raw, list | tuple):
        return raw
    if _is_array(raw) and raw.ndim > 0:
        return list(raw.tolist())
    if _is_empty(raw) or (isinstance(raw, Sequence | deque | ValuesView) and not isinstance(raw, str)):
        return list(raw)
    raise Misfit(raw, type_)


def _list_fitter(type_: Type, element_type: Type) -> Fitter:
    element, native = _fitter(element_type), {NATIVE.get(element_type)}

    def fit_list(raw: Any) -> list[Any]:
        if type(raw) is list and set(map(type, raw)) <= native:
            return raw
        return [element(item) for item in _items(raw, type_)]

    return fit_list


def _set_fitter(type_: SetType) -> Fitter:
    element = _fitter(type_.element)

    def fit_set(raw: Any) -> Any:
        items = [element(item) for item in (raw if isinstance(raw, Set) else _items(raw, type_))]
        try:
            return set(items)
        except TypeError:
            return in_order(items)

    return fit_set


def _map_fitter(type_: MapType) -> Fitter:
    entry = _tuple_fitter(TupleType((type_.key, type_.value)))

    def fit_map(raw: Any) -> Any:
        entries = [entry(item) for item in (raw.items() if isinstance(raw, Mapping) else _items(raw, type_))]
        try:
            return dict(entries)
        except TypeError:
            return [list(item) for item in entries]

    return fit_map


def _tuple_fitter(type_: TupleType) -> Fitter:
    elements = [_fitter(element) for element in type_.elements]

    def fit_tuple(raw: Any) -> tuple[Any, ...]:
        items = _items(raw, type_)
        if len(items) != len(elements):
            raise Misfit(raw, type_)
        return tuple([element(item) for element, item in zip(elements, items, strict=True)])

    return fit_tuple


def _record_fitter(type_: RecordType) -> Fitter:
    fields = {name: _fitter(field) for name, field in type_.fields}
    required = {name for name, field in type_.fields if not isinstance(field, OptionType) and field != NONETYPE}

    def fit_record(raw: Any) -> dict[str, Any]:
        given = raw
        if (dataclasses.is_dataclass(raw) and not isinstance(raw, type)) or hasattr(raw, "_fields"):
            given = {name: getattr(raw, name) for name in fields if hasattr(raw, name)}
        if not isinstance(given, Mapping) or not required <= given.keys() <= fields.keys():
            raise Misfit(raw, type_)
        return {name: field(given.get(name)) for name, field in fields.items()}

    return fit_record


def _union_fitter(type_: RecordType) -> Fitter:
    as_record, absent = _record_fitter(type_), dict.fromkeys(name for name, _ in type_.fields)
    natives = {
        NATIVE[field.element]: name
        for name, field in type_.fields
        if isinstance(field, OptionType) and field.element in NATIVE and name != OTHER
    }

    def fit_union(raw: Any) -> Any:
        if type(raw) in natives:
            return {**absent, natives[type(raw)]: raw}
        if isinstance(raw, dict) and raw and raw.keys() <= absent.keys():
            return as_record(raw)
        name, member = alternative_for(raw, type_)
        return {**absent, name: show_python(raw, None) if name == OTHER else fit(raw, member)}

    return fit_union
