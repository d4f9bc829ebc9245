predicate spec(text: string, result: int) {
    result == distinct_count(lowercase(text))
}

function distinct_count(t: string) -> int {
    sum(map_i(lambda (i, c) = if first_occurrence(t, i) then 1 else 0, t))
}

predicate first_occurrence(t: string, at: int) {
    ∀ (j: int) :: 0 <= j < at ==> t[j] != t[at]
}
