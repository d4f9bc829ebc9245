"""Equality and membership where Python's own would miss a NaN, or take long without paying."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from expecto_tasks.dsl.runtime.meter import HASHED, SETUP, Meter, toll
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
        meter.fuel -= SETUP // 2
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
        meter.fuel = before = meter.fuel - SETUP
        if pay and isinstance(element, (str, tuple, frozenset, dict)):
            pay(meter, element)
        if in_list:
            each = 1 + max(0, before - meter.fuel - SETUP // 3)
            meter.spend(len(collection) * each >> (3 if collection.__class__ is str else 0))
        return element in collection and not (has_nan and has_nan(element))

    return includes


class Tally:
    """A long list that a loop keeps searching. It is indexed once the searches have cost as much as that will."""

    __slots__ = ("_counts", "_elements", "_meter", "_places", "_scanned")

    def __init__(self, meter: Meter, elements: Any) -> None:
        self._meter = meter
        self._elements = elements
        self._counts: Counter[Any] | None = None
        self._places: dict[Any, list[int]] | None = None
        self._scanned = 0

    def _scans_for(self, element: Any) -> bool:
        return self._scanned < 4 * len(self._elements) or element.__hash__ is None

    def count(self, element: Any) -> int:
        if self._scans_for(element):
            self._scanned += len(self._elements)
            self._meter.spend(len(self._elements))
            return tuple(self._elements).count(element)
        if self._counts is None:
            self._meter.spend(HASHED * len(self._elements))
            self._counts = Counter(self._elements)
        return self._counts.get(element, 0)

    def has_between(self, element: Any, start: int, end: int) -> bool:
        if self._scans_for(element):
            before = self._meter.fuel
            found = has_between(self._meter, self._elements, element, start, end)
            self._scanned += before - self._meter.fuel
            return found
        if self._places is None:
            self._meter.spend(3 * HASHED * len(self._elements))
            self._places = {}
            for at, each in enumerate(self._elements):
                self._places.setdefault(each, []).append(at)
        self._meter.fuel -= 2 * HASHED
        places = self._places.get(element, ())
        return bisect_left(places, start) < bisect_left(places, end)

    def __contains__(self, element: Any) -> bool:
        return self.count(element) > 0

    def __len__(self) -> int:
        return len(self._elements)


def has_between(meter: Meter, xs: Any, element: Any, start: int, end: int) -> bool:
    """Whether ``element`` is in ``xs[start:end]``, for ends that are not negative."""
    if xs.__class__ is Tally:
        return xs.has_between(element, start, end)
    if xs.__class__ is str and element.__class__ is str:
        at = xs.find(element, start, end)
    else:
        try:
            at = (tuple(xs) if xs.__class__ is str else xs).index(element, start, end)
        except ValueError:
            at = -1
    meter.spend(SETUP + max(0, (at if at >= 0 else min(end, len(xs))) - start))
    return at >= 0


def is_quick_key(type_: Type) -> bool:
    return type_ == STRING or not (toll(type_) or nan_test(type_))


def searchable(meter: Meter, elements: Any) -> Any:
    """Something that answers ``in``, ``count`` and ``has_between`` for a list of quick keys, in a short time."""
    return tuple(elements) if len(elements) <= 32 else Tally(meter, elements)
