"""Terms for the builtins and the collections of the language, simplified where a cheaper form means the same."""

from collections.abc import Callable, Sequence
from typing import Any

from expecto_tasks.dsl.builtins import BUILTINS
from expecto_tasks.dsl.builtins.containers import IN_PLACE, finished
from expecto_tasks.dsl.builtins.declaration import ByType
from expecto_tasks.dsl.compiler.terms import (
    FALSE,
    TRUE,
    Term,
    arithmetic,
    compare,
    conditional,
    constant,
    fresh,
    native,
    negate,
    use,
)
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.runtime import arithmetic as numbers
from expecto_tasks.dsl.runtime.comparison import is_quick_key
from expecto_tasks.dsl.runtime.meter import HASHED, Meter
from expecto_tasks.dsl.types import BOOL, CHAR, INT, NONETYPE, FunctionType, ListType, MapType, SetType, TupleType, Type
from expecto_tasks.dsl.values import holds_reals, part_types

_CHEAP = frozenset({"int2real", "real2int", "ceil", "round", "is_nan", "is_infinite", "is_close", "sqrt", "chr"})


def builtin(name: str, type_: Type, *operands: Term) -> Term:
    """A call of a builtin that takes no function."""
    declared = BUILTINS[name]
    if shorter := _simplified(declared.name, type_, operands):
        return shorter
    code = declared.code_for(FunctionType(tuple(operand.type for operand in operands), type_))
    assert code is not None
    cheap = isinstance(code, str) or declared.name in _CHEAP
    partial = declared.partial or (not cheap and any(holds_reals(operand.type) for operand in operands))
    if declared.name == "len" and isinstance(operands[0].type, SetType):
        partial = True
    return native(declared.name, code, type_, *operands, partial=partial, cheap=cheap)


def helper(name: str, code: ByType, type_: Type, *operands: Term) -> Term:
    """A call of code that stands behind a builtin or a literal, and is undefined on a NaN."""
    chosen = code.choose(FunctionType(tuple(operand.type for operand in operands), type_))
    return native(name, chosen, type_, *operands, partial=holds_reals(operands[0].type))


def _simplified(name: str, type_: Type, operands: Sequence[Term]) -> Term | None:
    first = operands[0]
    match name:
        case "set_is_member":
            return membership(*operands)
        case "is_some":
            return negate(builtin("is_none", BOOL, first))
        case "has_key":
            return compare("in", operands[1], first)
        case "len" if first.kind == "gather" and first.arguments[2] == use(first.binds[1]):
            return _total(first, constant(1))
        case "sum" if first.kind == "gather" and type_ == INT:
            return _total(first, first.arguments[2])
        case "max" | "min" if first.is_native("list") and len(first.arguments) == 2 and type_ == INT:
            return extreme(name, *first.arguments)
    return None


def _total(gathered: Term, addend: Term) -> Term:
    """The sum of ``addend`` over what a ``gather`` keeps, without the list."""
    source, test, _ = gathered.arguments
    index, x = gathered.binds
    accumulator = fresh(INT)
    step = conditional(test, arithmetic("+", use(accumulator), addend), use(accumulator))
    return fold(index, accumulator, x, source, constant(0), step)


def extreme(name: str, left: Term, right: Term) -> Term:
    """``max`` or ``min`` of two integers."""
    if left.kind == right.kind == "constant":
        return constant((max if name == "max" else min)(left.data, right.data))
    return left if left == right else native(f"{name} of two", f"{name}({{0}}, {{1}})", INT, left, right)


def membership(element: Term, collection: Term) -> Term:
    if collection.is_native("keys") or (collection.is_native("list2set") and is_quick_key(element.type)):
        collection = collection.arguments[0]
    if collection.is_native("characters"):
        return compare("in", builtin("ord", INT, element), collection.arguments[0])
    return compare("in", element, collection)


def interval(low: Term, high: Term) -> Term:
    """The integers from ``low``, without ``high``."""
    return Term("interval", ListType(INT), (low, high))


