"""Searches through a list that have a quicker equal."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from expecto_tasks.dsl.compiler import operations as ops
from expecto_tasks.dsl.compiler.linear import Linear, constraints, linear, upper_bound
from expecto_tasks.dsl.compiler.shapes import MIRRORED, always_met, bans, compared_elements, natural
from expecto_tasks.dsl.compiler.terms import (
    FALSE,
    Term,
    arithmetic,
    compare,
    conditional,
    connect,
    constant,
    native,
    negate,
    replace,
    use,
)
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.runtime.comparison import has_between
from expecto_tasks.dsl.runtime.meter import BLOCK, SETUP, Meter
from expecto_tasks.dsl.runtime.undefined import Undefined
from expecto_tasks.dsl.types import BOOL, CHAR, INT, STRING
from expecto_tasks.dsl.values import holds_reals

_ZERO, _ONE = constant(0), constant(1)


class Shortcut(NamedTuple):
    applies: Term
    shorter: Term


def among_pairs(variables: Sequence[Variable], conditions: Sequence[Term]) -> Shortcut | None:
    """A linear form of a search among all pairs in a prefix of a list, for two that are equal or out of order."""
    ((variables, guards, test),) = bans([negate(Term("exists", BOOL, [connect("and", conditions)], binds=variables))])
    if len(variables) != 2 or not (compared := compared_elements(test)):
        return None
    operator, xs, left, right = compared
    if {left, right} != set(map(use, variables)) or xs.kind != "variable" or holds_reals(xs.type):
        return None
    for order, first, second in ((operator, left, right), (MIRRORED[operator], right, left)):
        if size := _size_of_pairs(guards, first, second, order):
            fits = compare("<=", size, ops.builtin("len", INT, xs))
            return Shortcut(
                Term("otherwise", BOOL, (fits, FALSE)), _linear_search(order, xs, size, test, first, second)
            )
    return None


def _linear_search(order: str, xs: Term, size: Term, test: Term, first: Term, second: Term) -> Term:
    if order == "==":
        different = ops.builtin("distinct", xs.type, ops.builtin("substr", xs.type, xs, _ZERO, size))
        return compare("<", ops.builtin("len", INT, different), size)
    neighbours = replace(test, second, arithmetic("+", first, _ONE))
    return ops.search(first.data, ops.interval(_ZERO, arithmetic("-", size, _ONE)), neighbours)


def _size_of_pairs(guards: Sequence[Term], first: Term, second: Term, order: str) -> Term | None:
    """The ``n`` for which the guards admit just the pairs ``0 <= first < second < n``, as far as ``order`` can tell."""
    stated = [form for guard in guards for form in constraints(guard)]
    tops = [form for form in stated if form.factor(second.data) == 1 and not form.factor(first.data)]
    size = upper_bound(tops[0], second.data) if tops else None
    if (
        size is None
        or size.recurses
        or list(linear(size).factors.values()) != [1]
        or size.free & (first.free | second.free)
    ):
        return None
    needed = [compare("<=", _ZERO, first)]
    unequal = (compare("!=", first, second), compare("!=", second, first))
    if order == "==" and any(guard in unequal for guard in guards):
        guards = [guard for guard in guards if guard not in unequal]
        needed += [compare("<=", _ZERO, second), compare("<", first, size)]
    # A pair of one position with itself changes nothing where the operator is strict.
    elif order not in ("<", ">") or constraints(compare("<=", first, second))[0] not in stated:
        needed.append(compare("<", first, second))
    low = natural()
    high = low.plus(natural()).shifted(1)
    ((length,), offset) = linear(size)
    meanings = {first: low, second: high, length: high.plus(natural()).shifted(1 - offset)}
    return size if all(constraints(each)[0] in stated for each in needed) and always_met(guards, meanings) else None


def _occurs(meter: Meter, xs: Any, value: Any, low: int, high: int) -> bool:
    start, end = low if low > 0 else 0, high if high > 0 else 0
    if end - start <= 32 and xs.__class__ in (tuple, list):  # A copy is quicker than a failed ``index`` raising.
        meter.fuel -= SETUP
        if value in xs[start:end]:
            return True
    elif has_between(meter, xs, value, start, end):
        return True
    if low < 0 or high > len(xs):
        raise Undefined
    return False


def _is_mirrored(meter: Meter, text: str) -> bool:
    if len(text) <= BLOCK:
        meter.fuel -= len(text) >> 1
        return text == text[::-1]
    for at in meter.span(0, len(text) // BLOCK // 2 + 1, BLOCK // 2):
        if text[at * BLOCK : (at + 1) * BLOCK] != text[-1 - at * BLOCK : -1 - (at + 1) * BLOCK : -1]:
            return False
    return True


def along_list(x: Variable, source: Term, test: Term) -> Term | None:
    """A search over positions that Python can do by itself: for a value, or for where a string is no palindrome."""
    if source.kind != "interval" or test.kind != "compare" or test.arguments[0].type not in (INT, CHAR):
        return None
    low, high = source.arguments
    if any(bound.is_native("max of two") or bound.is_native("min of two") or bound.costly for bound in (low, high)):
        return None
    for own, other in (test.arguments, test.arguments[::-1]):
        if own.kind != "element" or own.arguments[1] != use(x) or (xs := own.arguments[0]).kind != "variable":
            continue
        if test.data == "==" and x not in other.free:
            found = native("occurs", _occurs, BOOL, xs, other, low, high, partial=True)
            return conditional(compare("<", low, high), found, FALSE)
        size = ops.builtin("len", INT, xs)
        opposite = other.kind == "element" and other.arguments[0] == xs and linear(other.arguments[1])
        covered = low == _ZERO and high in (size, arithmetic("/", size, constant(2)))
        if test.data == "!=" and xs.type == STRING and covered and opposite == Linear({size: 1, use(x): -1}, -1):
            return negate(native("mirrored", _is_mirrored, BOOL, xs))
    return None
