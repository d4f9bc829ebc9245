"""The search for an input on which a function and its specification disagree."""

import asyncio
import contextlib
import copy
import inspect
import itertools
import math
import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample, Unsatisfiable

from expecto_tasks.core.fitting import Misfit, fit_all
from expecto_tasks.core.locations import cache_dir
from expecto_tasks.core.unions import ANY
from expecto_tasks.own_code.clues import clues_in
from expecto_tasks.own_code.inputs import Style, Values, draw_styles
from expecto_tasks.own_code.postcondition import HUNTING, Postcondition
from expecto_tasks.own_code.restraint import TooSlow, restrained

Outcome = Literal["accepted", "rejected", "raised", "excluded", "refused", "costly", "undefined", "informal", "limit"]

_ROUND_INPUTS = 60
# A round that meets this many costly inputs is given up, and so are later ones with numbers as large, unless small.
_ROUND_COSTLY = 2
_SMALL = 12
# So many rounds in a row without a new input mean that there are no more, as for a function of two booleans.
_BARREN_ROUNDS = 25
_SETTINGS = hypothesis.settings(
    max_examples=_ROUND_INPUTS,
    database=None,
    deadline=None,
    derandomize=False,
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    suppress_health_check=list(hypothesis.HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)


@dataclass(frozen=True)
class Trial:
    inputs: tuple[Any, ...]
    outcome: Outcome
    explain: Callable[[], str] = str

    @property
    def disagrees(self) -> bool:
        return self.outcome in ("rejected", "raised")


@dataclass
class Hunt:
    """What a search came to. Each distinct input counts once."""

    counts: Counter[Outcome] = field(default_factory=Counter)
    finding: Trial | None = None
    smallest: dict[Outcome, Trial] = field(default_factory=dict)

    @property
    def decided(self) -> int:
        return self.counts["accepted"] + self.counts["rejected"] + self.counts["raised"]


class Hunter:
    def __init__(self, postcondition: Postcondition) -> None:
        self._postcondition = postcondition
        self._function = postcondition.function
        self._clues = clues_in(postcondition.checker)
        self._trials: dict[str, Trial] = {}
        self._hunt = Hunt()

    def hunt(self, inputs: int, seconds: float, seed: int) -> Hunt:
        """Ends at the first disagreement, which it shrinks, or with ``inputs`` decided, or after ``seconds``."""
        set_hypothesis_home_dir(cache_dir() / "hypothesis")
        rng, deadline, barren = random.Random(seed), time.monotonic() + seconds, 0
        too_large = math.inf
        for number in itertools.count():
            styles = draw_styles(number, len(self._function.input_names), self._clues, rng)
            size = max((style.high for style in styles), default=0)
            known, costly = len(self._trials), self._costly()
            if size < too_large:
                self._round(styles, rng, deadline)
            if self._costly() - costly >= _ROUND_COSTLY and size > _SMALL:
                too_large = size
            barren = barren + 1 if len(self._trials) == known else 0
            enough = self._hunt.decided >= inputs or barren >= _BARREN_ROUNDS or time.monotonic() > deadline
            if self._hunt.finding or enough:
                break
        return self._hunt

    def _round(self, styles: list[Style], rng: random.Random, deadline: float) -> None:
        most_costly = self._costly() + _ROUND_COSTLY

        def disagrees(inputs: tuple[Any, ...]) -> bool:
            given_up = self._costly() >= most_costly or time.monotonic() > deadline
            if given_up and not self._has_disagreement() and repr(inputs) not in self._trials:
                return False
            trial = self._trial(inputs)
            hypothesis.assume(trial.outcome != "excluded")
            return trial.disagrees

        with contextlib.suppress(NoSuchExample, Unsatisfiable):
            shrunk = hypothesis.find(self._strategy(styles), disagrees, settings=_SETTINGS, random=rng)
            self._hunt.finding = self._trial(shrunk)

    def _costly(self) -> int:
        return self._hunt.counts["costly"] + self._hunt.counts["limit"]

    def _has_disagreement(self) -> bool:
        return self._hunt.decided > self._hunt.counts["accepted"]

    def _strategy(self, styles: list[Style]) -> st.SearchStrategy[tuple[Any, ...]]:
        """By the function's annotations, so that it gets its own classes, and else by the specification's types."""
        parts = []
        inputs = zip(self._function.input_names, self._postcondition.inputs, styles, self._clues.bounds, strict=False)
        for name, (_, type_), style, bounds in inputs:
            if self._function.declared_type(name) in (None, ANY):
                parts.append(Values(style).of_type(type_, bounds))
            else:
                parts.append(Values(style).of_hint(self._function.hint(name), bounds))
        return st.tuples(*parts).map(self._salvaged)

    def _salvaged(self, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        """Without the elements that break a precondition. Few long lists meet one about every element by chance."""
        if not self._postcondition.checker.preconditions or self._admits(inputs):
            return inputs
        for position, value in enumerate(inputs):
            if type(value) not in (list, str, tuple):
                continue
            before, kept, after = inputs[:position], value[:0], inputs[position + 1 :]
            for index in range(len(value)):
                if self._admits((*before, longer := kept + value[index : index + 1], *after)):
                    kept = longer
            if kept:
                return (*before, kept, *after)
        return inputs

    def _admits(self, inputs: tuple[Any, ...]) -> bool:
        try:
            return self._postcondition.checker.admits(*fit_all(inputs, self._postcondition.inputs))
        except Misfit:
            return False

    def _trial(self, inputs: tuple[Any, ...]) -> Trial:
        """Remembered, so that an input counts once and a function that is not repeatable cannot upset shrinking."""
        key = repr(inputs)
        if key not in self._trials:
            trial = self._trials[key] = self._try(inputs)
            self._hunt.counts[trial.outcome] += 1
            if len(key) < len(repr(self._hunt.smallest.setdefault(trial.outcome, trial).inputs)):
                self._hunt.smallest[trial.outcome] = trial
        return self._trials[key]

    def _try(self, inputs: tuple[Any, ...]) -> Trial:
        if not self._admits(inputs):
            return Trial(inputs, "excluded")
        postcondition = self._postcondition
        snapshot = postcondition.snapshot(inputs)
        try:
            result = self._call(inputs)
        except (TooSlow, MemoryError, RecursionError, OverflowError):
            return Trial(inputs, "costly")
        except (Exception, SystemExit) as error:  # noqa: BLE001 - Whatever the function raises is the result.
            return Trial(inputs, "refused" if self._is_documented(error) else "raised", partial(_described, error))
        verdict = postcondition.judge(snapshot, result)
        if verdict.outcome == "reject":
            return Trial(inputs, "rejected", partial(postcondition.explain, snapshot, result))
        return Trial(inputs, verdict.reason or "accepted")

    def _call(self, inputs: tuple[Any, ...]) -> Any:
        arguments = self._function.arguments_for(copy.deepcopy(inputs))
        token = HUNTING.set(True)
        try:
            with restrained():
                result = self._function.call(*arguments.args, **arguments.kwargs)
                return asyncio.run(result) if inspect.iscoroutine(result) else result
        finally:
            HUNTING.reset(token)

    def _is_documented(self, error: BaseException) -> bool:
        return type(error).__name__ in (inspect.getdoc(self._function.call) or "")


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
