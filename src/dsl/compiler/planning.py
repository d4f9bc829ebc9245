"""Turns each quantifier into loops over the values that can matter.

``∀`` arrives as ``¬∃¬``, so a body is a list of conditions, and a value can be left out if it makes one of them
false. That holds with undefined values too. The plain cases become a range or a list; the rest go to ``narrowing``.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from expecto_tasks.dsl.builtins.numbers import integer_root
from expecto_tasks.dsl.compiler import operations as ops
from expecto_tasks.dsl.compiler.hoisting import hoist
from expecto_tasks.dsl.compiler.linear import Linear, constraints, implied, lower_bound, upper_bound
from expecto_tasks.dsl.compiler.narrowing import Narrowing, divided, is_polynomial
from expecto_tasks.dsl.compiler.shapes import ordered, permutation
from expecto_tasks.dsl.compiler.shortcuts import along_list, among_pairs
from expecto_tasks.dsl.compiler.terms import (
    FALSE,
    Term,
    arithmetic,
    bind,
    call_later,
    compare,
    conditional,
    conjuncts,
    connect,
    constant,
    native,
    negate,
    use,
)
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.runtime.meter import Meter
from expecto_tasks.dsl.runtime.undefined import Undefined
from expecto_tasks.dsl.types import BOOL, INT, ListType
from expecto_tasks.dsl.values import Complement, all_values, holds_reals, in_stable_order

_WIDE = 300


class Source(NamedTuple):
    """The values of a variable, and the conditions that hold for each of them."""

    values: Term
    settled: Sequence[Term] = ()


def plan(term: Term) -> Term:
    if not term.costly:
        return term
    if term.kind == "exists":
        return _plan_exists(term.binds, term.arguments[0])
    if term.kind == "solutions":
        return _plan_solutions(term.binds[0], term.arguments[0])
    return term.with_arguments([plan(part) for part in term.arguments])


def _plan_solutions(result: Variable, body: Term) -> Term:
    """This needs no fallback: where a bound is undefined, no result makes its clause true."""
    conditions = conjuncts(body)
    source = _plain_source(result, [], [condition for condition in conditions if not condition.recurses])

    def is_known(term: Term) -> bool:
        return result not in term.free

    if source is None and isinstance(result.type, ListType) and (permuted := permutation(result, conditions, is_known)):
        sorted_ = ordered(result, conditions, is_known)
        source = Source(ops.sequence(ListType(result.type), [sorted_]), [permuted.condition]) if sorted_ else None
    if source is None or (source.values.kind == "interval" and any(map(_is_loose, conditions))):
        domain = Narrowing(result, _members).domain(body)
        source = Source(Term("candidates", ListType(result.type), [domain], data=False))
    rest = connect("and", [condition for condition in conditions if condition not in source.settled])
    return Term("collect", result.type, (plan(source.values), plan(rest)), binds=(result,))


def _is_loose(condition: Term) -> bool:
    """Whether a condition may leave far fewer values than the bounds beside it do."""
    if condition.kind in ("or", "if", "exists", "search", "bind") or condition.recurses:
        return True
    return any(term.data in ("*", "%") for form in constraints(condition) for term in form.factors)


def _plan_exists(variables: Sequence[Variable], body: Term) -> Term:
    variables = [variable for variable in variables if variable in body.free]
    if not variables:
        return plan(body)
    conditions = conjuncts(body)
    for at, condition in enumerate(conditions):
        if condition.kind == "bind" and condition.arguments[0].free.isdisjoint(variables):
            value, conditions[at] = condition.arguments
            return bind(condition.binds[0], plan(value), _plan_exists(variables, connect("and", conditions)))
    if pairs := among_pairs(variables, conditions):
        return conditional(plan(pairs.applies), plan(pairs.shorter), _later(variables, conditions, _plan_loops))
    return _plan_loops(variables, conditions)


def _later(
    variables: Sequence[Variable],
    conditions: Sequence[Term],
    planner: Callable[[Sequence[Variable], Sequence[Term]], Term],
) -> Term:
    whole = Term("exists", BOOL, [connect("and", conditions)], binds=variables)
    return call_later(whole, lambda: hoist(planner(variables, conditions)))


def _plan_loops(variables: Sequence[Variable], conditions: Sequence[Term], plain: bool = True) -> Term:
    before, conditions = _split_off(conditions, variables)
    x, source = _first_variable(variables, conditions, plain)
    others = [variable for variable in variables if variable is not x]
    inner = _plan_exists(others, connect("and", [part for part in conditions if part not in source.settled]))
    values, fallback = plan(source.values), None
    if values.kind not in ("candidates", "constant"):
        # Where a bound is undefined, the other conditions can still make every instance false.
        fallback = _later(variables, conditions, partial(_plan_loops, plain=False))
    loop = along_list(x, values, inner) or ops.search(x, values, inner, fallback)
    if fallback and values.kind == "interval" and (wide := _worth_narrowing(x, {*variables}, source, conditions)):
        loop = conditional(Term("otherwise", BOOL, (wide, FALSE)), fallback, loop)
    return connect("and", [*map(plan, before), loop])


def _worth_narrowing(x: Variable, hidden: set[Variable], source: Source, conditions: Sequence[Term]) -> Term | None:
    """A test of whether a range is so wide that solving the other conditions takes less time than trying it all."""
    if any(end.costly for end in source.values.arguments):
        return None
    width = arithmetic("-", *reversed(source.values.arguments))
    wide = compare(">", width, constant(_WIDE))
    for condition in conditions:
        if (number := divided(x, condition)) and not number.costly and not number.free & hidden:
            return connect("and", [wide, compare(">", arithmetic("*", width, width), ops.builtin("abs", INT, number))])
    solvable = any(is_polynomial(x, hidden, condition) for condition in conditions if condition not in source.settled)
    return wide if solvable else None


def _split_off(conditions: Sequence[Term], variables: Sequence[Variable]) -> tuple[list[Term], list[Term]]:
    """Conditions to test before the loop, and the rest. A costly one stays behind those that may guard it."""
    before: list[Term] = []
    inside: list[Term] = []
    for condition in conditions:
        movable = condition.free.isdisjoint(variables) and not (inside and (condition.costly or condition.recurses))
        (before if movable else inside).append(condition)
    return before, inside


def _first_variable(variables: Sequence[Variable], conditions: Sequence[Term], plain: bool) -> tuple[Variable, Source]:
    if plain:
        # A recursive call in a bound may rely on the other conditions to end, so it is the last resort.
        for usable in ([part for part in conditions if not part.recurses], conditions):
            for x in variables:
                if source := _plain_source(x, [other for other in variables if other is not x], usable):
                    return x, source
    body = connect("and", conditions)
    domains = [
        (x, Narrowing(x, _members, [other for other in variables if other is not x]).domain(body)) for x in variables
    ]
    x, domain = next((pair for pair in domains if pair[1].kind != "constant"), domains[0])
    return x, Source(Term("candidates", ListType(x.type), [domain], data=True))


def _members(x: Variable, unknowns: Sequence[Variable], body: Term) -> Term | None:
    """A list that holds every ``x`` for which ``body`` may not be false, whatever the ``unknowns`` are."""
    source = _plain_source(x, unknowns, conjuncts(body))
    return source.values if source else None


def _plain_source(x: Variable, unknowns: Sequence[Variable], conditions: Sequence[Term]) -> Source | None:
    if (few := all_values(x.type)) and len(few) <= 16:
        return Source(constant(few, ListType(x.type)))
    if holds_reals(x.type):
        return None
    hidden = {x, *unknowns}
    for condition in conditions:
        if value := _equated(x, hidden, condition):
            return Source(ops.sequence(ListType(x.type), [value]), [condition])
    if x.type == INT and any(each.data == "==" and is_polynomial(x, hidden, each) for each in conditions):
        return None
    for condition in conditions:
        if condition.kind == "compare" and condition.data == "in" and condition.arguments[0] == use(x):
            collection = condition.arguments[1]
            if not collection.free & hidden and (collection.kind != "interval" or len(conditions) <= 2):
                return Source(_listed(collection, x), [condition])
    return _range(x, unknowns, conditions) if x.type == INT else None


def _equated(x: Variable, hidden: set[Variable], condition: Term) -> Term | None:
    if condition.kind != "compare" or condition.data != "==":
        return None
    for one, other in (condition.arguments, condition.arguments[::-1]):
        if one == use(x) and not other.free & hidden:
            return other
    for form in constraints(condition):
        if form.factor(x) == -1 and not form.without(x).mentions(hidden):
            return form.without(x).term()
    return None


def _distinct(meter: Meter, collection: object) -> object:
    if isinstance(collection, Complement):
        raise Undefined("solver")
    if isinstance(collection, frozenset):
        meter.spend(20 * len(collection))
        return in_stable_order(collection)
    assert isinstance(collection, str | tuple | list | dict)
    meter.spend(4 * len(collection))
    return tuple(dict.fromkeys(collection))


def _listed(collection: Term, x: Variable) -> Term:
    if collection.kind == "interval":
        return collection
    return native("members", _distinct, ListType(x.type), collection, partial=True)


def _range(x: Variable, unknowns: Sequence[Variable], conditions: Sequence[Term]) -> Source | None:
    hidden = {x, *unknowns}
    lows: list[Term] = []
    highs: list[Term] = []
    settled = []

    def note(form: Linear) -> bool:
        if not form.factor(x) or form.without(x).mentions(hidden):
            return False
        (highs if form.factor(x) > 0 else lows).append((upper_bound if form.factor(x) > 0 else lower_bound)(form, x))
        return True

    for condition in conditions:
        if _is_within(x, condition) and not condition.arguments[1].free & hidden:
            lows.append(condition.arguments[1].arguments[0])
            highs.append(condition.arguments[1].arguments[1])
            settled.append(condition)
        elif (noted := [note(form) for form in constraints(condition)]) and all(noted):
            settled.append(condition)
    if any(low.kind == "constant" and low.data >= 0 for low in lows):
        for condition in conditions:
            if high := _root_bound(x, hidden, condition):
                highs.append(high)
                settled.append(condition)
    if not lows or not highs:
        deeper = list(unknowns)
        evidence = list(_evidence(conditions, deeper))
        hidden.update(deeper)
        for form in [*(form for part in evidence for form in constraints(part)), *implied(evidence, x, deeper)]:
            if not (highs if form.factor(x) > 0 else lows):
                note(form)
    return Source(ops.interval(_extreme("max", lows), _extreme("min", highs)), settled) if lows and highs else None


def _is_within(x: Variable, condition: Term) -> bool:
    if condition.kind != "compare" or condition.data != "in":
        return False
    return condition.arguments[0] == use(x) and condition.arguments[1].kind == "interval"


def _evidence(conditions: Sequence[Term], unknowns: list[Variable]) -> Iterator[Term]:
    """The conditions, with those inside them that must hold too. The variables these bind join the ``unknowns``."""
    for condition in conditions:
        if condition.kind in ("exists", "bind"):
            unknowns.extend(condition.binds)
            yield from _evidence(conjuncts(condition.arguments[-1]), unknowns)
        elif condition.kind == "if" and FALSE in condition.arguments[1:]:
            test, _, otherwise = condition.arguments
            yield from _evidence(conjuncts(test if otherwise == FALSE else negate(test)), unknowns)
        else:
            yield condition


def _past_root(meter: Meter, number: int) -> int:
    return integer_root(meter, number) + 1 if number >= 0 else 0


def _root_bound(x: Variable, hidden: set[Variable], condition: Term) -> Term | None:
    """The upper bound that ``x * x <= n`` sets, for an ``x`` that is not negative."""
    square = arithmetic("*", use(x), use(x))
    match constraints(condition):
        case [form] if form.factors.get(square) == 1:
            rest = Linear({term: factor for term, factor in form.factors.items() if term != square}, form.offset)
            if not rest.mentions(hidden):
                return native("past root", _past_root, INT, rest.times(-1).term(), cheap=True)
    return None


def _extreme(name: str, bounds: Sequence[Term]) -> Term:
    first, *rest = dict.fromkeys(bounds)
    for bound in rest:
        first = ops.extreme(name, first, bound)
    return first
