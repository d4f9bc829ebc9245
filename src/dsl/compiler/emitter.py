"""Writes the Python function for a routine.

``value`` writes the statements that a term needs and returns an expression for it. An undefined value is an
exception; ``try`` is free until one is raised. The meter is the first parameter of every function, ``m``.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple, Protocol

from expecto_tasks.dsl.compiler import loops, operators
from expecto_tasks.dsl.compiler.memo import memo_key
from expecto_tasks.dsl.compiler.terms import Routine, Term, in_order
from expecto_tasks.dsl.compiler.writer import Writer
from expecto_tasks.dsl.nodes import Variable

# Python allows 20 nested loops and handlers, and 200 nested brackets. Deeper terms get a function of their own.
_DEEPEST_BLOCK = 14
_DEEPEST_TERM = 40

_CALL_WORK = 30
_MEMO_WORK = 180


class Variant(NamedTuple):
    """One way to compile a routine.

    The ``lazy`` parameters may hold a ``Deferred``. The first ``packed`` ones come in one tuple, as from a closure or a
    ``Deferred``. The entry runs ``once`` in a check, so it needs no guard against slow growth.
    """

    routine: Routine
    lazy: frozenset[Variable] = frozenset()
    packed: int | None = None
    once: bool = False


class Linker(Protocol):
    deep: bool

    def constant(self, value: Any) -> str: ...
    def function(self, variant: Variant) -> str: ...


class Emitter:
    def __init__(self, linker: Linker, variant: Variant) -> None:
        self.linker = linker
        self.out = Writer()
        self.facts = operators.Facts()
        self.repeats = not variant.once
        """Whether the code being written may run many times."""
        self.feeds_back = not variant.once
        """Whether what it computes may come back as its input, so that a number can double again and again."""
        self.keeps = False
        """Whether what it computes is kept in a list, so that each long number takes memory."""
        self._variant = variant
        self._names: dict[Variable, str] = {}
        self._lazy = set(variant.lazy)
        self._depth = 0

    def function(self, name: str) -> str:
        routine, packed = self._variant.routine, self._variant.packed
        parameters = [self.declare(parameter) for parameter in routine.parameters]
        if packed is not None:
            self.out.line(f"_, {', '.join(parameters[:packed])} = closure")
            parameters = ["closure", *parameters[packed:]]
        if routine.unchanged is None:
            self._pay(routine.body.weight + _CALL_WORK)
            self.out.line(f"return {self.value(routine.body)}")
        else:
            self._memoised(routine)
        if self.linker.deep:
            self.out.line("yield")
        return "\n".join([f"def {name}({', '.join(['m', *parameters])}):", *self.out.lines])

    def _pay(self, work: int) -> None:
        self.out.line(f"m.fuel = fuel = m.fuel - {work}")
        self.out.line("if fuel < 0: raise LimitReached")

    def _memoised(self, routine: Routine) -> None:
        """An entry holds the result, or why there is none, and keeps alive the values that the key knows by address."""
        out = self.out
        key, kept = memo_key(self, routine, [self._names[parameter] for parameter in routine.parameters], self._lazy)
        out.line(f"key = {key}")
        out.line(f"kept = ({''.join(f'{name}, ' for name in kept)})" if kept else "kept = None")
        out.line("try: entry = m.memo.get(key)")
        out.line("except TypeError: key, entry = object(), None")  # A stranger has no hash.
        with out.block("if entry"):
            out.line("if entry[1]: raise Undefined(entry[1])")
            out.line("return entry[0]")
        self._pay(routine.body.weight + _MEMO_WORK)
        with out.block("try"):
            out.line(f"result = {self.value(routine.body)}")
        with out.block("except UNDEFINED as error"):
            out.line("m.memo[key] = None, m.caught(None, error), kept")
            out.line("raise")
        if routine.strict:  # Without a key, a second call would not keep to the result that the first one chose.
            out.line("if key.__class__ is object and (result.values[1:] or result.doubt): raise TypeError")
        out.line("m.memo[key] = result, None, kept")
        out.line("return result")

    def declare(self, variable: Variable) -> str:
        self._names[variable] = name = self.out.name()
        return name

    def is_partial(self, term: Term) -> bool:
        return term.partial or not self._lazy.isdisjoint(term.free)

    def atom(self, term: Term) -> str:
        return self.out.store(self.value(term))

    def value(self, term: Term) -> str:
        if term.kind == "constant":
            return self.linker.constant(term.data)
        if term.kind == "variable":
            return self._variable(term.data)
        if self._depth > _DEEPEST_TERM or self.out.indentation > _DEEPEST_BLOCK:
            function, captured = self._lifted(term, (), packed=False)
            return self._invoked(f"{function}({', '.join(['m', *captured])})")
        self._depth += 1
        expression = _RULES[term.kind](self, term)
        self._depth -= 1
        return expression

    def _invoked(self, call: str) -> str:
        return f"(yield {call})" if self.linker.deep else call

    def _variable(self, variable: Variable) -> str:
        name = self._names[variable]
        if variable not in self._lazy:
            return name
        forced = f"(yield {name}.force_deep(m))" if self.linker.deep else f"{name}.force(m)"
        return f"({name} if {name}.__class__ is not Deferred else ({name} := {forced}))"

    def _lifted(self, body: Term, parameters: Sequence[Variable], packed: bool = True) -> tuple[str, list[str]]:
        """A function of its own for ``body``, and the variables to hand it before its ``parameters``."""
        captured = in_order(body.free.difference(parameters), body)
        lazy = frozenset(self._lazy.intersection(captured).union(parameters))
        routine = Routine([*captured, *parameters], lambda: body)
        function = self.linker.function(Variant(routine, lazy, len(captured) if packed else None))
        return function, [self._names[variable] for variable in captured]

    def _lambda(self, term: Term) -> str:
        """A closure is a tuple, since a call through ``functools.partial`` would use the C stack."""
        function, captured = self._lifted(term.arguments[0], term.binds)
        return f"({function}, {', '.join(captured)})"

    def _defer(self, name: str, term: Term) -> None:
        function, captured = self._lifted(term, ())
        self.out.line("m.fuel -= 30")
        self.out.line(f"{name} = Deferred({function}, (None, {', '.join(captured)}))")

    def _attempt(self, name: str, term: Term) -> None:
        with self.out.block("try"):
            self.out.line(f"{name} = {self.value(term)}")
        self.out.line(f"except UNDEFINED as error: {name} = Deferred(None, reason=m.caught(None, error))")

    def _passed(self, term: Term, demanded: bool, harmless: bool) -> tuple[str, bool]:
        """A name for a value that may go unused, and whether it may hold a ``Deferred``.

        It is computed at once if it is ``demanded`` anyway, or if that is ``harmless`` and waits on nothing else.
        """
        if term.kind == "variable":
            return self._names[term.data], term.data in self._lazy
        if (demanded or harmless) and not self.is_partial(term):
            return self.atom(term), False
        name = self.out.name()
        waiting = [self._names[variable] for variable in in_order(term.free & self._lazy, term)]
        if not demanded and not harmless:
            self._defer(name, term)
        elif demanded or not waiting:
            self._attempt(name, term)
        else:
            with self.out.block(
                "if " + " or ".join(f"{each}.__class__ is Deferred and {each}.code" for each in waiting)
            ):
                self._defer(name, term)
            with self.out.block("else"):
                self._attempt(name, term)
        return name, True

    def _bind(self, term: Term) -> str:
        while term.kind == "bind":
            (variable,), (value, term) = term.binds, term.arguments
            name, lazy = self._passed(value, variable in term.demanded, not value.costly)
            self._names[variable] = name
            (self._lazy.add if lazy else self._lazy.discard)(variable)
            self.facts.equate(variable, value)
        return self.value(term)

    def _arguments(self, terms: Sequence[Term], demanded: Sequence[bool]) -> list[tuple[str, bool]]:
        """An argument is put off only if it may not end: a ``Deferred`` is of no use as the key of a memo."""
        return [
            self._passed(term, wanted, not _may_not_end(term)) for term, wanted in zip(terms, demanded, strict=True)
        ]

    def _call(self, term: Term) -> str:
        routine: Routine = term.data
        if routine.strict or not any(map(self.is_partial, term.arguments)):
            passed = [(self.value(argument), False) for argument in term.arguments]
        elif any(argument.kind != "variable" for argument in term.arguments):
            passed = self._arguments(term.arguments, [each in routine.body.demanded for each in routine.parameters])
        else:
            passed = self._arguments(term.arguments, [False] * len(term.arguments))
        function = self.linker.function(Variant(routine))
        if doubts := [f"{name}.__class__ is Deferred" for name, lazy in passed if lazy]:
            careful = self.linker.function(Variant(routine, frozenset(routine.parameters)))
            function = f"({careful} if {' or '.join(doubts)} else {function})"
        return self._invoked(f"{function}({', '.join(['m', *(name for name, _ in passed)])})")

    def _invoke(self, term: Term) -> str:
        closure = self.atom(term.arguments[0])
        passed = self._arguments(term.arguments[1:], [False] * len(term.arguments[1:]))
        return self._invoked(f"{closure}[0]({', '.join(['m', closure, *(name for name, _ in passed)])})")

    def _native(self, term: Term) -> str:
        code = term.data.code
        operands = [self.value(operand) for operand in term.arguments]
        if isinstance(code, str):
            return code.format(*operands)
        return f"{self.linker.constant(code)}({', '.join(['m', *operands])})"

    def _not(self, term: Term) -> str:
        return f"(not {self.value(term.arguments[0])})"

    def _if(self, term: Term) -> str:
        condition = self.value(term.arguments[0])
        with self.out.aside() as then_lines:
            then = self.value(term.arguments[1])
        with self.out.aside() as else_lines:
            otherwise = self.value(term.arguments[2])
        if not then_lines and not else_lines:
            return f"({then} if {condition} else {otherwise})"
        name = self.out.name()
        self.out.attach(f"if {condition}", then_lines, f"{name} = {then}")
        self.out.attach("else", else_lines, f"{name} = {otherwise}")
        return name

    def _otherwise(self, term: Term) -> str:
        name = self.out.name()
        with self.out.block("try"):
            self.out.line(f"{name} = {self.value(term.arguments[0])}")
        with self.out.block("except UNDEFINED as error"):
            self.out.line("m.caught(None, error)")
            self.out.line(f"{name} = {self.value(term.arguments[1])}")
        return name

    def _connective(self, term: Term) -> str:
        """An undefined operand counts as neutral, and is remembered in case no other decides."""
        if any(map(self.is_partial, term.arguments[:-1])):
            return self._forgiving(term)
        written = []
        for operand in term.arguments:
            with self.out.aside() as lines:
                written.append((lines, self.value(operand)))
        if not any(lines for lines, _ in written) and len(written) < 100:
            return "(" + f" {term.kind} ".join(expression for _, expression in written) + ")"
        name, undecided = self.out.name(), "" if term.kind == "and" else "not "
        for at, (lines, expression) in enumerate(written):
            self.out.attach(f"if {undecided}{name}" if at else "if True", lines, f"{name} = {expression}")
        return name

    def _forgiving(self, term: Term) -> str:
        out = self.out
        name, doubt = out.name(), out.name()
        neutral, undecided = ("True", "") if term.kind == "and" else ("False", "not ")
        out.line(f"{doubt} = None")
        for at, operand in enumerate(term.arguments):
            with out.block(f"if {undecided}{name}") if at else nullcontext():
                if not self.is_partial(operand):
                    out.line(f"{name} = {self.value(operand)}")
                    continue
                with out.block("try"):
                    out.line(f"{name} = {self.value(operand)}")
                out.line(f"except UNDEFINED as error: {name}, {doubt} = {neutral}, m.caught({doubt}, error)")
        out.line(f"if {doubt} and {undecided}{name}: raise Undefined({doubt})")
        return name


def _may_not_end(term: Term) -> bool:
    """Whether the term itself makes a recursive call. Its variables are tested when it runs."""
    return term.recurses and term.costly


_RULES: dict[str, Callable[[Emitter, Term], str]] = {
    "not": Emitter._not,
    "and": Emitter._connective,
    "or": Emitter._connective,
    "if": Emitter._if,
    "otherwise": Emitter._otherwise,
    "native": Emitter._native,
    "call": Emitter._call,
    "invoke": Emitter._invoke,
    "lambda": Emitter._lambda,
    "bind": Emitter._bind,
    "compare": operators.comparison,
    "arithmetic": operators.arithmetic,
    "element": operators.element,
    "interval": loops.listed_interval,
    "gather": loops.gather,
    "fold": loops.fold,
    "search": loops.search,
    "collect": loops.collect,
}
