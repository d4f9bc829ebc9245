"""The language, read as literally as possible, to compare the compiler with. It shares none of the compiler's code.

Lists are Python lists, and a quantifier tries the integers of a window, so it suits programs on small numbers.
"""

import functools
import itertools
import math
import operator

from expecto_tasks.dsl import nodes
from expecto_tasks.dsl.types import BOOL, CHAR, INT, REAL, ListType


class NoValue(Exception):
    pass


class TooLong(Exception):
    pass


def attempt(thunk):
    try:
        return thunk()
    except NoValue:
        return None


def some(thunks):
    values = []
    for thunk in thunks:
        values.append(attempt(thunk))
        if values[-1] is True:
            return True
    require(None not in values)
    return False


def every(thunks):
    return not some((lambda thunk=thunk: not thunk()) for thunk in thunks)


def require(condition):
    if not condition:
        raise NoValue


def equal(a, b):
    if isinstance(a, list):
        return len(a) == len(b) and all(map(equal, a, b))
    return a == b


def has(x, collection):
    return any(equal(x, element) for element in collection)


def arithmetic(symbol, a, b):
    if symbol in "+-*":
        return {"+": operator.add, "-": operator.sub, "*": operator.mul}[symbol](a, b)
    if isinstance(a, float):
        return a / b if b else math.nan if a == 0 or a != a else math.copysign(math.inf, a) * math.copysign(1, b)
    if symbol == "^":
        require(b >= 0)
        if b > 200:
            raise TooLong
        return a**b
    require(b != 0)
    return a % abs(b) if symbol == "%" else (a - a % abs(b)) // b


def extreme(xs, better):
    require(xs)
    return functools.reduce(lambda best, x: x if better(x, best) else best, xs)


def fold(f, accumulator, xs, indexed):
    for index, x in enumerate(xs):
        accumulator = f(*[index] * indexed, accumulator, x)
    return accumulator


COMPARISONS = {
    "==": equal,
    "!=": lambda a, b: not equal(a, b),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": has,
    "not in": lambda x, collection: not has(x, collection),
}

BUILTINS = {
    "len": len,
    "abs": abs,
    "sum": lambda xs: functools.reduce(operator.add, xs, 0),
    "max": lambda xs: extreme(xs, operator.gt),
    "min": lambda xs: extreme(xs, operator.lt),
    "concat": operator.add,
    "substr": lambda xs, i, n: [x for at, x in enumerate(xs) if 0 <= i <= at < i + n],
    "contains": lambda xs, part: any(equal(xs[at : at + len(part)], part) for at in range(len(xs) + 1)),
    "sort": sorted,
    "reverse": lambda xs: xs[::-1],
    "count": lambda xs, x: sum(equal(x, element) for element in xs),
    "list2set": frozenset,
    "list2multiset": sorted,
    "set_union": operator.or_,
    "int2real": float,
    "int2str": lambda n: list(str(n)),
    "map": lambda f, xs: [f(x) for x in xs],
    "map_i": lambda f, xs: [f(index, x) for index, x in enumerate(xs)],
    "filter": lambda p, xs: [x for x in xs if p(x)],
    "fold": functools.partial(fold, indexed=False),
    "fold_i": functools.partial(fold, indexed=True),
    "all": lambda p, xs: every(functools.partial(p, x) for x in xs),
    "any": lambda p, xs: some(functools.partial(p, x) for x in xs),
}


def on_demand(thunk):
    outcome = functools.cache(lambda: attempt(lambda: [thunk()]))

    def force():
        require(outcome())
        return outcome()[0]

    return force


