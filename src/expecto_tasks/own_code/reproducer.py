"""A finding as the source of a pytest test."""

import enum
import inspect
import keyword
import math
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from expecto_tasks.core.previews import in_order
from expecto_tasks.own_code.edits import fields_of
from expecto_tasks.own_code.target import Target


def call_source(target: Target, inputs: Sequence[Any]) -> str:
    """``function(1, [2])``"""
    return f"{target.attribute}({_Writer(target).arguments(inputs)})"


def reproducer(target: Target, specification: Path, inputs: Sequence[Any]) -> str:
    """Paths stand as the user gave them, so the test runs from the same directory."""
    writer = _Writer(target)
    call = f"ensures(specification)({target.attribute})({writer.arguments(inputs)})"
    is_async = inspect.iscoroutinefunction(target.function.call)
    folders = [str(target.root)] if target.root.absolute() == Path.cwd() else [str(target.root), "."]
    return "\n".join(
        [
            *["import asyncio"] * is_async,
            "import os",
            "import sys",
            "",
            "from expecto_tasks.oracle import ensures",
            "",
            f"sys.path[:0] = {folders!r}",
            *(_import(module, sorted(names), target) for module, names in sorted(writer.names.items())),
            "",
            "",
            f"def test_{target.attribute.replace('.', '_')}_meets_its_specification():",
            f"    specification = os.path.abspath({str(specification)!r})",
            f"    asyncio.run({call})" if is_async else f"    {call}",
            "",
        ]
    )


def _import(module: str, names: list[str], target: Target) -> str:
    importable = all(part.isidentifier() and not keyword.iskeyword(part) for part in module.split("."))
    if module != target.module or (importable and module not in sys.stdlib_module_names):
        return f"from {module} import {', '.join(names)}"
    lookups = "".join(f"\n{name} = module[{name!r}]" for name in names)
    return f"import runpy\n\nmodule = runpy.run_path({str(target.path)!r}){lookups}"


class _Writer:
    """Writes values as expressions, and collects the names that these need."""

    def __init__(self, target: Target) -> None:
        self._function = target.function
        self.names = defaultdict(set, {target.module: {target.attribute.partition(".")[0]}})

    def arguments(self, inputs: Sequence[Any]) -> str:
        bound = self._function.arguments_for(inputs)
        named = {name: value for name, value in bound.kwargs.items() if name.isidentifier()}
        others = {name: value for name, value in bound.kwargs.items() if name not in named}
        rest = [f"**{self._value(others)}"] if others else []
        return ", ".join([*map(self._value, bound.args), *self._keywords(named), *rest])

    def _keywords(self, values: dict[str, Any]) -> list[str]:
        return [f"{name}={self._value(value)}" for name, value in values.items()]

    def _class(self, cls: Any) -> str:
        if cls.__module__ != "builtins":
            self.names[cls.__module__].add(cls.__qualname__.partition(".")[0])
        return str(cls.__qualname__)

    def _factory(self, factory: Any) -> str:
        if isinstance(factory, type):
            return self._class(factory)
        return "None" if factory is None else f"lambda: {self._value(factory())}"

    def _value(self, value: Any) -> str:
        cls = type(value)
        if isinstance(value, enum.Enum):
            return self._class(cls) + (f".{value.name}" if str(value.name).isidentifier() else f"({value.value!r})")
        if (fields := fields_of(value)) is not None:
            return f"{self._class(cls)}({', '.join(self._keywords(fields))})"
        if isinstance(value, defaultdict):
            return f"{self._class(cls)}({self._factory(value.default_factory)}, {self._value(dict(value))})"
        if isinstance(value, Counter | OrderedDict | deque):
            return f"{self._class(cls)}({self._value(list(value) if isinstance(value, deque) else dict(value))})"
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if isinstance(value, dict):
            return f"{{{', '.join(f'{self._value(key)}: {self._value(item)}' for key, item in value.items())}}}"
        if isinstance(value, list):
            return f"[{', '.join(map(self._value, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(self._value, value))}{',' * (len(value) == 1)})"
        if isinstance(value, set | frozenset) and value:
            members = f"{{{', '.join(map(self._value, in_order(value)))}}}"
            return members if isinstance(value, set) else f"frozenset({members})"
        return repr(value)
