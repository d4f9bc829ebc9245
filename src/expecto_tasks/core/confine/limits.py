"""What confined code may use."""

from dataclasses import dataclass

# Time is counted on a core, so that load changes no outcome. The wall clock only catches what that count misses.
_WALL_FACTOR = 20
_WALL_GRACE_SECONDS = 60


@dataclass(frozen=True)
class Limits:
    seconds: float = 1.0
    """For one call or one pair."""
    total_seconds: float = 20.0
    """For a whole batch, or a whole program."""
    memory: int = 1 << 30
    """In bytes."""
    output: int = 16 << 20
    """Bytes, each for a batch's results, a program's two output streams, and the scratch folder."""

    @property
    def wall_seconds(self) -> float:
        return self.total_seconds * _WALL_FACTOR + _WALL_GRACE_SECONDS
