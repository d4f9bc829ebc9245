import asyncio
import os
import sys

import pytest
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import solver
from inspect_ai.util import SandboxEnvironment, sandboxenv, subprocess

from expecto_tasks.core.confine import (
    ConfinementError,
    availability,
    call_function,
    check_assertion,
    launch,
    probe_confinement,
    require_confinement,
    run_confined,
)
from expecto_tasks.core.problem import AssertionContext, Pair

DOUBLE = "def f(n): return 2 * n"


@pytest.fixture
def no_libseccomp(monkeypatch):
    """Children, the probe among them, look for a library that is not there."""
    source = launch._source
    monkeypatch.setattr(launch, "_source", lambda name: source(name).replace('CDLL("libseccomp', 'CDLL("absent'))
    monkeypatch.setattr(launch, "_code", launch._code.__wrapped__)
    monkeypatch.delenv(availability.OPT_IN, raising=False)


@pytest.fixture
def unguarded(no_libseccomp, monkeypatch):
    monkeypatch.setattr(availability, "probe_confinement", probe_confinement.__wrapped__)


@sandboxenv(name="pretend")
class PretendSandbox(SandboxEnvironment):
    """Runs commands on this machine, as a container's ``exec`` would there."""

    python = sys.executable

    @classmethod
    async def sample_init(cls, task_name, config, metadata):
        return {"default": cls()}

    @classmethod
    async def sample_cleanup(cls, task_name, config, environments, interrupted):
        pass

    async def exec(self, cmd, input=None, env=None, timeout=None, **_):
        return await subprocess([self.python, *cmd[1:]], input=input, env=env, timeout=timeout)

    async def write_file(self, file, contents):
        raise NotImplementedError

    async def read_file(self, file, text=True):
        raise NotImplementedError


def run_sample(tmp_path, sandbox):
    @solver
    def confined():
        async def solve(state, generate):
            pairs = [Pair((1,), (1,)), Pair((1,), (2,))]
            report = await check_assertion("assert a == b", AssertionContext("python", ("a", "b")), pairs)
            (call,) = await call_function(DOUBLE, "f", [(21,)])
            state.store.set("found", [call.value, *(outcome.status for outcome in report.outcomes)])
            return state

        return solve

    task = Task([Sample("x")], solver=confined(), sandbox=sandbox)
    return eval(task, model="none", log_dir=str(tmp_path))[0].samples[0]


def noted(sample):
    return {event.data["confinement"] for event in sample.events if event.event == "info"}


def test_the_log_names_the_guards(tmp_path):
    sample = run_sample(tmp_path, None)
    assert sample.store["found"] == [42, "held", "failed"]
    assert noted(sample) == {"Landlock, seccomp, rlimits"}


def test_a_missing_guard_is_a_refusal_that_names_the_opt_in(unguarded, tmp_path):
    with pytest.raises(ConfinementError, match=r"no seccomp: libseccomp.*EXPECTO_ALLOW_UNCONFINED=1"):
        asyncio.run(call_function(DOUBLE, "f", [(1,)]))
    with pytest.raises(ConfinementError, match="EXPECTO_ALLOW_UNCONFINED=1"):
        asyncio.run(run_confined([sys.executable], scratch=tmp_path))


def test_the_opt_in_keeps_the_guards_that_are_there(unguarded, monkeypatch, tmp_path):
    monkeypatch.setenv(availability.OPT_IN, "1")
    assert require_confinement().guards == ("Landlock", "rlimits")
    source = "import os\ndef f(path): return len(os.listdir(path))"
    inside, outside = asyncio.run(call_function(source, "f", [(".",), (os.fspath(tmp_path),)]))
    assert (inside.value, outside.status) == (0, "raised")


def test_a_guard_that_fails_after_the_probe_runs_nothing(no_libseccomp):
    with pytest.raises(ConfinementError, match="the guards could not be applied: seccomp"):
        asyncio.run(call_function(DOUBLE, "f", [(1,)]))


def test_a_given_sandbox_stands_in_for_the_guards(unguarded, tmp_path):
    sample = run_sample(tmp_path, "pretend")
    assert sample.store["found"] == [42, "held", "failed"]
    assert noted(sample) == {"Inspect's sandbox (PretendSandbox)"}


def test_the_local_sandbox_does_not(unguarded, tmp_path):
    assert "EXPECTO_ALLOW_UNCONFINED" in run_sample(tmp_path, "local").error.message


def test_a_sandbox_without_python_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(PretendSandbox, "python", "false")
    assert "It needs python3" in run_sample(tmp_path, "pretend").error.message
