"""The result of checking a specification on concrete values."""

from typing import Literal, NamedTuple

Outcome = Literal["accept", "reject", "unknown"]
Reason = Literal["undefined", "informal", "limit"]

DEFAULT_LIMIT = 80_000_000
"""The work that one check may do: about a second of computing, and at most 8 bytes of memory for each unit."""


class Verdict(NamedTuple):
    """``reason`` is set only for an unknown. ``work`` counts evaluation steps, so it is the same on any machine."""

    outcome: Outcome
    reason: Reason | None = None
    work: int = 0

    def __bool__(self) -> bool:
        """True for an acceptance alone, so that ``assert spec.check(...)`` can fail."""
        return self.outcome == "accept"

    def __str__(self) -> str:
        return f"{self.outcome} ({self.reason})" if self.reason else self.outcome
