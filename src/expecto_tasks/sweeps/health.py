"""The checks of ``expecto doctor``. Each returns what it found, or raises an error that names the remedy."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import resources
from typing import NamedTuple

import inspect_ai

from expecto_tasks.core.confine import probe_confinement
from expecto_tasks.core.locations import data_dir
from expecto_tasks.custom.task import custom
from expecto_tasks.defects4j.jdk import find_jdk
from expecto_tasks.errors import ExpectoError
from expecto_tasks.reports.paper import BENCHMARK_LABELS
from expecto_tasks.reports.tables import printable
from expecto_tasks.solvers.replay import DEMO
from expecto_tasks.solvers.strategies import topdown, ts
from expecto_tasks.sweeps.components import component
from expecto_tasks.sweeps.downloads import awaits_download, has_local_bugs
from expecto_tasks.sweeps.jobs import base_url, require_model
from expecto_tasks.sweeps.sweep import Benchmark

_REQUEST_SECONDS = 60


class Finding(NamedTuple):
    subject: str
    passed: bool
    detail: str


def examine(model: str, download: bool) -> Iterator[Finding]:
    key = _finding("key", partial(_key, model))
    yield key
    for name in BENCHMARK_LABELS:
        yield _finding(f"data: {name}", partial(_data, name, download))
    yield _finding("JDK", _jdk)
    yield _finding("confinement", _confinement)
    yield _finding("one sample", partial(_sample, model if key.passed else None))


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        passed, detail = True, check()
    except ExpectoError as error:
        passed, detail = False, str(error)
    return Finding(subject, passed, printable(" ".join(_without_secrets(detail).split()))[:800])


def _without_secrets(text: str) -> str:
    """A provider that refuses a key may quote it, whole or with its middle starred, and people paste this output."""
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()) and len(value.strip()) >= 6:
            text = text.replace(value.strip(), "[hidden]")
    return re.sub(r"\bsk-[\w*.-]+|[\w-]+\*{3,}[\w-]*|(?<=://)[^/\s@]+(?=@)", "[hidden]", text)


def _key(model: str) -> str:
    require_model(model)
    return f"{model} has what it needs to be called"


def _data(name: str, download: bool) -> str:
    if download or not awaits_download(Benchmark(name, name)):
        try:
            return _loaded(name, {})
        except ExpectoError:
            if name != "defects4j" or not has_local_bugs() or not awaits_download(Benchmark(name, name)):
                raise
    if name == "defects4j" and has_local_bugs():
        return f"with -T source=local only, since the authors' data is not here: {_loaded(name, {'source': 'local'})}"
    if data_dir():
        return _loaded(name, {})  # Nothing is downloaded, and the task's own error names the file that it wants.
    local = " For the local bugs instead, run `make java-data`." if name == "defects4j" else ""
    raise ExpectoError(f"not downloaded yet. Its first run fetches it, and so does `expecto doctor --download`.{local}")


def _loaded(name: str, options: dict[str, str]) -> str:
    return f"{len(component('task', name).create(options).dataset)} problems"


def _jdk() -> str:
    jdk = find_jdk()
    return f"version {jdk.version} in {jdk.home}"


def _confinement() -> str:
    confinement = probe_confinement()
    if not confinement.sufficient:
        raise ExpectoError(f"{confinement}. {confinement.remedy}")
    return str(confinement)


def _sample(model: str | None) -> str:
    """Any class passes: this tests the machinery and not the model. Without a key, all but the provider is tested."""
    task = custom(dataset=str(resources.files("expecto_tasks.data") / "demo" / "problems.yaml"))
    with tempfile.TemporaryDirectory() as folder:
        (log,) = inspect_ai.eval(
            task,
            solver=topdown(rounds=3, repairs=1, cache=False) if model else ts(),
            model=model or f"replay/{DEMO}",
            model_base_url=base_url(model) if model else None,
            limit=1,
            max_retries=1,
            timeout=_REQUEST_SECONDS,
            log_dir=folder,
            display="none",
            ctl_server=False,
        )
        sample = next(iter(log.samples or ()), None)
    if sample is None or not sample.scores:
        error = (sample and sample.error) or log.error
        cause = error.message if error else "it was not scored"
        raise ExpectoError(f"check the key, the model's name and the network. The sample failed: {cause}")
    (score,), calls = sample.scores.values(), sample.turn_count
    source = f"{calls} call{'s' * (calls != 1)} to {model}" if model else "recorded replies, for want of a key"
    return f"{sample.id} is {score.value}, from {source}"
