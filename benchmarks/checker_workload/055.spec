predicate spec(n: int, result: int) {
    n >= 0 ==> result == fib(n)
}

function fib(k: int) -> int {
    if k <= 0 then 0 else if k == 1 then 1 else fib(k - 1) + fib(k - 2)
}
