"""The Python functions of one program. Each is compiled when it is first called."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from expecto_tasks.dsl.compiler.calls import CallGraph
from expecto_tasks.dsl.compiler.emitter import Emitter, Variant
from expecto_tasks.dsl.compiler.hoisting import hoist
from expecto_tasks.dsl.compiler.lowering import Lowering, Scope
from expecto_tasks.dsl.compiler.planning import plan
from expecto_tasks.dsl.compiler.terms import Routine, Term, use
from expecto_tasks.dsl.nodes import Definition, Program, Variable
from expecto_tasks.dsl.runtime import arithmetic, domains
from expecto_tasks.dsl.runtime.choices import Solutions
from expecto_tasks.dsl.runtime.meter import Meter
from expecto_tasks.dsl.runtime.trampoline import run_deep
from expecto_tasks.dsl.runtime.undefined import UNDEFINED, Deferred, LimitReached, Undefined, fail
from expecto_tasks.dsl.stack import make_room
from expecto_tasks.dsl.types import FunctionType, Type
from expecto_tasks.dsl.values import part_types

_NESTED_BY_INLINING = 500
"""A long chain of ``var`` statements or calls makes a deep term out of shallow source."""

_PYTHON = (abs, enumerate, id, iter, len, max, min, object, ord, range, repr, tuple, AttributeError, TypeError)
_RUNTIME = (
    *(Deferred, LimitReached, Solutions, Undefined, fail, domains.candidates, domains.excuse),
    *(arithmetic.divide, arithmetic.remainder, arithmetic.multiplied),
    *(arithmetic.divide_reals, arithmetic.real_remainder, arithmetic.real_power),
)


class Namespace:
    """Links generated functions to each other and to their constants. In a ``deep`` one, all are generators."""

    def __init__(self, deep: bool, lock: threading.RLock) -> None:
        self.deep = deep
        self._lock = lock
        self._globals: dict[str, Any] = {known.__name__: known for known in (*_PYTHON, *_RUNTIME)}
        self._globals.update(UNDEFINED=UNDEFINED, __builtins__={})
        self._functions: dict[Variant, str] = {}
        self._constants: dict[int, str] = {}
        self._compiled: dict[Variant, Callable[..., Any]] = {}

    def constant(self, value: Any) -> str:
        if value is True or value is False or (type(value) is int and value.bit_length() < 64):
            return f"({value})" if value < 0 else str(value)
        if id(value) not in self._constants:
            name = f"k{len(self._globals)}"
            self._globals[name] = value
            self._constants[id(value)] = name
        return self._constants[id(value)]

    def function(self, variant: Variant) -> str:
        if variant not in self._functions:
            name = f"f{len(self._globals)}"
            self._globals[name] = lambda *arguments: self.compiled(variant)(*arguments)
            self._functions[variant] = name
        return self._functions[variant]

    def compiled(self, variant: Variant) -> Callable[..., Any]:
        with self._lock:
            if variant not in self._compiled:
                name = self.function(variant)
                exec(compile(self._source(variant, name), "<specification>", "exec"), self._globals)
                self._compiled[variant] = self._globals[name]
            return self._compiled[variant]

    def _source(self, variant: Variant, name: str) -> str:
        try:
            return Emitter(self, variant).function(name)
        except RecursionError:
            if not self.deep:
                raise  # The stack may just be full of the program's own calls.
        make_room(_NESTED_BY_INLINING)
        return Emitter(self, variant).function(name)


class Module:
    def __init__(self, program: Program) -> None:
        self.graph = CallGraph(program)
        self._lock = threading.RLock()
        self._direct, self._deep = Namespace(False, self._lock), Namespace(True, self._lock)
        self._routines = {definition: self._routine_for(definition) for definition in program.definitions}

    def _routine_for(self, definition: Definition) -> Routine:
        routine = self.routine(definition.parameters, lambda lowering, scope: lowering.definition(definition, scope))
        routine.recurses = definition in self.graph.recursing
        if definition.kind == "contract":
            routine.strict, routine.unchanged = True, frozenset()
        elif _holds_functions(definition.result.type):
            return routine  # A closure belongs to one namespace, and the memo serves both.
        elif self.graph.is_recursive(definition):
            routine.unchanged = self.graph.unchanged(definition) if self.graph.profits_from_memo(definition) else None
        elif not definition.parameters or self.graph.multiplies_calls(definition):
            routine.unchanged = frozenset(definition.parameters)
        return routine

    def routine(self, parameters: Sequence[Variable], lower: Callable[[Lowering, Scope], Term]) -> Routine:
        def build() -> Term:
            scope = {parameter: use(parameter) for parameter in parameters}
            return hoist(plan(lower(Lowering(self.graph, self._routines.__getitem__), scope)))

        return Routine(parameters, build)

    def direct(self, variant: Variant) -> Callable[..., Any]:
        """The fast form, which raises ``RecursionError`` when Python's stack is full."""
        return self._direct.compiled(variant)

    def run(self, variant: Variant, meter: Meter, arguments: Sequence[Any]) -> Any:
        """Python's recursion limit belongs to the host program, so what passes it starts again on a trampoline."""
        fuel, scale, remembered = meter.fuel, meter.scale, len(meter.memo)
        try:
            return self.direct(variant)(meter, *arguments)
        except RecursionError:
            meter.rewind(fuel, scale, remembered)
        return self.run_deep(variant, meter, arguments)

    def run_deep(self, variant: Variant, meter: Meter, arguments: Sequence[Any]) -> Any:
        try:
            return run_deep(self._deep.compiled(variant)(meter, *arguments))
        except RecursionError:
            raise LimitReached from None  # The compiler itself ran out of stack.


def _holds_functions(type_: Type) -> bool:
    return isinstance(type_, FunctionType) or any(map(_holds_functions, part_types(type_)))
