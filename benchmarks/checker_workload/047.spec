predicate spec(numbers: list[int], result: real) {
    len(numbers) > 0 ==> abs_real(result - middle(sorted_copy(numbers))) <= 0.000001
}

function middle(ys: list[int]) -> real {
    var half: int := len(ys) / 2;
    if len(ys) % 2 == 1 then int2real(ys[half]) else int2real(ys[half - 1] + ys[half]) / 2.0
}

function sorted_copy(xs: list[int]) -> (ys: list[int]) {
    ensure ascending(ys);
    ensure list2multiset(ys) == list2multiset(xs);
}

predicate ascending(xs: list[int]) {
    ∀ (i: int) :: 0 <= i < len(xs) - 1 ==> xs[i] <= xs[i + 1]
}
