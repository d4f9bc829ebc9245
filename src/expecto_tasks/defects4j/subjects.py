"""From a problem to the code and the tests on which its Java assertions are run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from expecto_tasks.core.confine import Limits
from expecto_tasks.core.problem import Problem
from expecto_tasks.defects4j.driver import check_out, find_defects4j, parse_bug
from expecto_tasks.defects4j.java_source import methods_in, read_java
from expecto_tasks.defects4j.jdk import JavaError
from expecto_tasks.defects4j.local import local_project
from expecto_tasks.defects4j.local_calls import local_methods
from expecto_tasks.defects4j.project import Project, Target
from expecto_tasks.defects4j.recording import TraceLimits

_FOR_CALLS = Limits(total_seconds=8)
_FOR_SUITES = Limits(total_seconds=1800, memory=3 << 30, output=256 << 20)
_WORKING: set[str] = set()


@dataclass(frozen=True)
class Subject:
    project: Project
    target: Target
    passing: Sequence[str]
    failing: Sequence[str]
    timeout: int
    """Seconds for one test."""
    limits: Limits
    """For one JVM."""
    resources: Sequence[Path] = ()
    """What its tests may read besides the class path. Each is linked into their working directory."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """How to show a test, where its name says nothing."""


def require_subject(problem: Problem) -> None:
    """Fails if the code is not to be had. Only the first checkout is waited for, to see that Defects4J works."""
    if problem.tags["java"].get("origin") in ("local", "project"):
        subject_of(problem)
    else:
        parse_bug(problem.tags["bug"])
        if (installation := find_defects4j()) not in _WORKING:
            check_out(problem.tags["bug"])
            _WORKING.add(installation)


def subject_of(problem: Problem) -> Subject:
    facts = problem.tags["java"]
    timeout = facts.get("timeout", TraceLimits().timeout)
    if facts.get("origin") == "local":
        return _local(problem, facts, timeout)
    if facts.get("origin") == "project":
        project = _traced_project(facts)
        target = _target(problem, project.directory / facts["file"])
        # Not the whole directory, which is where a project's keys and this trace are apt to lie.
        resources = [path for path in [project.directory / "src"] if path.is_dir()]
        return Subject(project, target, facts["passing"], facts["failing"], timeout, _FOR_SUITES, resources)
    checkout = check_out(problem.tags["bug"])
    target = _target(problem, _within(checkout.project.directory, facts["file"]))
    passing, failing = facts.get("passing", checkout.relevant), facts.get("failing", checkout.triggers)
    resources = [path for path in checkout.project.directory.iterdir() if not path.name.startswith(".")]
    return Subject(checkout.project, target, passing, failing, timeout, _FOR_SUITES, resources)


def _local(problem: Problem, facts: Mapping[str, Any], timeout: int) -> Subject:
    for method in local_methods():
        if list(method.tests("trigger")) == facts["failing"]:
            project = local_project(method.bug["library"])
            labels = {test: method.show(call) for test, call in method.tests("passing", "trigger", "fixed").items()}
            (target,) = project.select(method.selector)
            return Subject(project, target, facts["passing"], facts["failing"], timeout, _FOR_CALLS, labels=labels)
    raise JavaError(f"the calls of {problem.id} are not those of this version of expecto-tasks")


def _traced_project(facts: Mapping[str, Any]) -> Project:
    project = Project(tuple(map(Path, facts["classpath"])), (), Path(facts["directory"]))
    for path in (project.directory, *project.classpath):
        if not path.exists():
            raise JavaError(
                f"{path} is gone since the trace was made. Build the project, or run `expecto trace` again."
            )
    return project


def _within(checkout: Path, file: str) -> Path:
    """The authors' records give paths on their own machine, of which the end is the path in a checkout."""
    parts = [part for part in PurePosixPath(file.replace("\\", "/")).parts if part not in ("/", "..")]
    for start in range(len(parts)):
        if (path := checkout.joinpath(*parts[start:])).is_file():
            return path
    raise JavaError(f"the checkout in {checkout} has nothing like {file}")


def _target(problem: Problem, file: Path) -> Target:
    """The method whose code the problem shows. A signature may repeat in a file, as in the constants of an enum."""
    facts = problem.tags["java"]
    methods = [method for method in methods_in(read_java(file)) if method.body]
    namesakes = [method for method in methods if re.search(rf"(^|\s){re.escape(method.name)}\s*\(", facts["signature"])]
    shown = [method for method in namesakes if _squeezed(method.text) in _squeezed(problem.description)]
    if not shown and "origin" not in facts:
        alike = [method for method in namesakes if _squeezed(method.signature) == _squeezed(facts["signature"])]
        shown = alike if len(alike) == 1 else []
    if not shown:
        raise JavaError(f"{file} no longer has `{facts['signature']}` as it was recorded. Run `expecto trace` again.")
    return Target(file, min(shown, key=lambda method: abs(method.lines[0] - facts.get("line", 0))))


def _squeezed(code: str) -> str:
    return "".join(code.split())
