"""Bare names for what we register with Inspect: ``--solver ts`` beside ``--solver expecto_tasks/ts``.

Plain ``inspect score`` needs them too, because a log drops the prefix of its scorer.
"""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from expecto_tasks.core.samples import short_errors
from expecto_tasks.errors import ExpectoError

P = ParamSpec("P")
R = TypeVar("R")


def bare(factory: Callable[P, R]) -> Callable[P, R]:
    """A twin of ``factory`` to register again, as in ``solver(bare(ts))``, under a name without a prefix."""

    @functools.wraps(factory)
    def alias(*args: P.args, **kwargs: P.kwargs) -> R:
        options = inspect.signature(factory).parameters
        with short_errors():
            if unknown := [name for name in kwargs if name not in options]:
                known = ", ".join(options) or "none"
                raise ExpectoError(f"{factory.__name__} has no option {unknown[0]!r}. Its options: {known}.")
        return factory(*args, **kwargs)

    # Inspect takes the prefix from the package of the module, and gives none where there is no module.
    alias.__module__ = None  # type: ignore[assignment]
    return alias
