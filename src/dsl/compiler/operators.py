"""Python for comparisons, arithmetic and indexing. What is known about a loop's counter saves tests at run time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from expecto_tasks.dsl.compiler.linear import linear
from expecto_tasks.dsl.compiler.terms import Term, constant, use
from expecto_tasks.dsl.compiler.terms import arithmetic as combine
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.runtime.comparison import equality, inclusion
from expecto_tasks.dsl.runtime.meter import SMALL_BITS, toll
from expecto_tasks.dsl.types import INT, REAL, STRING, ListType, Type
from expecto_tasks.dsl.values import holds_reals, part_types

if TYPE_CHECKING:
    from expecto_tasks.dsl.compiler.emitter import Emitter

_ONE_DIGIT = 2**30 - 1
"""CPython divides by a number up to this in one pass."""

_NATURAL = frozenset({"len", "abs", "ord", "count", "tally", "cardinality", "isqrt", "gcd"})
_SHORT = frozenset({"len", "ord", "count", "tally", "indexof"})


class Facts:
    """The least and the greatest value of each counter and binding, in the order of their declaration."""

    def __init__(self) -> None:
        self._ranges: dict[Variable, tuple[Term, Term | None]] = {}

    def equate(self, variable: Variable, value: Term) -> None:
        if value.type == INT:
            self._note(variable, value, value)

    def count(self, variable: Variable, low: Term, high: Term | None) -> None:
        self._note(variable, low, high and combine("-", high, constant(1)))

    def forget(self, variable: Variable) -> None:
        """Planning copies terms, so a variable can be declared again."""
        self._ranges.pop(variable, None)

    def _note(self, variable: Variable, least: Term, greatest: Term | None) -> None:
        self.forget(variable)
        self._ranges[variable] = least, greatest

    def at_least(self, term: Term, least: int, effort: int = 4) -> bool:
        form = linear(term)
        for variable, (low, high) in reversed(self._ranges.items()):
            if (factor := form.factors.get(use(variable))) and (end := low if factor > 0 else high):
                form = form.without(variable).plus(linear(end), factor)
        rest = [(part, factor) for part, factor in form.factors.items() if factor]
        if len(rest) == 1 and rest[0][0].is_native("max of two") and rest[0][1] == 1 and effort:
            return any(self.at_least(part, least - form.offset, effort - 1) for part in rest[0][0].arguments)
        return form.offset >= least and all(factor > 0 and self._is_natural(part, effort) for part, factor in rest)

    def _is_natural(self, term: Term, effort: int) -> bool:
        if term.kind == "arithmetic" and term.data in "*/" and effort:
            return all(self.at_least(part, 0, effort - 1) for part in term.arguments)
        return term.data == "%" if term.kind == "arithmetic" else term.kind == "native" and term.data.name in _NATURAL

    def is_short(self, term: Term, effort: int = 6) -> bool:
        """Whether an integer is sure to be no longer than a few machine words."""
        match term.kind:
            case "constant":
                return bool(term.data.bit_length() < 128)
            case "variable" if effort and term.data in self._ranges:
                return all(end is None or self.is_short(end, effort - 1) for end in self._ranges[term.data])
            case "arithmetic" if effort and term.data == "%":
                return self.is_short(term.arguments[1], effort - 1)
            case "arithmetic" | "if" if effort and term.data != "*":
                return all(self.is_short(part, effort - 1) for part in term.arguments[-2:])
        return term.kind == "native" and term.data.name in _SHORT


def element(emitter: Emitter, term: Term) -> str:
    base, index = term.arguments
    if emitter.facts.at_least(index, 0):
        return f"{emitter.value(base)}[{emitter.value(index)}]"
    position, again = _twice(emitter, emitter.value(index))
    return f"{emitter.value(base)}[{again} if {position} >= 0 else fail()]"


def _twice(emitter: Emitter, expression: str) -> tuple[str, str]:
    """What to write where an expression is evaluated first, and what to write for its value after that."""
    if expression.isalnum():
        return expression, expression
    name = emitter.out.name()
    return f"({name} := {expression})", name


def arithmetic(emitter: Emitter, term: Term) -> str:
    if term.data in "/%":
        return _real_division(emitter, term) if term.type == REAL else _division(emitter, term)
    left, right = (emitter.value(part) for part in term.arguments)
    if term.type == REAL:
        return f"({left} {term.data} {right})"
    short = [emitter.facts.is_short(part) for part in term.arguments]
    if term.data == "*" and not any(short):
        (left, left_again), (right, right_again) = _twice(emitter, left), _twice(emitter, right)
        product, again = _twice(emitter, f"{left} * {right}")
        paid = f"multiplied(m, {left_again}, {right_again}, {again})"
        return f"({again} if {product}.bit_length() < {SMALL_BITS} else {paid})"
    may_double = emitter.feeds_back and (term.data == "*" or not any(short))
    if (may_double or emitter.keeps) and not all(short):
        result, again = _twice(emitter, f"{left} {term.data} {right}")
        return f"({again} if {result}.bit_length() < {SMALL_BITS} else m.long({again}))"
    return f"({left} {term.data} {right})"


def _division(emitter: Emitter, term: Term) -> str:
    """Python's division is Euclidean for a positive divisor."""
    dividend, divisor = term.arguments
    operator, careful = ("//", "divide") if term.data == "/" else ("%", "remainder")
    natural = emitter.facts.at_least(divisor, 0)
    if natural and emitter.facts.is_short(divisor):
        return f"({emitter.value(dividend)} {operator} {emitter.value(divisor)})"
    left, (right, again) = emitter.atom(dividend), _twice(emitter, emitter.value(divisor))
    usual = f"{'' if natural else '0 < '}{right} < {_ONE_DIGIT}"
    return f"({left} {operator} {again} if {usual} else {careful}(m, {left}, {again}))"


