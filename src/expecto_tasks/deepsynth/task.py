"""DeepSynth: induce a function over integers and integer lists from five examples.

The language is from Balog et al., "DeepCoder: Learning to Write Programs", ICLR 2017. The hidden tests are ours.
"""

from typing import Literal

from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.samples import short_errors, to_sample
from expecto_tasks.core.selection import ProblemDataset
from expecto_tasks.deepsynth.problems import VERSION, Difficulty, load_deepsynth
from expecto_tasks.scorers.induction import induction
from expecto_tasks.solvers.induce import induce


@task
def deepsynth(
    split: Literal["train", "test"] = "test",
    difficulty: Difficulty = None,
    source: Literal["upstream", "generated"] = "upstream",
    count: int = 100,
    threshold: float = 50,
    max_pairs: int | None = None,
    seed: int = 42,
) -> Task:
    """An agent's program earns a reward of 0 or 1. With a solver that writes specifications, those are classified.

    Args:
        split: ``train`` or ``test``.
        difficulty: One or more program lengths from 1 to 5. By default, all that there are.
        source: ``upstream`` for the DeepCoder files, or ``generated`` for new tasks that need no download.
        count: How many tasks to generate for each difficulty.
        threshold: The percentage of the incorrect pairs that a sound specification rejects.
        max_pairs: Score a specification on at most this many pairs of each kind.
        seed: For generated tasks, and for the choice of those pairs.
    """
    scorer = induction(threshold, max_pairs, seed)
    with short_errors():
        problems = load_deepsynth(split, difficulty, source, count, seed)
    return Task(
        dataset=ProblemDataset(list(map(record_to_sample, problems)), "deepsynth", problems[0].origin.source),
        solver=induce(),
        scorer=scorer,
        fail_on_error=False,
        version=VERSION,
        metadata={
            "data_source": problems[0].origin.source,
            "data_sha256": {f"T={problem.tags['difficulty']}": problem.origin.sha256 for problem in problems},
        },
    )


def record_to_sample(record: Problem) -> Sample:
    """The record has been prepared, so its program and ``attribute`` are gone: not even the log holds them."""
    return to_sample(record)
