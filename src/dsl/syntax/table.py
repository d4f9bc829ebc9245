"""The LALR table that lark makes of ``grammar.lark``.

Loading lark and analysing the grammar costs a quarter of a second in every process, so the table ships as
``table.json``, which a test holds to the grammar. To renew it, run ``python -m expecto_tasks.dsl.syntax.table``.
"""

import functools
import json
from pathlib import Path
from typing import Any, NamedTuple

GRAMMAR_FILE = Path(__file__).with_name("grammar.lark")
TABLE_FILE = Path(__file__).with_name("table.json")
STARTS = ("program", "type")


class Rule(NamedTuple):
    """``builder`` names the method that builds its node. With none, its parts join those of the rule above."""

    symbol: str
    length: int
    builder: str | None


class Table(NamedTuple):
    """For each state and symbol, the state to shift to or the rule to reduce by. The first states are ``STARTS``."""

    states: list[dict[str, int | Rule]]
    final_states: list[int]


@functools.cache
def load_table() -> Table:
    stored = json.loads(TABLE_FILE.read_bytes())
    states = []
    for shifts, reductions in stored["states"]:
        actions: dict[str, int | Rule] = dict(shifts)
        for *rule, lookaheads in reductions:
            actions.update(dict.fromkeys(lookaheads.split(), Rule(*rule)))
        states.append(actions)
    return Table(states, stored["final_states"])


def generate_table() -> str:
    """The text of ``table.json``. States are numbered in the order they are reached, so that it is reproducible."""
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    grammar = Lark(GRAMMAR_FILE.read_text("utf-8"), parser="lalr", start=list(STARTS), lexer="basic")
    analysis: Any = grammar.parser.parser.parser.parse_table
    order = [analysis.start_states[start] for start in STARTS]
    rows = []
    for state in order:
        shifts: dict[str, int] = {}
        reductions: dict[Rule, list[str]] = {}
        for symbol, (action, argument) in sorted(analysis.states[state].items()):
            if action is not Shift:
                reductions.setdefault(_rule(argument), []).append(symbol)
                continue
            if argument not in order:
                order.append(argument)
            shifts[symbol] = order.index(argument)
        row = [shifts, [[*rule, " ".join(lookaheads)] for rule, lookaheads in reductions.items()]]
        rows.append(json.dumps(row, separators=(",", ":")))
    finals = [order.index(analysis.end_states[start]) for start in STARTS]
    return f'{{"final_states":{finals},"states":[\n' + ",\n".join(rows) + "\n]}\n"


def _rule(rule: Any) -> Rule:
    symbol = str(rule.origin.name)
    passes_on = symbol.startswith("_") or (rule.options.expand1 and not rule.alias and len(rule.expansion) == 1)
    return Rule(symbol, len(rule.expansion), None if passes_on else str(rule.alias or symbol))


if __name__ == "__main__":
    TABLE_FILE.write_text(generate_table(), "utf-8")
