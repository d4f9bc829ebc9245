"""The class of a specification, and the counts from which it follows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

from expecto_tasks.core.pairs import KINDS, Kind
from expecto_tasks.errors import ExpectoError

VERSION = 1
CLASSES = ("S&C", "S", "C", "W")
STRICT_LIMIT_PERCENT = 5

Outcome = Literal["accepted", "rejected", "unknown", "raised", "limit"]


@dataclass(frozen=True)
class Counts:
    """What became of the pairs of one kind."""

    accepted: int = 0
    rejected: int = 0
    unknown: int = 0
    """The specification was undefined on them, or rested on an informal definition."""
    raised: int = 0
    """The assertion raised something other than an assertion failure."""
    limit: int = 0
    """They reached a limit, and are left out."""

    @property
    def total(self) -> int:
        return self.accepted + self.rejected + self.unknown + self.raised + self.limit

    @property
    def enough(self) -> bool:
        """Whether there are pairs, and at most half of them were left out."""
        return self.total > 0 and 2 * self.limit <= self.total


@dataclass(frozen=True)
class Counterexample:
    pair: Literal["correct", "incorrect", "near_miss"]
    outcome: Outcome
    input: str
    output: str
    explanation: str


@dataclass(frozen=True)
class Grade:
    """It holds counts and no verdict, so the class at any other threshold can be drawn from it."""

    kind: Literal["specification", "assertion"]
    counts: Mapping[Kind, Counts] = field(default_factory=lambda: dict.fromkeys(KINDS, Counts()))
    counterexamples: tuple[Counterexample, ...] = ()
    reason: str | None = None
    """Why nothing could be checked: there is no specification, or it is invalid."""
    soundness: Literal["share", "any"] = "share"
    strict_applies: bool = True
    threshold: float = 50
    max_pairs: int | None = None
    seed: int = 42

    def at(self, threshold: float) -> Grade:
        return replace(self, threshold=threshold)

    @property
    def negatives(self) -> Kind:
        """The pairs that decide soundness. Tests that all have one output give no incorrect pairs."""
        has_only_near_misses = self.counts["near_misses"].total and not self.counts["incorrect"].total
        return "near_misses" if self.soundness == "share" and has_only_near_misses else "incorrect"

    @property
    def complete(self) -> bool:
        correct = self.counts["correct"]
        return correct.enough and not correct.rejected and not correct.raised

    @property
    def sound(self) -> bool:
        wrong = self.counts[self.negatives]
        # Through its text, a threshold such as 0.1 is exactly what the user wrote.
        needed = Fraction(str(self.threshold)) / 100 * (wrong.total - wrong.limit) if self.soundness == "share" else 0
        return wrong.enough and wrong.rejected >= max(1, needed)

    @property
    def classification(self) -> str:
        return ("S&C" if self.complete else "S") if self.sound else ("C" if self.complete else "W")

    @property
    def strict(self) -> bool | None:
        """Whether an oracle that raises the alarm on anything but acceptance would be right about every pair."""
        if not self.strict_applies:
            return None
        correct, *wrong = (self.counts[kind] for kind in KINDS)
        return (
            0 < correct.accepted == correct.total - correct.limit
            and any(counts.total for counts in wrong)
            and not any(counts.accepted for counts in wrong)
            and all(100 * counts.limit <= STRICT_LIMIT_PERCENT * counts.total for counts in self.counts.values())
        )

    @property
    def undecided(self) -> int:
        """How many pairs were neither accepted nor rejected."""
        return sum(counts.total - counts.accepted - counts.rejected for counts in self.counts.values())

    @property
    def rests_on_unknown(self) -> bool:
        """Whether the class would differ if unknown and raised pairs counted the other way."""
        correct, wrong = self.counts["correct"], self.counts[self.negatives]
        other_way = {
            "correct": Counts(
                correct.accepted + correct.raised, correct.rejected + correct.unknown, limit=correct.limit
            ),
            self.negatives: Counts(wrong.accepted, wrong.rejected + wrong.unknown + wrong.raised, limit=wrong.limit),
        }
        return replace(self, counts={**self.counts, **other_way}).classification != self.classification

    def to_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "kind": self.kind,
            "classification": self.classification,
            "complete": self.complete,
            "sound": self.sound,
            "strict": self.strict,
            "reason": self.reason,
            "threshold": self.threshold,
            "soundness": self.soundness,
            "negatives": self.negatives,
            "max_pairs": self.max_pairs,
            "seed": self.seed,
            "counts": {kind: asdict(self.counts[kind]) for kind in KINDS},
            "rests_on_unknown": self.rests_on_unknown,
            "counterexamples": [asdict(counterexample) for counterexample in self.counterexamples],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Grade:
        """Reads a score's metadata, or a row of results."""
        try:
            if data["version"] > VERSION:
                raise ExpectoError(
                    f"the score is stored in format {data['version']}, and this expecto-tasks reads up to {VERSION}. "
                    "Upgrade it."
                )
            return cls(
                kind=data["kind"],
                counts={kind: Counts(**data["counts"][kind]) for kind in KINDS},
                counterexamples=tuple(Counterexample(**item) for item in data["counterexamples"]),
                reason=data.get("reason"),
                soundness=data["soundness"],
                strict_applies=data.get("strict") is not None,
                threshold=data["threshold"],
                max_pairs=data.get("max_pairs"),
                seed=data["seed"],
            )
        except (KeyError, TypeError) as error:
            raise ExpectoError(f"the score's metadata is damaged, or is not from expecto-tasks: {error!r}") from error
