"""The one validator of all strategies: syntax, types, and then consistency with the examples or with logic."""

import random
from dataclasses import dataclass, replace
from typing import Any

from expecto_tasks.core.examples import show_named
from expecto_tasks.core.near_misses import near_misses
from expecto_tasks.core.problem import Pair, Problem
from expecto_tasks.core.sameness import same_value
from expecto_tasks.core.solver_record import Outcome
from expecto_tasks.core.workers import WorkerKilled, run_in_worker
from expecto_tasks.solvers.checks import Assembly, Finding, Goal
from expecto_tasks.solvers.drafts import Draft
from expecto_tasks.solvers.settings import Settings

# Only a backstop. The checker's own limits count work, and end a check long before this.
_WORKER_SECONDS = 60.0
_NEAR_MISSES_AN_EXAMPLE = 12
_KILLED = Finding("unknown", "limit")


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    reason: str
    draft: Draft | None = None
    """The new draft, if the candidate passed."""
    listing: str = ""
    """The text to which the reason's line numbers refer."""
    undecided: int = 0
    """Examples whose check reached a limit."""
    rejected: int = 0
    """Near misses that it rejects."""
    let_through: tuple[Pair, ...] = ()
    """Near misses that it accepts, or on which it is undefined."""


class Validator:
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self._problem = problem
        self._level = settings.validation
        self.near_misses = _near_misses(problem) if settings.strategy == "plus" else []

    async def judge(self, goal: Goal, code: str) -> Judgement:
        """What the definitions in ``code`` make of the goal's draft. A check that reaches a limit refutes nothing.

        Replies restate formal definitions carelessly, so their versions count only if it fails without them.
        """
        too_big = Assembly(None, "The definitions take too long to compile. Make them simpler.")
        assembly: Assembly = await _in_worker("assemble", goal, code, self._problem.signature, if_killed=too_big)
        if assembly.draft is None:
            judgement = Judgement("invalid", assembly.fault)
        else:
            judgement = await self._consistency(assembly.draft)
        if judgement.draft is not None:
            return await self._with_near_misses(judgement, judgement.draft)
        if assembly.ignored and (rewritten := await self.judge(replace(goal, rewrite=True), code)).draft is not None:
            return rewritten
        return replace(judgement, reason=judgement.reason + _about_ignored(assembly.ignored), listing=assembly.listing)

    async def _consistency(self, draft: Draft) -> Judgement:
        problem = self._problem
        if self._level == "types":
            return Judgement("passed", "Its syntax and types are right.", draft)
        if self._level == "logic" or not problem.examples:
            if fault := await _in_worker("inconsistency", draft.text, problem.signature, if_killed=""):
                return Judgement("refuted", fault)
            if self._level == "logic" or not problem.wrong_examples:
                return Judgement("passed", "It is found neither contradictory nor trivial.", draft)
        return await self._on_examples(draft)

    async def _on_examples(self, draft: Draft) -> Judgement:
        problem = self._problem
        cases = [(pair, "accept") for pair in problem.examples] + [(pair, "reject") for pair in problem.wrong_examples]
        findings: list[Finding] = []
        for pair, expected in cases:
            arguments = draft.text, problem.signature, pair, expected
            finding: Finding = await _in_worker("check_example", *arguments, if_killed=_KILLED)
            if headline := _refutation(finding, expected, draft):
                return Judgement("refuted", f"{headline}: {show_named(pair, problem.signature)}\n{finding.explanation}")
            findings.append(finding)
        undecided = sum(finding.reason == "limit" for finding in findings)
        return Judgement("passed", _summary(findings, undecided), draft, undecided=undecided)

    async def _with_near_misses(self, judgement: Judgement, draft: Draft) -> Judgement:
        if not self.near_misses:
            return judgement
        arguments = draft.text, self._problem.signature, self.near_misses
        findings = await _in_worker("rejections", *arguments, if_killed=[_KILLED] * len(self.near_misses))
        rejected = sum(finding.outcome == "reject" for finding in findings)
        let_through = tuple(
            pair
            for pair, finding in zip(self.near_misses, findings, strict=True)
            if finding.outcome == "accept" or finding.reason == "undefined"
        )
        reason = f"{judgement.reason} It rejects {rejected} of {len(findings)} near misses."
        return replace(judgement, reason=reason, rejected=rejected, let_through=let_through)


async def _in_worker(check: str, subject: Goal | str, *arguments: Any, if_killed: Any) -> Any:
    key = subject if isinstance(subject, str) else None
    try:
        target = f"expecto_tasks.solvers.checks:{check}"
        return await run_in_worker(target, subject, *arguments, timeout=_WORKER_SECONDS, key=key)
    except WorkerKilled:
        return if_killed


def _refutation(finding: Finding, expected: str, draft: Draft) -> str:
    if finding.outcome == "reject" and expected == "accept":
        return "It rejects a correct example"
    if finding.outcome == "accept" and expected == "reject":
        return "It accepts an incorrect example"
    if finding.reason == "undefined" and not draft.informal:
        return f"It is undefined on {'a correct' if expected == 'accept' else 'an incorrect'} example"
    return ""


def _summary(findings: list[Finding], undecided: int) -> str:
    agreed = sum(finding.outcome != "unknown" for finding in findings)
    waiting = len(findings) - agreed - undecided
    counts = {"agree with it": agreed, "depend on informal parts": waiting, "reach a limit": undecided}
    parts = [f"{count} of {len(findings)} {what}" for what, count in counts.items() if count]
    return f"No example refutes it: {', '.join(parts)}."


def _about_ignored(names: tuple[str, ...]) -> str:
    if not names:
        return ""
    listed = ", ".join(f"`{name}`" for name in names)
    return f"\nYour version of {listed} was ignored, as that is settled. Give a new helper a new name."


def _near_misses(problem: Problem) -> list[Pair]:
    """Changed outputs of the visible examples, the smallest changes first. Nothing hidden goes into them."""
    rng = random.Random(0)
    ranked: list[tuple[int, Pair]] = []
    for example in problem.examples:
        swapped = [Pair(example.inputs, other.outputs, other.filled) for other in problem.examples]
        changed = near_misses(example, problem.signature, rng)[:_NEAR_MISSES_AN_EXAMPLE]
        for rank, pair in enumerate(changed + swapped):
            known = [*problem.examples, *(earlier for _, earlier in ranked)]
            if not any(same_value(pair.values, other.values) for other in known):
                ranked.append((rank, pair))
    return [pair for _, pair in sorted(ranked, key=lambda entry: entry[0])]
