"""A sweep that is killed midway, alone or on a cluster, ends with the tables of one that never was."""

import json
import logging
import os
import re
import signal
import subprocess
import sys
import threading
import zipfile
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest

from support.processes import eventually
from support.scripted import any_problem

pytestmark = pytest.mark.usefixtures("no_charts")
SWEEP = "run small.yaml --config nl2_simple,topdown --limit 4"


def tables(root):
    files = [*root.glob("small/tables/*"), *root.glob("small/runs/*/*/sample_results.json")]
    return {str(path.relative_to(root)): path.read_text("utf-8") for path in files}


def requests_for(server, problem):
    return Counter(json.dumps(r.body["messages"]) for r in server.requests if f"Problem {problem}" in r.text)


def logged(root, config):
    logs = root.glob(f"small/runs/sums/{config}/logs/*.eval")
    return {name for log in logs for name in re.findall(r"samples/(p\d)", " ".join(zipfile.ZipFile(log).namelist()))}


@pytest.fixture
def unbroken(project, server, expecto):
    """The tables of an ordinary run, and its requests for each problem."""
    assert expecto(f"{SWEEP} --output-root unbroken")[0] == 0
    requests = {problem: requests_for(server, problem) for problem in ("p0", "p1", "p2", "p3")}
    server.requests.clear()
    return tables(project / "unbroken"), requests


@contextmanager
def stalled_on_the_last_topdown_sample(server):
    """Gives an event that is set when that request has come. The first such request is answered after the block."""
    arrived, released = threading.Event(), threading.Event()

    def respond(request):
        if "Problem p3" in request.text and request.header and not arrived.is_set():
            arrived.set()
            released.wait()
        return any_problem(request)

    server.respond = respond
    try:
        yield arrived
    finally:
        released.set()


@contextmanager
def process(*arguments):
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL) as started:
        try:
            yield started
        finally:
            started.kill()


def assert_only_the_stalled_request_was_repeated(server, requests):
    assert all(requests_for(server, problem) == requests[problem] for problem in ("p0", "p1", "p2"))
    assert (requests_for(server, "p3") - requests["p3"]).total() == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=lambda how: how.name)
def test_a_killed_run_resumes_and_repeats_no_finished_sample(project, server, expecto, unbroken, how):
    # A suite that was started in the background hands on an ignored SIGINT.
    command = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from expecto_tasks.cli.main import main; sys.exit(main())"
    )
    with stalled_on_the_last_topdown_sample(server) as arrived, process("-c", command, *SWEEP.split()) as run:
        assert arrived.wait(180)
        assert eventually(lambda: logged(project / "results", "topdown") == {"p0", "p1", "p2"})
        run.send_signal(how)
        assert run.wait(120) in (-signal.SIGKILL, 130)
    assert expecto(SWEEP)[0] == 0
    assert tables(project / "results") == unbroken[0]
    assert_only_the_stalled_request_was_repeated(server, unbroken[1])


@pytest.fixture
def cluster(project, server):
    """A scheduler in this process and two workers beside it, all on loopback. Gives the address and the workers."""
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with ExitStack() as stack:
        local = stack.enter_context(distributed.LocalCluster(n_workers=0, silence_logs=logging.CRITICAL, **options))
        flags = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--no-nanny"]
        flags += ["--nthreads", "1", "--local-directory", os.fspath(project)]
        command = ["-m", "distributed.cli.dask_worker", local.scheduler_address, *flags]
        workers = {name: stack.enter_context(process(*command, "--name", name)) for name in ("one", "two")}
        with distributed.Client(local, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield local, workers


def test_a_cluster_that_loses_a_worker_gives_the_same_tables(project, server, expecto, unbroken, cluster):
    local, workers = cluster
    root, killed = project / "results", []

    def kill_the_stalled_worker(arrived):
        arrived.wait(240)
        eventually(lambda: logged(root, "topdown") == {"p0", "p1", "p2"})
        (task,) = [task for task in list(local.scheduler.tasks.values()) if task.key.startswith("sums/topdown")]
        killed.append(task.processing_on.name)
        workers[killed[0]].kill()

    with stalled_on_the_last_topdown_sample(server) as arrived:
        killer = threading.Thread(target=kill_the_stalled_worker, args=(arrived,), daemon=True)
        killer.start()
        status, _ = expecto(f"{SWEEP} --scheduler {local.scheduler_address}")
    assert (status, len(killed)) == (0, 1)
    assert tables(root) == unbroken[0]
    assert_only_the_stalled_request_was_repeated(server, unbroken[1])

    server.requests.clear()
    assert (expecto(SWEEP)[0], server.requests) == (0, [])
