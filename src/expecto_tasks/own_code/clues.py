"""What tells which inputs are worth trying: constants in a specification and in doctests, and bounds on the inputs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from expecto_tasks.dsl import nodes
from expecto_tasks.dsl.checker import Checker

_MIRRORED = {"<": ">", "<=": ">=", "==": "==", ">=": "<=", ">": "<"}
_LARGEST = 1e100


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


def clues_in(checker: Checker, examples: Iterable[Any]) -> Clues:
    """``examples`` are inputs as the checker takes them."""
    parts = list(nodes.walk(*(part for definition in checker.program.definitions for part in definition.expressions())))
    numbers = {number for part in parts if (number := _number(part)) is not None}
    texts = {p.value for p in parts if isinstance(p, nodes.Constant | nodes.Char) and isinstance(p.value, str)}
    shown = list(_scalars(list(examples)))
    numbers |= {value for value in shown if type(value) in (int, float) and abs(value) < _LARGEST}
    texts |= {word for value in shown if isinstance(value, str) for word in (value, *value.split())}
    entry = checker.program.definition(nodes.ENTRY)
    assert entry is not None
    bounds = dict.fromkeys(entry.parameters, Bounds())
    for subject, operator, other in _comparisons(checker.preconditions):
        variable, limit = _measured(subject), _number(other)
        if variable in bounds and variable is not None and limit is not None:
            bounds[variable] = bounds[variable].meet(operator, limit)
    return Clues(tuple(sorted(numbers)), tuple(sorted(texts - {""})), tuple(bounds.values()))


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple | set):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _scalars(part)
    else:
        yield value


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
        case nodes.Constant(value=int(value) | float(value)) if not isinstance(value, bool) and abs(value) < _LARGEST:
            return value
        case nodes.Unary(operator="-", operand=operand) if (magnitude := _number(operand)) is not None:
            return -magnitude
        case nodes.Binary("^", nodes.Constant(int(base)), nodes.Constant(int(exponent))) if max(base, exponent) <= 64:
            return int(base**exponent)
    return None
