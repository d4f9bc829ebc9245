"""Source text to a syntax tree. Anything that is wrong with the text is a ``SpecError``."""

from typing import Any

from expecto_tasks.dsl.errors import SpecError
from expecto_tasks.dsl.nodes import Program
from expecto_tasks.dsl.syntax.automaton import Automaton
from expecto_tasks.dsl.syntax.builder import MAX_DEPTH, TOO_DEEP
from expecto_tasks.dsl.syntax.complaints import unexpected
from expecto_tasks.dsl.syntax.roles import Roles
from expecto_tasks.dsl.syntax.tokens import SyntaxFault, Token, tokenize
from expecto_tasks.dsl.types import Type

MAX_SOURCE_LENGTH = 100_000

# No construct holds more than this many of the parser's states open for one level of nesting.
_STATES_PER_LEVEL = 10


def parse_program(text: str) -> Program:
    """Checks syntax only. Refuses text beyond ``MAX_SOURCE_LENGTH`` characters or ``MAX_DEPTH`` levels."""
    return Program(_parse(text, "program"), text)


def parse_type(text: str) -> Type:
    """The type written as ``text``, such as ``list[tuple[int, string]]``."""
    type_: Type = _parse(text, "type").content
    return type_


def _parse(text: str, start: str) -> Any:
    if len(text) > MAX_SOURCE_LENGTH:
        raise SpecError(f"the text has {len(text):,} characters, and at most {MAX_SOURCE_LENGTH:,} are allowed")
    try:
        return _feed(tokenize(text), start)
    except SyntaxFault as fault:
        raise SpecError.at(text, fault.span, fault.cause) from None


def _feed(tokens: list[Token], start: str) -> Any:
    automaton = Automaton(start)
    roles = Roles(tokens, automaton.accepts)
    for token in roles:
        if not automaton.accepts(token.type):
            raise unexpected(token, roles, automaton.accepts)
        if len(roles.open_brackets) > MAX_DEPTH or automaton.depth > MAX_DEPTH * _STATES_PER_LEVEL:
            raise SyntaxFault(token.span, TOO_DEEP)
        automaton.feed(token)
    return automaton.result
