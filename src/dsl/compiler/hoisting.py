"""Moves what a loop would compute again in each round to a binding before it. Bindings are lazy, so this is safe."""

from collections.abc import Set

from expecto_tasks.dsl.compiler.terms import LOOPS, Term, bind, holder_for, native, negate, use
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.runtime.comparison import is_quick_key, searchable
from expecto_tasks.dsl.types import BOOL, INT, ListType, Scalar

_STAY = frozenset({"constant", "variable", "interval", "candidates"})
_SEARCHABLE = Scalar("searchable")


def hoist(term: Term) -> Term:
    if not term.costly:
        return term
    if term.kind not in LOOPS:
        return term.with_arguments([hoist(part) for part in term.arguments])
    moved: dict[Term, Variable] = {}
    inner = [_extract(part, set(term.binds), moved) for part in term.inner]
    loop = term.with_arguments([hoist(part) for part in (*term.outer, *inner)])
    for value, holder in reversed(moved.items()):
        loop = bind(holder, hoist(value), loop)
    return loop


def _extract(term: Term, varying: Set[Variable], moved: dict[Term, Variable]) -> Term:
    # What is cheap but may be undefined stays: testing a binding for that takes as long as computing it.
    if term.kind not in _STAY and term.free.isdisjoint(varying) and (term.costly or not term.partial):
        return _held(term, moved)
    if not term.arguments:
        return term
    inside = {*varying, *term.binds} if term.binds else varying
    if term.kind == "search":
        source, fallback, body = term.arguments
        return term.with_arguments([_extract(source, varying, moved), fallback, _extract(body, inside, moved)])
    parts = [_extract(part, varying, moved) for part in term.outer] + [
        _extract(part, inside, moved) for part in term.inner
    ]
    return _with_tally(term.with_arguments(parts), varying, moved)


def _held(value: Term, moved: dict[Term, Variable]) -> Term:
    if value not in moved:
        moved[value] = holder_for(value)
    return use(moved[value])


def _with_tally(term: Term, varying: Set[Variable], moved: dict[Term, Variable]) -> Term:
    """A search for a value, or its count, in a list that does not change."""
    if term.is_native("count") or term.is_native("occurs"):
        xs, x = term.arguments[:2]
    elif term.kind == "compare" and term.data.endswith("in"):
        x, xs = term.arguments
    else:
        return term
    is_plain_list = isinstance(xs.type, ListType) and is_quick_key(x.type)
    if not is_plain_list or xs.kind != "variable" or xs.data in varying:
        return term
    tally = _held(native("searchable", searchable, _SEARCHABLE, xs, cheap=True), moved)
    if term.is_native("occurs"):
        return term.with_arguments([tally, *term.arguments[1:]])
    if term.kind == "native":
        return native("tally", "{0}.count({1})", INT, tally, x)
    found = native("tally has", "({0} in {1})", BOOL, x, tally)
    return found if term.data == "in" else negate(found)
