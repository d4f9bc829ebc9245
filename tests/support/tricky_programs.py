"""Random programs full of what the compiler optimises: bounds, guards, lazy values, recursion and contracts."""

import math
import re

# In a template, <int> and its like stand for an expression, and $a, $b, $c for new variables of the types before "|".
# Between « and », these variables are in scope.
TEMPLATES = {
    "int": [
        *("(<int> + <int>)", "(<int> - <int>)", "(<int> * <int>)", "(<int> / <int>)", "(<int> % <int>)", "(-<int>)"),
        *("(<int> + 1)", "(<int> - 1)", "(<int> / 2)", "(<int> ^ <int>)", "(<int> ^ <int> % <int>)", "abs(<int>)"),
        *("len(<list>)", "len(<string>)", "<list>[<int>]", "<list>[<int>]", "sum(<list>)", "max(<list>)"),
        *("min([<int>, <int>])", "count(<list>, <int>)", "(if <bool> then <int> else <int>)"),
        "int int|fold(lambda ($a, $b) = «<int>», <int>, <list>)",
        "int int int|fold_i(lambda ($a, $b, $c) = «<int>», <int>, <list>)",
        "int int|fold(lambda ($a, $b) = «if $b == <int> then $a + 1 else $a», <int>, <list>)",
        "int|len(filter(lambda ($a) = «$a == <int>», <list>))",
        "int|sum(map(lambda ($a) = «<int>», <list>))",
        "int int|(lambda ($a, $b) = «<int>»)(<int>, <int>)",
    ],
    "list": [
        *("[<int>, <int>]", "[<int>]", "(<list> + <list>)", "substr(<list>, <int>, <int>)", "[<int>..<int>]"),
        *("sort(<list>)", "reverse(<list>)", "(if <bool> then <list> else <list>)"),
        "int|map(lambda ($a) = «<int>», <list>)",
        "int int|map_i(lambda ($a, $b) = «<int>», <list>)",
        "int|filter(lambda ($a) = «<bool>», <list>)",
        "list int|fold(lambda ($a, $b) = «if <bool> then $a + [<int>] else $a», <list>, <list>)",
    ],
    "string": ["(<string> + <string>)", "[<char>]", "int2str(<int>)", "char|filter(lambda ($a) = «<bool>», <string>)"],
    "char": ["<string>[<int>]"],
    "real": ["(<real> / <real>)", "(<real> - <real>)", "(<real> * <real>)", "int2real(<int>)", "max([<real>, <real>])"],
    "bool": [
        *("(<bool> ∧ <bool>)", "(<bool> ∨ <bool>)", "(<bool> ==> <bool>)", "(<bool> <==> <bool>)", "(¬<bool>)"),
        *("(<int> <op> <int>)", "(<int> <op> <int>)", "(<int> <op> <int> <op> <int>)", "(<real> <op> <real>)"),
        *("(<int> in <list>)", "(<int> not in <list>)", "(<list> == <list>)", "(<char> in <string>)"),
        *("(<char> <op> <char>)", "([<real>] == [<real>])", "(<real> in [<real>, <real>])", "contains(<list>, <list>)"),
        *("(if <bool> then <bool> else <bool>)", "(list2multiset(<list>) == list2multiset(<list>))"),
        "int|all(lambda ($a) = «<bool>», <list>)",
        "int|any(lambda ($a) = «<bool>», <list>)",
        "int|(∀($a: int) :: «<guard $a> ==> <bool>»)",
        "int|(∃($a: int) :: «<guard $a> ∧ <bool>»)",
        "int|(∃($a: int) :: «<bool> ∧ <guard $a> ∧ <guard $a>»)",
        "int|(∀($a: int) :: «<bool> ∨ ¬<guard $a>»)",
        "int|(∀($a: int) :: «<guard $a> <==> <guard $a>»)",
        "int|(∀($a: int) :: «if <guard $a> then <bool> else true»)",
        "int|(∀($a: int) :: «count(<list>, $a) <op> count(<list>, $a)»)",
        "int|(∃($a: int) :: «<bool>»)",
        "char|(∀($a: char) :: «($a in <string> ∨ 'a' <= $a <= 'c') ==> <bool>»)",
        "char|(∀($a: char) :: «$a in <string> <==> $a in <string>»)",
        "bool|(∃($a: bool) :: «<bool>»)",
        "int int|(∀($a: int, $b: int) :: «<small> <lt> $a <lt> $b <lt> <small> ==> <bool>»)",
        "int int|(∃($a: int, $b: int) :: «<guard $b> ∧ <bool> ∧ <guard $a>»)",
        "int int|(∀($a: int) :: ∀($b: int) :: «0 <= $a ∧ $a + <small> <lt> $b ∧ $b <lt> <small> ==> <bool>»)",
        "int int|(∀($a: int, $b: int) :: 0 <lt> $a <lt> $b <lt> len(xs) ==> xs[$a] <op> xs[$b])",
        "int int|(∀($a: int) :: 0 <= $a < <atom> ==> ∀($b: int) :: $a <lt> $b < <atom> ==> xs[$a] <op> xs[$b])",
        "int int|(∀($a: int, $b: int) :: 0 <= $a < $b <lt> <small> ==> xs[$a] <op> xs[$b])",
        "int int|(∀($a: int, $b: int) :: 0 <= $a < len(xs) ∧ 0 <= $b <lt> len(xs) ∧ $a != $b ==> xs[$a] <op> xs[$b])",
        "int|(∃($a: int) :: <small> <lt> $a <lt> <small> ∧ xs[$a] == <int>)",
        "int int|(∃($a: int, $b: int) :: 0 <= $b <lt> $a < len(ys) ∧ ys[$a] <op> ys[$b])",
    ],
    "guard": [
        *("(<small> <lt> @ <lt> <small>)", "(0 <= @ < len(<list>))", "(0 <= @ < len(<list>))", "(@ in <list>)"),
        *("(@ == <small>)", "(@ in [<small>..<small>])", "(@ in list2set(<list>))", "(abs(@ - <small>) <lt> <small>)"),
        *("(1 <= @ ∧ @ * @ <lt> <small>)", "(@ * (@ + <small>) <op> <small>)", "(@ * <small> == <small>)"),
        *("(<small> <lt> 2 * @ + 1 <lt> <small>)", "(-3 * @ <lt> <small> ∧ @ / 2 <lt> <small>)", "inside(@, <list>)"),
        *("(<guard @> ∨ <guard @>)", "(<guard @> ∧ <bool>)", "(0 <= @ ∧ 2 ^ @ <lt> <small>)"),
        *("(<small> % @ == 0)", "(-1 <= @ < 400 ∧ 0 == (<small> * 2 + 1) % @)", "(0 <= @ < 400 ∧ @ * 3 < <small>)"),
        *("(0 <= @ < 400 ∧ @ * (1 + abs(<small>)) < <small>)", "(if <guard @> then <bool> else <guard @>)"),
        "int|(∃($a: int) :: 0 <= $a < len(xs) ∧ xs[$a] == @)",
        "int|any(lambda ($a) = «$a + 1 == @», <list>)",
    ],
    "small": ["<atom>", "<atom>", "<atom>", "(<atom> - <atom>)", "len(<list>)", "xs[<atom>]", "(<atom> / <atom>)"],
}
LEAVES = {
    "int": ["0", "1", "2", "3"],
    "list": ["[1, 2]"],
    "string": ['"ab"'],
    "char": ["'a'", "'b'"],
    "real": ["0.0", "1.5", "(-0.0)"],
    "bool": ["true", "false"],
    "op": ["==", "!=", "<", "<=", ">", ">="],
    "lt": ["<", "<="],
}
SHARED = "xs: list[int], ys: list[int]"
DEFINITIONS = [
    ("bool", "vague(<int>)", 'predicate vague(p: int): "not yet formal"'),
    (
        "int",
        "f(xs, ys, <int>, <int>)",
        f"function f({SHARED}, p: int, q: int) -> int {{ require <bool> ∨ p > 0; <int> }}",
    ),
    ("bool", "g(xs, ys, <int>, <int>)", f"predicate g({SHARED}, p: int, q: int) {{ <bool> }}"),
    (
        "int",
        "c(xs, ys, <int>, 1)",
        f"function c({SHARED}, p: int, q: int) -> (r: int) {{ ensure -4 <= r <= 4 ∧ <guard r> }}",
    ),
    (
        "int",
        "down(xs, ys, <atom>, <int>)",
        f"function down({SHARED}, p: int, q: int) -> int {{ var rest := down(xs, ys, p - 1, <int>); "
        "if p <= 0 then <int> else if <bool> then rest + <int> else down(xs, ys, p - 2, rest) }",
    ),
    (
        "bool",
        "walk(xs, ys, <atom>, <int>)",
        f"predicate walk({SHARED}, p: int, q: int) {{ if p <= 0 then <bool> else "
        "(walk(xs, ys, p - 1, <int>) ∧ <bool>) ∨ walk(ys, xs, p - 2, q) }",
    ),
]


