"""JSON with integers of any size, read one value at a time so that a file need not fit in memory."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from expecto_tasks.errors import ExpectoError

_CHUNK = 1 << 16
# A value that ends, or fails, this close to the end of the buffer may only have been cut there: `-Infinit`, `1.5e`.
_MARGIN = 16
_SAFE_DIGITS = 600  # Under the lowest limit that Python can be given for `int(text)`.
# Between values, also the byte-order marks that joining files leaves, and the end-of-file mark of DOS.
_BLANK = re.compile("[ \t\r\n\ufeff\x1a]*")
_UNCLOSED = "not valid JSON: the object that begins here is not closed"
_HINTS = (
    (re.compile(r"//|/\*|#"), "JSON has no comments"),
    (re.compile(r"'"), "JSON strings take double quotes"),
    (re.compile("[“”‘’]"), "JSON strings take straight double quotes"),
    (re.compile(r"True|False|None"), "JSON writes true, false and null"),
    (re.compile(r"```"), "remove the Markdown fence"),
    (re.compile("\xa0"), "this is a no-break space"),
)


class TextError(ExpectoError):
    """Text that is not well formed. Whoever knows which file or field it came from says so."""

    def __init__(self, line: int, column: int, cause: str) -> None:
        super().__init__(line, column, cause)

    def __str__(self) -> str:
        return "line {}, column {}: {}".format(*self.args)


class _RepeatedKeyError(Exception):
    pass


def parse_integer(digits: str) -> int:
    """``int(digits)`` without Python's limit of 4,300 digits, and in less than quadratic time."""
    if len(digits) <= _SAFE_DIGITS:
        return int(digits)
    if digits[0] == "-":
        return -parse_integer(digits[1:])
    half = len(digits) // 2
    scale: int = 10**half
    return parse_integer(digits[:-half]) * scale + parse_integer(digits[-half:])


def parse_json(text: str) -> Any:
    """The one value in ``text``. Raises ``TextError``."""
    try:
        value, end = _decode(text, _skip_blanks(text, 0))
        if (rest := _skip_blanks(text, end)) < len(text):
            raise json.JSONDecodeError("more text after the value", text, rest)
    except json.JSONDecodeError as error:
        raise TextError(error.lineno, error.colno, _cause(error)) from None
    return value


