// The distance of n from zero.
predicate spec(param: record[n: int], entry_self: nonetype, exit_self: nonetype, ret: int) {
    ret == magnitude(param.n)
}

function magnitude(n: int) -> (r: int) {
    ensure r >= 0 ∧ (r == n ∨ r == -n);
}