class Writer:
    def __init__(self, rng):
        self.rng, self.calls, self.names = rng, {kind: [] for kind in TEMPLATES}, 0

    def expression(self, kind, scope, depth):
        kind, _, subject = kind.partition(" ")
        if kind == "atom":
            kind, depth = "int", 0
        if kind in LEAVES and (kind not in TEMPLATES or depth <= 0 or self.rng.random() < 0.15):
            if kind == "bool" and self.rng.random() < 0.8:
                return self.fill("(<int> <op> <int>)", scope, 0)
            names = [name for name, of in scope if of == kind]
            return self.rng.choice(LEAVES[kind] + names * 2 + names[-2:] * 2)
        choices = TEMPLATES[kind] + self.calls[kind] * 2
        return self.fill(self.rng.choice(choices).replace("@", subject), scope, depth - 1)

    def fill(self, template, scope, depth):
        kinds, _, template = template.rpartition("|")
        bound = []
        for letter, kind in zip("abc", kinds.split(), strict=False):
            self.names += 1
            bound.append((f"v{self.names}", kind))
            template = template.replace(f"${letter}", bound[-1][0])
        inner, text = scope, ""
        for piece in PIECE.split(template):
            if piece in ("«", "»"):
                inner = scope + bound if piece == "«" else scope
            else:
                text += self.expression(piece[1:-1], inner, depth) if PIECE.fullmatch(piece) else piece
        return text


