"""From cells to jobs: load each benchmark, choose its samples, and find what is wrong before any model is paid."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from inspect_ai import Task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.model import get_model

from expecto_tasks.core.assertion_runners import require_runner
from expecto_tasks.core.download import file_sha256
from expecto_tasks.core.problem import Problem
from expecto_tasks.core.problem_json import problem_from_json
from expecto_tasks.errors import ExpectoError
from expecto_tasks.reports.identity import host_of, result_settings
from expecto_tasks.reports.prices import list_price
from expecto_tasks.sweeps.components import component, plain_message
from expecto_tasks.sweeps.downloads import awaits_download
from expecto_tasks.sweeps.located import SweepError
from expecto_tasks.sweeps.sweep import Benchmark, Cell

Identity = dict[str, Any]
_PROGRAM_WRITERS = ("induce", "enumerate")


@dataclass(frozen=True)
class Job:
    cell: Cell
    samples: tuple[str, ...]
    identity: Identity
    """All that decides a sample's result. Runs with equal identities are interchangeable, and no others are."""
    example: Problem | None
    """One of its problems, if the task is ours."""
    note: str = ""

    @property
    def size(self) -> int:
        """Its samples, counting each epoch."""
        return len(self.samples) * self.cell.settings.epochs


@dataclass(frozen=True)
class _Data:
    ids: tuple[str, ...]
    version: int | str
    fingerprint: str
    example: Problem | None


def prepare(cells: Sequence[Cell], sample_ids: Sequence[str] = ()) -> list[Job]:
    """``sample_ids`` replaces each benchmark's own choice, and leaves out the benchmarks that have none of them."""
    loaded: dict[str, _Data] = {}
    jobs = []
    for cell in cells:
        benchmark = cell.benchmark
        if cell.config.solver in _PROGRAM_WRITERS and benchmark.task != "deepsynth" and "/" not in benchmark.task:
            raise _about(benchmark, f"{cell.config.solver} writes programs, which only deepsynth can score")
        if benchmark.name not in loaded:
            loaded[benchmark.name] = _describe(load_task(benchmark))
        data = loaded[benchmark.name]
        component("solver", cell.config.solver).create(cell.config.options)
        samples, note = (_present(sample_ids, data), "") if sample_ids else _choose(benchmark, data)
        if samples:
            jobs.append(Job(cell, samples[: benchmark.limit], _identity(cell, data), data.example, note))
    for sample_id in sample_ids:
        if not any(_present([sample_id], data) for data in loaded.values()):
            held = "; ".join(f"{name} has {_some(data.ids)}" for name, data in loaded.items())
            raise SweepError(f"--sample-ids: there is no sample {sample_id!r}. {held}.")
    return _without_twins(jobs)


def _without_twins(jobs: Sequence[Job]) -> list[Job]:
    """Two names for one run would be paid for twice, and reported once."""
    kept: list[Job] = []
    for job in jobs:
        for index, other in enumerate(kept):
            if (other.identity, other.samples) == (job.identity, job.samples):
                kept[index] = replace(
                    other, note=f"{other.note} {job.cell.name} is the same run as {other.cell.name}.".strip()
                )
                break
        else:
            kept.append(job)
    return kept


def load_task(benchmark: Benchmark) -> Task:
    try:
        task: Task = component("task", benchmark.task).create(benchmark.options)
    except ExpectoError as error:
        # A task's complaint names the option, unless it is about what the dataset holds.
        named = [word for word in re.findall(r"\w+", str(error)) if word in benchmark.options]
        raise _about(benchmark, f"{error}{_alternative(benchmark)}", *named, "dataset") from error
    return task


def _alternative(benchmark: Benchmark) -> str:
    if benchmark.task == "defects4j" and "source" not in benchmark.options and awaits_download(benchmark):
        return " For the local bugs instead, pass -T defects4j.source=local."
    return ""


def identity_here(cell: Cell, task: Task) -> Identity:
    return _identity(cell, _describe(task))


def base_url(model: str) -> str | None:
    """Where the environment sends this model's calls. Inspect logs an address only when it is passed one."""
    provider, service = model.split("/")[:2]
    prefix = (service if provider == "openai-api" else provider).upper().replace("-", "_")
    return os.environ.get(f"{prefix}_BASE_URL") or os.environ.get("INSPECT_EVAL_MODEL_BASE_URL") or None


