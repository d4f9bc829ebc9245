predicate spec(n: int, result: tuple[int, int]) {
    result[0] == palindromes_up_to(n, 0) ∧ result[1] == palindromes_up_to(n, 1)
}

function palindromes_up_to(k: int, parity: int) -> int {
    if k <= 0 then 0
    else palindromes_up_to(k - 1, parity) + (if k % 2 == parity ∧ mirrored(int2str(k)) then 1 else 0)
}

predicate mirrored(t: string) {
    ∀ (k: int) :: 0 <= k < len(t) ==> t[k] == t[len(t) - 1 - k]
}
