predicate spec(numbers: list[int], result: bool) {
    result <==> (ascending(numbers) ∨ descending(numbers))
}

predicate ascending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] <= xs[i + 1]
}

predicate descending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] >= xs[i + 1]
}
