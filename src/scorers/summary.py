"""A grade in words."""

from dataclasses import asdict

from expecto_tasks.core.pairs import KINDS
from expecto_tasks.scorers.grade import Counterexample, Counts, Grade

MEANINGS = {
    "S&C": "sound and complete",
    "S": "sound, but not complete",
    "C": "complete, but not sound",
    "W": "neither sound nor complete",
}
_KINDS = {"correct": "Correct pairs", "incorrect": "Incorrect pairs", "near_misses": "Near misses"}
_PAIRS = {"correct": "A right output", "incorrect": "A wrong output", "near_miss": "A near miss"}
_FATES = {
    "accepted": "gets through",
    "rejected": "is rejected",
    "unknown": "is undecided",
    "raised": "makes the assertion raise",
    "limit": "is left out",
}


def summarise(grade: Grade) -> str:
    if grade.reason:
        return f"{grade.classification}: {grade.reason}"
    strict = {True: " Strict.", False: " Not strict.", None: ""}[grade.strict]
    lines = [f"{grade.classification}: {MEANINGS[grade.classification]}.{strict}"]
    lines += [f"{_KINDS[kind]}: {_counts(grade.counts[kind])}." for kind in KINDS if grade.counts[kind].total]
    if grade.negatives == "near_misses":
        lines.append("The tests give no incorrect pairs, so the near misses decide soundness.")
    for side, kind in (("completeness", KINDS[0]), ("soundness", grade.negatives)):
        if not grade.counts[kind].enough:
            cause = "Over half of the pairs reached a limit" if grade.counts[kind].total else "There are no pairs"
            lines.append(f"{cause} for {side}, so it fails.")
    return "\n\n".join(["\n".join(lines), *map(_counterexample, grade.counterexamples)])


def _counts(counts: Counts) -> str:
    named = {"at a limit" if outcome == "limit" else outcome: n for outcome, n in asdict(counts).items()}
    return ", ".join(f"{n:,} {outcome}" for outcome, n in named.items() if n)


def _counterexample(item: Counterexample) -> str:
    caught = (item.pair, item.outcome) == ("incorrect", "rejected")
    heading = "It catches the bug:" if caught else f"{_PAIRS[item.pair]} {_FATES[item.outcome]}:"
    lines = [heading, item.input, item.output, *item.explanation.splitlines()]
    return "\n    ".join(filter(None, lines))
