"""The one search behind every strategy. It is plain code over a problem and a model, and needs no eval.

Each round takes the best state, and draws candidates that formalise one of its informal definitions. The strategy
``plus`` draws one candidate, and the others only when that one fails or leads nowhere. It then goes on to strengthen a
formal specification for as long as that rejects more near misses.
"""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import anyio
from inspect_ai.model import Model
from inspect_ai.util import span

from expecto_tasks.core.problem import Problem
from expecto_tasks.core.solver_record import Attempt, Candidate, SolverRecord, Source, Stop
from expecto_tasks.dsl.nodes import ENTRY
from expecto_tasks.solvers import prompts
from expecto_tasks.solvers.cache import RefinementCache
from expecto_tasks.solvers.calls import Caller, ProviderError
from expecto_tasks.solvers.candidates import Drafter
from expecto_tasks.solvers.checks import Goal
from expecto_tasks.solvers.drafts import Draft, first_draft
from expecto_tasks.solvers.frontier import Frontier, State
from expecto_tasks.solvers.settings import Settings
from expecto_tasks.solvers.similarity import Matcher
from expecto_tasks.solvers.subjects import Ask, Subject, note_attempt
from expecto_tasks.solvers.validation import Judgement, Validator

_LONGEST_REASON = 1500


@dataclass(frozen=True)
class Result:
    specification: str | None
    """The most refined valid state, or ``None`` if no candidate passed."""
    informal: tuple[str, ...]
    near_misses: int
    near_misses_rejected: int
    record: SolverRecord


class Progress(NamedTuple):
    result: Result
    """What the search would give if it were stopped now."""
    candidate: Candidate | None
    """The candidate whose newest attempt has just been judged, if that is the news."""


async def search(
    problem: Problem, model: Model, settings: Settings, progress: Callable[[Progress], None] | None = None
) -> Result:
    """Given the same replies, the result is the same, in whatever order they arrive.

    Raises ``ProviderError`` if faults of the provider kept it from finishing. When one of Inspect's limits strikes,
    the last ``Progress`` holds the result.
    """
    shown = replace(
        problem,
        examples=problem.examples[: settings.examples],
        wrong_examples=problem.wrong_examples[: settings.examples],
    )
    return await _Search(shown, model, settings, progress or (lambda _: None)).run()


@dataclass(frozen=True)
class _Refinement:
    """One question to the model, which several candidates may answer."""

    state: State
    goal: Goal
    prompt: str
    subject: Subject


