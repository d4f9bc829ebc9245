predicate spec(numbers: list[int], result: int) {
    result == mismatches(numbers, 0, len(numbers) - 1)
}

function mismatches(xs: list[int], lo: int, hi: int) -> int {
    if lo >= hi then 0 else (if xs[lo] == xs[hi] then 0 else 1) + mismatches(xs, lo + 1, hi - 1)
}
