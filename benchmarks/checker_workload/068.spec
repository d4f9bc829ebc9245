predicate spec(nodes: list[int], result: list[int]) {
    if any(lambda (v) = v % 2 == 0, nodes)
    then (len(result) == 2 ∧ plucked(nodes, result[0], result[1]))
    else len(result) == 0
}

predicate plucked(xs: list[int], v: int, at: int) {
    0 <= at < len(xs) ∧ xs[at] == v ∧ xs[at] % 2 == 0 ∧
    (∀ (j: int) :: (0 <= j < len(xs) ∧ xs[j] % 2 == 0) ==> (v < xs[j] ∨ (v == xs[j] ∧ at <= j)))
}
