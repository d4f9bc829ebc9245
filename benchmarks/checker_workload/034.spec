predicate spec(numbers: list[int], result: list[int]) {
    strictly_ascending(result) ∧ list2set(result) == list2set(numbers)
}

predicate strictly_ascending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] < xs[i + 1]
}
