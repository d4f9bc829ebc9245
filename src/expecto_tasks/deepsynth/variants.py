"""The programs one step away from a given one: the likeliest wrong answers, which tests should tell from it."""

from collections.abc import Iterator, Sequence
from itertools import product

from expecto_tasks.core.deepcoder import OPERATIONS, Kind, Operation, Program, Statement, operation

# Slips that the language cannot express, but that someone who writes Python makes.
_SLIPS = (
    *(operation(f"MAP,//{n}", ("LIST",), "LIST", f"[x // {n} for x in {{0}}]") for n in (2, 3, 4)),
    *(operation(f"FILTER,{op}0", ("LIST",), "LIST", f"[x for x in {{0}} if x {op} 0]") for op in (">=", "<=")),
    *(operation(f"COUNT,{op}0", ("LIST",), "INT", f"sum(x {op} 0 for x in {{0}})") for op in (">=", "<=")),
    operation("TAKE+1", ("INT", "LIST"), "LIST", "{1}[:{0} + 1]"),
    operation("DROP+1", ("INT", "LIST"), "LIST", "{1}[{0} + 1:]"),
)
_SAME = {kind: operation("SAME", (kind,), kind, "{0}") for kind in ("LIST", "INT")}


def variants(program: Program) -> Iterator[Program]:
    """With one statement's operation or operands changed, one statement skipped, or one more at the end."""
    yield from shortcuts(program)
    for place, original in enumerate(program.statements):
        kinds = program.kinds[: len(program.inputs) + place]
        for other in (*OPERATIONS.values(), *_SLIPS):
            if other.result != original.operation.result:
                continue
            for operands in operand_choices(other, kinds):
                is_near = other == original.operation or set(operands) <= set(original.operands)
                if is_near and (other, operands) != original:
                    yield _with(program, place, Statement(other, operands))
    last = len(program.kinds) - 1
    for other in OPERATIONS.values():
        if other.parameters == (program.kinds[last],) == (other.result,):
            yield program.then(Statement(other, (last,)))


def shortcuts(program: Program) -> Iterator[Program]:
    """With an earlier value in the place of one statement. If one of these behaves the same, that statement is dead."""
    for place, (replaced, _) in enumerate(program.statements):
        same = _SAME[replaced.result]
        for operands in operand_choices(same, program.kinds[: len(program.inputs) + place]):
            yield _with(program, place, Statement(same, operands))


def operand_choices(operation: Operation, kinds: Sequence[Kind]) -> list[tuple[int, ...]]:
    return list(product(*([n for n, kind in enumerate(kinds) if kind == wanted] for wanted in operation.parameters)))


def _with(program: Program, place: int, statement: Statement) -> Program:
    return Program(program.inputs, (*program.statements[:place], statement, *program.statements[place + 1 :]))
