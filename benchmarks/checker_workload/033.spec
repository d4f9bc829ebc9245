predicate spec(numbers: list[int], result: list[int]) {
    len(result) == len(numbers) ∧
    (∀ (i: int) :: (0 <= i < len(numbers) ∧ i < len(result) ∧ i % 3 != 0) ==> result[i] == numbers[i]) ∧
    every_third(result, 0) == sorted_copy(every_third(numbers, 0))
}

function every_third(xs: list[int], at: int) -> list[int] {
    if at >= len(xs) then substr(xs, 0, 0) else concat([xs[at]], every_third(xs, at + 3))
}

function sorted_copy(xs: list[int]) -> (ys: list[int]) {
    ensure ascending(ys);
    ensure list2multiset(ys) == list2multiset(xs);
}

predicate ascending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] <= xs[i + 1]
}
