"""YAML whose plain scalars mean what they do in JSON: `NO`, `on`, `1:30`, `007` and `2024-01-02` stay text."""

import re
from collections.abc import Hashable, Iterator
from typing import Any, ClassVar

import yaml

from expecto_tasks.core.json_stream import TextError, parse_integer

_MOST_ALIASED_VALUES = 10_000_000
_HINTS = {
    r"^ *\t": "indent with spaces, not tabs",
    "\xa0": "replace the no-break space on this line or the one before",
    "^```": "remove the Markdown fence",
    r": [^\"'\[{|>].*: ": "put quotes around a text that holds a colon",
}
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?(((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?|\.(inf|Inf|INF))|\.(nan|NaN|NAN)",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if (key.tag, key.value) in seen:
                    raise _fault(key.start_mark, f"the key {key.value!r} is given twice")
                seen.add((key.tag, key.value))
        return super().construct_mapping(node, deep)


for _name, _pattern in _SCALARS.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_name}", re.compile(f"(?:{_pattern})$"), None)
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: parse_integer(node.value))


def yaml_values(text: str, unwrap: bool) -> Iterator[tuple[Any, int]]:
    """Each document with its line or, with ``unwrap``, each item of a document that is a list."""
    try:
        yield from _documents(_Loader(text.rstrip("\x1a")), unwrap)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, [error.context, error.problem]))
        mark: Any = error.problem_mark or error.context_mark
        nearby = "\n".join(text.split("\n")[max(mark.line - 1, 0) : mark.line + 1])
        hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, nearby, re.MULTILINE)]
        raise _fault(mark, "; ".join([f"not valid YAML: {cause}", *hints])) from None
    except yaml.reader.ReaderError as error:
        line, column = text.count("\n", 0, error.position) + 1, error.position - text.rfind("\n", 0, error.position)
        raise TextError(line, column, f"YAML does not allow the character {text[error.position]!r}") from None
    except RecursionError:
        raise TextError(1, 1, "a value is nested too deeply, or contains itself") from None


def _documents(loader: _Loader, unwrap: bool) -> Iterator[tuple[Any, int]]:
    while loader.check_node():
        document: Any = loader.get_node()
        if document.value == "":
            continue
        sizes: dict[int, int] = {}
        if _size(document, sizes) - len(sizes) > _MOST_ALIASED_VALUES:
            raise _fault(document.start_mark, f"aliases expand to over {_MOST_ALIASED_VALUES:,} values")
        for node in document.value if unwrap and isinstance(document, yaml.SequenceNode) else [document]:
            try:
                value = loader.construct_document(node)
            except (ValueError, KeyError, TypeError, AttributeError):  # How PyYAML fails on the likes of `!!int x`.
                raise _fault(node.start_mark, "a value here does not fit its `!!` tag") from None
            yield value, node.start_mark.line + 1


def _size(node: yaml.Node, sizes: dict[int, int]) -> int:
    if id(node) not in sizes:
        children = [] if isinstance(node, yaml.ScalarNode) else node.value
        if isinstance(node, yaml.MappingNode):
            children = [child for entry in children for child in entry]
        sizes[id(node)] = 1 + sum(_size(child, sizes) for child in children)
    return sizes[id(node)]


def _fault(mark: Any, cause: str) -> TextError:
    return TextError(mark.line + 1, mark.column + 1, cause)
