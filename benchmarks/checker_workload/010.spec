predicate spec(text: string, result: string) {
    prefixof(text, result) ∧ mirrored(result) ∧ len(result) <= 2 * len(text) ∧ no_shorter(text, len(result) - len(text))
}

predicate no_shorter(s: string, added: int) {
    ∀ (i: int) :: (0 <= i < added ∧ i <= len(s)) ==> ¬mirrored(substr(s, i, len(s) - i))
}

predicate mirrored(t: string) {
    ∀ (k: int) :: 0 <= k < len(t) ==> t[k] == t[len(t) - 1 - k]
}
