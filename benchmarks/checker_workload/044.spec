predicate spec(x: int, base: int, result: string) {
    (x >= 0 ∧ 2 <= base < 10) ==> result == digits_of(x, base)
}

function digits_of(v: int, b: int) -> string {
    if v < b then int2str(v) else concat(digits_of(v / b, b), int2str(v % b))
}
