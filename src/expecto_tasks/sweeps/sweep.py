"""What a sweep asks for. Plain data, which travels to the workers of a cluster."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from expecto_tasks.reports.layout import slug

DEFAULT_MODEL = "openai/gpt-4.1-mini"


@dataclass(frozen=True)
class Benchmark:
    """A task with its options, and the samples to run."""

    name: str
    task: str
    options: Mapping[str, Any] = field(default_factory=dict)
    samples: tuple[str, ...] | None = None
    limit: int | None = None
    otherwise: int | None = None
    """How many samples to take, evenly spread, from data that has none of ``samples``."""
    places: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For messages, the file and line of its name (under ""), of each option, and of each sample (as "sample ID")."""


@dataclass(frozen=True)
class Config:
    """A solver with its options: what the paper calls a configuration."""

    name: str
    solver: str
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    """How the model is called. Each field has the shape that Inspect takes."""

    epochs: int = 1
    limits: Mapping[str, float] = field(default_factory=dict)
    generate: Mapping[str, Any] = field(default_factory=dict)
    prices: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Cell:
    """One run: a configuration on a benchmark, with one model."""

    benchmark: Benchmark
    config: Config
    model: str
    settings: Settings
    name: str
    """``<benchmark>/<config>``, which is also its folder under ``runs``."""


@dataclass(frozen=True)
class Sweep:
    profile: str
    """The folder under the output root. Sweeps with one profile share their runs."""
    runs: tuple[tuple[Benchmark, Config], ...]
    models: tuple[str, ...] = (DEFAULT_MODEL,)
    settings: Settings = Settings()

    def folder(self, root: Path) -> Path:
        return root / self.profile

    def cells(self) -> list[Cell]:
        return [
            Cell(benchmark, config, model, self.settings, f"{benchmark.name}/{config.name}{self._suffix(model)}")
            for model in self.models
            for benchmark, config in self.runs
        ]

    def _suffix(self, model: str) -> str:
        return f"@{slug(model)}" if len(self.models) > 1 else ""
