"""Comparison chains."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from expecto_tasks.dsl import nodes
from expecto_tasks.dsl.smt import builtins, operators
from expecto_tasks.dsl.smt.logic import all_of, both
from expecto_tasks.dsl.smt.symbolic import Value, dependencies_of, junction, negation, undefined
from expecto_tasks.dsl.types import BOOL

if TYPE_CHECKING:
    from expecto_tasks.dsl.smt.encoder import Encoder, Scope


def compare(encoder: Encoder, node: nodes.Compare, scope: Scope) -> Value:
    value_of = cache(lambda operand: encoder.encode(operand, scope))

    def links() -> Iterator[Value]:
        for left, symbol, right in zip(node.operands, node.operators, node.operands[1:], strict=False):
            positive = {"!=": "==", "not in": "in"}.get(symbol, symbol)
            if positive == "in" and isinstance(right, nodes.Range):
                link = _in_range(encoder, value_of(left), [value_of(end) for end in right.children()])
            elif positive == "==" and (first := _counted_list(left)) and (second := _counted_list(right)):
                link = _same_elements(encoder, left, value_of(first), value_of(second))
            else:
                link = _link(encoder, positive, value_of(left), value_of(right))
            yield link if positive == symbol else negation(link)

    return junction(True, links())


def _link(encoder: Encoder, symbol: str, left: Value, right: Value) -> Value:
    if symbol in (">", ">="):
        return _link(encoder, symbol.replace(">", "<"), right, left)

    def encode(first: Value, second: Value) -> Value | None:
        if symbol in ("<", "<="):
            return builtins.as_truth(operators.less(encoder.session, first, second, symbol == "<="))
        return builtins.as_truth(
            (operators.equal if symbol == "==" else operators.member)(encoder.session, first, second)
        )

    return encoder.strict(encoder.analysis.comparison(symbol, left.type, right.type), [left, right], encode, total=True)


def _in_range(encoder: Encoder, element: Value, ends: list[Value]) -> Value:
    """The range is never built. Unlike a chain, the test is undefined if either end is."""
    operands = [element, *ends]
    if any(operand.defined is False for operand in operands):
        return undefined(BOOL)
    at, low, *high = (operand.as_defined() for operand in operands)
    inside = junction(True, [_link(encoder, "<=", low, at), *(_link(encoder, "<=", at, end) for end in high)])
    return inside.given(all_of([operand.defined for operand in operands]), dependencies_of(operands))


def _counted_list(node: nodes.Expr) -> nodes.Expr | None:
    match node:
        case nodes.Call(nodes.Name("list2multiset", target=None), [argument]):
            return argument
    return None


def _same_elements(encoder: Encoder, call: nodes.Expr, first: Value, second: Value) -> Value:
    """``list2multiset(first) == list2multiset(second)``, which is how a permutation is written."""
    assert isinstance(call, nodes.Call)
    session = encoder.session
    if first.defined is False or second.defined is False:
        return undefined(BOOL)
    lists = [first.as_defined(), second.as_defined()]
    result = builtins.as_truth(builtins.same_elements(session, *lists))
    if result is None:
        result = _link(encoder, "==", *(encoder.apply(encoder.encode(call.function, {}), [xs]) for xs in lists))
        if result.defined is not False:
            # This adds nothing to the meaning, but tells z3 the one thing that it needs most.
            same_length = _link(encoder, "==", *(builtins.length(session, xs) for xs in lists))
            result = junction(True, [result.as_defined(), same_length]).given(result.defined, result.dependencies)
    return result.given(both(first.defined, second.defined), dependencies_of([first, second]))
