"""The optimising compiler agrees with a naive interpreter on generated programs."""

import random
from collections import Counter

import pytest

from expecto_tasks.dsl import smt
from expecto_tasks.dsl.checker import Checker
from expecto_tasks.dsl.compiler.module import Module
from expecto_tasks.dsl.verdict import Verdict
from support.reference_interpreter import TooLong, outcome
from support.tricky_programs import random_arguments, random_program


def compare(seed):
    """The outcomes on which both agreed."""
    rng = random.Random(seed)
    source = random_program(rng)
    checker = Checker.parse(source)
    for arguments in [random_arguments(rng) for _ in range(4)]:
        verdict = checker.check(*arguments, limit=300_000)
        if verdict.reason == "limit":
            continue
        try:
            # The naive quantifiers see a window of the integers, so a difference gets a look through a wider one.
            agreed = any(outcome(checker.program, arguments, window) == verdict.outcome for window in (9, 150))
        except TooLong:
            continue
        assert agreed, f"seed {seed}: {verdict} on {arguments} for\n{source}"
        assert checker.explain(*arguments, limit=300_000).verdict == verdict
        yield verdict.outcome


@pytest.fixture(autouse=True)
def without_solver(monkeypatch):
    monkeypatch.setattr(smt, "decide", lambda *arguments: Verdict("unknown", "limit"))


@pytest.mark.parametrize("first", [0, 150])
def test_compiled_programs_agree(first):
    outcomes = Counter(each for seed in range(first, first + 150) for each in compare(seed))
    assert min(outcomes[each] for each in ("accept", "reject", "unknown")) > 40


def test_programs_on_the_trampoline_agree(monkeypatch):
    def overflow(*arguments):
        raise RecursionError

    monkeypatch.setattr(Module, "direct", lambda module, variant: overflow)
    assert len([each for seed in range(300, 400) for each in compare(seed)]) > 250
