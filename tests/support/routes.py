"""One real problem of each benchmark, with model-written replies that are refuted, repaired and end as S&C."""

import os
import subprocess
import sys

from inspect_ai.log import read_eval_log

from support.openai_server import fenced

DEPOT = """
predicate spec(n: int, m: int, grid: list[string], out_status: string, out_x: int, out_y: int) {
    if out_status == "YES"
    then inside(n, m, out_x, out_y) ∧ wipes(grid, out_x, out_y)
    else out_status == "NO" ∧ ¬∃(x: int, y: int) :: 1 <= x <= n ∧ 1 <= y <= m ∧ wipes(grid, x, y)
}
predicate wipes(grid: list[string], x: int, y: int): "a bomb at the position wipes out every wall"
predicate inside(n: int, m: int, x: int, y: int): "the position is in the depot"
"""
WIPES = "∀(i, j) :: 0 <= i < len(grid) ∧ 0 <= j < len(grid[i]) ∧ grid[i][j] == '*' ==> i + 1 == x ∨ j + 1 == y"
RUNNING_MAX = """
predicate spec(numbers: list[int], result: list[int]) { starts(numbers, result) ∧ goes_on(numbers, result) }
predicate starts(xs: list[int], ys: list[int]): "the lists are as long as each other, and begin alike"
predicate goes_on(xs: list[int], ys: list[int]): "each later ys[i] is the greater of ys[i - 1] and xs[i]"
"""
# For each benchmark: a sample, its entry, a wrong body for the first informal definition, and the right bodies.
ROUTES = {
    "apps": ("75", DEPOT, WIPES.replace(" + 1", ""), {"wipes": WIPES, "inside": "1 <= x <= n ∧ 1 <= y <= m"}),
    "humaneval_plus": (
        "9",
        RUNNING_MAX,
        "len(ys) == len(xs) - 1",
        {
            "starts": "len(ys) == len(xs) ∧ (len(xs) > 0 ==> ys[0] == xs[0])",
            "goes_on": "∀(i) :: 1 <= i < len(xs) ==> ys[i] == max([ys[i - 1], xs[i]])",
        },
    ),
}


def inspect_cli(folder, env, *arguments, python=sys.executable):
    """Runs Inspect's command line in ``folder``, and returns the newest log there."""
    command = [str(python), "-m", "inspect_ai._cli.main", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return read_eval_log(max((folder / "logs").glob("*.eval"), key=os.path.getmtime))


def responder(benchmark):
    _, first_step, wrong, bodies = ROUTES[benchmark]

    def respond(request):
        if request.definition == "spec":
            return fenced(first_step)
        first_try = (request.definition, request.repair) == (next(iter(bodies)), 0)
        return request.define(wrong if first_try else bodies[request.definition])

    return respond
