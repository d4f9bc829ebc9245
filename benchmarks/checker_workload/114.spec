predicate spec(numbers: list[int], result: int) {
    (∃ (i: int, j: int) :: 0 <= i < j ∧ j <= len(numbers) ∧ slice_sum(numbers, i, j) == result) ∧
    (∀ (a: int, b: int) :: (0 <= a < b ∧ b <= len(numbers)) ==> slice_sum(numbers, a, b) >= result)
}

function slice_sum(xs: list[int], lo: int, hi: int) -> int {
    sum(substr(xs, lo, hi - lo))
}
