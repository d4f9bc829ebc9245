"""YAML values that know their line, so that every complaint can name it."""

import difflib
import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import yaml

from expecto_tasks.errors import ExpectoError


class SweepError(ExpectoError):
    """A sweep that cannot run as it was asked for."""


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    """The complaint about a name that is not among ``known``."""
    close = difflib.get_close_matches(name.lower(), known, n=1)
    suggestion = f" Did you mean {close[0]!r}?" if close else ""
    choices = f"Choose from: {', '.join(known)}." if known else "There are none."
    return f"unknown {kind} {name!r}.{suggestion} {choices}"


@dataclass(frozen=True)
class Located:
    node: yaml.Node
    file: str

    @classmethod
    def parse(cls, text: str, file: str) -> "Located":
        try:
            node = yaml.compose(text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            problem = " ".join(filter(None, [error.context, error.problem]))
            hint = ". Indent with spaces" if "'\\t'" in problem else ""
            if "\xa0" in text:
                hint += f". Line {text.count(chr(10), 0, text.index(chr(0xA0))) + 1} has a no-break space"
            raise SweepError(f"{file}, line {line}: not valid YAML: {problem}{hint}") from error
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise SweepError(f"{file}, line {line}: not valid YAML: {error.reason}") from error
        except RecursionError as error:
            raise SweepError(f"{file}: nested too deeply") from error
        if node is None:
            raise SweepError(f"{file} is empty")
        return cls(node, file)

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.node.start_mark.line + 1}"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_empty(self) -> bool:
        return self.node.tag == "tag:yaml.org,2002:null"

    def error(self, problem: str) -> SweepError:
        return SweepError(f"{self.place}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this value's line to the errors of code that knows nothing of files."""
        try:
            yield
        except ExpectoError as error:
            raise self.error(str(error)) from error

    def entries(self) -> list[tuple["Located", "Located"]]:
        """The keys and values of a mapping. Nothing at all counts as an empty one."""
        if self.is_empty:
            return []
        if not isinstance(self.node, yaml.MappingNode):
            raise self._expected("lines of the form 'key: value'")
        seen = set()
        for key in (Located(key, self.file) for key, _ in self.node.value):
            if key.text() in seen:
                raise key.error(f"{key.text()!r} is given twice")
            seen.add(key.text())
        # Merging rewrites a node, and an alias may bring the same node here again.
        merged = yaml.MappingNode(self.node.tag, list(self.node.value), self.node.start_mark)
        with self._constructing() as loader:
            loader.flatten_mapping(merged)
        latest = {Located(key, self.file).text(): (key, value) for key, value in merged.value}
        return [(Located(key, self.file), Located(value, self.file)) for key, value in latest.values()]

    def fields(self, known: Collection[str]) -> dict[str, "Located"]:
        """A mapping whose keys must be among ``known``. A key without a value counts as absent."""
        entries = self.entries()
        for key, _ in entries:
            if key.text() not in known:
                raise key.error(unknown("key", key.text(), known))
        return {key.text(): value for key, value in entries if not value.is_empty}

    def items(self) -> list["Located"]:
        """The items of a list. One value alone is a list of one, and ``a, b`` a list of two."""
        if isinstance(self.node, yaml.SequenceNode):
            if not self.node.value:
                raise self.error("this list is empty")
            return [Located(item, self.file) for item in self.node.value]
        if self.is_mapping:
            raise self._expected("a list")
        tag, mark = self.node.tag, self.node.start_mark
        return [Located(yaml.ScalarNode(tag, part, mark), self.file) for part in self.text().split(",")]

    def text(self) -> str:
        """A value as it was typed, so that the id ``015`` or the name ``no`` is not reinterpreted."""
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value.strip():
            raise self._expected("a name")
        return str(self.node.value).strip()

    def amount(self) -> float:
        """A number that is not negative."""
        try:
            number = float(self.node.value) if isinstance(self.node, yaml.ScalarNode) else math.nan
        except ValueError:
            number = math.nan
        if not 0 <= number < math.inf:
            raise self._expected("a number, 0 or more")
        return number

    def count(self) -> int:
        try:
            number = self.amount()
        except SweepError:
            number = 0
        if number < 1 or number != int(number):
            raise self._expected("a whole number, 1 or more")
        return int(number)

    def value(self) -> Any:
        with self._constructing() as loader:
            return loader.construct_object(self.node, deep=True)

    @contextmanager
    def _constructing(self) -> Iterator[yaml.SafeLoader]:
        try:
            yield yaml.SafeLoader("")
        # PyYAML lets the last three escape, for a value that does not fit its tag.
        except (yaml.constructor.ConstructorError, ValueError, LookupError, AttributeError) as error:
            raise self.error(f"not a plain YAML value: {getattr(error, 'problem', error)}") from error

    def _expected(self, what: str) -> SweepError:
        if isinstance(self.node, yaml.ScalarNode):
            found = repr(self.node.value[:60]) if self.node.value else "nothing"
        else:
            found = "a mapping" if self.is_mapping else "a list"
        return self.error(f"expected {what}, found {found}")
