"""Getting APPS. The rows here are made up, in the shape of upstream's."""

import json
from functools import partial

import pytest

from expecto_tasks.apps import upstream
from expecto_tasks.apps.formats import formats
from expecto_tasks.apps.problems import load_apps
from expecto_tasks.core.download import DataError
from expecto_tasks.core.store import load_pairs
from support.file_server import FileServer


def row(number, key="id", inputs=("5\n", "10\n"), **fields):
    tests = json.dumps({"inputs": inputs, "outputs": ["1\n", "10\n"]})
    return {"question": 'Not an "id": 2.', key: number, "solutions": "", "input_output": tests, **fields}


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.fixture
def local(tmp_path, monkeypatch):
    def local(*rows):
        (tmp_path / "apps").mkdir(exist_ok=True)
        (tmp_path / "apps" / "test.jsonl").write_bytes(lines(rows))
        monkeypatch.setenv("EXPECTO_DATA_DIR", str(tmp_path))
        return load_apps()

    return local


@pytest.mark.parametrize("key", ["id", "problem_id"])
def test_only_the_wanted_rows_of_the_download_are_kept(key, monkeypatch):
    body = lines(row(number, key, padding="x" * (number % 7 * 300)) for number in range(4009))
    with FileServer({"test.jsonl": body + b"never read\n" * 10**6}, ["cut"]) as server:
        monkeypatch.setattr(upstream, "URL", server.url("test.jsonl"))
        path = upstream.fetch_apps()
    assert [json.loads(line)[key] for line in path.read_text().splitlines()] == list(formats())


def test_a_download_is_the_papers_data(monkeypatch):
    for module in ("upstream", "problems"):
        monkeypatch.setattr(f"expecto_tasks.apps.{module}.formats", partial(dict, {2: formats()[2]}))
    with FileServer({"test.jsonl": lines(map(row, range(5)))}) as server:
        monkeypatch.setattr(upstream, "URL", server.url("test.jsonl"))
        (problem,) = load_apps()
    assert (problem.id, problem.origin.source, problem.origin.papers_data) == ("2", upstream.URL, True)


def test_a_download_that_lacks_problems_is_not_kept(monkeypatch):
    with FileServer({"test.jsonl": lines(map(row, range(50)))}) as server:
        monkeypatch.setattr(upstream, "URL", server.url("test.jsonl"))
        for _ in range(2):
            with pytest.raises(DataError, match="lacks 77 of the problems"):
                load_apps()


def test_a_local_copy_may_be_partial(local, caplog):
    (problem,) = local(row(2, inputs=[["5"], "1 2 3\n"], difficulty="interview"), row(2000))
    assert not problem.origin.papers_data
    assert problem.tags == {"difficulty": "interview"}
    assert load_pairs(problem.pairs_sha256).left_out == {"does not fit the statement's format": 1}
    assert "expected the end, found '2'" in caplog.text
    assert "only 1 of the paper's 127" in caplog.text


def test_a_changed_copy_is_read_again(local):
    assert local(row(2))[0].pairs_sha256 != local(row(2, inputs=["5\n", "200\n"]))[0].pairs_sha256


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (row(2000), "none of the paper's problems"),
        ({"task_id": "HumanEval/0"}, "line 1: this is not a row of APPS"),
        (row(2, input_output=""), "line 1: APPS 2: `input_output` must hold"),
        (row(2, question=None), "line 1: APPS 2 has no `question`"),
        (row(2, inputs=["a", "b"]), "no test that fits its statement: expected an integer, found 'a'"),
    ],
)
def test_a_wrong_local_file(local, given, message):
    with pytest.raises(DataError, match=message):
        local(given)
