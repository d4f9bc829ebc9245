"""A program's text cut into its definitions, so that they can be merged and pruned as they were written."""

from dataclasses import dataclass

from expecto_tasks.dsl import nodes
from expecto_tasks.dsl.parser import parse_program
from expecto_tasks.dsl.scopes import free_names


@dataclass(frozen=True, slots=True)
class SourceDefinition:
    """``uses`` holds the names that no parameter or variable binds: other definitions, builtins, and mistakes."""

    name: str
    source: str
    informal: bool
    description: str | None
    uses: frozenset[str]


def split_definitions(text: str) -> list[SourceDefinition]:
    """The definitions in the order written, without the comments between them. Only syntax is checked."""
    return [_cut(definition, text) for definition in parse_program(text).definitions]


def _cut(definition: nodes.Definition, text: str) -> SourceDefinition:
    return SourceDefinition(
        definition.name,
        text[definition.span.start : definition.span.end],
        definition.kind == "informal",
        definition.description,
        frozenset(use.name for use in free_names(definition)),
    )
