"""What a report on the artifact's 15 runs costs as they grow: ``python benchmarks/reporting.py [SCALE ...]``.

At scale 1 the runs have the paper's 127, 164 and 501 samples. Each sample is one of the demo's, with its transcript
repeated up to the paper's mean number of model calls. Scale 0 has one sample a run, and shows the fixed cost.
"""

import itertools
import math
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from inspect_ai import eval
from inspect_ai.log import EvalLog, EvalSample, read_eval_log, write_eval_log

from expecto_tasks.custom.task import custom
from expecto_tasks.reports import paper
from expecto_tasks.solvers.strategies import ts

SOLVERS = {27: ("ts", "without_tc"), 5: ("mono", "topdown"), 1: ("nl2_base", "nl2_simple")}
"""By their model calls for a sample."""

# A new process inherits its parent's peak memory on Linux, so the report is started by a small one in between.
MEASURE = """
import resource, subprocess, sys
report = "import sys; from expecto_tasks.cli.main import main; sys.exit(main())"
subprocess.run([sys.executable, "-c", report, "report", sys.argv[1]], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def demo_log(folder: str) -> EvalLog:
    task = custom(dataset=str(files("expecto_tasks.data") / "demo" / "problems.yaml"))
    (log,) = eval(task, solver=ts(), model="replay/demo", log_dir=folder, display="none")
    return read_eval_log(log.location)


def with_calls(sample: EvalSample, calls: int) -> EvalSample:
    made = [index for index, event in enumerate(sample.events) if event.event == "model"]
    events = sample.events * math.ceil(calls / len(made)) if calls > len(made) else sample.events[: made[calls - 1] + 1]
    return sample.model_copy(update={"events": events, "turn_count": calls})


def write_runs(folder: Path, demo: EvalLog, scale: float) -> int:
    total = 0
    for (benchmark, problems), (calls, solvers) in itertools.product(paper.PROBLEMS.items(), SOLVERS.items()):
        solvers = [solver for solver in solvers if benchmark != "defects4j" or solver in paper.RQ4.configs]
        models = [with_calls(sample, calls) for sample in demo.samples]
        ids = [str(number) for number in range(max(1, round(problems * scale)))]
        log = demo.model_copy(update={"samples": None, "reductions": None}).model_copy(deep=True)
        log.eval.task, log.eval.dataset.sample_ids = f"expecto_tasks/{benchmark}", ids
        log.samples = [model.model_copy(update={"id": name}) for name, model in zip(ids, itertools.cycle(models))]
        for solver in solvers:
            log.plan.steps[0].solver, log.plan.steps[0].params = solver, {}
            path = folder / f"{benchmark}-{solver}.eval"
            if solver != solvers[0]:
                shutil.copy(folder / f"{benchmark}-{solvers[0]}.eval", path)
            write_eval_log(log, os.fspath(path), header_only=solver != solvers[0])
            total += len(ids)
    return total


def main(scales: list[float]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        demo = demo_log(folder)
    print(f"{'scale':>6}{'runs':>6}{'samples':>9}{'CPU s':>8}{'ms a further sample':>21}{'peak MB':>9}")
    fixed = None
    for scale in [0, *scales]:
        with tempfile.TemporaryDirectory() as folder:
            samples = write_runs(Path(folder), demo, scale)
            measured = subprocess.run([sys.executable, "-c", MEASURE, folder], check=True, stdout=subprocess.PIPE)
            runs = len(list(Path(folder).glob("runs/*/*/sample_results.json")))
        seconds, megabytes = map(float, measured.stdout.split())
        each = f"{1000 * (seconds - fixed[1]) / (samples - fixed[0]):.1f}" if fixed else ""
        fixed = fixed or (samples, seconds)
        print(f"{scale:6g}{runs:6}{samples:9,}{seconds:8.1f}{each:>21}{megabytes:9.0f}", flush=True)


if __name__ == "__main__":
    main([float(argument) for argument in sys.argv[1:]] or [0.5, 1, 2])
