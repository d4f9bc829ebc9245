"""Telling a specification from an assertion, in text that does not say which it is: a reply, or a row of a file."""

import ast
import re
import textwrap
import warnings

from expecto_tasks.core.answer import Answer
from expecto_tasks.core.problem import AssertionContext
from expecto_tasks.core.replies import assertion_in, specification_in

_GAP = r"(?:\s|//[^\n]*\n|/\*.*?\*/)++"
_ENTRY = re.compile(rf"\bpredicate{_GAP}spec\b", re.DOTALL)
_PROGRAM = re.compile(rf"(?:{_GAP})?(?:predicate|function){_GAP}\w+\s*\(", re.DOTALL)
_DEFINITION = re.compile(r"^[ \t]*(?:predicate|function)[ \t]+\w+[ \t]*\(", re.MULTILINE)
_ASSERT = re.compile(r"\bassert\b")


def read_answer(text: str, context: AssertionContext) -> Answer:
    """Text that begins as a program is taken whole, so that its errors keep their places. Other text is a reply."""
    text = text.removeprefix("\ufeff")
    return Answer("specification", text) if _PROGRAM.match(text) else read_reply(text, context)


def read_reply(text: str, context: AssertionContext) -> Answer:
    """The code in ``text``, fenced or not. What is neither kind is taken for a specification, and so is invalid."""
    python = _python(text) if context.language == "python" else None
    if python and any(isinstance(node, ast.Assert) for node in ast.walk(python)):
        return Answer("assertion", textwrap.dedent(text).strip())
    if python and _is_condition(python, context):
        return Answer("assertion", f"assert (\n{textwrap.dedent(text).strip()}\n)")
    if _ASSERT.search(text) and not (_ENTRY.search(text) or _DEFINITION.search(text)):
        return Answer("assertion", assertion_in(text, context.language) or text)
    return Answer("specification", specification_in(text) or text)


def _python(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(textwrap.dedent(text).strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_condition(module: ast.Module, context: AssertionContext) -> bool:
    """An assertion without the word: one expression about the output."""
    names = {node.id for node in ast.walk(module) if isinstance(node, ast.Name)}
    return [type(node) for node in module.body] == [ast.Expr] and context.names[-1] in names
