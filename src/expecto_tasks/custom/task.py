"""The task ``custom``: a benchmark of the user's own, in the format of the Expecto artifact."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from expecto_tasks.core.samples import to_sample
from expecto_tasks.custom.dataset import VERSION, load_custom, origin_of_record
from expecto_tasks.custom.problems import Conventions, record_to_problem
from expecto_tasks.scorers.task import specification_task


@task
def custom(
    dataset: str | None = None,
    split: str | None = None,
    threshold: float = 50,
    max_pairs: int | None = None,
    seed: int = 42,
) -> Task:
    """Specify the problems of a dataset of your own. docs/custom-benchmarks.md has the format.

    Args:
        dataset: A JSON, JSON Lines or YAML file; a Parquet file or a folder that `datasets` loads; or hf://OWNER/NAME.
        split: Of a Hugging Face dataset. By default its only split, or else "test".
        threshold: The percentage of incorrect pairs that a sound specification rejects.
        max_pairs: Score at most this many pairs of each kind for a problem.
        seed: For choosing those pairs.
    """
    return specification_task(
        lambda: load_custom(dataset, split), version=VERSION, threshold=threshold, max_pairs=max_pairs, seed=seed
    )


def record_to_sample(record: dict[str, Any]) -> Sample:
    """One record as a sample, for Inspect's own dataset readers. Its pairs go into the cache."""
    return to_sample(record_to_problem(record, origin_of_record("custom", record), Conventions()))
