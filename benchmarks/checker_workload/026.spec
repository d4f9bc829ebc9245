predicate spec(numbers: list[int], result: list[int]) {
    result == filter(lambda (v) = count_of(numbers, v) == 1, numbers)
}

function count_of(xs: list[int], v: int) -> int {
    len(filter(lambda (x) = x == v, xs))
}
