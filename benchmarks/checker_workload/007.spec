predicate spec(words: list[string], part: string, result: list[string]) {
    result == matching(words, part)
}

function matching(ws: list[string], p: string) -> list[string] {
    filter(lambda (w) = contains(w, p), ws)
}
