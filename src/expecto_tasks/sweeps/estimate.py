"""What a sweep would do, for ``--dry-run``. It calls no model, and downloads and moves nothing."""

from collections.abc import Sequence
from pathlib import Path

from expecto_tasks.reports import paper
from expecto_tasks.reports.tables import Column, Table, Value
from expecto_tasks.sweeps.downloads import awaits_download
from expecto_tasks.sweeps.folders import remaining, source_of
from expecto_tasks.sweeps.jobs import prepare
from expecto_tasks.sweeps.machines import Machines
from expecto_tasks.sweeps.sweep import Benchmark, Cell, Sweep

_SEARCHES_LIKE = {"mono": "mono", "topdown": "topdown", "ts": "ts", "without_tc": "ts", "ts_plus": "topdown"}
_FIXED_CALLS = {"nl2_base": 1, "nl2_simple": 1, "enumerate": 0, "induce": 4}
_COLUMNS = (
    Column("run", "Run", "text"),
    Column("samples", "Samples", absent="?"),
    Column("to_run", "To run", absent="?"),
    Column("calls", "Model calls, about", absent="?"),
)
_BASIS = (
    "Calls are the paper's means for GPT-4.1-mini, those of APPS for other benchmarks, and those of the nearest solver "
    "for other solvers. For the DeepSynth agent we guess 4."
)


def estimate(sweep: Sweep, root: Path, machines: Machines, sample_ids: Sequence[str], force: bool) -> Table:
    cells = sweep.cells()
    absent = machines.call(_absent, [cell.benchmark for cell in cells])
    # An id that no benchmark here has may belong to one that is still to be downloaded.
    at_hand = [] if absent and sample_ids else [cell for cell in cells if cell.benchmark.name not in absent]
    jobs = {job.cell.name: job for job in machines.call(prepare, at_hand, sample_ids if at_hand else ())}
    rows: list[tuple[str, int | None, int | None, int | None]] = []
    for cell in cells:
        if job := jobs.get(cell.name):
            left = job.size if force else remaining(source_of(sweep.folder(root), job), job)
            rows.append((cell.name, job.size, left, _calls(cell, left)))
        elif cell not in at_hand:
            size = _nominal_size(cell, sample_ids)
            rows.append((cell.name, size, size, _calls(cell, size)))
    total: list[Value] = [f"{len(rows)} run{'s' * (len(rows) != 1)}"]
    total += [sum(count or 0 for count in column) for column in list(zip(*rows, strict=True))[1:]]
    notes = [*dict.fromkeys(job.note for job in jobs.values() if job.note), _BASIS]
    if absent:
        notes.append(f"The data of {', '.join(absent)} is not here yet, so its size and ids were not checked.")
    return Table(f"Model: {', '.join(sweep.models)}. Output: {sweep.folder(root)}", _COLUMNS, [*rows, total], notes)


def _absent(benchmarks: Sequence[Benchmark]) -> list[str]:
    return list(dict.fromkeys(benchmark.name for benchmark in benchmarks if awaits_download(benchmark)))


def _nominal_size(cell: Cell, sample_ids: Sequence[str]) -> int | None:
    benchmark = cell.benchmark
    size = len(sample_ids or benchmark.samples or ()) or paper.PROBLEMS.get(benchmark.task)
    known = [count for count in (size, benchmark.limit) if count]
    return min(known) * cell.settings.epochs if known else None


def _calls(cell: Cell, samples: int | None) -> int | None:
    solver = cell.config.solver
    if samples is None or solver not in _SEARCHES_LIKE | _FIXED_CALLS:
        return None
    if solver in _FIXED_CALLS:
        return samples * _FIXED_CALLS[solver]
    like = _SEARCHES_LIKE[solver]
    mean = paper.MEAN_CALLS.get((cell.benchmark.task, like), paper.MEAN_CALLS["apps", like])
    width: float = cell.config.options.get("n", 3) / 3 if like == "ts" else 1
    return round(samples * mean * width)