class Run:
    """One evaluation, in which the n-th contract call takes the result that ``script[n]`` says."""

    def __init__(self, window, script, steps):
        self.domains = {INT: range(-window, window + 1), BOOL: (False, True), CHAR: "-0123456789abcx"}
        self.script, self.widths, self.results, self.steps = script, [], {}, steps

    def call(self, definition, arguments):
        scope = dict(zip(definition.parameters, arguments, strict=True))
        for let in definition.lets:
            scope[let.variable] = on_demand(functools.partial(self.value, let.value, scope))
        if definition.kind == "contract":
            key = definition, repr([argument() for argument in arguments])
        require(definition.kind != "informal" and self.hold(definition.requires, scope))
        if definition.kind == "contract":
            return self.choose(key, definition, scope)
        result = self.value(definition.body, scope)
        require(self.hold(definition.ensures, {**scope, definition.result: lambda: result}))
        return result

    def hold(self, clauses, scope):
        return attempt(lambda: every(functools.partial(self.value, clause, scope) for clause in clauses))

    def choose(self, key, definition, scope):
        if key not in self.results:
            allowed = [
                result
                for result in self.domains[definition.result.type]
                if self.hold(definition.ensures, {**scope, definition.result: lambda result=result: result})
            ]
            require(allowed)
            self.results[key] = allowed[dict(enumerate(self.script)).get(len(self.widths), 0)]
            self.widths.append(len(allowed))
        return self.results[key]

    def function(self, node, scope):
        """A Python function that takes thunks."""
        match node:
            case nodes.Lambda(parameters, body):
                return lambda *thunks: self.value(body, {**scope, **dict(zip(parameters, thunks, strict=True))})
            case nodes.Name(target=nodes.Definition() as definition):
                return lambda *thunks: self.call(definition, thunks)
            case nodes.Name(name, target=None):
                return lambda *thunks: BUILTINS[name](*[strict(thunk()) for thunk in thunks])
        return self.value(node, scope)

    def value(self, node, scope):
        if next(self.steps, None) is None:
            raise TooLong

        def later(part, inner=scope):
            return functools.partial(self.value, part, inner)

        match node:
            case nodes.Constant(value) | nodes.Char(value):
                return list(value) if isinstance(node.type, ListType) else value
            case nodes.Name(target=nodes.Variable() as variable):
                return scope[variable]()
            case nodes.Name() | nodes.Lambda():
                return self.function(node, scope)
            case nodes.Call(function, arguments):
                return self.function(function, scope)(*[on_demand(later(argument)) for argument in arguments])
            case nodes.And(operands) | nodes.Or(operands):
                return (every if isinstance(node, nodes.And) else some)(map(later, operands))
            case nodes.Implies(left, right):
                return some([lambda: not self.value(left, scope), later(right)])
            case nodes.If(condition, then, otherwise):
                return self.value(then if self.value(condition, scope) else otherwise, scope)
            case nodes.Compare(symbols, operands):
                links = zip(symbols, map(later, operands), map(later, operands[1:]), strict=False)
                return every((lambda s=s, a=a, b=b: COMPARISONS[s](a(), b())) for s, a, b in links)
            case nodes.Quantifier(universal, variables, body):
                tuples = itertools.product(*[self.domains[variable.type] for variable in variables])
                scopes = ({v: lambda x=x: x for v, x in zip(variables, each, strict=True)} for each in tuples)
                return (every if universal else some)(later(body, {**scope, **bound}) for bound in scopes)
        return operation(node, *[self.value(part, scope) for part in node.children()])


def strict(value):
    """Builtins hand their functions values, and not thunks."""
    return (lambda *values: value(*[lambda x=x: x for x in values])) if callable(value) else value


def operation(node, *parts):
    match node:
        case nodes.Not():
            return not parts[0]
        case nodes.Iff():
            return parts[0] == parts[1]
        case nodes.Unary():
            return -parts[0]
        case nodes.Binary(symbol):
            result = arithmetic(symbol, *parts)
            if node.type != REAL and abs(len(result) if isinstance(result, list) else result) > 10_000:
                raise TooLong
            return result
        case nodes.Index():
            require(0 <= parts[1] < len(parts[0]))
            return parts[0][parts[1]]
        case nodes.Range():
            return list(range(parts[0], parts[1] + 1))
    return frozenset(parts) if node.kind == "set" else list(parts)


def outcome(program, arguments, window, steps=20_000):
    """Raises ``TooLong`` if the naive way takes too long."""
    thunks = [lambda x=x: list(x) if isinstance(x, str) else x for x in arguments]
    script, outcomes, clock = [], set(), iter(range(steps))
    while True:
        run = Run(window, script, clock)
        outcomes.add(attempt(functools.partial(run.call, program.definition("spec"), thunks)))
        script = script + [0] * (len(run.widths) - len(script))
        while script and script[-1] + 1 == run.widths[len(script) - 1]:
            script.pop()
        if True in outcomes or not script:
            return "accept" if True in outcomes else "unknown" if None in outcomes else "reject"
        script[-1] += 1
