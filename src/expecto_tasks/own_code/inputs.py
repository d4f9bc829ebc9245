"""Hypothesis strategies for a function's inputs.

One broad strategy seldom gives a repeated element, a palindrome or two lists of one length, and most subtle bugs need
such a coincidence. So the search runs in rounds, each with a narrow ``Style`` of its own.
"""

import dataclasses
import enum
import inspect
import random
import string
import typing
from collections import Counter, OrderedDict, abc, defaultdict, deque
from dataclasses import dataclass
from functools import partial
from types import NoneType, UnionType
from typing import Any

from hypothesis import strategies as st

from expecto_tasks.core.annotations import aliased
from expecto_tasks.core.previews import in_order
from expecto_tasks.core.unions import OTHER, is_union
from expecto_tasks.dsl import types
from expecto_tasks.own_code.clues import Bounds, Clues
from expecto_tasks.own_code.edits import built

Strategy = st.SearchStrategy[Any]

# From the simplest, so that a bug is first met on small values.
_RANGES = [(0, 3), (-3, 3), (1, 6), (0, 12), (-12, 12), (0, 130), (-1000, 1000), (0, 2000), (-(2**70), 2**70)]
_LENGTHS = [4, 6, 10, 30]
# The language changes the case of ASCII letters only, so letters beyond ASCII are ones that have no case.
_ALPHABETS = ["ab", "abAB ", "01", "ab1 ,.-", "azAZ09", string.ascii_letters, string.printable[:97], "a中€😀"]
_ARRANGEMENTS = ["any", "any", "any", "sorted", "distinct", "full"]
_LARGEST_REAL = 2**40
_LONGEST = 1000
_PLAIN_HINTS = {types.INT: int, types.REAL: float, types.BOOL: bool, types.STRING: str, types.NONETYPE: None}
_UNBOUNDED = Bounds()


@dataclass(frozen=True)
class Style:
    low: int
    high: int
    length: int
    alphabet: str
    arrangement: str
    words: tuple[str, ...] = ()


def draw_styles(round_number: int, inputs: int, clues: Clues, rng: random.Random) -> list[Style]:
    """A style for each input. Later rounds may have larger values, and half of all rounds use one style throughout."""
    styles = [_style(2 + round_number, clues, rng) for _ in range(inputs)]
    return styles[:1] * inputs if rng.random() < 0.5 else styles


def _style(reach: int, clues: Clues, rng: random.Random) -> Style:
    low, high = rng.choice(_RANGES[:reach])
    if clues.numbers and reach > 4 and rng.random() < 0.25:
        ends = [int(rng.choice(clues.numbers)) for _ in range(2)]
        low, high = min(ends) - 2, max(ends) + 2
    if clues.texts and rng.random() < 0.4:
        mentioned = "".join(dict.fromkeys("".join(clues.texts)))
        neighbours = "".join(chr(ord(char) + step) for char in mentioned if " " < char < "~" for step in (-1, 1))
        return Style(low, high, rng.choice(_LENGTHS), mentioned + rng.choice(["", "a", neighbours]), "any", clues.texts)
    return Style(
        low, high, rng.choice(_LENGTHS[:reach]), rng.choice(_ALPHABETS[:reach]), rng.choice(_ARRANGEMENTS[:reach])
    )


