"""Finding the code in a model's reply, however it is fenced and whatever is said around it."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from typing import NamedTuple

# A word after the opening fence is its tag only if nothing follows on that line. Otherwise it begins the code.
_FENCED = re.compile(
    r"(?P<fence>`{3,}|^[ \t]*~{3,})(?:[ \t]*+[\w+#.-]*+[ \t]*+\n)?(?P<code>.*?)(?P<end>(?P=fence)[`~]*|\Z)",
    re.DOTALL | re.MULTILINE,
)
_DEFINITION = re.compile(r"(?:predicate|function)\s+(\w+)\s*\(")
_TOKEN = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\])*"|'(?:\\.[^'\n]{0,8}?|[^'\\\n])'|\w+|\S""", re.DOTALL)
_COMMENTS_AT_END = re.compile(r"(?:^[ \t]*//[^\n]*\n){1,20}[ \t]*\Z", re.MULTILINE)
_PYTHON_START = re.compile(
    r"^[ \t]*(?:assert\b|import \w|from \S+ import |def \w+\(|\w+ = |(?:if|for) .*:$)", re.MULTILINE
)
_RESULT = re.compile(r"return_value|returnValue")
_MOST_PROSE_LINES = 200


class _Block(NamedTuple):
    code: str
    closed: bool
    """Whether a fence ends it. Otherwise prose may follow the code."""


class _Definition(NamedTuple):
    name: str
    text: str

    @property
    def has_body(self) -> bool:
        return "{" in _TOKEN.findall(self.text)


def code_blocks(reply: str) -> list[str]:
    """The text of each fenced block. The last one need not be closed."""
    return [block.code for block in _blocks(_without_reasoning(reply))]


def specification_in(reply: str) -> str:
    """Every definition in the reply's code blocks, or in its text if they have none. Empty if there is none at all.

    A definition replaces the drafts of its name in earlier blocks.
    """
    text = _without_reasoning(reply)
    groups = [found for block in _blocks(text) if (found := _definitions(block))]
    chosen: list[_Definition] = []
    for group in groups or [_definitions(_Block(text.replace("```", "\n"), closed=False))]:
        named = {definition.name for definition in group}
        given = {definition.name for definition in group if definition.has_body}
        chosen = [old for old in chosen if old.name not in (given if old.has_body else named)] + group
    return "\n\n".join(definition.text for definition in chosen)


def assertion_in(reply: str, language: str) -> str:
    """The statements that assert something, after any helpers given beside them. Empty if nothing is asserted."""
    text = _without_reasoning(reply)
    blocks = _blocks(text)
    if not any(_asserts(block.code) for block in blocks):
        quoted = re.findall(r"`(assert\b[^`]+)`", text)
        blocks = [_Block(code, closed=True) for code in quoted] or [_Block(text, closed=False)]
    if language == "java":
        return _java_assertion(blocks)
    return _python_assertion([block.code if block.closed else _python_part(block.code) for block in blocks])


def renamed(source: str, old: str, new: str) -> str:
    """Source text of the language with one name changed. Strings, comments and the fields after a dot stay."""

    def change(token: re.Match[str]) -> str:
        before = source[max(0, token.start() - 2) : token.start()]
        is_field = before.endswith(".") and before != ".."
        return new if token[0] == old and not is_field else token[0]

    return _TOKEN.sub(change, source)


def _without_reasoning(reply: str) -> str:
    return reply.replace("\r\n", "\n").removeprefix("\ufeff").rpartition("</think>")[2]


def _blocks(text: str) -> list[_Block]:
    found = (_Block(textwrap.dedent(block["code"]).strip(), bool(block["end"])) for block in _FENCED.finditer(text))
    return [block for block in found if block.code]


def _definitions(block: _Block) -> list[_Definition]:
    code = block.code
    heads = list(_heads(code))
    if not heads:
        return []
    comments = [_COMMENTS_AT_END.search(code, max(0, head.start() - 2000), head.start()) for head in heads]
    starts = [(comment or head).start() for comment, head in zip(comments, heads, strict=True)]
    texts = [code[start:end] for start, end in zip(starts, [*starts[1:], len(code)], strict=True)]
    return [
        _Definition(head[1], (text if block.closed else _before_prose(text)).strip())
        for head, text in zip(heads, texts, strict=True)
    ]


def _heads(code: str) -> Iterator[re.Match[str]]:
    """Where definitions begin: at the start of a line outside a comment, or after a colon or a backtick in prose."""
    comments = [comment.span() for comment in re.finditer(r"^[ \t]*/\*.*?(?:\*/|\Z)", code, re.DOTALL | re.MULTILINE)]
    for head in _DEFINITION.finditer(code):
        before = code[code.rfind("\n", 0, head.start()) + 1 : head.start()].strip()
        in_prose = before.endswith((":", "`")) and '"' not in before and "//" not in before
        if (not before or in_prose or before.endswith("*/")) and not any(a <= head.start() < b for a, b in comments):
            yield head


def _before_prose(text: str) -> str:
    """The definition at the start of ``text``: up to the end of its body, or of its description if it has no body."""
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth == 0 and (token[0] == "}" or token[0].startswith('"')):
            rest = text[token.end() :].lstrip()
            if not rest.startswith(("{", "}", "∧", "∨", "&&", "||")) and not _DEFINITION.match(rest):
                return text[: token.end()]
    return text


def _asserts(code: str) -> bool:
    return re.search(r"\bassert\b", code) is not None


def _java_assertion(blocks: list[_Block]) -> str:
    asserting = [block for block in blocks if _asserts(block.code)]
    if not asserting:
        return ""
    code, closed = asserting[-1]
    if not closed:
        statement = re.search(r"(?:^[ \t]*|: )(assert\b.*?(?:;[ \t]*$|\Z))", code, re.DOTALL | re.MULTILINE)
        code = statement[1].strip() if statement else ""
    return code if not code or ";" in code else f"{code};"


def _python_assertion(blocks: list[str]) -> str:
    def merit(code: str) -> tuple[bool, bool]:
        statements = _statements(code) or []
        runs = any(isinstance(node, ast.Assert) for top in statements if not _is_helper(top) for node in ast.walk(top))
        return _RESULT.search(code) is not None, runs

    asserting = [code for code in blocks if _asserts(code)]
    if not asserting:
        return ""
    others = [code for code in blocks if not _asserts(code)]
    helpers = [code for code in others if (statements := _statements(code)) and all(map(_is_helper, statements))]
    return "\n".join([*helpers, max(reversed(asserting), key=merit)])


def _python_part(text: str) -> str:
    """The longest run of lines that is Python, from the first that looks like it. Failing that, the assert's line."""
    start = 0 if _statements(text) else match.start() if (match := _PYTHON_START.search(text)) else len(text)
    lines = text[start:].splitlines()[:_MOST_PROSE_LINES]
    for end in range(len(lines), 0, -1):
        code = textwrap.dedent("\n".join(lines[:end])).strip()
        if _asserts(code) and _statements(code):
            return code
    line = re.search(r"(?:^[ \t]*|: )(assert\b.*)", text, re.MULTILINE)
    return line[1].strip() if line else ""


def _is_helper(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef | ast.Import | ast.ImportFrom)


def _statements(code: str) -> list[ast.stmt] | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Such as "\d" in a pattern that is not a raw string.
        try:
            return ast.parse(code).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
