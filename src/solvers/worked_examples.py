"""The worked examples in our prompts. They come from no benchmark, and a test checks each one."""

from typing import NamedTuple


class WorkedExample(NamedTuple):
    description: str
    specification: str


WHOLE = (
    WorkedExample(
        "Return the position of some cheapest offer that is within the budget, or -1 if no offer is.",
        """\
predicate spec(prices: list[int], budget: int, result: int) {
    if any(lambda (price) = price <= budget, prices)
    then 0 <= result < len(prices) ∧ prices[result] == min(prices)
    else result == -1
}""",
    ),
    WorkedExample(
        "Group equal neighbouring characters of a text, and return each group's character with its length.",
        """\
predicate spec(text: string, result: list[tuple[char, int]]) {
    all(lambda (group) = 1 <= group[1] <= len(text), result)
    ∧ (∀(i: int) :: 0 <= i < len(result) - 1 ==> result[i][0] != result[i + 1][0])
    ∧ flatten([repeat([group[0]], group[1]) for group in result]) == text
}""",
    ),
    WorkedExample(
        "A frog starts on the first of a row of stones and jumps one or two stones ahead. A jump costs the difference "
        "in height. Print the least cost of reaching the last stone.",
        """\
predicate spec(n: int, heights: list[int], cost: int) {
    cost == least_cost(heights, n - 1)
}

function least_cost(heights: list[int], stone: int) -> int {
    var short := least_cost(heights, stone - 1) + abs(heights[stone] - heights[stone - 1]);
    var long := least_cost(heights, stone - 2) + abs(heights[stone] - heights[stone - 2]);
    if stone <= 0 then 0 else if stone == 1 then short else min([short, long])
}""",
    ),
)

REFINEMENT = WorkedExample(
    "Give every meeting (start, end) a room, numbered from 1, so that as few rooms as possible are used.",
    """\
predicate spec(meetings: list[tuple[int, int]], rooms: list[int]) {
    len(rooms) == len(meetings)
    ∧ all(lambda (room) = 1 <= room <= rooms_needed(meetings), rooms)
    ∧ no_clash(meetings, rooms)
}

function rooms_needed(meetings: list[tuple[int, int]]) -> int:
    "the greatest number of meetings under way at one time t (start <= t < end); 0 if there are no meetings"

predicate no_clash(meetings: list[tuple[int, int]], rooms: list[int]):
    "any two meetings i and j with rooms[i] == rooms[j] are apart: one ends no later than the other starts\"""",
)