def require_model(model: str) -> None:
    """That the provider is known and installed, and has its key. No call is made."""
    try:
        get_model(model, base_url=base_url(model), memoize=False)
    except PrerequisiteError as error:
        message = " ".join(plain_message(error).split())
        raise SweepError(f"{model}: {message} A key may also stand in a .env file.") from error
    except ValueError as error:
        raise SweepError(f"{model}: {error}") from error


def require_runnable(jobs: Sequence[Job]) -> None:
    """So that the last run of a sweep does not find out, hours later, that it lacks something."""
    for model in dict.fromkeys(job.cell.model for job in jobs):
        require_model(model)
    for job in jobs:
        if "cost_limit" in job.cell.settings.limits and not price_of(job.cell):
            raise SweepError(f"a limit in dollars needs the price of {job.cell.model}. Add it under 'prices'.")
        if job.example and job.cell.config.solver in ("nl2_base", "nl2_simple"):
            try:
                require_runner(job.example)
            except ExpectoError as error:
                raise SweepError(f"{job.cell.name}: {error}") from error


def price_of(cell: Cell) -> dict[str, float]:
    return dict(cell.settings.prices.get(cell.model) or list_price(cell.model, host_of(base_url(cell.model))) or {})


def _describe(task: Task) -> _Data:
    digest, problem = hashlib.sha256(), {}
    for sample in task.dataset:
        # Not the origin, which names the file: the same data may lie elsewhere on another day or machine.
        problem = (sample.metadata or {}).get("problem", {})
        content = [sample.id, sample.input, *map(problem.get, ("inputs", "outputs", "examples", "pairs_sha256"))]
        digest.update(json.dumps(content, default=str).encode())
    ids = tuple(str(sample.id) for sample in task.dataset)
    return _Data(ids, task.version, digest.hexdigest()[:16], problem_from_json(problem) if problem else None)


def _identity(cell: Cell, data: _Data) -> Identity:
    task, solver = component("task", cell.benchmark.task), component("solver", cell.config.solver)
    identity = {
        "task": task.name,
        **{f"task option {key}": value for key, value in task.changed(cell.benchmark.options).items()},
        "task version": data.version,
        "data": data.fingerprint,
        "solver": solver.name,
        **{f"solver option {key}": value for key, value in solver.changed(cell.config.options).items()},
        "model": cell.model,
        "model host": host_of(base_url(cell.model)),
        **_recording(cell.model),
        **result_settings(cell.settings.generate),
        **cell.settings.limits,
    }
    # As it will read back from a file, where a tuple has become a list.
    stored: Identity = json.loads(json.dumps(identity, default=str))
    return stored


def _recording(model: str) -> Identity:
    """A replay's name stays the same when its file is edited."""
    provider, _, name = model.partition("/")
    path = os.path.expanduser(name)
    return {"recording": file_sha256(Path(path))[:16]} if provider == "replay" and os.path.isfile(path) else {}


def _choose(benchmark: Benchmark, data: _Data) -> tuple[tuple[str, ...], str]:
    if benchmark.samples is None:
        return data.ids, ""
    present = _present(benchmark.samples, data)
    if not present and benchmark.otherwise:
        count = min(benchmark.otherwise, len(data.ids))
        spread = tuple(data.ids[index * len(data.ids) // count] for index in range(count))
        return spread, f"{benchmark.name} has none of the listed samples, so {count} of its {len(data.ids)} stand in."
    if absent := [sample for sample in benchmark.samples if not _present([sample], data)]:
        raise _about(benchmark, f"there is no sample {_some(absent)}. It has {_some(data.ids)}.", f"sample {absent[0]}")
    return present, ""


def _present(wanted: Sequence[str], data: _Data) -> tuple[str, ...]:
    known = set(data.ids)
    spellings = (sample if sample in known else sample.removeprefix("HumanEval/") for sample in wanted)
    return tuple(dict.fromkeys(sample for sample in spellings if sample in known))


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids) if len(ids) <= 4 else f"{ids[0]}, {ids[1]}, … {ids[-1]} ({len(ids)} in all)"


def _about(benchmark: Benchmark, problem: str, *suspects: str) -> SweepError:
    place = next((benchmark.places[key] for key in (*suspects, "") if key in benchmark.places), "")
    return SweepError(": ".join(filter(None, [place, benchmark.name, problem])))
