predicate spec(n: int, result: int) {
    n >= 2 ==> result == largest_proper_divisor(n)
}

function largest_proper_divisor(m: int) -> (d: int) {
    require m >= 2;
    ensure 1 <= d < m ∧ m % d == 0;
    ensure ∀ (e: int) :: d < e < m ==> m % e != 0;
}
