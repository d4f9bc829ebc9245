predicate spec(a: int, b: int, result: int) {
    result > 0 ∧ divides(result, a) ∧ divides(result, b) ∧ result == euclid(a, b)
}

predicate divides(d: int, n: int) {
    d > 0 ∧ n % d == 0
}

function euclid(x: int, y: int) -> int {
    if y == 0 then x else euclid(y, x % y)
}
