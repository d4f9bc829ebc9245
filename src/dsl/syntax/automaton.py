"""Runs the LALR table over tokens that arrive one by one, since their reading depends on its state."""

from typing import Any

from expecto_tasks.dsl.syntax.builder import Builder
from expecto_tasks.dsl.syntax.table import STARTS, Rule, load_table
from expecto_tasks.dsl.syntax.tokens import END, Token


class Automaton:
    def __init__(self, start: str) -> None:
        table = load_table()
        self._actions: list[dict[str, Any]] = table.states
        self._final_state = table.final_states[STARTS.index(start)]
        self._builder = Builder()
        self._states = [STARTS.index(start)]
        # For each state but the first, the parts that led to it.
        self._parts: list[list[Any]] = []

    @property
    def depth(self) -> int:
        return len(self._states)

    @property
    def result(self) -> Any:
        """What was built, once ``END`` is fed."""
        return self._parts[-1][0]

    def accepts(self, terminal: str) -> bool:
        """Whether ``terminal`` can come next. A state alone says yes too often, so reductions are followed through."""
        depth, top = len(self._states) - 1, self._states[-1]
        while isinstance(rule := self._actions[top].get(terminal), Rule):
            depth += 1 - rule.length
            top = self._actions[self._states[depth - 1]][rule.symbol]
        return terminal in self._actions[top] or (terminal == END and top == self._final_state)

    def feed(self, token: Token) -> None:
        """``token`` must be one that it accepts."""
        while isinstance(action := self._actions[self._states[-1]].get(token.type), Rule):
            self._reduce(action)
        if action is not None:
            self._states.append(action)
            self._parts.append([token])

    def _reduce(self, rule: Rule) -> None:
        kept = len(self._parts) - rule.length
        parts, *others = self._parts[kept:] or [[]]
        for other in others:
            parts += other
        del self._parts[kept:], self._states[kept + 1 :]
        self._parts.append(parts if rule.builder is None else [getattr(self._builder, rule.builder)(parts)])
        self._states.append(self._actions[self._states[-1]][rule.symbol])
