"""Which of a problem's pairs are scored, and how their outcomes become a grade. This runs in a worker."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from expecto_tasks.core.pairs import KINDS, Kind
from expecto_tasks.core.store import Row, StoredPairs
from expecto_tasks.scorers.grade import Counterexample, Counts, Grade, Outcome
from expecto_tasks.scorers.settings import Settings

PROBLEMS_KEPT = 8
SHOWN_CHARACTERS = 300
_SHOWN_PER_KIND = 2
_EXPLANATION_CHARACTERS = 2000
_SINGULAR: dict[Kind, Literal["correct", "incorrect", "near_miss"]] = {
    "correct": "correct",
    "incorrect": "incorrect",
    "near_misses": "near_miss",
}


class Shown(NamedTuple):
    """A pair, and what a specification made of it, for people."""

    input: str
    output: str
    explanation: str


class Plan:
    """The chosen pairs, smallest first."""

    def __init__(self, sha256: str, settings: Settings) -> None:
        self.settings = settings
        self.stored = stored = StoredPairs(sha256)
        chosen = [(kind, row) for kind in KINDS for row in self._chosen(kind)]
        chosen.sort(key=lambda item: stored.size(item[1].inputs) + stored.size(item[1].outputs))
        self.kinds = [kind for kind, _ in chosen]
        self.rows = [row for _, row in chosen]

    def _chosen(self, kind: Kind) -> list[Row]:
        rows, cap = self.stored.rows[kind], self.settings.max_pairs
        if kind == "near_misses" and not self.stored.strict_applies and self.stored.rows["incorrect"]:
            return []
        if cap is None or len(rows) <= cap:
            return rows
        return random.Random(f"{self.settings.seed}:{kind}").sample(rows, cap)

    def ungraded(self, kind: Literal["specification", "assertion"], reason: str | None = None) -> Grade:
        return Grade(
            kind,
            reason=reason,
            soundness=self.stored.soundness,
            strict_applies=self.stored.strict_applies,
            **asdict(self.settings),
        )


@lru_cache(maxsize=PROBLEMS_KEPT)
def plan_for(sha256: str, settings: Settings) -> Plan:
    return Plan(sha256, settings)


def ungraded(sha256: str, settings: Settings, kind: Literal["specification", "assertion"], reason: str | None) -> Grade:
    """A grade with the problem's rules and no counts: W."""
    return plan_for(sha256, settings).ungraded(kind, reason)


def tally(kinds: Sequence[Kind], outcomes: Sequence[Outcome]) -> dict[Kind, Counts]:
    counted = Counter(zip(kinds, outcomes, strict=True))
    return {kind: Counts(**{outcome: n for (of, outcome), n in counted.items() if of == kind}) for kind in KINDS}


def counterexamples(
    kinds: Sequence[Kind], outcomes: Sequence[Outcome], show: Callable[[int], Shown]
) -> tuple[Counterexample, ...]:
    """The first few pairs of each kind that went wrong, the worst outcomes first."""
    found = []
    for kind in KINDS:
        for number in islice(_gone_wrong(kind, kinds, outcomes), _SHOWN_PER_KIND):
            inputs, outputs, explanation = show(number)
            explanation = explanation[:_EXPLANATION_CHARACTERS]
            found.append(Counterexample(_SINGULAR[kind], outcomes[number], inputs, outputs, explanation))
    return tuple(found)


def _gone_wrong(kind: Kind, kinds: Sequence[Kind], outcomes: Sequence[Outcome]) -> Iterator[int]:
    for outcome in ("rejected" if kind == "correct" else "accepted", "raised", "unknown", "limit"):
        if outcome in outcomes:
            numbers = (n for n, found in enumerate(outcomes) if found == outcome and kinds[n] == kind)
            yield from islice(numbers, 1 if outcome == "limit" else None)