class Values:
    """Strategies in one style. Reals are finite. ``bounds`` are on the value itself, and not on what it holds."""

    def __init__(self, style: Style) -> None:
        self._style = style

    def of_type(self, type_: types.Type, bounds: Bounds = _UNBOUNDED) -> Strategy:
        """Plain Python values of a type of the language."""
        match type_:
            case _ if type_ in _PLAIN_HINTS:
                return self.of_hint(_PLAIN_HINTS[type_], bounds)
            case types.CHAR:
                return st.sampled_from(self._style.alphabet)
            case types.ListType() | types.MultisetType():
                return self._lists(self.of_type(type_.element), bounds)
            case types.SetType():
                return self._distinct(self.of_type(type_.element).map(_hashable), bounds).map(set)
            case types.OptionType():
                return st.none() | self.of_type(type_.element)
            case types.MapType():
                return self._dicts(self.of_type(type_.key).map(_hashable), self.of_type(type_.value), bounds)
            case types.TupleType():
                return st.tuples(*map(self.of_type, type_.elements))
            case types.RecordType() if is_union(type_):
                members = [field for name, field in type_.fields if name != OTHER]
                return st.one_of([self.of_type(m.element) for m in members if isinstance(m, types.OptionType)])
            case types.RecordType():
                return st.fixed_dictionaries({name: self.of_type(field) for name, field in type_.fields})
        raise ValueError(f"no value has the type {type_}")

    def of_hint(self, hint: Any, bounds: Bounds = _UNBOUNDED) -> Strategy:
        """Instances of an annotation that has a type in the language."""
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if origin is typing.Literal:
            return st.sampled_from(arguments)
        if origin in (typing.Union, UnionType):
            return st.one_of([self.of_hint(member, bounds) for member in arguments])
        if origin in (typing.Annotated, typing.Required, typing.NotRequired, typing.Final):
            return self.of_hint(arguments[0], bounds)
        if origin is not None:
            return self._containers(origin, arguments, bounds)
        if isinstance(hint, dataclasses.InitVar):
            return self.of_hint(hint.type, bounds)
        if aliased(hint):
            return self.of_hint(aliased(hint), bounds)
        return self._instances(hint, bounds)

    def _instances(self, cls: Any, bounds: Bounds) -> Strategy:
        if cls in (None, NoneType, bool):
            return st.booleans() if cls is bool else st.none()
        if cls in (int, float):
            low, high = _within(self._style.low, self._style.high, bounds)
            return st.integers(int(low), int(high)) if cls is int else _reals(low, high)
        if cls is str:
            pieces = st.sampled_from([*self._style.alphabet, *self._style.words])
            return self._lists(pieces, bounds).map("".join)
        if cls is bytes:
            return self._lists(st.integers(0, 255), bounds).map(bytes)
        if cls in (Any, object):
            return self.of_hint(int | float | bool | str)
        if issubclass(cls, enum.Enum):
            return st.sampled_from(cls)
        return self._records(cls)

    def _records(self, cls: type) -> Strategy:
        fields = {name: self.of_hint(hint) for name, hint in typing.get_type_hints(cls).items() if _is_given(cls, name)}
        if issubclass(cls, dict):
            optional = {name: fields.pop(name) for name in sorted(getattr(cls, "__optional_keys__", ()))}
            return st.fixed_dictionaries(fields, optional=optional)
        instances = st.fixed_dictionaries(fields).map(partial(built, cls))
        return instances.filter(lambda instance: instance is not None)

    def _containers(self, origin: type, arguments: tuple[Any, ...], bounds: Bounds) -> Strategy:
        if origin is tuple and ... not in arguments:
            return st.tuples(*map(self.of_hint, arguments))
        first = self.of_hint(arguments[0])
        if issubclass(origin, abc.Mapping):
            dicts = self._dicts(first, st.integers(1, 5) if origin is Counter else self.of_hint(arguments[1]), bounds)
            if origin is defaultdict:
                return dicts.map(partial(defaultdict, _default_factory(arguments[1])))
            return dicts.map(origin) if origin in (Counter, OrderedDict) else dicts
        if issubclass(origin, abc.Set):
            return self._distinct(first, bounds).map(frozenset if origin is frozenset else set)
        return self._lists(first, bounds).map(origin if origin in (tuple, deque) else list)

    def _lists(self, elements: Strategy, bounds: Bounds) -> Strategy:
        if self._style.arrangement == "distinct" and bounds.low is None:
            return self._distinct(elements, bounds)
        shortest, longest = self._lengths(bounds)
        lists = st.lists(
            elements, min_size=longest if self._style.arrangement == "full" else shortest, max_size=longest
        )
        return lists.map(in_order) if self._style.arrangement == "sorted" else lists

    def _distinct(self, elements: Strategy, bounds: Bounds) -> Strategy:
        shortest, longest = self._lengths(bounds)
        lists = st.lists(elements, min_size=shortest, max_size=longest)
        return lists.map(lambda items: list({repr(item): item for item in items}.values()))

    def _dicts(self, keys: Strategy, values: Strategy, bounds: Bounds) -> Strategy:
        return self._distinct(st.tuples(keys, values), bounds).map(dict)

    def _lengths(self, bounds: Bounds) -> tuple[int, int]:
        shortest, longest = _within(0, self._style.length, bounds)
        return max(0, min(int(shortest), _LONGEST)), max(0, min(int(longest), _LONGEST))


def _within(low: float, high: float, bounds: Bounds) -> tuple[float, float]:
    """The range moved, and then cut, to lie within the bounds."""
    if bounds.low is not None and low < bounds.low:
        low, high = bounds.low, high + bounds.low - low
    if bounds.high is not None and high > bounds.high:
        low, high = max(low - (high - bounds.high), low if bounds.low is None else bounds.low), bounds.high
    return min(low, high), high


def _reals(low: float, high: float) -> Strategy:
    """Often a multiple of a quarter, so that sums are exact and ties occur."""
    low, high = (float(max(-_LARGEST_REAL, min(end, _LARGEST_REAL))) for end in (low, high))
    quarters = st.integers(int(4 * low), int(4 * high)).map(lambda count: count / 4)
    return quarters | st.floats(low, high, allow_subnormal=False)


def _hashable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value


def _is_given(cls: type, field: str) -> bool:
    return not dataclasses.is_dataclass(cls) or field in inspect.signature(cls).parameters


def _default_factory(hint: Any) -> type | None:
    cls = typing.get_origin(hint) or hint
    return cls if cls in (int, float, bool, str, list, set, dict, Counter, deque) else None
