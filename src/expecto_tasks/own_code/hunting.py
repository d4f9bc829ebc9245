"""The search for an input on which a function and its specification disagree."""

import asyncio
import contextlib
import copy
import inspect
import itertools
import math
import random
import re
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

from expecto_tasks.core.annotations import is_record_class
from expecto_tasks.core.fitting import Misfit, fit_all
from expecto_tasks.core.locations import cache_dir
from expecto_tasks.own_code.clues import clues_in
from expecto_tasks.own_code.edits import Editor, nearby, simpler
from expecto_tasks.own_code.examples import doctest_inputs
from expecto_tasks.own_code.inputs import Style, Values, draw_styles
from expecto_tasks.own_code.postcondition import HUNTING, Postcondition
from expecto_tasks.own_code.restraint import TooSlow, restrained

Outcome = Literal["accepted", "rejected", "raised", "excluded", "refused", "costly", "undefined", "informal", "limit"]

_ROUND_INPUTS = 60
# Variations of the doctests after each round, and one more for each input that the round drew in vain.
_ROUND_VARIATIONS = 30
_VARIATIONS_LISTED = 300
_SHRINKING_STEPS = 150
_SHRINKING_SECONDS = 60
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


class _RoundOver(BaseException):
    """Not an ``Exception``, which Hypothesis would take for a failure to shrink."""


@dataclass(frozen=True, eq=False)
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
        self._examples = [inputs for inputs in doctest_inputs(self._function) if self._admits(inputs)]
        self._clues = clues_in(postcondition.checker, map(postcondition.snapshot, self._examples))
        self._editor = Editor(self._function.hints_within(*self._function.input_names))
        self._trials: dict[str, Trial] = {}
        self._hunt = Hunt()
        self._deadline = math.inf

    def hunt(self, inputs: int, seconds: float, seed: int) -> Hunt:
        """Ends at the first disagreement, which it shrinks, or with ``inputs`` decided, or after ``seconds``."""
        set_hypothesis_home_dir(cache_dir() / "hypothesis")
        self._deadline = time.monotonic() + seconds
        for example in self._examples:
            self._trial(example)
        if not self._hunt.finding:
            self._search(inputs, random.Random(seed))
        self._shrink()
        return self._hunt

    def _search(self, inputs: int, rng: random.Random) -> None:
        barren, too_large = 0, math.inf
        for number in itertools.count():
            styles = draw_styles(number, len(self._function.input_names), self._clues, rng)
            size = max((style.high for style in styles), default=0)
            known, costly, excluded = len(self._trials), self._costly(), self._hunt.counts["excluded"]
            if size < too_large:
                self._round(styles, rng)
            if self._costly() - costly >= _ROUND_COSTLY and size > _SMALL:
                too_large = size
            self._vary_examples(_ROUND_VARIATIONS + self._hunt.counts["excluded"] - excluded, rng)
            barren = barren + 1 if len(self._trials) == known else 0
            if self._hunt.finding or self._hunt.decided >= inputs or barren >= _BARREN_ROUNDS or self._is_late():
                return

    def _round(self, styles: list[Style], rng: random.Random) -> None:
        """Each disagreement that Hypothesis meets after the first is a smaller one, since it is then shrinking."""
        most_costly, shrinking_steps = self._costly() + _ROUND_COSTLY, itertools.count()

        def disagrees(inputs: tuple[Any, ...]) -> bool:
            spent = next(shrinking_steps) > _SHRINKING_STEPS if self._hunt.finding else self._costly() >= most_costly
            if spent or self._is_late():
                raise _RoundOver
            trial = self._trial(inputs)
            hypothesis.assume(trial.outcome != "excluded")
            if trial.disagrees:
                self._hunt.finding = trial
            return trial.disagrees

        with contextlib.suppress(NoSuchExample, Unsatisfiable, _RoundOver):
            hypothesis.find(self._strategy(styles), disagrees, settings=_SETTINGS, random=rng)

    def _vary_examples(self, count: int, rng: random.Random) -> None:
        """A walk from the doctests, which reaches inputs that no style draws by chance, such as well-formed dates."""
        costly = self._costly()
        for _ in range(count if self._examples else 0):
            if self._hunt.finding or self._is_late() or self._costly() > costly:
                return
            start = rng.choice(self._examples)
            inputs = rng.choice([start, *itertools.islice(self._editor.edited(start, nearby), _VARIATIONS_LISTED)])
            if self._key(inputs) not in self._trials and self._trial(inputs).outcome == "accepted":
                self._examples.append(inputs)

    def _shrink(self) -> None:
        passed: list[Trial] = []
        while (finding := self._hunt.finding) and finding not in passed:
            passed.append(finding)
            in_time = itertools.takewhile(lambda _: not self._is_late(), self._editor.edited(finding.inputs, simpler))
            trials = map(self._trial, filter(self._admits, in_time))
            alike = (trial for trial in trials if trial.outcome == finding.outcome and trial not in passed)
            self._hunt.finding = next(alike, finding)

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _costly(self) -> int:
        return self._hunt.counts["costly"] + self._hunt.counts["limit"]

    def _strategy(self, styles: list[Style]) -> st.SearchStrategy[tuple[Any, ...]]:
        """By the function's annotations, so that it gets its own classes, and else by the specification's types."""
        parts = []
        inputs = zip(self._function.input_names, self._postcondition.inputs, styles, self._clues.bounds, strict=False)
        for name, (_, type_), style, bounds in inputs:
            hints = self._function.hints_within(name)
            if not hints or (Any in hints and not any(map(is_record_class, hints))):
                parts.append(
                    Values(style).of_type(type_, bounds).map(partial(_held_in, self._function.container(name)))
                )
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
        key = self._key(inputs)
        if key not in self._trials:
            trial = self._trials[key] = self._try(inputs)
            self._hunt.counts[trial.outcome] += 1
            if len(key) < len(self._key(self._hunt.smallest.setdefault(trial.outcome, trial).inputs)):
                self._hunt.smallest[trial.outcome] = trial
            if trial.disagrees and not self._hunt.finding:
                self._hunt.finding = trial
                self._deadline = time.monotonic() + _SHRINKING_SECONDS
        return self._trials[key]

    def _key(self, inputs: tuple[Any, ...]) -> str:
        """Of the plain data, since the ``repr`` of the user's classes may leave fields out."""
        try:
            return repr(fit_all(inputs, self._postcondition.inputs))
        except Misfit:
            return repr(inputs)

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
        words = re.findall(r"\w+", inspect.getdoc(self._function.call) or "")
        classes = [type(error), *(cls for cls in type(error).__mro__ if not issubclass(Exception, cls))]
        return any(cls.__name__ in words for cls in classes)


def _held_in(container: type | None, value: Any) -> Any:
    return container(value) if container and isinstance(value, list | tuple | set) else value


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
