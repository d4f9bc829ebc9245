predicate spec(numbers: list[int], result: list[int]) {
    len(result) == len(numbers) ∧
    (∀ (i: int) :: (0 <= i < len(numbers) ∧ i < len(result)) ==> is_max_up_to(numbers, i, result[i]))
}

predicate is_max_up_to(xs: list[int], last: int, m: int) {
    (∀ (j: int) :: 0 <= j <= last ==> xs[j] <= m) ∧ (∃ (k: int) :: 0 <= k <= last ∧ xs[k] == m)
}