class _Search:
    def __init__(
        self, problem: Problem, model: Model, settings: Settings, progress: Callable[[Progress], None]
    ) -> None:
        self._problem = problem
        self._settings = settings
        self._progress = progress
        self._record = SolverRecord(stop="limit")  # Which stands if the search is cut short.
        self._validator = Validator(problem, settings)
        self._drafter = Drafter(Caller(model, self._record), self._validator, settings)
        self._cache = RefinementCache(Matcher(problem.id, model, settings, self._record)) if settings.cache else None
        self._frontier = Frontier(State((), first_draft(problem)))
        self._visits: Counter[tuple[Ask, str]] = Counter()
        self._narrow: list[_Refinement] = []
        """Refinements of which only the first candidate has been drawn."""
        self._lost: dict[Subject, str] = {}
        """Refinements whose last candidates all ended in an error of the provider."""
        if settings.strategy == "plus":
            self._record.near_misses = len(self._validator.near_misses)

    async def run(self) -> Result:
        try:
            self._report()
            self._record.stop = await self._formalise()
            if self._record.stop == "formal":
                await self._strengthen()
            else:
                self._blame_provider()
        finally:
            result = self._report()
        return result

    async def _formalise(self) -> Stop:
        while True:
            state = self._frontier.take()
            if state is not None and not state.draft.informal:
                return "formal"
            if state is None and not self._narrow:
                return "exhausted"
            if self._record.rounds == self._settings.rounds:
                return "rounds"
            if state is None:
                await self._round(self._narrow.pop(), self._widen)
            else:
                await self._round(self._refinement(state), self._refine)

    async def _strengthen(self) -> None:
        best = self._frontier.most_refined()
        while best is not None and best.let_through and self._record.rounds < self._settings.rounds:
            goal = Goal(best.draft, ENTRY, rewrite=True, whole=True)
            prompt = prompts.strengthening_prompt(self._problem, best.draft, best.let_through)
            await self._round(_Refinement(best, goal, prompt, self._subject("strengthen", ENTRY)), self._one_then_more)
            previous, best = best, self._frontier.most_refined()
            if best is previous:
                return

    def _refinement(self, state: State) -> _Refinement:
        if self._settings.strategy == "mono":
            goal = Goal(state.draft, ENTRY, whole=True)
            return _Refinement(state, goal, prompts.whole_prompt(self._problem), Subject(self._problem.id, "mono"))
        goal = Goal(state.draft, state.draft.informal[0].name, rewrite=self._settings.strategy == "plus")
        return _Refinement(
            state, goal, prompts.refinement_prompt(self._problem, goal), self._subject("refine", goal.name)
        )

    def _subject(self, ask: Ask, definition: str) -> Subject:
        self._visits[ask, definition] += 1
        return Subject(self._problem.id, ask, definition, self._visits[ask, definition])

    async def _round(self, refinement: _Refinement, step: Callable[[_Refinement], Awaitable[None]]) -> None:
        self._record.rounds += 1
        verb = "strengthen" if refinement.subject.ask == "strengthen" else "refine"
        async with span(f"{self._record.rounds}: {verb} {refinement.goal.name}", type="refinement"):
            await step(refinement)

    async def _refine(self, refinement: _Refinement) -> None:
        if await self._from_cache(refinement):
            self._record.cache_hits += 1
        elif self._settings.strategy == "plus":
            await self._one_then_more(refinement)
        else:
            await self._draw(refinement, range(1, self._settings.n + 1))

    async def _one_then_more(self, refinement: _Refinement) -> None:
        if not await self._draw(refinement, [1]):
            await self._widen(refinement)
        elif self._settings.n > 1:
            self._narrow.append(refinement)

    async def _widen(self, refinement: _Refinement) -> None:
        await self._draw(refinement, range(2, self._settings.n + 1))

    async def _from_cache(self, refinement: _Refinement) -> bool:
        """Whether some cached refinement passes here."""
        hits = await self._cache.lookup(refinement.goal) if self._cache else []
        candidates = []
        for number, code in enumerate(hits[: self._settings.n], 1):
            candidates.append(candidate := self._candidate(refinement, f"c{number}", "cache"))
            async with span(f"candidate {candidate.id}", type="candidate"):
                judgement = await self._validator.judge(refinement.goal, code)
                note_attempt(judgement.outcome, judgement.reason)
                self._judged(refinement, candidate, judgement)
        return any(candidate.passed for candidate in candidates)

    async def _draw(self, refinement: _Refinement, numbers: Iterable[int]) -> bool:
        """Draws these candidates at the same time, and says whether any passed."""
        origin: Source = "model" if refinement.goal.draft.informal else "strengthening"
        candidates = {number: self._candidate(refinement, str(number), origin) for number in numbers}
        drafts: dict[int, Draft] = {}
        errors: dict[int, str] = {}

        async def draw(number: int) -> None:
            def judged(judgement: Judgement) -> None:
                self._judged(refinement, candidates[number], judgement)
                if judgement.draft is not None:
                    drafts[number] = judgement.draft

            async with span(f"candidate {candidates[number].id}", type="candidate"):
                subject = refinement.subject._replace(candidate=number)
                reply = await self._drafter.draw(refinement.goal, refinement.prompt, subject, judged)
            if reply.is_error:
                errors[number] = reply.fault

        await _to_the_end([partial(draw, number) for number in candidates])
        if errors and len(errors) == len(candidates):
            self._lost[refinement.subject] = errors[min(errors)]
        elif candidates:
            self._lost.pop(refinement.subject, None)
        if self._cache and origin == "model" and refinement.goal.name != ENTRY:
            for number in sorted(drafts):
                self._cache.add(refinement.goal, drafts[number])
        return bool(drafts)

    def _candidate(self, refinement: _Refinement, label: str, origin: Source) -> Candidate:
        id_ = f"{self._record.rounds}.{label}"
        candidate = Candidate(id=id_, parent=refinement.state.id, definition=refinement.goal.name, origin=origin)
        self._record.tree.append(candidate)
        return candidate

    def _judged(self, refinement: _Refinement, candidate: Candidate, judgement: Judgement) -> None:
        candidate.attempts.append(Attempt(outcome=judgement.outcome, reason=judgement.reason[:_LONGEST_REASON]))
        if (draft := judgement.draft) is not None:
            candidate.informal = [definition.name for definition in draft.informal]
            candidate.near_misses_rejected = judgement.rejected if self._validator.near_misses else None
            if candidate.origin != "strengthening" or judgement.rejected > refinement.state.rejected:
                position = self._record.tree.index(candidate)
                self._frontier.add(refinement.state.child(draft, judgement, candidate.id, position))
        self._report(candidate)

    def _blame_provider(self) -> None:
        """An unfinished search must not be classified if it is the provider that left it so."""
        record = self._record
        if record.faults == record.calls:
            raise ProviderError(f"no call to the model gave a reply. {record.tree[0].attempts[-1].reason}")
        if self._lost:
            fault = next(iter(self._lost.values()))
            raise ProviderError(f"the search is unfinished, and lost a whole refinement to the provider. {fault}")

    def _report(self, candidate: Candidate | None = None) -> Result:
        best = self._frontier.most_refined()
        self._record.best = best.id if best else None
        result = Result(
            specification=best.draft.text if best else None,
            informal=tuple(definition.name for definition in best.draft.informal) if best else (),
            near_misses=len(self._validator.near_misses),
            near_misses_rejected=best.rejected if best else 0,
            record=self._record,
        )
        self._progress(Progress(result, candidate))
        return result


async def _to_the_end(jobs: list[Callable[[], Awaitable[None]]]) -> None:
    """Runs jobs at the same time. One that raises cancels no other, so that a limit wastes no paid reply."""
    failures: dict[int, Exception] = {}

    async def run(position: int) -> None:
        try:
            await jobs[position]()
        except Exception as error:  # noqa: BLE001 - Raised again below.
            failures[position] = error

    async with anyio.create_task_group() as group:
        for position in range(len(jobs)):
            group.start_soon(run, position)
    if failures:
        raise failures[min(failures)]