def _real_division(emitter: Emitter, term: Term) -> str:
    dividend, divisor = term.arguments
    if term.data == "%":
        return f"real_remainder({emitter.value(dividend)}, {emitter.value(divisor)})"
    left, (right, again) = emitter.atom(dividend), _twice(emitter, emitter.value(divisor))
    return f"({left} / {again} if {right} else divide_reals({left}, {again}))"


def comparison(emitter: Emitter, term: Term) -> str:
    left, right = term.arguments
    negation = "not " if term.data in ("!=", "not in") else ""
    if right.kind == "interval" and term.data.endswith("in"):
        low, high, number = (emitter.atom(part) for part in (*right.arguments, left))
        return f"({negation}{low} <= {number} < {high})"
    operands = emitter.value(left), emitter.value(right)
    if term.data.endswith("in"):
        in_list = isinstance(right.type, ListType)
        is_long = in_list and right.kind != "constant" and not right.is_native("list")
        careful = holds_reals(left.type) or _is_nested(left.type) or (emitter.repeats and (is_long or toll(left.type)))
        test = inclusion(left.type, in_list) if careful else None
    elif term.data in ("==", "!="):
        literal = any(part.kind == "constant" for part in term.arguments)
        slow = not literal and (_is_nested(left.type) or (emitter.repeats and toll(left.type)))
        test = equality(left.type) if slow or (left.type != REAL and holds_reals(left.type)) else None
    else:
        test = None
        if left.type == STRING and emitter.repeats:
            operands = emitter.out.store(operands[0]), operands[1]
            emitter.out.line(f"m.fuel -= len({operands[0]}) >> 5")
    if test:
        return f"({negation}{emitter.linker.constant(test)}(m, {operands[0]}, {operands[1]}))"
    return f"({operands[0]} {term.data} {operands[1]})"


def _is_nested(type_: Type) -> bool:
    """A list of lists can hold one long list many times, so even a single comparison has to pay."""
    return any(toll(part) for part in part_types(type_))
