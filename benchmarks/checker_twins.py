"""The specifications in checker_workload/, as a good Python programmer would write them.

``problem_N`` is the twin of the specification for HumanEval/N. Each makes the same checks in the same order, with tight
loop bounds, ``sorted`` for a sorting contract, a loop or a memo for recursion, and the builtins that Python offers.
"""

from functools import cache
from itertools import combinations, pairwise
from math import gcd, isqrt, prod


def ascending(xs):
    return all(a <= b for a, b in pairwise(xs))


def strictly_ascending(xs):
    return all(a < b for a, b in pairwise(xs))


def problem_0(numbers, threshold, result):
    return result == any(abs(a - b) < threshold for a, b in combinations(numbers, 2))


def problem_1(text, result):
    def depth(group):
        return 2 * group.count("(") - len(group)

    return "".join(result) == text.replace(" ", "") and all(
        group and depth(group) == 0 and all(depth(group[:k]) > 0 for k in range(1, len(group))) for group in result
    )


def problem_5(numbers, delimiter, result):
    if not numbers:
        return not result
    return len(result) == 2 * len(numbers) - 1 and result[::2] == numbers and all(x == delimiter for x in result[1::2])


def problem_7(words, part, result):
    return result == [word for word in words if part in word]


def problem_9(numbers, result):
    return len(result) == len(numbers) and all(most == max(numbers[: i + 1]) for i, most in enumerate(result))


def problem_10(text, result):
    return (
        result.startswith(text)
        and result == result[::-1]
        and len(result) <= 2 * len(text)
        and all(text[i:] != text[i:][::-1] for i in range(len(result) - len(text)))
    )


def problem_12(words, result):
    return result == (max(words, key=len) if words else None)


def problem_13(a, b, result):
    return result > 0 and a % result == 0 and b % result == 0 and result == gcd(a, b)


def problem_16(text, result):
    text = text.lower()
    return result == sum(char not in text[:i] for i, char in enumerate(text))


def problem_18(text, part, result):
    return result == sum(text.startswith(part, i) for i in range(len(text)))


def problem_21(numbers, result):
    low, high = min(numbers), max(numbers)
    return len(result) == len(numbers) and all(
        abs(scaled - (x - low) / (high - low)) <= 0.000001 for x, scaled in zip(numbers, result, strict=True)
    )


def problem_24(n, result):
    return n < 2 or result == next(d for d in range(n - 1, 0, -1) if n % d == 0)


def problem_26(numbers, result):
    return result == [x for x in numbers if numbers.count(x) == 1]


def problem_27(text, result):
    return (
        len(result) == len(text)
        and result.lower() == text.lower()
        and all(("a" <= old <= "z" or "A" <= old <= "Z") == (new != old) for old, new in zip(text, result, strict=True))
    )


def problem_33(numbers, result):
    return (
        len(result) == len(numbers)
        and all(result[i] == numbers[i] for i in range(len(numbers)) if i % 3)
        and result[::3] == sorted(numbers[::3])
    )


def problem_34(numbers, result):
    return strictly_ascending(result) and set(result) == set(numbers)


def problem_40(numbers, result):
    return result == any(a + b + c == 0 for a, b, c in combinations(numbers, 3))


def problem_44(x, base, result):
    def digits(value):
        return str(value) if value < base else digits(value // base) + str(value % base)

    return not (x >= 0 and 2 <= base < 10) or result == digits(x)


def problem_47(numbers, result):
    if not numbers:
        return True
    ordered, half = sorted(numbers), len(numbers) // 2
    middle = ordered[half] if len(numbers) % 2 else (ordered[half - 1] + ordered[half]) / 2
    return abs(result - middle) <= 0.000001


def problem_55(n, result):
    @cache
    def fib(k):
        return k if k < 2 else fib(k - 1) + fib(k - 2)

    return n < 0 or result == fib(n)


def problem_57(numbers, result):
    return result == (ascending(numbers) or all(a >= b for a, b in pairwise(numbers)))


def problem_58(first, second, result):
    return strictly_ascending(result) and set(result) == set(first) & set(second)


def problem_68(nodes, result):
    if not any(x % 2 == 0 for x in nodes):
        return not result
    if len(result) != 2:
        return False
    value, at = result
    return (
        0 <= at < len(nodes)
        and nodes[at] == value
        and value % 2 == 0
        and all(value < x or (value == x and at <= j) for j, x in enumerate(nodes) if x % 2 == 0)
    )


def problem_69(numbers, result):
    return result == max((x for x in numbers if x > 0 and numbers.count(x) >= x), default=-1)


def problem_73(numbers, result):
    return result == sum(numbers[i] != numbers[-1 - i] for i in range(len(numbers) // 2))


def problem_80(text, result):
    return result == (
        len(text) >= 3 and all(a != b != c != a for a, b, c in zip(text, text[1:], text[2:], strict=False))
    )


def problem_90(numbers, result):
    return result == min((x for x in numbers if any(other < x for other in numbers)), default=None)


def problem_96(n, result):
    def is_prime(p):
        return all(p % d for d in range(2, isqrt(p) + 1))

    if not (strictly_ascending(result) and all(2 <= x < n for x in result)):
        return False
    listed = set(result)
    return all((x in listed) == is_prime(x) for x in range(2, n))


def problem_107(n, result):
    def palindromes(parity):
        return sum(str(k) == str(k)[::-1] for k in range(2 - parity, n + 1, 2))

    return result[0] == palindromes(0) and result[1] == palindromes(1)


def problem_109(numbers, result):
    return result == (not numbers or any(ascending(numbers[k:] + numbers[:k]) for k in range(len(numbers))))


def problem_114(numbers, result):
    ends = range(len(numbers) + 1)
    return any(sum(numbers[i:j]) == result for i, j in combinations(ends, 2)) and all(
        sum(numbers[i:j]) >= result for i, j in combinations(ends, 2)
    )


def problem_128(numbers, result):
    if not numbers:
        return result is None
    return result == sum(map(abs, numbers)) * prod((x > 0) - (x < 0) for x in numbers)
