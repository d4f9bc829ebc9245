"""A sample's progress, in a file that its worker maps into memory, so that a killed worker loses only one check."""

import mmap
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from expecto_tasks.core.problem import Signature
from expecto_tasks.scorers.settings import Settings

_HEADER_BYTES = 16
_SPENT, _ACTIVITY = 0, 1

IDLE = 0
EXPLAINING = -1
KILLED = 255
"""The state of a pair whose check did not come back."""


@dataclass(frozen=True)
class Job:
    text: str
    signature: Signature
    pairs_sha256: str
    settings: Settings
    journal: Path
    check: bool = True
    """False to give up the pairs that still wait."""
    explain: bool = True


class Journal:
    def __init__(self, memory: memoryview) -> None:
        self._header = memory[:_HEADER_BYTES].cast("q")
        self.states = memory[_HEADER_BYTES:]
        """A byte for each pair, zero at first."""

    @property
    def spent(self) -> int:
        return self._header[_SPENT]

    def begin_check(self, number: int) -> None:
        self._header[_ACTIVITY] = number + 1

    def end_check(self, number: int, state: int, work: int) -> None:
        self.states[number] = state
        self._header[_SPENT] += work
        self._header[_ACTIVITY] = IDLE

    def begin_explaining(self) -> None:
        self._header[_ACTIVITY] = EXPLAINING

    def recover(self) -> int:
        """Writes off the check that a killed worker was on. Gives IDLE, EXPLAINING, or more for a check."""
        activity, self._header[_ACTIVITY] = self._header[_ACTIVITY], IDLE
        if activity > 0:
            self.states[activity - 1] = KILLED
        return activity

    def release(self) -> None:
        self._header.release()
        self.states.release()


@contextmanager
def new_journal() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="expecto-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "journal")
        path.write_bytes(bytes(_HEADER_BYTES))
        yield path


@contextmanager
def open_journal(path: Path, pairs: int = 0) -> Iterator[Journal]:
    with path.open("r+b") as file:
        if path.stat().st_size < _HEADER_BYTES + pairs:
            file.truncate(_HEADER_BYTES + pairs)
        with mmap.mmap(file.fileno(), 0) as mapped, memoryview(mapped) as memory:
            journal = Journal(memory)
            try:
                yield journal
            finally:
                journal.release()
