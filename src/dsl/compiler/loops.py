"""Python for the loops. Each pays ahead for a block of rounds, so that a round itself does no accounting."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from expecto_tasks.dsl.compiler.terms import TRUE, Term, constant
from expecto_tasks.dsl.runtime.meter import BLOCK
from expecto_tasks.dsl.types import STRING, ListType, Scalar, Type

if TYPE_CHECKING:
    from expecto_tasks.dsl.compiler.emitter import Emitter

_ROUND_WORK = 3
_NUMBER_WORK = 8
"""For the memory of one more number in a list."""


class Rounds(NamedTuple):
    """What a loop runs over, and the work to give back if it stops early at ``{x}``."""

    iterable: str
    refund: str | None = None


def _paid(emitter: Emitter, iterable: str, count: str, cost: int) -> str:
    out = emitter.out
    rounds, size = out.name(), out.store(count)
    out.line(f"if {size} > {BLOCK}: {rounds} = m.paced({iterable}, {size}, {cost})")
    with out.block("else"):
        out.line(f"{rounds} = {iterable}")
        out.line(f"m.fuel = fuel = m.fuel - {size} * {cost}")
        out.line("if fuel < 0: raise LimitReached")
    return rounds


def _all_of(emitter: Emitter, source: Term, cost: int) -> str:
    if source.kind != "interval":
        xs = emitter.atom(source)
        return _paid(emitter, xs, f"len({xs})", cost)
    low, high = (emitter.atom(end) for end in source.arguments)
    return _paid(emitter, f"range({low}, {high})", f"{high} - {low} if {high} > {low} else 0", cost)


def _some_of(emitter: Emitter, source: Term, cost: int) -> Rounds:
    out = emitter.out
    if source.kind == "interval":
        low, high = (emitter.atom(end) for end in source.arguments)
        return Rounds(f"m.span({low}, {high}, {cost})", f"({high} - {{x}} - 1 & {BLOCK - 1}) * {cost}")
    if source.kind == "candidates":
        assert isinstance(source.type, ListType)
        domain, type_ = emitter.atom(source.arguments[0]), emitter.linker.constant(source.type.element)
        return Rounds(f"candidates(m, {domain}, {type_}, {cost}, {source.data})")
    xs = emitter.atom(source)
    rest = out.store(f"iter({xs})")
    return Rounds(_paid(emitter, rest, f"len({xs})", cost), f"({rest}.__length_hint__() & {BLOCK - 1}) * {cost}")


@contextmanager
def _looping(emitter: Emitter, term: Term, iterable: str) -> Iterator[str]:
    """The header of the loop for a term, whose last variable is the element. Gives the name of that."""
    source, x = term.arguments[0], term.binds[-1]
    name = target = emitter.declare(x)
    if source.kind == "interval":
        emitter.facts.count(x, *source.arguments)
    else:
        emitter.facts.forget(x)
    if len(term.binds) > 1 and any(term.binds[0] in part.free for part in term.inner):
        emitter.facts.count(term.binds[0], constant(0), None)
        target, iterable = f"{emitter.declare(term.binds[0])}, {name}", f"enumerate({iterable})"
    before = emitter.repeats, emitter.feeds_back, emitter.keeps
    emitter.repeats, emitter.keeps = True, term.kind == "gather"
    emitter.feeds_back |= term.kind == "fold"
    with emitter.out.block(f"for {target} in {iterable}"):
        yield name
    emitter.repeats, emitter.feeds_back, emitter.keeps = before


def _cost(term: Term) -> int:
    return _ROUND_WORK + sum(part.weight for part in term.inner)


def _memory(type_: Type) -> int:
    return _NUMBER_WORK if isinstance(type_, Scalar) else 2 * _NUMBER_WORK


def listed_interval(emitter: Emitter, term: Term) -> str:
    return f"tuple({_all_of(emitter, term, _NUMBER_WORK)})"


def gather(emitter: Emitter, term: Term) -> str:
    out = emitter.out
    source, test, element = term.arguments
    iterable = _all_of(emitter, source, _cost(term) + _memory(element.type))
    gathered = out.store("[]")
    with _looping(emitter, term, iterable):
        if test != TRUE:
            out.line(f"if not {emitter.value(test)}: continue")
        out.line(f"{gathered}.append({emitter.value(element)})")
    return f"''.join({gathered})" if term.type == STRING else f"tuple({gathered})"


def fold(emitter: Emitter, term: Term) -> str:
    source, first, step = term.arguments
    iterable = _all_of(emitter, source, _cost(term))
    start = emitter.value(first)
    accumulator = emitter.declare(term.binds[1])
    emitter.out.line(f"{accumulator} = {start}")
    with _looping(emitter, term, iterable):
        emitter.out.line(f"{accumulator} = {emitter.value(step)}")
    return accumulator


def search(emitter: Emitter, term: Term) -> str:
    out = emitter.out
    source, fallback, _ = term.arguments
    found, doubt = out.name(), out.name()
    if fallback.kind == "constant" or not emitter.is_partial(source):
        _seek(emitter, term, _some_of(emitter, source, _cost(term)), found, doubt)
        return found
    out.line(f"{found} = False")
    with out.block("try"):
        rounds = _some_of(emitter, source, _cost(term))
    out.line(f"except UNDEFINED as error: {found} = m.caught(None, error)")
    with out.block(f"if {found}"):
        out.line(f"{found} = {emitter.value(fallback)}")
    with out.block("else"):
        _seek(emitter, term, rounds, found, doubt)
    return found


def _seek(emitter: Emitter, term: Term, rounds: Rounds, found: str, doubt: str) -> None:
    out = emitter.out
    out.line(f"{doubt} = None")
    with _looping(emitter, term, rounds.iterable) as x:
        with out.block("try"), out.block(f"if {emitter.value(term.arguments[-1])}"):
            if rounds.refund:
                out.line(f"m.fuel += {rounds.refund.format(x=x)}")
            out.line(f"{found} = True")
            out.line("break")
        out.line(f"except UNDEFINED as error: {doubt} = m.caught({doubt}, error)")
        if term.arguments[0].kind == "candidates":
            out.line(f"except (TypeError, AttributeError) as error: excuse({x}, error)")
    with out.block("else"):
        out.line(f"if {doubt}: raise Undefined({doubt})")
        out.line(f"{found} = False")


def collect(emitter: Emitter, term: Term) -> str:
    out = emitter.out
    rounds = _some_of(emitter, term.arguments[0], _cost(term) + _NUMBER_WORK)
    values, doubt = out.store("[]"), out.name()
    out.line(f"{doubt} = None")
    with out.block("try"), _looping(emitter, term, rounds.iterable) as x:
        with out.block("try"):
            out.line(f"if {emitter.value(term.arguments[-1])}: {values}.append({x})")
        out.line(f"except UNDEFINED as error: {doubt} = m.caught({doubt}, error)")
    out.line(f"except Undefined as error: {doubt} = m.caught({doubt}, error)")
    return f"Solutions({values}, {doubt})"
