"""What confinement costs: ``python benchmarks/confinement.py``.

One assertion runs confined, and then bare in this process on fresh copies of the same pairs. Times are CPU.
"""

import asyncio
import marshal
import resource

from expecto_tasks.core.confine import check_assertion, pack_pairs, require_confinement
from expecto_tasks.core.problem import AssertionContext, Pair

CONTEXT = AssertionContext("python", ("xs", "return_value"))
ASSERTION = "assert return_value == sum(xs)"
REPEATS = 5


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def milliseconds(function) -> float:
    start = cpu_seconds()
    for _ in range(REPEATS):
        function()
    return (cpu_seconds() - start) / REPEATS * 1000


def compare(name: str, inputs: list[list[int]]) -> None:
    pairs = [Pair((xs,), (sum(xs) + miss,)) for xs in inputs for miss in range(5)]
    packed, code = pack_pairs(pairs), compile(ASSERTION, "assertion", "exec")
    copies = [marshal.dumps(dict(zip(CONTEXT.names, pair.values, strict=True))) for pair in pairs]

    def confined() -> None:
        outcomes = asyncio.run(check_assertion(ASSERTION, CONTEXT, packed)).outcomes
        assert [outcome.status for outcome in outcomes] == ["held", *["failed"] * 4] * len(inputs)

    def bare() -> None:
        for copy in copies:
            try:
                exec(code, marshal.loads(copy))
            except AssertionError:
                continue

    inside, outside = milliseconds(confined), milliseconds(bare)
    print(f"| {name} | {len(pairs):,} | {inside:.0f} ms | {outside:.0f} ms | {inside / outside:.1f} |")


if __name__ == "__main__":
    print(f"Guards: {require_confinement()}\n")
    print("| Values | Pairs | Confined | Bare | Ratio |\n|---|---|---|---|---|")
    compare("lists of 10", [list(range(n, n + 10)) for n in range(1000)])
    compare("lists of 10", [list(range(n, n + 10)) for n in range(20_000)])
    compare("million-digit integers", [[(1 << 3_321_929) + n] for n in range(20)])
    compare("million-element lists", [list(range(n, n + 1_000_000)) for n in range(4)])
