"""The values of a bound variable that can matter, where they are not one plain range or list.

A domain is ``None`` for the whole type, a ``dict`` whose keys are the values, or a ``list`` of disjoint spans of
integers in ascending order, each with both its ends. Characters stand as their code points.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NoReturn

from expecto_tasks.dsl.runtime.arithmetic import division_work
from expecto_tasks.dsl.runtime.meter import HASHED, Meter
from expecto_tasks.dsl.runtime.undefined import Undefined
from expecto_tasks.dsl.types import CHAR, INT, REAL, Type
from expecto_tasks.dsl.values import CODE_POINTS, Complement, all_values, holds_reals, in_stable_order

Spans = list[tuple[Any, Any]]
Domain = dict[Any, None] | Spans | None

_MOST_FACTORED = 10**13
_PROBES_EACH = 24
_PROBES_IN_ALL = 2_000


def points(meter: Meter, values: Any) -> Domain:
    if values.__class__ is Complement:
        return None
    meter.spend(HASHED * len(values))
    return dict.fromkeys(in_stable_order(values) if values.__class__ is frozenset else values)


def points_outside(meter: Meter, values: Any) -> Domain:
    return points(meter, values.excluded) if values.__class__ is Complement else None


def code_points(meter: Meter, domain: Domain) -> Domain:
    return None if domain is None else dict.fromkeys(map(ord, domain))  # type: ignore[arg-type]


def not_above_zero(meter: Meter, constant: int, linear: int = 0, square: int = 0) -> Spans:
    """The integers ``x`` with ``constant + linear * x + square * x * x <= 0``."""
    bits = max(constant.bit_length(), linear.bit_length(), square.bit_length())
    meter.spend_on_digits(60 + 4 * division_work(2 * bits, bits))
    if square < 0:
        return _outside(not_above_zero(meter, 1 - constant, -linear, -square))
    if square > 0:
        if (discriminant := linear * linear - 4 * square * constant) < 0:
            return []
        root = math.isqrt(discriminant)
        low, high = -((linear + root) // (2 * square)), (root - linear) // (2 * square)
        return [(low, high)] if low <= high else []
    if linear:
        return [(-math.inf, -constant // linear)] if linear > 0 else [(-(-constant // -linear), math.inf)]
    return [(-math.inf, math.inf)] if constant <= 0 else []


def _outside(spans: Spans) -> Spans:
    ends = [-math.inf, *chain.from_iterable((low - 1, high + 1) for low, high in spans), math.inf]
    return list(zip(ends[::2], ends[1::2], strict=True))


def exponents_up_to(meter: Meter, base: int, most: int) -> Domain:
    """Holds every ``x`` for which ``base ^ x <= most`` is not false."""
    return [(-math.inf, most.bit_length())] if base >= 2 else None


def divisors(meter: Meter, number: int) -> Domain:
    """Holds every ``x`` for which ``number % x == 0`` is not false, which includes 0."""
    size = abs(number)
    if not 0 < size <= _MOST_FACTORED:
        return None
    root = math.isqrt(size)
    meter.spend(40 + 5 * root)
    small = [divisor for divisor in range(1, root + 1) if not size % divisor]
    positive = small + [size // divisor for divisor in reversed(small)]
    return dict.fromkeys([*positive, 0, *(-divisor for divisor in positive)])


def intersection(meter: Meter, *domains: Domain) -> Domain:
    common: Domain = None
    for domain in domains:
        if domain is None or common is None:
            common = domain if common is None else common
        elif isinstance(common, dict):
            common = _among(meter, common, domain)
        elif isinstance(domain, dict):
            common = _among(meter, domain, common)
        else:
            meter.spend(10 * len(common) * len(domain))
            overlaps = ((max(a, c), min(b, d)) for a, b in common for c, d in domain)
            common = [(low, high) for low, high in overlaps if low <= high]
    return common


def _among(meter: Meter, values: dict[Any, None], domain: dict[Any, None] | Spans) -> Domain:
    if isinstance(domain, dict):
        meter.spend(HASHED * len(values))
        return {value: None for value in values if value in domain}
    meter.spend(HASHED * len(values) * len(domain))
    return {value: None for value in values for low, high in domain if low <= value <= high}


def union(meter: Meter, domains: Iterable[Domain]) -> Domain:
    values: dict[Any, None] = {}
    spans: Spans = []
    for domain in domains:
        if domain is None:
            return None
        meter.spend(2 * HASHED * len(domain))
        if isinstance(domain, dict):
            values.update(domain)
        else:
            spans += domain
    if not spans:
        return values
    merged: Spans = []
    for low, high in sorted([*spans, *zip(values, values, strict=True)]):
        if merged and low <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return merged


class Stranger:
    """Stands for every value that the body of a quantifier does not single out.

    It equals nothing, and notes what it is compared with. If the body does nothing else with it, all other values
    behave as it did, so only those noted remain to be tried. Anything else raises ``TypeError`` or ``AttributeError``.
    """

    __slots__ = ("compared", "misused")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self) -> None:
        self.compared: dict[Any, None] = {}
        self.misused = False

    def __eq__(self, other: object) -> bool:
        if other is self:
            return True
        self.compared[other] = None
        return False

    def __bool__(self) -> NoReturn:
        raise TypeError


def excuse(candidate: object, error: Exception) -> None:
    """Pass over an error that arose from a ``Stranger``."""
    if not isinstance(candidate, Stranger):
        raise error
    candidate.misused = True


def candidates(meter: Meter, domain: Domain, type_: Type, cost: int, sample: bool) -> Iterator[Any]:
    """The values to try. After a mere sample of an endless domain it raises, since a sample can only find a witness."""
    if isinstance(domain, dict):
        meter.spend(cost * len(domain))
        yield from map(chr, domain) if type_ == CHAR else _with_both_zeros(domain) if type_ == REAL else domain
        return
    if domain is None and (few := all_values(type_)):
        meter.spend(cost * len(few))
        yield from few
        return
    spans: Spans = [(-math.inf, math.inf)] if domain is None else domain
    endless = bool(spans) and (spans[0][0] == -math.inf or spans[-1][1] == math.inf)
    if endless and sample and not holds_reals(type_):
        meter.spend(cost + 200)
        yield (stranger := Stranger())
        if not stranger.misused:
            meter.spend((cost + HASHED) * len(stranger.compared))
            yield from list(stranger.compared)
            return
    if type_ == CHAR:
        for low, high in spans:
            yield from map(chr, meter.span(max(low, 0), min(high + 1, CODE_POINTS), cost + 8))
    elif not endless:
        for low, high in spans:
            yield from meter.span(low, high + 1, cost + 4)
    else:
        if sample and type_ == INT:
            yield from _probes(meter, spans, cost)
        raise Undefined("solver")


def _with_both_zeros(values: Iterable[float]) -> Iterator[float]:
    for value in values:
        yield from (value,) if value else (0.0, -0.0)


def _probes(meter: Meter, spans: Spans, cost: int) -> Iterator[int]:
    """The integers of the spans that are nearest to zero. Nested quantifiers share one allowance."""
    nearest = (min(max(0, low), high) for low, high in spans)
    around = (
        value
        for (low, high), start in zip(spans, nearest, strict=True)
        for step in range(2 * _PROBES_EACH)
        if low <= (value := start + (step // 2 if step % 2 == 0 else -step // 2)) <= high
    )
    for value in islice(around, 2 * _PROBES_EACH):
        meter.memo[_probes] = tried = meter.memo.get(_probes, 0) + 1
        if tried > _PROBES_IN_ALL:
            return
        meter.spend(cost + 30)
        yield value
