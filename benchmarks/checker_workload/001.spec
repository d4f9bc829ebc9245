predicate spec(text: string, result: list[string]) {
    joined(result) == filter(lambda (c) = c != ' ', text) ∧
    (∀ (i: int) :: 0 <= i < len(result) ==> single_group(result[i]))
}

function joined(parts: list[string]) -> string {
    fold(lambda (acc, p) = concat(acc, p), "", parts)
}

predicate single_group(g: string) {
    len(g) > 0 ∧ depth(g) == 0 ∧ (∀ (k: int) :: 1 <= k < len(g) ==> depth(substr(g, 0, k)) > 0)
}

function depth(t: string) -> int {
    fold(lambda (d, c) = if c == '(' then d + 1 else d - 1, 0, t)
}
