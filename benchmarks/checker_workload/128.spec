predicate spec(numbers: list[int], result: option[int]) {
    if len(numbers) == 0 then is_none(result)
    else (is_some(result) ∧ unwrap(result) == magnitude(numbers) * product(map(lambda (v) = sign(v), numbers)))
}

function magnitude(xs: list[int]) -> int {
    sum(map(lambda (v) = abs(v), xs))
}

function sign(v: int) -> int {
    if v > 0 then 1 else if v < 0 then -1 else 0
}
