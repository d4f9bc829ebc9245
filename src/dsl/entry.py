"""A ``check`` function written for the parameters of one specification.

Most checks take about a microsecond, so general code for decoding and dispatch would take far longer than they do.
This does the usual case in line, and hands every other over.
"""

from collections.abc import Callable, Sequence
from typing import Any

from expecto_tasks.dsl.compiler.terms import Routine, Term
from expecto_tasks.dsl.compiler.writer import Writer
from expecto_tasks.dsl.decoding import NATIVE, decoder
from expecto_tasks.dsl.errors import ArgumentError
from expecto_tasks.dsl.nodes import Variable
from expecto_tasks.dsl.runtime.meter import Meter
from expecto_tasks.dsl.runtime.undefined import UNDEFINED, LimitReached
from expecto_tasks.dsl.types import ListType
from expecto_tasks.dsl.verdict import DEFAULT_LIMIT, Outcome, Verdict

INTERRUPTIONS = (*UNDEFINED, LimitReached, MemoryError, RecursionError)

_ONLY_READ = frozenset(
    {"len", "is empty", "sum", "product", "average", "max", "min", "count", "sort", "distinct", "searchable"}
    | {"list2set", "list2multiset", "members", "points", "occurs"}
)

_RUN = """
 m = Meter()
 m.fuel = limit
 m.scale = 1
 m.memo = {{}}
 m.choices = None
 try:
  if run(m, {arguments}): return accepted[limit - m.fuel * m.scale]
 except INTERRUPTIONS as error: return resume(m, values, limit, error)
 return rejected[limit - m.fuel * m.scale] if m.choices is None else resume(m, values, limit, None)
"""


class _Verdicts(dict[int, Verdict]):
    """The verdict for each amount of work. Looking one up is quicker than making it."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    def __missing__(self, work: int) -> Verdict:
        verdict = Verdict(self._outcome, None, max(work, 0))
        if 0 <= work < 10_000:
            self[work] = verdict
        return verdict


ACCEPTED, REJECTED = _Verdicts("accept"), _Verdicts("reject")


def specialised_check(
    routine: Routine, run: Callable[..., Any], general: Callable[..., Verdict], resume: Callable[..., Verdict]
) -> Callable[..., Verdict]:
    """``general`` does the same for any values. ``resume`` goes on from a run that did not settle the verdict."""
    names = [f"a{at}" for at in range(len(routine.parameters))]
    known: dict[str, Any] = {
        "run": run,
        "general": general,
        "resume": resume,
        "accepted": ACCEPTED,
        "rejected": REJECTED,
    }
    known.update(Meter=Meter, ArgumentError=ArgumentError, INTERRUPTIONS=INTERRUPTIONS)
    out = Writer()
    with out.block("try"):
        out.line(f"[{', '.join(names)}] = values")
        for name, parameter in zip(names, routine.parameters, strict=True):
            known[f"decode_{name}"] = decoder(parameter.type)
            _decode(out, name, parameter, routine.body)
    out.line("except (ArgumentError, ValueError): pass")
    with out.block("else"):
        out.lines += [" " + line for line in _RUN.format(arguments=", ".join(names)).splitlines()]
    out.line("return general(*values, limit=limit)")
    source = "\n".join([f"def check(*values, limit={DEFAULT_LIMIT}):", *out.lines])
    exec(compile(source, "<specification>", "exec"), known)
    return known["check"]  # type: ignore[no-any-return]


def _decode(out: Writer, name: str, parameter: Variable, body: Term) -> None:
    type_, decode = parameter.type, f"{name} = decode_{name}({name})"
    if type_ in NATIVE:
        out.line(f"if type({name}) is not {NATIVE[type_].__name__}: {decode}")
    elif isinstance(type_, ListType) and type_.element in NATIVE:
        out.line(f"if type({name}) is not list: {decode}")
        with out.block("else"):
            with out.block(f"for item in {name}"):
                out.line(f"if type(item) is not {NATIVE[type_.element].__name__}: {decode}; break")
            if not _is_only_read(parameter, body):
                out.line(f"else: {name} = tuple({name})")
    else:
        out.line(decode)


def _is_only_read(xs: Variable, body: Term) -> bool:
    """Whether the caller's own list will do for ``xs``, because it is never compared, joined, hashed or passed on."""
    pending = [body]
    while pending:
        term = pending.pop()
        if term.data is xs:
            return False
        read, rest = _reads(term)
        pending += [part for part in (*rest, *(each for each in read if each.kind != "variable")) if xs in part.free]
    return True


def _reads(term: Term) -> tuple[Sequence[Term], Sequence[Term]]:
    """The arguments that a term takes elements from, and its other arguments."""
    parts = term.arguments
    if term.kind == "search":
        return parts[:1], parts[2:]  # The fallback does what the two others do.
    if term.kind in ("element", "gather", "fold") or (term.kind == "native" and term.data.name in _ONLY_READ):
        return parts[:1], parts[1:]
    if term.kind == "compare" and term.data.endswith("in"):
        return parts[1:], parts[:1]
    return (), parts
