"""The solvers that write a specification. Each is the one search under its own settings."""

import math
from typing import Any

from inspect_ai.model import get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

from expecto_tasks.core.aliases import bare
from expecto_tasks.core.answer import Answer
from expecto_tasks.core.samples import problem_of, short_errors
from expecto_tasks.solvers.samples import awaiting_first_reply, keep, require_model
from expecto_tasks.solvers.settings import Level, Settings


@solver
def ts(
    n: int = 3,
    repairs: int = 3,
    rounds: int = 10,
    examples: int | None = None,
    validation: Level = "full",
    cache: bool = True,
    embedding_model: str | None = None,
    embedding_url: str | None = None,
) -> Solver:
    """Expecto's tree search: formalise one informal definition at a time, and refute candidates with examples.

    Args:
        n: Candidates for each refinement.
        repairs: How often a failed candidate is sent back with its fault.
        rounds: Refinements, after which the most refined valid state is the answer.
        examples: How many of the problem's visible examples to use. By default all: three on the paper's benchmarks.
        validation: ``full`` (examples), ``logic`` (consistency only) or ``types`` (the paper's Vanilla).
        cache: Reuse a refinement for a definition of the same type and meaning, within a sample.
        embedding_model: What the cache compares descriptions with. By default text-embedding-3-large if the run's
            model is OpenAI's, and otherwise normalised text.
        embedding_url: An OpenAI-compatible endpoint for embeddings. Its key is ``EXPECTO_EMBEDDING_API_KEY``.
    """
    return _searching("ts", "tree", n, repairs, rounds, examples, validation, cache, embedding_model, embedding_url)


@solver
def topdown(
    repairs: int = 3,
    rounds: int = 10,
    examples: int | None = None,
    validation: Level = "full",
    cache: bool = True,
    embedding_model: str | None = None,
    embedding_url: str | None = None,
) -> Solver:
    """``ts`` with one candidate for each refinement."""
    return _searching(
        "topdown", "tree", 1, repairs, rounds, examples, validation, cache, embedding_model, embedding_url
    )


@solver
def without_tc(
    n: int = 3,
    repairs: int = 3,
    rounds: int = 10,
    examples: int | None = None,
    cache: bool = True,
    embedding_model: str | None = None,
    embedding_url: str | None = None,
) -> Solver:
    """``ts`` that validates by logical consistency alone. The prompt still shows the examples."""
    return _searching(
        "without_tc", "tree", n, repairs, rounds, examples, "logic", cache, embedding_model, embedding_url
    )


@solver
def ts_plus(
    n: int = 3,
    repairs: int = 3,
    rounds: int = 10,
    examples: int | None = None,
    validation: Level = "full",
    cache: bool = True,
    embedding_model: str | None = None,
    embedding_url: str | None = None,
) -> Solver:
    """``ts`` that widens to ``n`` candidates only on failure, and prefers what rejects near misses of the examples."""
    return _searching(
        "ts_plus", "plus", n, repairs, rounds, examples, validation, cache, embedding_model, embedding_url
    )


@solver
def mono(repairs: int = 3, examples: int | None = None, validation: Level = "full") -> Solver:
    """The whole specification at once. With ``validation="logic"`` it is the paper's Expecto⁻."""
    return _searching("mono", "mono", 1, repairs, 1, examples, validation, False)


def _searching(name: str, *options: Any) -> Solver:
    with short_errors():
        settings = Settings(*options)
        require_model(name)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        # Inspect imports this module in every run, so the language is loaded only now.
        from expecto_tasks.solvers.search import Progress, search

        with awaiting_first_reply() as waiting:

            def save(progress: Progress) -> None:
                record = progress.result.record
                keep(state, Answer("specification", progress.result.specification or ""), record)
                if progress.candidate and progress.candidate.attempts[-1].outcome != "fault":
                    waiting.deadline = math.inf

            await search(problem_of(state), get_model(), settings, save)
        return state

    return solve


solver(bare(ts))
solver(bare(topdown))
solver(bare(without_tc))
solver(bare(ts_plus))
solver(bare(mono))
