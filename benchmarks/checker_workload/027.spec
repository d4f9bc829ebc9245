predicate spec(text: string, result: string) {
    len(result) == len(text) ∧ lowercase(result) == lowercase(text) ∧
    (∀ (i: int) :: (0 <= i < len(text) ∧ i < len(result)) ==> (is_letter(text[i]) <==> result[i] != text[i]))
}

predicate is_letter(c: char) {
    ('a' <= c ∧ c <= 'z') ∨ ('A' <= c ∧ c <= 'Z')
}
