predicate spec(words: list[string], result: option[string]) {
    if len(words) == 0 then is_none(result)
    else (is_some(result) ∧ (∃ (i: int) :: 0 <= i < len(words) ∧ words[i] == unwrap(result) ∧ first_longest(words, i)))
}

predicate first_longest(ws: list[string], at: int) {
    (∀ (j: int) :: 0 <= j < len(ws) ==> len(ws[j]) <= len(ws[at])) ∧
    (∀ (k: int) :: 0 <= k < at ==> len(ws[k]) < len(ws[at]))
}
