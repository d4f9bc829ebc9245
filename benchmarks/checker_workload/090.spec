predicate spec(numbers: list[int], result: option[int]) {
    var rest: list[int] := above_minimum(numbers);
    if len(rest) == 0 then is_none(result) else (is_some(result) ∧ unwrap(result) == min(rest))
}

function above_minimum(xs: list[int]) -> list[int] {
    filter(lambda (v: int) = any(lambda (w: int) = w < v, xs), xs)
}
