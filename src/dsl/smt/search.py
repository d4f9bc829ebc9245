"""Finding values that meet a goal, or proving that there are none.

z3 is weak on sequences and strong on their elements, so lists are tried length by length as well as whole. The answer
is "impossible" only if every length was ruled out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import z3

from expecto_tasks.dsl.smt.logic import Formula, Term, all_of, any_of, both
from expecto_tasks.dsl.smt.models import Model, NoValue
from expecto_tasks.dsl.smt.queries import Answer, Query, Refusal
from expecto_tasks.dsl.smt.session import Session
from expecto_tasks.dsl.smt.symbolic import CHOICE, Dependencies, Parts, Value, dependencies_of
from expecto_tasks.dsl.types import INT, ListType, Type

if TYPE_CHECKING:
    from expecto_tasks.dsl.smt.encoder import Encoder

_LENGTHS_BEFORE_WHOLE = 3
_LENGTHS_AFTER_WHOLE = 12
_LONGEST = 2_000

Goal = Callable[[Sequence[Value]], tuple[Formula, Dependencies]]


class Found(NamedTuple):
    """``by_choice``: the goal is met for some choice of contract results, but perhaps not for all."""

    values: Sequence[Value]
    model: Model
    by_choice: bool


def search(encoder: Encoder, types: Sequence[Type], goal: Goal, every_choice: bool = False) -> Found | Refusal:
    session = encoder.session

    def attempt(values: Sequence[Value]) -> Found | Refusal:
        formula, dependencies = goal(values)
        if formula is False:
            return Refusal.IMPOSSIBLE
        answer = Query(session, formula, dependencies | dependencies_of(values), every_choice).confirmed()
        return answer if isinstance(answer, Refusal) else Found(values, answer, CHOICE in dependencies)

    whole = [session.fresh(type_) for type_ in types]
    if not any(map(_lists_in, whole)):
        return attempt(whole)
    lengths = Lengths(encoder, whole, goal)
    all_ruled_out = True
    for round_ in range(_LENGTHS_BEFORE_WHOLE + _LENGTHS_AFTER_WHOLE):
        chosen = lengths.another()
        if chosen is Refusal.IMPOSSIBLE and all_ruled_out:
            return chosen
        is_due = round_ == _LENGTHS_BEFORE_WHOLE or (round_ < _LENGTHS_BEFORE_WHOLE and isinstance(chosen, Refusal))
        if is_due and (found := attempt(whole)) is not Refusal.GAVE_UP:
            return found
        if isinstance(chosen, Refusal):
            break
        remaining = iter(chosen)
        found = attempt([session.fresh(type_, remaining) for type_ in types])
        if isinstance(found, Found):
            return found
        all_ruled_out &= found is Refusal.IMPOSSIBLE
    return Refusal.GAVE_UP


def fresh_result(encoder: Encoder, type_: Type, goal: Goal) -> Value:
    """A value for the solver to choose, whose lists have known lengths if the goal allows only those."""
    whole = encoder.session.fresh(type_)
    if _lists_in(whole):
        lengths = Lengths(encoder, [whole], goal)
        only = lengths.another()
        if not isinstance(only, Refusal) and lengths.another() is Refusal.IMPOSSIBLE:
            return encoder.session.fresh(type_, iter(only))
    return whole


class Lengths:
    """The lengths that the lists in ``values`` might have, short ones first, judged without the goal's quantifiers."""

    def __init__(self, encoder: Encoder, values: Sequence[Value], goal: Goal) -> None:
        # Only the lengths are asked for, so a model needs no confirming.
        with encoder.coarsely():
            self._query = Query(encoder.session, *goal(values))
        self._terms = [z3.Length(term) for value in values for term in _lists_in(value)]
        self._untried: list[Formula] = []
        self._caps = [1, 2, 4, 8, _LONGEST]
        self._forced = self._forced_lengths(encoder.session)

    def _forced_lengths(self, session: Session) -> list[list[int]] | None:
        """The lengths, if arithmetic alone leaves one possibility or none. z3 is slow to build a long sequence."""
        numbers = [session.sorts.constant(INT) for _ in self._terms]
        query = self._query.substituted(list(zip(self._terms, numbers, strict=True)))
        natural = all_of([number >= 0 for number in numbers])
        answer = query.unconfirmed(natural)
        if isinstance(answer, Refusal):
            return [] if answer is Refusal.IMPOSSIBLE else None
        lengths = [answer.value(INT, number) for number in numbers]
        if (
            max(lengths) > _LONGEST
            or query.unconfirmed(both(natural, _differ(numbers, lengths))) is not Refusal.IMPOSSIBLE
        ):
            return None
        return [lengths]

    def another(self) -> list[int] | Refusal:
        if self._forced is not None:
            return self._forced.pop() if self._forced else Refusal.IMPOSSIBLE
        for answer in self._answers():
            if isinstance(answer, Refusal):
                return answer
            try:
                lengths = [answer.value(INT, term) for term in self._terms]
            except NoValue:
                break
            if max(lengths) <= _LONGEST:
                self._untried.append(_differ(self._terms, lengths))
                return lengths
        return Refusal.GAVE_UP

    def _answers(self) -> Iterator[Answer]:
        while self._caps:
            short = all_of([term <= self._caps[0] for term in self._terms])
            answer = self._query.unconfirmed(all_of([short, *self._untried]))
            if answer is not Refusal.IMPOSSIBLE:
                yield answer
            del self._caps[0]
        yield self._query.unconfirmed(all_of(self._untried))


def _differ(terms: list[Term], numbers: list[int]) -> Formula:
    return any_of([term != number for term, number in zip(terms, numbers, strict=True)])


def _lists_in(value: Value) -> list[Term]:
    if isinstance(value.shape, Parts):
        return [term for item in value.shape.items for term in _lists_in(item)]
    return [value.shape] if isinstance(value.type, ListType) else []
