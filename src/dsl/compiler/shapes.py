"""Conditions on a list that are recognised as a whole: ordered, distinct, a permutation, given element by element."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from expecto_tasks.dsl.compiler import operations as ops
from expecto_tasks.dsl.compiler.linear import Linear, constraints, linear
from expecto_tasks.dsl.compiler.terms import (
    TRUE,
    Term,
    arithmetic,
    compare,
    conditional,
    conjuncts,
    connect,
    constant,
    fresh,
    negate,
    replace,
    undefined,
    use,
)
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.types import INT, ListType, RecordType, SetType, TupleType
from expecto_tasks.dsl.values import holds_reals, part_types

IsKnown = Callable[[Term], bool]

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Ban(NamedTuple):
    """There are no values of the ``variables`` that meet both the ``guards`` and the ``test``."""

    variables: Sequence[Variable]
    guards: Sequence[Term]
    test: Term


def _bans(conditions: Sequence[Term]) -> Iterator[Ban]:
    for condition in conditions:
        *excuses, last = condition.arguments if condition.kind == "or" else (condition,)
        found = negate(last)
        variables: list[Variable] = []
        parts = [negate(excuse) for excuse in excuses]
        while found.kind == "exists" or (found.kind == "search" and found.arguments[0].kind == "interval"):
            if found.kind == "search":
                low, high = found.arguments[0].arguments
                parts += [compare("<=", low, use(found.binds[0])), compare("<", use(found.binds[0]), high)]
            variables += found.binds
            *guards, found = conjuncts(found.arguments[-1])
            parts += guards
        if variables:
            yield Ban(variables, parts, found)


def _sides(term: Term, operator: str) -> list[tuple[Term, Term]]:
    if term.kind != "compare" or term.data != operator:
        return []
    left, right = term.arguments
    return [(left, right), (right, left)]


def _counting(term: Term) -> tuple[Term, ...]:
    """The list and the value, if ``term`` counts one in the other."""
    if term.kind == "if" and term.arguments[0].is_native("is empty") and term.arguments[1] == constant(0):
        term = term.arguments[2] if term.arguments[0].arguments == term.arguments[2].arguments[:1] else term
    return term.arguments if term.is_native("count") else ()


def rearranged(x: Variable, conditions: Sequence[Term], is_known: IsKnown) -> Term | None:
    """A list of which the conditions make ``x`` a permutation."""
    for condition in conditions:
        for own, other in _sides(condition, "=="):
            counts = own.is_native("list2multiset") or own.is_native("sort")
            if counts and own.arguments[0] == use(x) and other.is_native(own.data.name) and is_known(other):
                return other.arguments[0]
    for variables, guards, test in _bans(conditions):
        for own, other in _sides(test, "!=") if len(variables) == 1 and not guards else ():
            counted = _counting(other)
            same = counted[1:] == (use(variables[0]),) and _counting(own) == (use(x), *counted[1:])
            if same and counted[0].type == x.type and is_known(counted[0]) and variables[0] not in counted[0].free:
                return counted[0]
    return None


def _same_members(x: Variable, conditions: Sequence[Term], is_known: IsKnown) -> Term | None:
    """The set of the elements that the conditions give to ``x``."""
    for condition in conditions:
        for own, other in _sides(condition, "=="):
            if own.is_native("list2set") and own.arguments[0] == use(x) and is_known(other):
                return other
    for variables, guards, test in _bans(conditions):
        value = use(variables[0])
        for own, other in _sides(test, "!=") if len(variables) == 1 and not guards else ():
            if own == compare("in", value, use(x)) and other.data == "in" and other.arguments[0] == value:
                source = other.arguments[1]
                if source.type == x.type and is_known(source) and variables[0] not in source.free:
                    return ops.builtin("list2set", SetType(value.type), source)
    return None


def _compared_elements(test: Term) -> tuple[str, Term, Term, Term] | None:
    """The operator, the list and the two positions of ``xs[a] < xs[b]`` and its like."""
    inner = test.arguments[0] if test.kind == "not" else test
    if inner.kind != "compare" or inner.data not in (_NEGATED if test.kind == "not" else _MIRRORED):
        return None
    left, right = inner.arguments
    if not left.kind == right.kind == "element" or left.arguments[0] != right.arguments[0]:
        return None
    return _NEGATED[inner.data] if test.kind == "not" else inner.data, *left.arguments, right.arguments[1]  # type: ignore[return-value]


def _always_met(guards: Sequence[Term], meanings: dict[Term, Linear]) -> bool:
    """Whether the guards hold when each term has its meaning, a form over numbers that are not negative."""
    for guard in guards:
        forms = constraints(guard)
        for form in forms:
            total = Linear({}, form.offset)
            for term, factor in form.factors.items():
                if term not in meanings:
                    return False
                total = total.plus(meanings[term], factor)
            if total.offset > 0 or any(factor > 0 for factor in total.factors.values()):
                return False
        if not forms:
            return False
    return True


def _natural() -> Linear:
    return linear(use(fresh(INT)))


def _forbidden_step(xs: Term, conditions: Sequence[Term], equally_long: Sequence[Term]) -> str | None:
    """The operator that the conditions let hold between no element of ``xs`` and the next."""
    position = _natural()
    lengths = dict.fromkeys(
        (ops.builtin("len", INT, each) for each in (xs, *equally_long)), position.plus(_natural()).shifted(2)
    )
    for variables, guards, test in _bans(conditions):
        if not (compared := _compared_elements(test)) or compared[1] != xs or compared[0] not in _NEGATED:
            continue
        operator, _, left, right = compared
        for order, first, second in ((operator, left, right), (_MIRRORED[operator], right, left)):
            places = [(linear(first), position), (linear(second), position.shifted(1))]
            if not all(list(form.factors.values()) == [1] for form, _ in places):
                continue
            solved = [(next(iter(form.factors)), place.shifted(-form.offset)) for form, place in places]
            meanings = dict(solved)
            consistent = all(meanings[term] == value for term, value in solved)
            if consistent and set(meanings) == set(map(use, variables)) and _always_met(guards, lengths | meanings):
                return order
    return None


def _ordered(x: Variable, conditions: Sequence[Term], is_known: IsKnown) -> Term | None:
    elements = rearranged(x, conditions, is_known)
    step = _forbidden_step(use(x), conditions, [elements] if elements else [])
    if step is None:
        return None
    if elements:
        ascending = ops.builtin("sort", x.type, elements)
    elif step.endswith("=") and (members := _same_members(x, conditions, is_known)):
        ascending = ops.builtin("set2list", x.type, members)
    else:
        return None
    return ascending if step[0] == ">" else ops.builtin("reverse", x.type, ascending)


def _tabulated(x: Variable, conditions: Sequence[Term], is_known: IsKnown) -> Term | None:
    """The list, from its length and a formula for each element. It is undefined if a guard skips a position."""
    length = ops.builtin("len", INT, use(x))
    size = _equal_to(length, conditions, is_known)
    for variables, guards, test in _bans(conditions) if size else ():
        index = variables[0]
        for own, other in _sides(test, "!=") if size and len(variables) == 1 else ():
            if own.kind == "element" and own.arguments == (use(x), use(index)):
                element = replace(conditional(connect("and", guards), other, undefined(own.type)), length, size)
                listed = ops.gather(fresh(INT), index, ops.interval(constant(0), size), TRUE, element)
                if is_known(listed):
                    return listed
    return None


def _equal_to(term: Term, conditions: Sequence[Term], is_known: IsKnown) -> Term | None:
    pairs = (pair for condition in conditions for pair in _sides(condition, "=="))
    return next((other for own, other in pairs if own == term and is_known(other)), None)


def built_values(x: Variable, conditions: Sequence[Term], is_known: IsKnown) -> Term | None:
    """A list of the one value that the conditions leave for ``x``."""
    value = None
    if isinstance(x.type, ListType):
        value = _ordered(x, conditions, is_known) or _tabulated(x, conditions, is_known)
    elif isinstance(x.type, TupleType | RecordType):
        parts = [_equal_to(ops.component(use(x), at), conditions, is_known) for at in range(len(part_types(x.type)))]
        value = ops.sequence(x.type, [part for part in parts if part]) if all(parts) else None
    return value and ops.sequence(ListType(x.type), [value])


def shortcut(variables: Sequence[Variable], conditions: Sequence[Term]) -> Term | None:
    """A linear form of a search among all pairs of one list, for two that are out of order or equal."""
    *guards, test = conditions
    if len(variables) != 2 or not (compared := _compared_elements(test)):
        return None
    operator, xs, left, right = compared
    if {left, right} != set(map(use, variables)) or xs.kind != "variable" or holds_reals(xs.type):
        return None
    size = ops.builtin("len", INT, xs)
    for order, first, second in ((operator, left, right), (_MIRRORED[operator], right, left)):
        # A pair of one position with itself changes nothing where the operator is strict.
        gaps = (1, 0) if order in ("<", ">") else (1,)
        if not any(_are_all_pairs(guards, first, second, size, gap) for gap in gaps):
            continue
        if order == "==":
            return compare("<", ops.builtin("len", INT, ops.builtin("distinct", xs.type, xs)), size)
        neighbour = replace(test, second, arithmetic("+", first, constant(1)))
        return ops.search(first.data, ops.interval(constant(0), arithmetic("-", size, constant(1))), neighbour)
    return None


def _are_all_pairs(guards: Sequence[Term], first: Term, second: Term, size: Term, gap: int) -> bool:
    """Whether the guards say exactly ``0 <= first``, ``first + gap <= second`` and ``second < size``."""
    low = _natural()
    high = low.plus(_natural()).shifted(gap)
    needed = [
        compare("<=", constant(0), first),
        compare("<=", arithmetic("+", first, constant(gap)), second),
        compare("<", second, size),
    ]
    stated = [form for guard in guards for form in constraints(guard)]
    meanings = {first: low, second: high, size: high.plus(_natural()).shifted(1)}
    return all(constraints(each)[0] in stated for each in needed) and _always_met(guards, meanings)
