predicate spec(numbers: list[int], delimiter: int, result: list[int]) {
    if len(numbers) == 0 then len(result) == 0
    else (len(result) == 2 * len(numbers) - 1 ∧ elements_at_even(numbers, result) ∧ delimiter_at_odd(delimiter, result))
}

predicate elements_at_even(xs: list[int], ys: list[int]) {
    ∀ (i: int) :: (0 <= i < len(xs) ∧ 2 * i < len(ys)) ==> ys[2 * i] == xs[i]
}

predicate delimiter_at_odd(d: int, ys: list[int]) {
    ∀ (i: int) :: (0 <= i < len(ys) ∧ i % 2 == 1) ==> ys[i] == d
}
