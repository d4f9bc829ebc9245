"""The task ``defects4j``: specifications that catch real Java bugs (Just et al., ISSTA 2014), one sample a method."""

import hashlib
from typing import Any, Literal

from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from expecto_tasks.core import codec
from expecto_tasks.core.problem import Origin
from expecto_tasks.core.records import Record
from expecto_tasks.core.samples import to_sample
from expecto_tasks.defects4j.problems import NAME, VERSION, load_defects4j, records_to_problems
from expecto_tasks.scorers.settings import Settings
from expecto_tasks.scorers.task import specification_task


@task
def defects4j(
    source: Literal["authors", "local"] = "authors",
    dataset: str | None = None,
    max_pairs: int | None = None,
    seed: int = 42,
) -> Task:
    """Specify Java methods from their Javadoc. A specification is sound if it rejects a bug-triggering execution.

    Args:
        source: "authors" for the paper's dataset, or "local" for 24 bugs that are traced on this machine.
        dataset: A file in the authors' format to use instead, such as `expecto trace` writes.
        max_pairs: Score at most this many executions of each kind for a method.
        seed: For choosing those executions.
    """
    return specification_task(
        lambda: load_defects4j(source, dataset),
        version=VERSION,
        threshold=Settings.threshold,
        max_pairs=max_pairs,
        seed=seed,
    )


def record_to_sample(record: dict[str, Any]) -> list[Sample]:
    """A bug's record as one sample for each method, for Inspect's own dataset readers. The pairs go into the cache."""
    origin = Origin(NAME, {}, "a single record", hashlib.sha256(codec.dumps(record).encode()).hexdigest())
    return [to_sample(problem) for problem in records_to_problems([Record(record, origin.source, 1)], origin)]
