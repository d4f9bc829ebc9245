"""The cache of pairs and problems, and problems in logs."""

import json
import os
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from expecto_tasks.core import benchmarks
from expecto_tasks.core.files import atomic_write
from expecto_tasks.core.pairs import PairSet
from expecto_tasks.core.problem import Pair
from expecto_tasks.core.problem_json import problem_from_json, problem_to_json
from expecto_tasks.core.store import MissingPairs, cached_problems, load_pairs, save_pairs
from expecto_tasks.errors import ExpectoError
from support.scoring import make_problem, pair_file


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPECTO_CACHE_DIR", str(tmp_path / "cache"))


def test_pairs_come_back_as_they_were():
    correct = [Pair(({(1, 2): {3}}, "\ud800\n"), (10**4400, 0), (1,)), Pair((1,), (1.0,)), Pair((True,), (1,))]
    pairs = PairSet(correct, correct[:1], [], "any", False, {"too long": 2})
    loaded = load_pairs(save_pairs(pairs))
    assert loaded == pairs
    assert [type(value) for pair in loaded.correct[1:] for value in pair.values] == [int, float, bool, int]


@pytest.mark.parametrize("content", [b"", b"junk", zlib.compress(b"{}")])
def test_damaged_pairs_are_refused_and_then_prepared_again(content, monkeypatch):
    monkeypatch.setitem(benchmarks._LOADERS, "unregistered", lambda: cached_problems("key", lambda: [make_problem()]))
    (problem,) = benchmarks.load_benchmark("unregistered")
    pair_file(problem).write_bytes(content)
    with pytest.raises(MissingPairs, match="damaged"):
        load_pairs(problem.pairs_sha256)
    assert len(benchmarks.ensure_pairs(problem).rows["correct"]) == 20


def test_a_benchmark_that_now_gives_other_pairs_is_a_clear_error(monkeypatch):
    problem = make_problem()
    pair_file(problem).unlink()
    monkeypatch.setitem(benchmarks._LOADERS, "unregistered", lambda: [make_problem([(1, 2)])])
    with pytest.raises(ExpectoError, match="no longer gives the pairs"):
        benchmarks.ensure_pairs(problem)


def test_a_hash_from_a_log_cannot_name_another_file(tmp_path):
    (tmp_path / "cache" / "pairs").mkdir(parents=True)
    (tmp_path / "mine").write_text("text")
    with pytest.raises(MissingPairs):
        load_pairs("../../mine")
    assert (tmp_path / "mine").exists()


def test_problems_are_built_once_for_a_key_even_when_asked_for_together():
    builds = []

    def build():
        builds.append(1)
        time.sleep(0.1)
        return [make_problem()]

    with ThreadPoolExecutor(4) as threads:
        results = list(threads.map(lambda _: cached_problems(["a", 1], build), range(4)))
    assert (len(builds), results) == (1, [[make_problem()]] * 4)
    cached_problems(["a", 2], build)
    assert len(builds) == 2


def test_a_cache_that_cannot_be_written_is_a_clear_error(tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(ExpectoError, match="EXPECTO_CACHE_DIR"):
        cached_problems("key", list)


def test_a_problem_survives_json_and_a_newer_one_is_refused():
    problem = make_problem([((1, "a"), {2.5}), ((2, "b"), None)], "(x: tuple[int, str], r: set[float] | None)")
    problem = replace(problem, wrong_examples=(Pair(((10**4400, ""),), (None,), (0,)),), tags={"level": 1})
    stored = json.loads(json.dumps(problem_to_json(problem)))
    assert problem_from_json(stored) == problem
    with pytest.raises(ExpectoError, match="Upgrade"):
        problem_from_json(stored | {"version": 99})


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")

    def write_and_fail():
        with atomic_write(path) as file:
            file.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_and_fail()
    assert (os.listdir(tmp_path), path.read_text()) == (["out"], "old")


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "target").read_bytes() == b"new"
