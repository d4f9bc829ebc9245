"""Source text to a syntax tree. Anything that is wrong with the text is a ``SpecError``."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lark import Lark
from lark.lexer import Lexer
from lark.parsers.lalr_analysis import Shift

from expecto_tasks.dsl.errors import SpecError
from expecto_tasks.dsl.nodes import Program
from expecto_tasks.dsl.syntax.builder import MAX_DEPTH, TOO_DEEP, Builder
from expecto_tasks.dsl.syntax.complaints import unexpected
from expecto_tasks.dsl.syntax.roles import Roles
from expecto_tasks.dsl.syntax.tokens import END, SyntaxFault, Token, tokenize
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


class _NoLexer(Lexer):
    """Tokens are fed to the parser one by one, since their reading depends on its state."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *arguments: Any) -> Iterator[Any]:
        return iter(())


@functools.cache
def _lark() -> Lark:
    grammar = (Path(__file__).parent / "syntax" / "grammar.lark").read_text("utf-8")
    options = {"start": ["program", "type"], "keep_all_tokens": True, "maybe_placeholders": False}
    return Lark(grammar, parser="lalr", lexer=_NoLexer, transformer=Builder(), **options)


def _parse(text: str, start: str) -> Any:
    if len(text) > MAX_SOURCE_LENGTH:
        raise SpecError(f"the text has {len(text):,} characters, and at most {MAX_SOURCE_LENGTH:,} are allowed")
    try:
        return _feed(tokenize(text), start)
    except SyntaxFault as fault:
        raise SpecError.at(text, fault.span, fault.cause) from None


def _feed(tokens: list[Token], start: str) -> Any:
    state: Any = _lark().parse_interactive("", start).parser_state
    accepts = functools.partial(_accepts, state.parse_conf, state.state_stack)
    roles = Roles(tokens, accepts)
    result = None
    for token in roles:
        if not accepts(token.type):
            raise unexpected(token, roles, accepts)
        if len(roles.open_brackets) > MAX_DEPTH or len(state.state_stack) > MAX_DEPTH * _STATES_PER_LEVEL:
            raise SyntaxFault(token.span, TOO_DEEP)
        result = state.feed_token(token, token.type == END)
    return result


def _accepts(table: Any, stack: list[int], terminal: str) -> bool:
    """Whether ``terminal`` can come next.

    An LALR state alone says yes too often, so the reductions are followed to the end, without touching the stack.
    lark's own ``accepts`` copies every node built so far.
    """
    depth, top = len(stack) - 1, stack[-1]
    while terminal in table.states[top]:
        action, rule = table.states[top][terminal]
        if action is Shift:
            return True
        # Only `program` has an empty rule, and after it nothing is reduced; so one state at most is above `stack`.
        below = stack[depth - len(rule.expansion)]
        depth += 1 - len(rule.expansion)
        top = table.states[below][rule.origin.name][1]
        if terminal == END and top == table.end_state:
            return True
    return False
