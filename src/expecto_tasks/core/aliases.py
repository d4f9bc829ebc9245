"""Bare names for what we register with Inspect: ``--solver ts`` beside ``--solver expecto_tasks/ts``.

Plain ``inspect score`` needs them too, because a log drops the prefix of its scorer.
"""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def bare(factory: Callable[P, R]) -> Callable[P, R]:
    """A twin of ``factory`` to register again, as in ``solver(bare(ts))``, under a name without a prefix."""

    @functools.wraps(factory)
    def alias(*args: P.args, **kwargs: P.kwargs) -> R:
        return factory(*args, **kwargs)

    # Inspect takes the prefix from the package of the module, and gives none where there is no module.
    alias.__module__ = None  # type: ignore[assignment]
    return alias
