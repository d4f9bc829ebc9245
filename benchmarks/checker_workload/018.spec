predicate spec(text: string, part: string, result: int) {
    result == fold_i(lambda (i, acc, c) = if occurs_at(text, part, i) then acc + 1 else acc, 0, text)
}

predicate occurs_at(s: string, p: string, at: int) {
    at + len(p) <= len(s) ∧ substr(s, at, len(p)) == p
}
