predicate spec(numbers: list[int], result: bool) {
    result <==> has_zero_triple(numbers)
}

predicate has_zero_triple(xs: list[int]) {
    ∃ (i: int, j: int, k: int) :: 0 <= i < j ∧ j < k ∧ k < len(xs) ∧ xs[i] + xs[j] + xs[k] == 0
}
