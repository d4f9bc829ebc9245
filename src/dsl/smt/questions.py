"""How each question of the checker is put to z3."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import z3

from expecto_tasks.dsl import nodes
from expecto_tasks.dsl.runtime.undefined import Deferred, LimitReached
from expecto_tasks.dsl.smt.encoder import Encoder
from expecto_tasks.dsl.smt.logic import Formula, negated
from expecto_tasks.dsl.smt.queries import Query, Refusal
from expecto_tasks.dsl.smt.samples import Evaluate
from expecto_tasks.dsl.smt.search import search
from expecto_tasks.dsl.smt.session import Session
from expecto_tasks.dsl.smt.sorts import Inexpressible
from expecto_tasks.dsl.smt.symbolic import Dependencies, Value, known, undefined
from expecto_tasks.dsl.verdict import Outcome, Reason, Verdict

# Refutation and consistency are asked of every candidate in a search, and a proof that is slow to come seldom comes.
_SEARCH_SHARE = 8

T = TypeVar("T")


class Question:
    def __init__(self, program: nodes.Program, evaluate: Evaluate, limit: int, uninterpreted: bool) -> None:
        entry = program.definition(nodes.ENTRY)
        assert entry is not None
        self.session = Session(evaluate, limit, uninterpreted)
        self.encoder = Encoder(self.session, program)
        self.types = entry.type.parameters
        self._entry = nodes.Name(entry.name, type=entry.type, target=entry)

    def spec(self, arguments: Sequence[Value]) -> Value:
        return self.encoder.calls.call(self._entry, arguments)

    def spec_of(self, arguments: Sequence[Any]) -> Value:
        pairs = zip(self.types, arguments, strict=True)
        return self.spec(
            [undefined(type_) if isinstance(item, Deferred) else known(type_, item) for type_, item in pairs]
        )

    def possible(self, formula: Formula, about: Value, every_choice: bool = False) -> bool | None:
        if isinstance(formula, bool):
            return formula
        answer = Query(self.session, formula, about.dependencies, every_choice).confirmed()
        return None if answer is Refusal.GAVE_UP else answer is not Refusal.IMPOSSIBLE

    def within_limits(self, work: Callable[[], T]) -> T | None:
        try:
            return self.encoder.calls.at_any_depth(work)
        except (LimitReached, Inexpressible, z3.Z3Exception):  # z3 raises for terms of theories that it cannot combine.
            return None


def decide(program: nodes.Program, arguments: Sequence[Any], evaluate: Evaluate, limit: int) -> Verdict:
    question = Question(program, evaluate, limit, uninterpreted=False)
    session = question.session

    def judge() -> tuple[Outcome, Reason | None]:
        value = question.spec_of(arguments)
        true = question.possible(value.true, value)
        if true is not False:
            return ("accept", None) if true else ("unknown", "limit")
        gap = value.defined is not True and question.possible(negated(value.false), value, every_choice=True)
        if gap is False:
            return "reject", None
        return "unknown", "limit" if gap is None else "informal" if session.met_informal else "undefined"

    outcome, reason = question.within_limits(judge) or ("unknown", "limit")
    return Verdict(outcome, reason, min(session.work, limit))


def refutes(program: nodes.Program, arguments: Sequence[Any], evaluate: Evaluate, limit: int) -> bool:
    question = Question(program, evaluate, limit // _SEARCH_SHARE, uninterpreted=True)

    def is_always_false() -> bool:
        value = question.spec_of(arguments)
        query = Query(question.session, negated(value.false), value.dependencies, every_choice=True)
        return query.confirmed() is Refusal.IMPOSSIBLE

    return bool(question.within_limits(is_always_false))


def can_be(wanted: bool, program: nodes.Program, evaluate: Evaluate, limit: int) -> bool | None:
    """Whether some arguments, and some meaning of the informal definitions, give ``spec`` that value."""
    question = Question(program, evaluate, limit // _SEARCH_SHARE, uninterpreted=True)

    def goal(arguments: Sequence[Value]) -> tuple[Formula, Dependencies]:
        value = question.spec(arguments)
        return value.true if wanted else value.false, value.dependencies

    found = question.within_limits(lambda: search(question.encoder, question.types, goal))
    return None if found is None or found is Refusal.GAVE_UP else found is not Refusal.IMPOSSIBLE
