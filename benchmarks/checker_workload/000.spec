predicate spec(numbers: list[real], threshold: real, result: bool) {
    result <==> has_close_pair(numbers, threshold)
}

predicate has_close_pair(xs: list[real], t: real) {
    ∃ (i: int, j: int) :: 0 <= i < j ∧ j < len(xs) ∧ abs_real(xs[i] - xs[j]) < t
}
