"""The options of scoring."""

from dataclasses import dataclass

from expecto_tasks.errors import ExpectoError


@dataclass(frozen=True)
class Settings:
    threshold: float = 50
    """The percentage of the incorrect pairs that a sound specification rejects."""
    max_pairs: int | None = None
    """At most this many pairs of each kind are scored."""
    seed: int = 42
    """For the choice of those pairs."""

    def __post_init__(self) -> None:
        if type(self.threshold) not in (int, float) or not 0 <= self.threshold <= 100:
            raise ExpectoError(f"threshold is a percentage from 0 to 100, not {self.threshold!r}")
        if self.max_pairs is not None and (type(self.max_pairs) is not int or self.max_pairs < 1):
            raise ExpectoError(f"max_pairs is a whole number of at least 1, not {self.max_pairs!r}")
        if type(self.seed) is not int:
            raise ExpectoError(f"seed is a whole number, not {self.seed!r}")
