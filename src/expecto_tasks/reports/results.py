"""What a report is about: studies, each with its runs, each with its samples."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from expecto_tasks.reports import paper
from expecto_tasks.reports.tables import Name
from expecto_tasks.scorers.grade import Grade


@dataclass(frozen=True)
class SampleResult:
    """It has exactly one of a grade, a reward and an error."""

    id: str
    epoch: int
    uuid: str | None
    description: str
    answer: str
    explanation: str
    grade: Grade | None
    reward: float | None
    error: str | None
    difficulty: str | None
    limit: str | None
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


Measure = Callable[[SampleResult], float | None]


def sound_and_complete(sample: SampleResult) -> float | None:
    return None if sample.grade is None else float(sample.grade.classification == "S&C")


def strict(sample: SampleResult) -> float | None:
    return None if sample.grade is None or sample.grade.strict is None else float(sample.grade.strict)


def reward(sample: SampleResult) -> float | None:
    return sample.reward


def by_problem(samples: list[SampleResult], measure: Measure) -> dict[str, float]:
    """The mean over epochs, for each problem on which the measure is defined."""
    values = defaultdict(list)
    for sample in samples:
        if (value := measure(sample)) is not None:
            values[sample.id].append(value)
    return {problem: fmean(epochs) for problem, epochs in values.items()}


@dataclass(frozen=True)
class Conditions:
    """All that two runs must share before they may be compared, but for the data itself."""

    benchmark: str
    options: Mapping[str, Any]
    version: int | str
    model: str
    host: str | None
    generation: Mapping[str, Any]

    @property
    def is_recorded(self) -> bool:
        return self.model.startswith(("replay/", "mockllm/"))

    @property
    def model_label(self) -> str:
        if self.is_recorded:
            kind = "recorded" if self.model.startswith("replay/") else "scripted"
            return f"{self.model} ({kind} replies, not a measurement of a model)"
        if self.model == "none/none":
            return "no model"
        return f"{self.model} as served by {self.host}" if self.host else self.model


@dataclass(frozen=True)
class Strategy:
    """A configuration: its name in the paper or its solver's, and whatever else was changed."""

    config: str
    options: Mapping[str, Any]
    limits: Mapping[str, Any]


@dataclass(frozen=True)
class DataSource:
    sha256: str
    papers_data: bool
    source: str = field(compare=False)


@dataclass(eq=False)
class Run:
    strategy: Strategy
    name: Name
    samples: list[SampleResult]
    planned: int
    by_folder: Mapping[Path, list[SampleResult]]
    """The results that each folder of its logs has on its own."""

    @property
    def grades(self) -> list[Grade]:
        return [sample.grade for sample in self.samples if sample.grade is not None]

    @property
    def errors(self) -> int:
        return sum(sample.error is not None for sample in self.samples)

    @property
    def scored(self) -> int:
        return len(self.samples) - self.errors

    @property
    def epochs(self) -> int:
        return max((sample.epoch for sample in self.samples), default=1)

    @property
    def mean_calls(self) -> float | None:
        """Over the samples with a result: one that failed stopped early."""
        calls = [sample.calls for sample in self.samples if sample.error is None]
        return fmean(calls) if calls else None

    def classes(self, threshold: float | None = None) -> Counter[str]:
        return Counter((grade if threshold is None else grade.at(threshold)).classification for grade in self.grades)


@dataclass(eq=False)
class Study:
    """The runs of one model on one benchmark, with one set of options and data. Nothing is compared across studies."""

    conditions: Conditions
    data: frozenset[DataSource]
    name: Name
    runs: list[Run]

    def unlike_paper(self, run: Run) -> str | None:
        """Why the published figures may not stand beside this run, or None if they may."""
        if not all(source.papers_data for source in self.data):
            return "the data is not the paper's"
        if len({sample.id for sample in run.samples}) != paper.PROBLEMS.get(self.conditions.benchmark):
            return "the paper ran all its problems"
        if any(grade.max_pairs is not None or grade.threshold != paper.THRESHOLD for grade in run.grades):
            return f"the paper scored all pairs, at X = {paper.THRESHOLD}"
        return None

    def published(self, run: Run, figures: Mapping[tuple[str, str], Any]) -> Any:
        """This run's entry among the paper's ``figures``, if it is of the paper's configuration on the same data."""
        if run.strategy.options or self.unlike_paper(run):
            return None
        return figures.get((self.conditions.benchmark, run.strategy.config))


@dataclass(frozen=True)
class Results:
    studies: list[Study]
    notices: list[str]
    """What was left out or replaced, and why."""
