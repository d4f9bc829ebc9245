"""Checking a specification on a problem's pairs. This runs in a worker, and never imports Inspect.

Every pair is first tried with a small limit on work, and those that reach it are tried again with larger ones, small
pairs first, until the sample's budget is spent. So a few costly pairs cannot starve the many cheap ones, and since
only work is counted, the outcomes do not depend on the machine's load.
"""

import time
from dataclasses import replace
from functools import lru_cache
from typing import Any

from expecto_tasks.core.examples import show_bindings
from expecto_tasks.core.fitting import fit_all
from expecto_tasks.core.problem import Parameter, Signature
from expecto_tasks.core.store import Row
from expecto_tasks.dsl.checker import Checker
from expecto_tasks.dsl.decoding import decoder
from expecto_tasks.dsl.errors import SpecError
from expecto_tasks.dsl.verdict import DEFAULT_LIMIT
from expecto_tasks.scorers.grade import Grade, Outcome
from expecto_tasks.scorers.journal import Job, Journal, open_journal
from expecto_tasks.scorers.plan import PROBLEMS_KEPT, SHOWN_CHARACTERS, Plan, Shown, counterexamples, plan_for, tally
from expecto_tasks.scorers.settings import Settings

ROUND_LIMITS = (DEFAULT_LIMIT // 1000, DEFAULT_LIMIT // 100, DEFAULT_LIMIT // 10, DEFAULT_LIMIT)
SAMPLE_BUDGET = 20 * DEFAULT_LIMIT
"""A sample's budget is this, and the first round's limit for each pair."""
SLICE_SECONDS = 5.0
"""A job hands its worker back after this long, so that a time limit on the job is one on a single check."""

# A pair's state is the round that it waits for, or else its outcome.
_ACCEPTED, _REJECTED, _UNKNOWN = range(len(ROUND_LIMITS) + 1, len(ROUND_LIMITS) + 4)
_STATES = {"accept": _ACCEPTED, "reject": _REJECTED, "unknown": _UNKNOWN}
_OUTCOMES: dict[int, Outcome] = {_ACCEPTED: "accepted", _REJECTED: "rejected", _UNKNOWN: "unknown"}


def advance(job: Job) -> Grade | None:
    """Goes on from where the journal stands. Gives None if there is more to do."""
    pairs = _decoded_pairs(job.pairs_sha256, job.settings, job.signature)
    grade = pairs.plan.ungraded("specification")
    try:
        checker = Checker.parse(job.text, job.signature.types)
    except SpecError as error:
        return replace(grade, reason=f"invalid specification: {error}")
    with open_journal(job.journal, len(pairs.plan.rows)) as journal:
        if job.check and not _check_slice(checker, pairs, journal):
            return None
        outcomes = [_OUTCOMES.get(state, "limit") for state in journal.states]
        journal.begin_explaining()

    def show(number: int) -> Shown:
        if outcomes[number] == "limit":
            return pairs.show(number, "The check reached a limit.")
        return pairs.show(number, str(checker.explain(*pairs.fitted(number))) if job.explain else "")

    kinds = pairs.plan.kinds
    return replace(grade, counts=tally(kinds, outcomes), counterexamples=counterexamples(kinds, outcomes, show))


class _Side(dict[int, tuple[Any, ...]]):
    """Stored inputs, or stored outputs, as the checker's own values. Each is converted when first needed."""

    def __init__(self, plan: Plan, parameters: tuple[Parameter, ...]) -> None:
        self._stored, self._parameters = plan.stored, parameters
        self._decoders = [decoder(parameter.type) for parameter in parameters]

    def fitted(self, number: int) -> tuple[Any, ...]:
        return fit_all(self._stored.parse(number), self._parameters)

    def show(self, number: int) -> str:
        return show_bindings(self._stored.parse(number), self._parameters, SHOWN_CHARACTERS)

    def __missing__(self, number: int) -> tuple[Any, ...]:
        values = zip(self._decoders, self.fitted(number), strict=True)
        decoded = self[number] = tuple([decode(value) for decode, value in values])
        return decoded


class _DecodedPairs:
    def __init__(self, plan: Plan, signature: Signature) -> None:
        self.plan = plan
        self._inputs, self._outputs = _Side(plan, signature.inputs), _Side(plan, signature.outputs)

    def arguments(self, row: Row) -> tuple[Any, ...]:
        return self._inputs[row.inputs] + self._outputs[row.outputs]

    def fitted(self, number: int) -> tuple[Any, ...]:
        row = self.plan.rows[number]
        return self._inputs.fitted(row.inputs) + self._outputs.fitted(row.outputs)

    def show(self, number: int, explanation: str) -> Shown:
        row = self.plan.rows[number]
        return Shown(self._inputs.show(row.inputs), self._outputs.show(row.outputs), explanation)


@lru_cache(maxsize=PROBLEMS_KEPT)
def _decoded_pairs(sha256: str, settings: Settings, signature: Signature) -> _DecodedPairs:
    return _DecodedPairs(plan_for(sha256, settings), signature)


def _check_slice(checker: Checker, pairs: _DecodedPairs, journal: Journal) -> bool:
    """Whether the checking has come to its end."""
    rows = pairs.plan.rows
    budget = SAMPLE_BUDGET + ROUND_LIMITS[0] * len(rows)
    deadline = time.monotonic() + SLICE_SECONDS
    for round_, limit in enumerate(ROUND_LIMITS):
        for number in [number for number, state in enumerate(journal.states) if state == round_]:
            if journal.spent >= budget:
                return True
            journal.begin_check(number)
            verdict = checker.check_decoded(pairs.arguments(rows[number]), limit=limit)
            state = round_ + 1 if verdict.reason == "limit" else _STATES[verdict.outcome]
            # An operation too costly to begin, such as 2 ^ 10 ^ 10, must not be charged to the other pairs.
            journal.end_check(number, state, min(verdict.work, limit))
            if time.monotonic() > deadline:
                return False
    return True
