"""The key under which a routine remembers a result."""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import TYPE_CHECKING

from expecto_tasks.dsl.compiler.terms import Routine
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.runtime.meter import toll
from expecto_tasks.dsl.types import REAL, STRING, FunctionType, MapType, Type
from expecto_tasks.dsl.values import part_types

if TYPE_CHECKING:
    from expecto_tasks.dsl.compiler.emitter import Emitter


def memo_key(emitter: Emitter, routine: Routine, names: Sequence[str], lazy: Set[Variable]) -> tuple[str, list[str]]:
    """The expression for the key, and the names that it holds by their address.

    A contract promises one result for equal arguments, so its key holds values. Other routines need only be right,
    and take an address where hashing would be slow, or where equal values can behave differently.
    """
    parts, kept = [emitter.linker.constant(routine)], []
    for parameter, name in zip(routine.parameters, names, strict=True):
        pay = toll(parameter.type)
        is_given = parameter in (routine.unchanged or ()) or parameter in lazy
        if routine.strict:
            by_value = True
        elif parameter.type == REAL:
            parts.append(f"{name} or repr({name})")
            continue
        else:
            by_value = _equal_is_same(parameter.type) and (parameter.type == STRING or not (pay and is_given))
        if by_value and pay and not is_given:  # A string remembers its hash.
            emitter.out.line(f"{emitter.linker.constant(pay)}(m, {name})")
        parts.append(name if by_value else f"id({name})")
        kept += [] if by_value else [name]
    return f"({', '.join(parts)},)", kept


def _equal_is_same(type_: Type) -> bool:
    """Zeros have a sign, and maps an order."""
    if type_ == REAL or isinstance(type_, MapType | FunctionType):
        return False
    return all(map(_equal_is_same, part_types(type_)))
