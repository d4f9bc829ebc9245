"""Finding the function that ``path/to/module.py::function`` names. This imports the user's module."""

import contextlib
import importlib
import importlib.util
import os
import re
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from expecto_tasks.dsl.suggestions import did_you_mean
from expecto_tasks.errors import ExpectoError
from expecto_tasks.own_code.function import Function

USAGE = "path/to/module.py::function"

_RELATIVE_IMPORT = re.compile(rb"^\s*from\s+\.", re.MULTILINE)


class TargetError(ExpectoError):
    """The function cannot be found, or its module cannot be imported."""


@dataclass(frozen=True)
class Target:
    path: Path
    root: Path
    """The folder from which ``module`` can be imported."""
    module: str
    attribute: str
    """``function``, or ``Class.function`` for a static method or a class method."""
    function: Function


def load_target(text: str) -> Target:
    file, separator, attribute = text.partition("::")
    if not (file and separator and attribute):
        raise TargetError(f"{text!r} does not name a function. Write it as {USAGE}.")
    path, attribute = Path(file), attribute.replace("::", ".")
    if not path.is_file() or path.suffix != ".py":
        raise TargetError(f"{path}: {'not a Python file' if path.exists() else 'no such file'}")
    if not os.access(path, os.R_OK):
        raise TargetError(f"{path}: permission denied")
    root, name = _import_name(path)
    function = Function(_attribute(_import(path, root, name), attribute, path))
    if function.has_receiver:
        raise TargetError(f"`{attribute}` needs an instance. Name a function, a static method or a class method.")
    return Target(path, root, name, attribute, function)


def _import_name(path: Path) -> tuple[Path, str]:
    """A module inside a package goes by its dotted name, so that its relative imports work."""
    root = path.absolute().parent
    parts = [] if path.stem == "__init__" else [path.stem]
    while (root / "__init__.py").exists() and root != root.parent:
        parts.insert(0, root.name)
        root = root.parent
    if root.samefile(path.parent) and root.is_relative_to(Path.cwd()) and _RELATIVE_IMPORT.search(path.read_bytes()):
        root, parts = Path.cwd(), [*root.relative_to(Path.cwd()).parts, *parts]  # A package without __init__.py.
    if not path.is_absolute() and root.is_relative_to(Path.cwd()):
        root = root.relative_to(Path.cwd())
    return root, ".".join(parts)


def _import(path: Path, root: Path, name: str) -> ModuleType:
    sys.path[:0] = [str(root.absolute()), str(Path.cwd())]
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return _execute(path, name)
    except (Exception, SystemExit) as error:  # The module is the user's, and may raise anything.
        raise TargetError(f"cannot import {path}{_place(error, path)}: {type(error).__name__}: {error}") from error


def _execute(path: Path, name: str) -> ModuleType:
    """Loads that very file, also when it is named like a module that is loaded already, such as ``statistics``."""
    if "." in name and "." not in path.stem:
        return importlib.import_module(name)
    specification = importlib.util.spec_from_file_location(name, path.absolute())
    assert specification is not None
    assert specification.loader is not None
    module = importlib.util.module_from_spec(specification)
    shadowed = sys.modules.get(name)
    sys.modules[name] = module
    try:
        specification.loader.exec_module(module)
    finally:
        if shadowed is not None and name in sys.stdlib_module_names:
            sys.modules[name] = shadowed
    return module


def _place(error: BaseException, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename) == path.absolute()]
    return f", line {lines[-1]}" if lines else ""


def _attribute(module: ModuleType, attribute: str, path: Path) -> Any:
    found: Any = module
    for part in attribute.split("."):
        if not hasattr(found, part):
            functions = [name for name in dir(found) if callable(getattr(found, name, None))]
            raise TargetError(f"{path} has no function `{attribute}`{did_you_mean(part, functions)}")
        found = getattr(found, part)
    return found
