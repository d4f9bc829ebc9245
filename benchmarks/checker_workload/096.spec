predicate spec(n: int, result: list[int]) {
    strictly_ascending(result) ∧ (∀ (i: int) :: 0 <= i < len(result) ==> 2 <= result[i] < n) ∧
    (∀ (v: int) :: 2 <= v < n ==> ((v in result) <==> is_prime(v)))
}

predicate strictly_ascending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] < xs[i + 1]
}

predicate is_prime(p: int) {
    p >= 2 ∧ (∀ (d: int) :: (2 <= d < p ∧ d * d <= p) ==> p % d != 0)
}