class JsonStream:
    """A window on a text, which moves on as values are taken from it."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer = ""
        self._at = 0
        self._line = self._column = 1
        self._ended = False
        self._largest = 0

    def looks_like_json(self) -> bool:
        self._fill(_CHUNK)
        start = _skip_blanks(self._buffer, 0)
        return self._buffer[start : start + 1] in ("[", "{")

    def rest(self) -> str:
        return self._buffer[self._at :] + self._text.read()

    def values(self, unwrap: bool, on_fault: Callable[[TextError], None] | None = None) -> Iterator[tuple[Any, int]]:
        """Each top-level value with its line or, with ``unwrap``, each item of a top-level array.

        With ``on_fault``, reading goes on after a broken object, at the next line that begins one.
        """
        while first := self._peek():
            if unwrap and first == "[":
                yield from self._items()
                continue
            try:
                yield self._value()
            except TextError as error:
                line = self._line
                if not (on_fault and self._skip_to_object()):
                    # A line that was cut short swallows the next ones, so the fault may lie before its place.
                    begins = f" (in the value that begins on line {line})" if 1 < line < error.args[0] else ""
                    raise TextError(error.args[0], error.args[1], error.args[2] + begins) from None
                # An object that was cut short swallows the start of the next, and fails only there.
                on_fault(error if error.args[0] < self._line else TextError(line, 1, _UNCLOSED))

    def _skip_to_object(self) -> bool:
        while (found := self._buffer.find("\n{", self._at)) < 0 and not self._ended:
            self._advance(max(self._at, len(self._buffer) - 1))
            self._fill(_CHUNK + 1)
        self._advance(max(found + 1, self._at))
        return found >= 0

    def _items(self) -> Iterator[tuple[Any, int]]:
        self._advance(self._at + 1)
        while self._peek() != "]":
            yield self._value()
            if self._peek() == ",":
                self._advance(self._at + 1)
            elif self._peek() != "]":
                raise self._fault(json.JSONDecodeError("Expecting ',' or ']'", self._buffer, self._at))
        self._advance(self._at + 1)

    def _value(self) -> tuple[Any, int]:
        # Looking as far ahead as the largest value so far spares most values a second attempt.
        wanted = max(_CHUNK, 2 * self._largest)
        while True:
            self._fill(wanted)
            try:
                value, end = _decode(self._buffer, self._at)
                if self._ended or end < len(self._buffer) - _MARGIN:
                    break
            except json.JSONDecodeError as error:
                cut = error.pos >= len(self._buffer) - _MARGIN or error.msg.startswith("Unterminated string")
                if self._ended or not cut:
                    raise self._fault(error) from None
            wanted = 2 * (len(self._buffer) - self._at)
        line, self._largest = self._line, max(self._largest, end - self._at)
        self._advance(end)
        return value, line

    def _peek(self) -> str:
        """Passes over blanks, and gives the next character, or nothing at the end."""
        while True:
            self._fill(1)
            self._advance(_skip_blanks(self._buffer, self._at))
            if self._at < len(self._buffer) or self._ended:
                return self._buffer[self._at : self._at + 1]

    def _fill(self, wanted: int) -> None:
        if len(self._buffer) - self._at < wanted and not self._ended:
            more = self._text.read(max(wanted, _CHUNK))
            self._buffer, self._at, self._ended = self._buffer[self._at :] + more, 0, not more

    def _advance(self, to: int) -> None:
        self._line, self._column = self._place(to)
        self._at = to

    def _place(self, position: int) -> tuple[int, int]:
        if lines := self._buffer.count("\n", self._at, position):
            return self._line + lines, position - self._buffer.rindex("\n", self._at, position)
        return self._line, self._column + position - self._at

    def _fault(self, error: json.JSONDecodeError) -> TextError:
        return TextError(*self._place(error.pos), _cause(error))


def _skip_blanks(text: str, start: int) -> int:
    blanks = _BLANK.match(text, start)
    return blanks.end() if blanks else start


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return fields


# Not strict, so that a tab or a line end typed into a string is read as itself.
_USUAL = json.JSONDecoder(object_pairs_hook=_object, strict=False)
_WITH_HUGE_INTEGERS = json.JSONDecoder(object_pairs_hook=_object, strict=False, parse_int=parse_integer)


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        try:
            return _USUAL.raw_decode(text, start)
        except json.JSONDecodeError:
            raise
        except ValueError:  # Python's limit on digits. The hook that lifts it slows down every other integer.
            return _WITH_HUGE_INTEGERS.raw_decode(text, start)
    except _RepeatedKeyError as error:
        raise json.JSONDecodeError(f"the key {error.args[0]!r} is given twice in this value", text, start) from None
    except RecursionError:
        raise json.JSONDecodeError("this value is nested too deeply", text, start) from None


def _cause(error: json.JSONDecodeError) -> str:
    text, at = error.doc, error.pos
    if at >= len(text):
        return "not valid JSON: the text ends too early"
    cause = error.msg.removesuffix(" starting at")
    hints = [hint for pattern, hint in _HINTS if pattern.match(text, at)]
    if "trailing comma" in cause:  # Python 3.13 points at the comma, and earlier versions at the bracket.
        hints.append("remove the comma")
    elif text[at] in "]}" and text[max(at - 200, 0) : at].rstrip().endswith(","):
        hints.append("remove the comma before it")
    return "; ".join([f"not valid JSON: {cause[0].lower()}{cause[1:]} at {text[at : at + 20]!r}", *hints])
