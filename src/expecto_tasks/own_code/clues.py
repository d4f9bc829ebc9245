"""What a specification tells about the inputs worth trying: its constants, and the bounds in its preconditions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from expecto_tasks.dsl import nodes
from expecto_tasks.dsl.checker import Checker

_MIRRORED = {"<": ">", "<=": ">=", "==": "==", ">=": "<=", ">": "<"}


@dataclass(frozen=True)
class Bounds:
    """Of an input that is a number, or else of its length. Both ends are included."""

    low: float | None = None
    high: float | None = None

    def meet(self, operator: str, limit: float) -> "Bounds":
        step = 1 if isinstance(limit, int) else 0
        low = {">": limit + step, ">=": limit, "==": limit}.get(operator)
        high = {"<": limit - step, "<=": limit, "==": limit}.get(operator)
        lows, highs = ([end for end in ends if end is not None] for ends in ((self.low, low), (self.high, high)))
        return Bounds(max(lows, default=None), min(highs, default=None))


@dataclass(frozen=True)
class Clues:
    numbers: tuple[float, ...]
    texts: tuple[str, ...]
    bounds: tuple[Bounds, ...]
    """One for each parameter of the entry."""


def clues_in(checker: Checker) -> Clues:
    parts = list(nodes.walk(*(part for definition in checker.program.definitions for part in definition.expressions())))
    numbers = {number for part in parts if (number := _number(part)) is not None}
    texts = {p.value for p in parts if isinstance(p, nodes.Constant | nodes.Char) and isinstance(p.value, str)}
    entry = checker.program.definition(nodes.ENTRY)
    assert entry is not None
    bounds = dict.fromkeys(entry.parameters, Bounds())
    for subject, operator, other in _comparisons(checker.preconditions):
        variable, limit = _measured(subject), _number(other)
        if variable in bounds and variable is not None and limit is not None:
            bounds[variable] = bounds[variable].meet(operator, limit)
    return Clues(tuple(sorted(numbers)), tuple(sorted(texts - {""})), tuple(bounds.values()))


def _comparisons(conjuncts: Iterable[nodes.Expr]) -> Iterator[tuple[nodes.Expr, str, nodes.Expr]]:
    """Each comparison that must hold, read from both sides."""
    for conjunct in conjuncts:
        if isinstance(conjunct, nodes.And):
            yield from _comparisons(conjunct.operands)
        elif isinstance(conjunct, nodes.Compare):
            for operator, (left, right) in zip(conjunct.operators, pairwise(conjunct.operands), strict=True):
                if operator in _MIRRORED:
                    yield left, operator, right
                    yield right, _MIRRORED[operator], left


def _measured(node: nodes.Expr) -> nodes.Variable | None:
    match node:
        case nodes.Name(target=nodes.Variable() as variable):
            return variable
        case nodes.Call(function=nodes.Name(name="len" | "cardinality", target=None), arguments=[argument]):
            return _measured(argument)
    return None


def _number(node: nodes.Expr) -> float | None:
    """The value of a finite literal, with a sign or as a small power such as ``10 ^ 9``."""
    match node:
        case nodes.Constant(value=int(value) | float(value)) if not isinstance(value, bool) and abs(value) < 1e100:
            return value
        case nodes.Unary(operator="-", operand=operand) if (magnitude := _number(operand)) is not None:
            return -magnitude
        case nodes.Binary("^", nodes.Constant(int(base)), nodes.Constant(int(exponent))) if max(base, exponent) <= 64:
            return int(base**exponent)
    return None
