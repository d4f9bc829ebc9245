"""Grading an assertion: in Python on the stored pairs, confined, and in another language by the benchmark's runner."""

import re
from dataclasses import replace
from functools import lru_cache

from expecto_tasks.core.assertion_runners import runner_for
from expecto_tasks.core.confine import Limits, PackedPairs, PairOutcome, check_assertion, pack_pairs
from expecto_tasks.core.pairs import KINDS
from expecto_tasks.core.previews import show_python
from expecto_tasks.core.problem import AssertionContext, Problem
from expecto_tasks.scorers.grade import Grade, Outcome
from expecto_tasks.scorers.jobs import grade_without_counts, run_job
from expecto_tasks.scorers.plan import PROBLEMS_KEPT, SHOWN_CHARACTERS, Shown, plan_for, with_outcomes
from expecto_tasks.scorers.settings import Settings

_OUTCOMES: dict[str, Outcome] = {"held": "accepted", "failed": "rejected", "raised": "raised", "limit": "limit"}
_RESULT = "return_value"
_HELD = "The assertion held."


async def grade_assertion(problem: Problem, text: str, settings: Settings) -> Grade:
    if problem.assertions.language != "python":
        return await _grade_by_runner(problem, text, settings)
    packed = await run_job(f"{__name__}:packed_pairs", problem, settings)
    context = _context_for(text, problem)
    report = await check_assertion(text, context, packed, _limits_for(packed))
    if report.invalid is not None:
        return await grade_without_counts(problem, settings, "assertion", f"invalid assertion: {report.invalid}")
    grade: Grade = await run_job(f"{__name__}:grade_outcomes", problem, settings, context.names, report.outcomes)
    return grade


def _limits_for(packed: PackedPairs) -> Limits:
    """About the time that a specification's budget of work buys."""
    return Limits(seconds=1.0, total_seconds=20.0 + 0.001 * len(packed.rows))


def _context_for(text: str, problem: Problem) -> AssertionContext:
    """A lone output may go by NL2Postcond's name for it, whatever the signature calls it."""
    context, words = problem.assertions, set(re.findall(r"\w+", text))
    if len(problem.signature.outputs) == 1 and context.names[-1] not in words and _RESULT in words - {*context.names}:
        return replace(context, names=(*context.names[:-1], _RESULT))
    return context


@lru_cache(maxsize=PROBLEMS_KEPT)
def packed_pairs(sha256: str, settings: Settings) -> PackedPairs:
    plan = plan_for(sha256, settings)
    return pack_pairs([plan.stored.pair(row) for row in plan.rows])


def grade_outcomes(sha256: str, settings: Settings, names: tuple[str, ...], results: list[PairOutcome]) -> Grade:
    plan = plan_for(sha256, settings)
    outcomes = [_OUTCOMES[result.status] for result in results]

    def show(number: int) -> Shown:
        pair = plan.stored.pair(plan.rows[number])
        named = zip(names, pair.values, strict=True)
        bindings = [f"{name} = {show_python(value, SHOWN_CHARACTERS)}" for name, value in named]
        explanation = _HELD if outcomes[number] == "accepted" else results[number].detail
        return Shown(", ".join(bindings[: len(pair.inputs)]), ", ".join(bindings[len(pair.inputs) :]), explanation)

    return with_outcomes(plan.ungraded("assertion"), plan.kinds, outcomes, show)


async def _grade_by_runner(problem: Problem, text: str, settings: Settings) -> Grade:
    """A runner has tests of its own, so no cap applies, and without near misses there is no strict label."""
    blank = await grade_without_counts(problem, replace(settings, max_pairs=None), "assertion", None)
    runner = runner_for(problem)
    runner.require(problem)
    run = await runner.run(problem, text)
    blank = replace(blank, strict_applies=blank.strict_applies and bool(run.near_misses))
    if run.invalid is not None:
        return replace(blank, reason=f"invalid assertion: {run.invalid}")
    kinds = [kind for kind in KINDS for _ in getattr(run, kind)]
    trials = [*run.correct, *run.incorrect, *run.near_misses]
    outcomes = [_OUTCOMES[trial.status] for trial in trials]

    def show(number: int) -> Shown:
        trial = trials[number]
        return Shown(trial.subject, "", trial.detail or (_HELD if trial.status == "held" else ""))

    return with_outcomes(blank, kinds, outcomes, show)
