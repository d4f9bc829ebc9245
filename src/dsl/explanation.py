"""Why a check ended as it did."""

from dataclasses import dataclass
from typing import NamedTuple

from expecto_tasks.dsl.verdict import Outcome, Reason, Verdict


class Step(NamedTuple):
    """A clause, what it came to (such as ``is false``), and the values that show it."""

    line: int
    clause: str
    finding: str
    witness: str = ""

    def __str__(self) -> str:
        return f"line {self.line}: `{self.clause}` {self.finding}" + (f", with {self.witness}" if self.witness else "")


@dataclass(frozen=True, slots=True)
class Explanation:
    """``clause``, ``line`` and ``witness`` are those of the innermost clause that decides the verdict.

    ``context`` holds the clauses that led there, innermost first. Long values are shortened.
    """

    verdict: Verdict
    line: int
    clause: str
    finding: str
    witness: str
    context: tuple[Step, ...] = ()

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome

    @property
    def reason(self) -> Reason | None:
        return self.verdict.reason

    def __str__(self) -> str:
        deciding = Step(self.line, self.clause, self.finding, self.witness)
        return "\n".join([f"{self.verdict}: {deciding}", *(f"  so {step}" for step in self.context)])
