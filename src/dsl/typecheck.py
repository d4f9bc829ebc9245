"""Name resolution and type inference, by unification over the whole program."""

import re
from collections.abc import Sequence

from expecto_tasks.dsl import nodes
from expecto_tasks.dsl.builtins import BUILTINS
from expecto_tasks.dsl.inference.advice import name_advice
from expecto_tasks.dsl.inference.constraints import Constraints
from expecto_tasks.dsl.inference.finishing import finish
from expecto_tasks.dsl.inference.rules import Rules, declare
from expecto_tasks.dsl.inference.unification import TypeTooLarge, describe
from expecto_tasks.dsl.nodes import ENTRY, Definition, Program
from expecto_tasks.dsl.scopes import uses
from expecto_tasks.dsl.stack import make_room
from expecto_tasks.dsl.suggestions import did_you_mean
from expecto_tasks.dsl.types import BOOL, Type

_RUN_ON = re.compile(r"\n[ \t]*[-+(\[]")


def check_program(program: Program, entry_types: Sequence[Type] | None = None) -> Program:
    """Annotates ``program`` in place, as ``nodes`` describes, and returns it. Raises ``SpecError`` if it is invalid.

    The parameters of the entry must have the ``entry_types``, by position, where those are given.
    """
    make_room(max((node.height for each in program.definitions for node in each.expressions()), default=0))
    state = Constraints(program.source)
    try:
        definitions = _declare_definitions(state, program.definitions)
        _check_entry(state, definitions, entry_types)
        for definition in program.definitions:
            _resolve_names(state, definition, definitions)
        for definition in program.definitions:
            _check_statements(Rules(state), definition)
        state.settle()
        finish(state, program.definitions)
    except TypeTooLarge:
        state.fail(state.place, "the type of this is too large or too deeply nested")
    program.definitions = list(definitions.values())
    return program


def _declare_definitions(state: Constraints, written: list[Definition]) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    twins = set()
    for definition in written:
        declare([*definition.parameters, definition.result])
        if definition.is_predicate:
            definition.result.type = BOOL
        earlier = definitions.setdefault(definition.name, definition)
        if earlier is definition:
            continue
        if definition.name in twins or (earlier.kind == "informal") == (definition.kind == "informal"):
            state.fail(definition.span, f"`{definition.name}` is already defined at line {earlier.span.line}")
        if not state.equate(earlier.type, definition.type):
            here, there = describe(definition.type), f"{describe(earlier.type)} at line {earlier.span.line}"
            state.fail(definition.span, f"`{definition.name}` is {here} here, but {there}")
        twins.add(definition.name)
        informal, formal = (earlier, definition) if earlier.kind == "informal" else (definition, earlier)
        formal.description = formal.description or informal.description
        definitions[definition.name] = formal
    return definitions


def _check_entry(state: Constraints, definitions: dict[str, Definition], types: Sequence[Type] | None) -> None:
    entry = definitions.get(ENTRY)
    if entry is None:
        close = next((other for other in definitions.values() if did_you_mean(ENTRY, [other.name])), None)
        cause = f"there is no predicate named `{ENTRY}`, which is the entry of a specification"
        state.fail(close.span if close else nodes.NOWHERE, f"{cause}; rename `{close.name}`" if close else cause)
    if not state.equate(entry.result.type, BOOL):
        state.fail(entry.span, f"`{ENTRY}` must be a predicate, but its result is {describe(entry.result.type)}")
    if types is None:
        return
    if len(types) != len(entry.parameters):
        wanted = f"{len(types)} parameter{'' if len(types) == 1 else 's'} ({', '.join(map(describe, types))})"
        state.fail(entry.span, f"`{ENTRY}` must have {wanted}, but has {len(entry.parameters)}")
    for parameter, type_ in zip(entry.parameters, types, strict=True):
        if not state.equate(parameter.type, type_):
            demand = f"the parameter `{parameter.name}` of `{ENTRY}` must be {describe(type_)}"
            state.fail(parameter.span, f"{demand}, but is declared {describe(parameter.type)}")


def _resolve_names(state: Constraints, definition: Definition, definitions: dict[str, Definition]) -> None:
    for use, scope in uses(definition):
        use.target = scope.get(use.name) or definitions.get(use.name)
        if use.target is not None or use.name in BUILTINS:
            continue
        if own := [let for let in definition.lets if let.variable.name == use.name]:
            advice = "; a `var` sees only the parameters and the `var`s before it"
            if _RUN_ON.search(state.source, own[0].value.span.start, use.span.end):
                advice += ", so if a new statement begins after the line break, put `;` before it"
        elif use.name == definition.result.name:
            advice = "; the result has a name only in `ensure`"
        else:
            advice = name_advice(use.name, [*BUILTINS, *definitions, *scope])
        state.fail(use.span, f"unknown name `{use.name}`{advice}")


def _check_statements(rules: Rules, definition: Definition) -> None:
    for let in definition.lets:
        declare([let.variable])
        rules.check(let.value, let.variable.type, f"the value of `{let.variable.name}`")
    for condition in definition.requires:
        rules.check(condition, BOOL, "a `require`")
    if definition.body is not None:
        rules.check(definition.body, definition.result.type, f"the body of `{definition.name}`")
    for condition in definition.ensures:
        rules.check(condition, BOOL, "an `ensure`")
