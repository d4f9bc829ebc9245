predicate spec(first: list[int], second: list[int], result: list[int]) {
    strictly_ascending(result) ∧ (∀ (v: int) :: (v in result) <==> shared(first, second, v))
}

predicate shared(xs: list[int], ys: list[int], v: int) {
    (v in xs) ∧ (v in ys)
}

predicate strictly_ascending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] < xs[i + 1]
}
