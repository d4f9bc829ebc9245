"""Which benchmarks could be loaded without fetching anything, for the commands that promise to fetch nothing."""

from expecto_tasks.apps import upstream as apps
from expecto_tasks.core.download import locate
from expecto_tasks.defects4j import artifacts
from expecto_tasks.humaneval_plus import problems as humaneval_plus
from expecto_tasks.sweeps.components import component
from expecto_tasks.sweeps.sweep import Benchmark

_FILES = {
    ("apps", "upstream"): apps.NAME,
    ("apps", "authors"): "authors/apps.json",
    ("humaneval_plus", "upstream"): humaneval_plus.FILE,
    ("humaneval_plus", "authors"): "authors/human_eval_plus.json",
    ("defects4j", "authors"): "authors/defects4j.jsonl",
    ("deepsynth", "upstream"): "deepsynth/T=1_test.json",
}


def has_local_bugs() -> bool:
    return all(artifacts.find_present(file) for release in artifacts.RELEASES.values() for file in release)


def awaits_download(benchmark: Benchmark) -> bool:
    options = {**component("task", benchmark.task).defaults, **benchmark.options}
    if (benchmark.task, options.get("source")) == ("defects4j", "local"):
        return not has_local_bugs()
    file = _FILES.get((benchmark.task, options.get("source", "")))
    return file is not None and not options.get("dataset") and locate(file) is None
