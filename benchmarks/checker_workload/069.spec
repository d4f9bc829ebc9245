predicate spec(numbers: list[int], result: int) {
    var good: list[int] := filter(lambda (v) = frequent_enough(numbers, v), numbers);
    if len(good) == 0 then result == -1 else result == max(good)
}

predicate frequent_enough(xs: list[int], v: int) {
    v > 0 ∧ count_of(xs, v) >= v
}

function count_of(xs: list[int], v: int) -> int {
    len(filter(lambda (x) = x == v, xs))
}
