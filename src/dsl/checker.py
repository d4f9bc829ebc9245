"""A program that is ready to be checked on values. One checker can serve many threads at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from expecto_tasks.dsl.compiler.emitter import Variant
from expecto_tasks.dsl.compiler.module import Module
from expecto_tasks.dsl.decoding import decode_arguments
from expecto_tasks.dsl.evaluation import Evaluator
from expecto_tasks.dsl.nodes import ENTRY, DefinitionKind, Expr, Program
from expecto_tasks.dsl.parser import parse_program
from expecto_tasks.dsl.preconditions import lets_for, preconditions
from expecto_tasks.dsl.runtime.choices import REFUSE
from expecto_tasks.dsl.runtime.meter import Meter, start_meter
from expecto_tasks.dsl.runtime.undefined import UNDEFINED, Cause, Deferred, LimitReached, Undefined, graver, reason_of
from expecto_tasks.dsl.typecheck import check_program
from expecto_tasks.dsl.types import FunctionType, Type
from expecto_tasks.dsl.verdict import DEFAULT_LIMIT, Verdict

if TYPE_CHECKING:
    from expecto_tasks.dsl.consistency import Consistency
    from expecto_tasks.dsl.explanation import Explanation

_RERUN_WORK = 300


class Parameter(NamedTuple):
    name: str
    type: Type


class DefinitionSummary(NamedTuple):
    name: str
    kind: DefinitionKind
    type: FunctionType
    description: str | None


class Checker:
    def __init__(self, program: Program) -> None:
        """``program`` has passed the type checker."""
        entry = program.definition(ENTRY)
        assert entry is not None
        self.program = program
        self.parameters = tuple(Parameter(parameter.name, parameter.type) for parameter in entry.parameters)
        self.definitions = tuple(
            DefinitionSummary(each.name, each.kind, each.type, each.description) for each in program.definitions
        )
        self._entry = entry
        self._module = Module(program)
        self.informal = tuple(each.name for each in self._module.graph.reachable(entry) if each.kind == "informal")
        """The informal definitions that the entry reaches."""
        self._evaluator = Evaluator(self._module)
        self._routine = self._module.routine(entry.parameters, lambda lowering, scope: lowering.entry(entry, scope))

    @classmethod
    def parse(cls, text: str, entry_types: Sequence[Type] | None = None) -> Self:
        """Raises ``SpecError`` if the program is invalid, or if its entry lacks the ``entry_types``."""
        return cls(check_program(parse_program(text), entry_types))

    def check(self, *values: Any, limit: int = DEFAULT_LIMIT) -> Verdict:
        """Takes native Python values or their JSON forms, and raises ``ArgumentError`` if they do not fit."""
        return self.check_decoded(decode_arguments(self.parameters, values), limit)

    def check_decoded(self, arguments: Sequence[Any], limit: int = DEFAULT_LIMIT) -> Verdict:
        """Takes what ``decoding.decoder`` gave for each parameter, and leaves it unchanged."""
        meter = start_meter(limit)
        try:
            result = self._some_choice(meter, arguments, limit)
        except LimitReached:
            return Verdict("unknown", "limit", limit)
        work = limit - meter.left()
        if result == "solver":
            verdict = _solver().decide(self.program, arguments, self._callback(meter), meter.left())
            return verdict._replace(work=min(limit, limit - meter.left() + verdict.work))  # type: ignore[no-any-return]
        if isinstance(result, bool):
            return Verdict("accept" if result else "reject", None, work)
        return Verdict("unknown", result, work)

    def _some_choice(self, meter: Meter, arguments: Sequence[Any], limit: int) -> bool | Cause:
        """True if some choice of results for the contracts makes the entry so, and false if all do."""
        pairs = zip(self._routine.parameters, arguments, strict=True)
        variant = Variant(
            self._routine, frozenset(name for name, value in pairs if isinstance(value, Deferred)), once=True
        )
        doubt: Cause | None = None
        while True:
            try:
                if self._module.run(variant, meter, arguments):
                    return True
            except UNDEFINED as error:
                doubt = graver(doubt, reason_of(error))
            if meter.choices is None or not meter.choices.advance(meter):
                return doubt or False
            if meter.left() < limit // 2:
                return "solver"
            meter.spend(_RERUN_WORK)

    def _callback(self, meter: Meter) -> Callable[..., Any]:
        meter.choices = REFUSE
        meter.memo = {}
        return partial(self._evaluator.evaluate, meter)

    def explain(self, *values: Any, limit: int = DEFAULT_LIMIT) -> Explanation:
        """The verdict, with the clause that decides it."""
        return self.explain_decoded(decode_arguments(self.parameters, values), limit)

    def explain_decoded(self, arguments: Sequence[Any], limit: int = DEFAULT_LIMIT) -> Explanation:
        from expecto_tasks.dsl.explainer import explain

        return explain(self._entry, self._evaluator, arguments, self.check_decoded(arguments, limit), limit)

    def refutes(self, *values: Any, limit: int = DEFAULT_LIMIT) -> bool:
        """Whether the entry is false on these values whatever the informal definitions mean."""
        arguments = decode_arguments(self.parameters, values)
        verdict = self.check_decoded(arguments, limit)
        if verdict.outcome != "unknown" or not self.informal:
            return verdict.outcome == "reject"
        return bool(_solver().refutes(self.program, arguments, self._callback(start_meter(limit)), limit))

    def consistency(self, limit: int = DEFAULT_LIMIT) -> Consistency:
        """Whether the entry can be true, and whether it can be false."""
        return _solver().consistency(self.program, self._callback(start_meter(limit)), limit)  # type: ignore[no-any-return]

    @cached_property
    def preconditions(self) -> list[Expr]:
        """What the entry assumes of its inputs, where the last parameter is the output."""
        return preconditions(self._entry, max(0, len(self.parameters) - 1))

    def admits(self, *inputs: Any, limit: int = DEFAULT_LIMIT) -> bool:
        """Whether the entry says anything about these values of its first parameters; the others are its outputs.

        False only if a precondition is false or undefined, and not if it is merely too hard to evaluate.
        """
        decoded = decode_arguments(self.parameters[: len(inputs)], inputs)
        environment = dict(zip(self._entry.parameters, decoded, strict=False))
        usual = len(inputs) == len(self.parameters) - 1
        meter = start_meter(limit)
        meter.choices = REFUSE
        for condition in self.preconditions if usual else preconditions(self._entry, len(inputs)):
            try:
                if not self._evaluator.evaluate(meter, condition, environment, lets_for(self._entry, condition)):
                    return False
            except Undefined as error:
                if error.reason == "undefined":
                    return False
            except LimitReached:
                break
        return True


def _solver() -> Any:
    from expecto_tasks.dsl import smt

    return smt
