"""The Defects4J driver, against a stand-in for its command line."""

import json
import sys
from pathlib import Path

import anyio
import pytest

from expecto_tasks.cli.main import main
from expecto_tasks.core.answer import Answer
from expecto_tasks.core.assertion_runners import require_runner
from expecto_tasks.defects4j import driver
from expecto_tasks.defects4j.jdk import JavaError
from expecto_tasks.defects4j.problems import load_defects4j
from expecto_tasks.scorers.scoring import score_answer
from support.java import needs_java

pytestmark = needs_java


@pytest.fixture
def commands(shop, tmp_path, monkeypatch):
    """Installs the stand-in, and gives the file in which it lists the commands that it got."""
    program = tmp_path / "framework" / "bin" / "defects4j"
    program.parent.mkdir(parents=True)
    program.write_text(
        f'#!/bin/sh\nexec "{sys.executable}" -S "{Path(__file__).with_name("defects4j_stand_in.py")}" "$@"\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("DEFECTS4J_HOME", str(tmp_path))
    monkeypatch.setenv("STAND_IN_PROJECT", str(shop))
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "log"))
    monkeypatch.setattr(driver, "java_cache", lambda: tmp_path / "cache")
    return tmp_path / "log"


@pytest.fixture
def authors_problem(tmp_path):
    """With a path on the authors' machine, and nothing about tests."""
    info = {
        "code": "/** Adds a thing. */\npublic void add(String name, double price) { /* reformatted */ }",
        "file": "/workspace/objdump/d4j_full/lang_21/src/main/java/shop/Cart.java",
        "signature": "void add(String name, double price)",
        "entry_schema": {"params": "record[name: string]", "self": "record[]"},
        "exit_schema": {"self": "record[]", "ret": "nonetype"},
    }
    (tmp_path / "authors.jsonl").write_text(
        json.dumps({"project": "Lang", "bug_id": "21", "method_dumps": [{"method_info": info}]})
    )
    return load_defects4j(dataset=tmp_path / "authors.jsonl")[0]


def test_of_seven_failing_tests_only_the_trigger_gives_executions(commands, tmp_path, capsys):
    assert main(["trace", "--defects4j", "Lang-21", "--output", str(tmp_path / "out")]) == 0
    record = json.loads((tmp_path / "out").read_text())
    dumps = {dump["method_info"]["signature"]: dump for dump in record["method_dumps"]}
    assert (record["project"], record["bug_id"]) == ("Lang", "21")
    assert list(dumps) == ["void add(String name, double price)", "int count()"]
    assert {call["test"] for dump in dumps.values() for call in dump["incorrects"].values()} == {
        "shop.CartTest::keepsToItsLimit"
    }
    assert "broken" not in json.dumps(record)
    reported = [line.split()[0] for line in capsys.readouterr().err.splitlines() if "fails but is no trigger" in line]
    assert reported == [f"shop.BrokenTest::test{number}" for number in range(1, 7)]
    assert commands.read_text().split() == ["checkout", "compile", *["export"] * 6, "test"]


def test_an_assertion_on_the_authors_record_runs_in_one_checkout(commands, authors_problem):
    result = anyio.run(score_answer, authors_problem, Answer("assertion", "assert count() <= limit;"))
    assert result.classification == "S&C"
    assert (result.counts["correct"].total, result.counts["incorrect"].total) == (3, 1)
    assert commands.read_text().split().count("checkout") == 1


def test_a_missing_defects4j_is_reported_in_advance(authors_problem, tmp_path, monkeypatch):
    monkeypatch.setenv("DEFECTS4J_HOME", str(tmp_path))
    with pytest.raises(JavaError, match="Defects4J is needed"):
        require_runner(authors_problem)


def test_a_defects4j_that_does_not_work_is_reported_in_advance(commands, authors_problem, tmp_path):
    (tmp_path / "framework/bin/defects4j").write_text("#!/bin/sh\necho 'Java 11 is required!' >&2; exit 1\n")
    with pytest.raises(JavaError, match="Java 11 is required!"):
        require_runner(authors_problem)


@pytest.mark.parametrize(("bug", "message"), [("Lang-999", "non-existent bug"), ("../Lang-21", "is no Defects4J bug")])
def test_a_wrong_bug_is_named(commands, tmp_path, capsys, bug, message):
    assert main(["trace", "--defects4j", bug, "--output", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
