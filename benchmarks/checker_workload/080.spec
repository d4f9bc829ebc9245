predicate spec(text: string, result: bool) {
    result <==> (len(text) >= 3 ∧ (∀ (i: int) :: 0 <= i < len(text) - 2 ==> all_different(text[i], text[i + 1], text[i + 2])))
}

predicate all_different(a: char, b: char, c: char) {
    a != b ∧ b != c ∧ a != c
}
