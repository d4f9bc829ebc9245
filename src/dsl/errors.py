"""What can be wrong with a specification, and with the values it is given."""

from typing import Any, Self

from expecto_tasks.dsl.nodes import Span
from expecto_tasks.errors import ExpectoError

_EXCERPT_WIDTH = 120


class SpecError(ExpectoError):
    """An invalid program. ``line`` and ``column`` count from 1, and ``str`` shows the place with a caret."""

    def __init__(self, cause: str, line: int = 1, column: int = 1, excerpt: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.column = column
        self.excerpt = excerpt

    @classmethod
    def at(cls, source: str, span: Span, cause: str) -> Self:
        return cls(printable(cause), span.line, span.column, _excerpt(source, span))

    def __str__(self) -> str:
        message = f"line {self.line}, column {self.column}: {self.cause}"
        return f"{message}\n{self.excerpt}" if self.excerpt else message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.line, self.column, self.excerpt)


class ArgumentError(ExpectoError):
    """Values that do not fit the parameters of a specification."""


def printable(text: str) -> str:
    """``text`` with a mark for each character that a terminal would obey or could not show. The length is kept."""
    return "".join(char if char.isprintable() else " " if char.isspace() else "\ufffd" for char in text)


def _excerpt(source: str, span: Span) -> str:
    """The line where ``span`` begins, cut to a readable width, over a line of carets."""
    offset = span.column - 1
    text = source[span.start - offset :].partition("\n")[0].partition("\r")[0].rstrip()
    if not text:
        return ""
    if len(text) > _EXCERPT_WIDTH:
        first = max(0, offset - _EXCERPT_WIDTH // 2)
        before, after = "..." if first else "", "..." if first + _EXCERPT_WIDTH < len(text) else ""
        text = before + text[first : first + _EXCERPT_WIDTH] + after
        offset += len(before) - first
    carets = max(1, min(span.end - span.start, len(text) - offset))
    return f"    {printable(text)}\n    {' ' * offset}{'^' * carets}"
