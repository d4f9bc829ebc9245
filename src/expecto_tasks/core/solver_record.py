"""What a solver leaves in a sample's store about its own work: what it spent, and the tree that it searched."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from expecto_tasks.errors import ExpectoError

STORE_KEY = "expecto_solver"
VERSION = 1

Outcome = Literal["passed", "invalid", "refuted", "fault"]
Source = Literal["model", "cache", "strengthening"]
Stop = Literal["formal", "rounds", "exhausted", "limit"]


class Attempt(BaseModel):
    """One reply, or one cached refinement, and what validation made of it."""

    outcome: Outcome
    reason: str


class Candidate(BaseModel):
    """A node of the search tree. Its attempts are the first reply and then each repair."""

    id: str
    """The round and the candidate's number in it, as in ``2.1``, or ``2.c1`` if it came from the cache."""
    parent: str | None = None
    """``None`` for a refinement of the informal entry, with which the search starts."""
    definition: str
    origin: Source = "model"
    attempts: list[Attempt] = []
    informal: list[str] = []
    """The definitions that are still informal, once the candidate has passed."""
    near_misses_rejected: int | None = None

    @property
    def passed(self) -> bool:
        return bool(self.attempts) and self.attempts[-1].outcome == "passed"


class SolverRecord(BaseModel):
    version: int = VERSION
    calls: int = 0
    """Requests to the model, repairs and faults among them. A provider's own retries are not counted."""
    repairs: int = 0
    faults: int = 0
    """Calls that gave no usable reply: an error, a refusal, an overlong context or an empty text."""
    input_tokens: int = 0
    output_tokens: int = 0
    cache_hits: int = 0
    """Definitions that the refinement cache formalised, without a call."""
    cache_matching: str | None = None
    """How the cache compared descriptions, in words."""
    similar: list[tuple[str, str]] = []
    """Descriptions that embeddings found to mean the same, so that a replay needs none."""
    rounds: int = 0
    stop: Stop | None = None
    """Why the search ended. ``None`` for a solver that does not search."""
    near_misses: int | None = None
    """How many near misses of the visible examples were tried."""
    tree: list[Candidate] = []
    best: str | None = None
    """The id of the candidate that is the answer."""


def record_of(store: Mapping[str, Any]) -> SolverRecord | None:
    """The record in a logged sample's store, or ``None`` if its solver left none."""
    stored = store.get(STORE_KEY)
    if stored is None:
        return None
    version = stored.get("version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise ExpectoError(f"the log's solver record has version {version}; upgrade expecto-tasks to read it")
    try:
        return SolverRecord.model_validate(stored)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, (STORE_KEY, *fault["loc"])))
        raise ExpectoError(f"the log's solver record is damaged at {place}: {fault['msg']}") from None
