"""A specification as a test oracle for a Python function. Importing this loads neither Inspect nor z3."""

import functools
import inspect
import os
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from expecto_tasks.core.fitting import Misfit
from expecto_tasks.core.records import read_text
from expecto_tasks.own_code.function import Function
from expecto_tasks.own_code.postcondition import HUNTING, Postcondition

__all__ = ["ensures"]

_P = ParamSpec("_P")
_R = TypeVar("_R")

_PROGRAM = re.compile(r"[\n{]|^\s*$|^\s*(predicate|function)\s+\w+\s*\(")


def ensures(text_or_path: str | os.PathLike[str]) -> Callable[[Callable[_P, _R]], Callable[_P, _R]]:
    """Check each call of the decorated function against a specification, given as text or as a file.

    ``spec`` takes the function's arguments, as they were at entry, and then its result. A relative path is looked for
    beside the function's module, then in the working directory. An invalid specification raises ``SpecError`` and one
    that does not fit the function ``TypeError``, both when the function is decorated.

    A rejected call raises ``AssertionError``. The first call that cannot be decided gives a ``RuntimeWarning``, and
    such calls return as usual. An exception of the function's own passes through unchecked.
    """
    if not isinstance(text_or_path, str | os.PathLike):
        raise TypeError('ensures takes a specification or its path: write @ensures("name.spec")')

    def decorate(call: Callable[_P, _R]) -> Callable[_P, _R]:
        if isinstance(call, staticmethod | classmethod):
            return cast(Callable[_P, _R], type(call)(decorate(call.__func__)))
        function = Function(call)
        monitor = _Monitor(Postcondition(function, *_specification(text_or_path, function)))

        def checked(*args: _P.args, **kwargs: _P.kwargs) -> _R:
            __tracebackhide__ = True  # pytest then points at the caller.
            snapshot = monitor.enter(args, kwargs)
            return monitor.leave(snapshot, call(*args, **kwargs))

        async def checked_async(*args: _P.args, **kwargs: _P.kwargs) -> Any:
            __tracebackhide__ = True
            snapshot = monitor.enter(args, kwargs)
            return monitor.leave(snapshot, await function.call(*args, **kwargs))

        wrapper = functools.wraps(call)(checked_async if inspect.iscoroutinefunction(call) else checked)
        return cast(Callable[_P, _R], wrapper)

    return decorate


def _specification(text_or_path: str | os.PathLike[str], function: Function) -> tuple[str, str]:
    """The text, and what to call it in messages."""
    if isinstance(text_or_path, str) and _PROGRAM.search(text_or_path):
        return text_or_path, "the specification"
    path = Path(text_or_path)
    beside = Path(function.namespace.get("__file__") or ".").parent / path
    return read_text(path if path.exists() and not beside.exists() else beside), str(path)


class _Monitor:
    def __init__(self, postcondition: Postcondition) -> None:
        self._postcondition = postcondition
        self._name = postcondition.function.name
        self._has_warned = False

    def enter(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, ...] | None:
        """The inputs as they are now, or ``None`` where this call cannot be checked."""
        if HUNTING.get():
            return None
        try:
            inputs = self._postcondition.function.inputs_of(args, kwargs)
        except TypeError:
            return None  # The call fails too, with Python's own message.
        try:
            return self._postcondition.snapshot(inputs)
        except Misfit as error:
            if not self._has_warned:
                self._warn(str(error))
            return None

    def leave(self, snapshot: tuple[Any, ...] | None, result: _R) -> _R:
        __tracebackhide__ = True
        if snapshot is None:
            return result
        postcondition = self._postcondition
        outcome = postcondition.judge(snapshot, result).outcome
        if outcome == "reject":
            raise AssertionError(
                f"{postcondition.origin} rejects this call of {self._name}: {postcondition.explain(snapshot, result)}"
            )
        if outcome == "unknown" and not self._has_warned:
            self._warn(postcondition.explain(snapshot, result))
        return result

    def _warn(self, why: str) -> None:
        self._has_warned = True
        message = f"{self._postcondition.origin} cannot decide this call of {self._name}: {why}"
        warnings.warn(f"{message}\nLater undecided calls are not reported.", RuntimeWarning, stacklevel=4)