def closed_range(low: Term, high: Term) -> Term:
    if low.type == INT:
        return interval(low, arithmetic("+", high, constant(1)))
    codes = closed_range(builtin("ord", INT, low), builtin("ord", INT, high))
    return native("characters", lambda meter, codes: "".join(map(chr, codes)), ListType(CHAR), codes)


def sequence(type_: Type, elements: Sequence[Term]) -> Term:
    """A list, tuple or record of the elements."""
    is_text = type_ == ListType(CHAR)
    if all(element.kind == "constant" for element in elements):
        values = tuple(element.data for element in elements)
        return constant("".join(values) if is_text else values, type_)
    code = "(" + "".join(f"{{{at}}}, " for at in range(len(elements))) + ")"
    if is_text:
        code = "{0}" if len(elements) == 1 else f"''.join({code})"
    return native("list" if isinstance(type_, ListType) else "tuple", code, type_, *elements)


def component(base: Term, at: int) -> Term:
    """A part of a tuple or record."""
    return native("component", f"{{0}}[{at}]", part_types(base.type)[at], base)


def gather(index: Variable, x: Variable, source: Term, test: Term, element: Term) -> Term:
    if test == TRUE and element == use(x):
        return source
    return Term("gather", ListType(element.type), (source, test, element), binds=(index, x))


def search(x: Variable, source: Term, body: Term, fallback: Term | None = None) -> Term:
    """Without a fallback, the search is undefined if its source is."""
    return Term("search", BOOL, (source, fallback or FALSE, body), binds=(x,))


def fold(index: Variable, accumulator: Variable, x: Variable, source: Term, first: Term, step: Term) -> Term:
    total = use(accumulator)
    # Copying the accumulator at each step would take quadratic time.
    if isinstance(first.type, ListType) and (piece := _joined(step, total, side=1)):
        pieces = gather(index, x, source, TRUE, piece)
        return builtin("concat", first.type, first, builtin("flatten", first.type, pieces))
    if isinstance(first.type, ListType) and (piece := _joined(step, total, side=0)):
        pieces = builtin("reverse", ListType(first.type), gather(index, x, source, TRUE, piece))
        return builtin("concat", first.type, builtin("flatten", first.type, pieces), first)
    if isinstance(first.type, SetType | MapType) and (in_place := _in_place(step, total)):
        grown = Term("fold", first.type, (source, first, in_place), binds=(index, accumulator, x))
        return native("finished", finished, first.type, grown)
    if first.type == INT and (sought := _counted(step, total, x)) and not sought.free & {index, accumulator, x}:
        # The loop never looks at what it counts if the list is empty.
        held = fresh(source.type)
        count = conditional(is_empty(use(held)), constant(0), builtin("count", INT, use(held), sought))
        counted = Term("bind", INT, (source, count), binds=(held,))
        if source.kind == "variable":
            counted = conditional(is_empty(source), constant(0), builtin("count", INT, source, sought))
        return counted if first == constant(0) else arithmetic("+", first, counted)
    return Term("fold", first.type, (source, first, step), binds=(index, accumulator, x))


def scan(x: Variable, source: Term, first: Term, step: Callable[[Term], Term]) -> Term:
    """A fold over a linked list of pairs, each with a value and the pair before it."""
    pair = TupleType((first.type, NONETYPE))
    history = fresh(pair)
    linked = native("link", _link, pair, step(component(use(history), 0)), use(history))
    folded = fold(fresh(INT), history, x, source, native("link", _link, pair, first, constant(None, NONETYPE)), linked)
    return native("unlink", _unlink, ListType(first.type), folded, constant(first.type == CHAR, BOOL))


