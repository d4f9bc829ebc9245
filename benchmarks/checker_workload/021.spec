predicate spec(numbers: list[real], result: list[real]) {
    var lo: real := fold(lambda (m: real, v: real) = if v < m then v else m, numbers[0], numbers);
    var hi: real := fold(lambda (m: real, v: real) = if v > m then v else m, numbers[0], numbers);
    len(result) == len(numbers) ∧
    (∀ (i: int) :: (0 <= i < len(numbers) ∧ i < len(result)) ==> approx(result[i], scaled(numbers[i], lo, hi)))
}

function scaled(x: real, lo: real, hi: real) -> real {
    (x - lo) / (hi - lo)
}

predicate approx(a: real, b: real) {
    abs_real(a - b) <= 0.000001
}
