predicate spec(numbers: list[int], result: bool) {
    result <==> (len(numbers) == 0 ∨ (∃ (k: int) :: 0 <= k < len(numbers) ∧ ascending(rotated(numbers, k))))
}

function rotated(xs: list[int], k: int) -> list[int] {
    concat(substr(xs, k, len(xs) - k), substr(xs, 0, k))
}

predicate ascending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] <= xs[i + 1]
}