def _link(meter: Meter, value: Any, earlier: Any) -> tuple[Any, Any]:
    meter.fuel -= HASHED + (value.bit_length() // 64 // meter.scale if value.__class__ is int else 0)
    return value, earlier


def _unlink(meter: Meter, history: Any, is_text: bool) -> Any:
    values = []
    while history:
        value, history = history
        values.append(value)
    return "".join(reversed(values)) if is_text else tuple(reversed(values))


def is_empty(xs: Term) -> Term:
    return native("is empty", "(not {0})", BOOL, xs)


def _joined(step: Term, total: Term, side: int) -> Term | None:
    """What ``step`` puts before (side 0) or after (side 1) the list ``total``, if it does nothing else with it."""
    if step == total:
        return sequence(total.type, [])
    if step.is_native("concat") and not step.arguments[side].free & total.free:
        piece, rest = step.arguments[side], step.arguments[1 - side]
        if rest == total:
            return piece
        nearer = _joined(rest, total, side)
        return nearer and step.with_arguments((nearer, piece) if side else (piece, nearer))
    if step.kind == "if" and not step.arguments[0].free & total.free:
        then, otherwise = (_joined(branch, total, side) for branch in step.arguments[1:])
        return conditional(step.arguments[0], then, otherwise) if then and otherwise else None
    return None


def _in_place(step: Term, total: Term) -> Term | None:
    """A step that changes the set or map ``total`` instead of copying it, if nothing can hold on to the old one."""
    if step == total:
        return step
    if step.kind == "if" and _only_consults(step.arguments[0], total):
        then, otherwise = (_in_place(branch, total) for branch in step.arguments[1:])
        return conditional(step.arguments[0], then, otherwise) if then and otherwise else None
    for name, code in IN_PLACE.items():
        if step.is_native(name) and step.arguments[0] == total:
            is_safe = all(_only_consults(part, total) for part in step.arguments[1:])
            return helper(f"{name} in place", code, step.type, *step.arguments) if is_safe else None
    return None


def _only_consults(term: Term, total: Term) -> bool:
    """Whether ``term`` takes no more than an entry or the size from ``total``, and puts none of that off."""
    if not term.free & total.free:
        return True
    parts = list(term.arguments)
    if term.kind == "compare" and term.data.endswith("in") and parts[1] == total:
        del parts[1]
    elif any(map(term.is_native, ("lookup", "map_get", "len", "cardinality"))) and parts[0] == total:
        del parts[0]
    is_immediate = not term.binds and term.kind not in ("variable", "call", "invoke")
    return is_immediate and all(_only_consults(part, total) for part in parts)


def _counted(step: Term, total: Term, x: Variable) -> Term | None:
    """The value whose occurrences ``step`` counts."""
    one = constant(1)
    if step.kind == "if" and step.arguments[1:] == (arithmetic("+", total, one), total):
        test = step.arguments[0]
    elif step.kind == "arithmetic" and step.data == "+" and step.arguments[0] == total:
        addend = step.arguments[1]
        if addend.kind != "if" or addend.arguments[1:] != (one, constant(0)):
            return None
        test = addend.arguments[0]
    else:
        return None
    if test.kind != "compare" or test.data != "==" or use(x) not in test.arguments:
        return None
    return test.arguments[test.arguments[0] == use(x)]


def binary(operator: str, left: Term, right: Term) -> Term:
    if isinstance(left.type, ListType):
        return builtin("concat", left.type, left, right)
    if operator == "%" and left.is_native("power"):
        return native("power modulo", numbers.power_modulo, INT, *left.arguments, right, partial=True)
    if operator != "^":
        return arithmetic(operator, left, right)
    if left.type != INT:
        return native("real power", "real_power({0}, {1})", left.type, left, right)
    if left.kind == right.kind == "constant" and 0 <= right.data * max(1, left.data.bit_length()) <= 256:
        return constant(left.data**right.data)
    if right == constant(2) and left.size <= 5 and not left.costly:
        return arithmetic("*", left, left)
    return native("power", numbers.power, INT, left, right, partial=True)


def minus(operand: Term) -> Term:
    if operand.kind == "constant":
        return constant(-operand.data, operand.type)
    return native("minus", "(-{0})", operand.type, operand)
