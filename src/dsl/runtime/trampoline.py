"""Recursion deeper than Python's stack. Each call is a generator, which yields its callees and is sent their values."""

from collections.abc import Generator
from typing import Any

from expecto_tasks.dsl.runtime.undefined import UNDEFINED, LimitReached

DEEPEST = 120_000


def run_deep(call: Generator[Any, Any, Any]) -> Any:
    waiting: list[Generator[Any, Any, Any]] = []
    value: Any = None
    error: Exception | None = None
    while True:
        try:
            callee = call.send(value) if error is None else call.throw(error)
        except StopIteration as finished:
            value, error = finished.value, None
        except (*UNDEFINED, TypeError, AttributeError) as raised:  # The last two come from a ``Stranger``.
            error = raised.with_traceback(None)
        else:
            if len(waiting) == DEEPEST:
                raise LimitReached
            waiting.append(call)
            call, value, error = callee, None, None
            continue
        if waiting:
            call = waiting.pop()
        elif error is None:
            return value
        else:
            raise error
