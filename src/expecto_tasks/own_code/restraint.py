"""Calling the user's function on made-up inputs, some of which cost far more than its author ever meant."""

import contextlib
import os
import resource
import signal
from collections.abc import Iterator
from types import FrameType

import psutil

CALL_SECONDS = 1.0
_CALL_BYTES = 1 << 30


class TooSlow(BaseException):
    """Not an ``Exception``, so that the function's own handlers let it through."""


@contextlib.contextmanager
def restrained() -> Iterator[None]:
    """Raises ``TooSlow`` or ``MemoryError`` in a block that overruns, and discards what it prints."""
    limits = resource.getrlimit(resource.RLIMIT_AS)
    handler = signal.signal(signal.SIGALRM, _interrupt)
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(nowhere):
        with contextlib.suppress(ValueError):  # The limit is lower already, or the system has none to set.
            resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + _CALL_BYTES, limits[1]))
        signal.setitimer(signal.ITIMER_REAL, CALL_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler)
            resource.setrlimit(resource.RLIMIT_AS, limits)


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise TooSlow
