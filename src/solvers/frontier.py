"""The valid states of a search, and the order in which they are preferred."""

import heapq
from dataclasses import dataclass, field
from typing import Self

from expecto_tasks.core.problem import Pair
from expecto_tasks.solvers.drafts import Draft
from expecto_tasks.solvers.validation import Judgement


@dataclass(frozen=True, order=True)
class State:
    """States sort best first."""

    priority: tuple[int, ...]
    draft: Draft = field(compare=False)
    id: str | None = field(default=None, compare=False)
    """Of its candidate in the record. The first state has none."""
    parent: str | None = field(default=None, compare=False)
    rejected: int = field(default=0, compare=False)
    let_through: tuple[Pair, ...] = field(default=(), compare=False)

    def child(self, draft: Draft, judgement: Judgement, id_: str, position: int) -> Self:
        """Ties go to the earlier ``position`` in the tree, so that it never matters which call finished first."""
        informal = len(draft.informal)
        formal = len(draft.definitions) - informal
        priority = informal, -judgement.rejected, -formal, judgement.undecided, position
        return type(self)(priority, draft, id_, self.id, judgement.rejected, judgement.let_through)


class Frontier:
    def __init__(self, first: State) -> None:
        self._queue = [first]
        self._taken: set[str] = set()
        self._valid: list[State] = []

    def add(self, state: State) -> None:
        heapq.heappush(self._queue, state)
        self._valid.append(state)

    def take(self) -> State | None:
        """The best state whose like has not been taken before."""
        while self._queue:
            state = heapq.heappop(self._queue)
            if state.draft.text not in self._taken:
                self._taken.add(state.draft.text)
                return state
        return None

    def most_refined(self) -> State | None:
        """The best of the states that no valid state refines further, though that one may have more informal parts."""
        parents = {state.parent for state in self._valid}
        refined = {state.draft.text for state in self._valid if state.id in parents}
        leaves = [state for state in self._valid if state.draft.text not in refined]
        return min(leaves or self._valid, default=None)
