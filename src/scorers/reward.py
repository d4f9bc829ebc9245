"""The reward of a program: 1.0 if it passes every hidden test, else 0.0."""

import anyio.to_thread
from inspect_ai.scorer import Score

from expecto_tasks.core.benchmarks import ensure_pairs
from expecto_tasks.core.induction import try_program
from expecto_tasks.core.problem import Pair, Problem

VERSION = 1


async def reward(problem: Problem, code: str) -> Score:
    """Empty code stands for no submission."""
    tests = await anyio.to_thread.run_sync(hidden_pairs, problem)
    trials = await try_program(code, tests) if code.strip() else []
    passed = sum(trial.passed for trial in trials)
    explanation = f"{passed} of {len(tests)} hidden tests pass." if trials else "Nothing was submitted."
    if failure := next((trial for trial in trials if not trial.passed), None):
        explanation += f" First failure: {failure}"
    return Score(
        value=float(bool(trials) and passed == len(tests)),
        answer=code,
        explanation=explanation,
        metadata={"version": VERSION, "kind": "program", "passed": passed, "tests": len(tests)},
    )


def hidden_pairs(problem: Problem) -> list[Pair]:
    stored = ensure_pairs(problem)
    return [pair for pair in map(stored.pair, stored.rows["correct"]) if pair not in problem.examples]
