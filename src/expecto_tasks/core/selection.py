"""A dataset that tells which ids it has when ``--sample-id`` matches none. Inspect itself shows only the first few."""

from collections.abc import Callable, Sequence
from itertools import groupby

from inspect_ai.dataset import MemoryDataset, Sample

from expecto_tasks.core.samples import short_errors
from expecto_tasks.errors import ExpectoError

_MOST_SHOWN = 8


class ProblemDataset(MemoryDataset):
    def filter(self, predicate: Callable[[Sample], bool], name: str | None = None) -> MemoryDataset:
        chosen = super().filter(predicate, name)
        with short_errors():
            if not chosen:
                raise ExpectoError(
                    f"No problem of {self.name} is selected. Give --sample-id one or more of its {len(self)} ids, "
                    f"with commas between: {describe_ids([str(sample.id) for sample in self])}"
                )
        return chosen


def describe_ids(ids: Sequence[str]) -> str:
    """``0 to 102, 3689 to 3703, hello``"""
    numbers = sorted(int(name) for name in ids if name.isdecimal())
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda item: item[1] - item[0]))
    parts = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    parts += [name for name in ids if not name.isdecimal()]
    return ", ".join(parts[:_MOST_SHOWN] + ["..."] * (len(parts) > _MOST_SHOWN))
