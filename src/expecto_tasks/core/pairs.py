"""A problem's pairs, as the scorer sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from expecto_tasks.core.problem import Pair

Kind = Literal["correct", "incorrect", "near_misses"]
KINDS: tuple[Kind, ...] = ("correct", "incorrect", "near_misses")

DERIVATION = 1
"""Raise it whenever the same tests would give other incorrect pairs or near misses. It is in every cache key."""


@dataclass(frozen=True)
class PairSet:
    """All the pairs that a problem is scored on, its visible examples among them."""

    correct: Sequence[Pair]
    incorrect: Sequence[Pair]
    near_misses: Sequence[Pair] = ()
    soundness: Literal["share", "any"] = "share"
    """Whether soundness takes a share of the incorrect pairs or, as on Defects4J, any one of them."""
    strict_applies: bool = True
    """False where several outputs are right and no checker can tell which."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many of the benchmark's tests gave no pair, by reason."""