PIECE = re.compile(r"(«|»|<[a-z]+(?: \w+)?>)")


def random_program(rng):
    writer = Writer(rng)
    lists = [("xs", "list"), ("ys", "list")]
    parts = ["predicate inside(i: int, a: list[int]) { var n := len(a); 0 <= i ∧ i < n }"]
    for kind, call, source in DEFINITIONS:
        if rng.random() < 0.4:
            parts.append(writer.fill(source, [*lists, ("p", "int"), ("q", "int")], rng.randint(1, 2)))
            writer.calls[kind].append(call)
    scope = [*lists, ("n", "int"), ("s", "string"), ("x", "real")]
    lets = writer.fill("int|var k := <int>; var zs := <list>; var h := lambda ($a: int) = «<int>»;", scope, 2)
    writer.calls["int"].append("h(<int>)")
    body = writer.fill(rng.choice(TEMPLATES["bool"]), [*scope, ("k", "int"), ("zs", "list")], rng.randint(1, 3))
    return "\n".join([*parts, f"predicate spec({SHARED}, n: int, s: string, x: real) {{ {lets} {body} }}"])


def random_arguments(rng):
    xs, ys = ([rng.randint(-1, 3) for _ in range(rng.randint(0, 4))] for _ in range(2))
    text = "".join(rng.choices("abx", k=rng.randint(0, 3)))
    return [xs, ys, rng.randint(-2, 5), text, rng.choice([0.0, 2.0, math.nan, math.inf])]
