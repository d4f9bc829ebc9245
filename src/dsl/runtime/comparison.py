"""Equality and membership where Python's own would miss a NaN, or take long without paying."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from expecto_tasks.dsl.runtime.meter import HASHED, Meter, toll
from expecto_tasks.dsl.types import STRING, ListType, Type
from expecto_tasks.dsl.values import nan_test

Test = Callable[[Meter, Any, Any], Any]


def _equal_strings(meter: Meter, left: Any, right: Any) -> Any:
    if left.__class__ is str:
        meter.fuel -= len(left) >> 5
    return left == right


@lru_cache(maxsize=1024)
def equality(type_: Type) -> Test:
    if type_ == STRING:
        return _equal_strings
    pay, has_nan = toll(type_), nan_test(type_)
    is_list = isinstance(type_, ListType)

    def equal(meter: Meter, left: Any, right: Any) -> bool:
        if is_list and len(left) != len(right):
            return False
        if pay:
            pay(meter, left)
        return bool(left == right) and not (has_nan and has_nan(left))

    return equal


@lru_cache(maxsize=1024)
def inclusion(element_type: Type, in_list: bool) -> Test:
    pay, has_nan = toll(element_type), nan_test(element_type)

    def includes(meter: Meter, element: Any, collection: Any) -> bool:
        if in_list and collection.__class__ is str and element.__class__ is not str:
            collection = tuple(collection)
        before = meter.fuel
        if pay and isinstance(element, str | tuple | frozenset | dict):
            pay(meter, element)
        if in_list:
            meter.spend(len(collection) * (1 + before - meter.fuel) >> (3 if collection.__class__ is str else 0))
        return element in collection and not (has_nan and has_nan(element))

    return includes


class Tally:
    """A long list that a loop keeps searching. It is counted once the searches have cost as much as that will."""

    __slots__ = ("_counts", "_elements", "_meter", "_searches")

    def __init__(self, meter: Meter, elements: Any) -> None:
        self._meter = meter
        self._elements = elements
        self._counts: Counter[Any] | None = None
        self._searches = 0

    def count(self, element: Any) -> int:
        if self._searches < 4 or element.__hash__ is None:
            self._searches += 1
            self._meter.spend(len(self._elements))
            return tuple(self._elements).count(element)
        if self._counts is None:
            self._meter.spend(HASHED * len(self._elements))
            self._counts = Counter(self._elements)
        return self._counts.get(element, 0)

    def __contains__(self, element: Any) -> bool:
        return self.count(element) > 0


def is_quick_key(type_: Type) -> bool:
    return type_ == STRING or not (toll(type_) or nan_test(type_))


def searchable(meter: Meter, elements: Any) -> Any:
    """Something that answers ``in`` and ``count`` for a list of quick keys, in a short time."""
    return tuple(elements) if len(elements) <= 32 else Tally(meter, elements)
