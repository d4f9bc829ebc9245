"""``expecto hunt``. All that it prints is a Python module, so the output can be saved as a test file."""

import argparse
from pathlib import Path

from expecto_tasks.core.records import read_text
from expecto_tasks.dsl.errors import SpecError, printable
from expecto_tasks.errors import ExpectoError
from expecto_tasks.own_code.hunting import Hunt, Hunter, Outcome, Trial
from expecto_tasks.own_code.postcondition import Postcondition
from expecto_tasks.own_code.reproducer import call_source, reproducer
from expecto_tasks.own_code.restraint import CALL_SECONDS
from expecto_tasks.own_code.target import USAGE, Target, load_target

_UNDECIDED: dict[Outcome, str] = {
    "excluded": "outside the specification's preconditions or types",
    "refused": "on which the function raised an exception that its docstring names",
    "costly": f"on which the function took over {CALL_SECONDS:g} s or ran out of memory, stack or range",
    "undefined": "on which the specification is undefined",
    "informal": "that depend on an informal definition",
    "limit": "on which the check reached its limit",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar=USAGE, help="the function, which is imported and called")
    parser.add_argument("specification", metavar="SPEC", type=Path, help="the file with its specification")
    parser.add_argument("--inputs", type=int, default=2000, help="stop once this many are decided (default: 2000)")
    parser.add_argument("--seconds", type=float, default=60, help="stop searching after this long (default: 60)")
    parser.add_argument("--seed", type=int, default=0, help="another seed tries other inputs (default: 0)")
    parser.epilog = "Exits with 1 on a finding, with 0 on none, and with 2 for invalid input."


def run(args: argparse.Namespace) -> int:
    if args.inputs < 1 or not args.seconds > 0:
        raise ExpectoError("--inputs and --seconds must be above 0")
    text = read_text(args.specification)
    target = load_target(args.target)
    try:
        postcondition = Postcondition(target.function, text, str(args.specification))
    except SpecError as error:
        raise ExpectoError(f"{args.specification}: {error}") from error
    hunt = Hunter(postcondition).hunt(args.inputs, args.seconds, args.seed)
    if hunt.finding is None:
        _comment("No disagreement found." if hunt.decided else "No input was decided, so nothing was shown.")
        _comment(_coverage(hunt, target))
        return 0
    _comment(f"{_disagreement(hunt.finding, target, args.specification)}\n\n{_coverage(hunt, target)}")
    print(reproducer(target, args.specification, hunt.finding.inputs), end="")
    return 1


def _disagreement(finding: Trial, target: Target, specification: Path) -> str:
    call = call_source(target, finding.inputs)
    if finding.outcome == "rejected":
        return f"{specification} rejects the result of {call}:\n{finding.explain()}"
    return (
        f"{call} raises {finding.explain()}\n"
        f"{specification} admits this input. If raising is right, exclude the input there with `require`, or name the\n"
        "exception in the docstring."
    )


def _coverage(hunt: Hunt, target: Target) -> str:
    lines = [f"{hunt.decided:,} of {hunt.counts.total():,} distinct inputs were decided."]
    for outcome, meaning in _UNDECIDED.items():
        if hunt.counts[outcome]:
            example = call_source(target, hunt.smallest[outcome].inputs)
            lines.append(f"  {hunt.counts[outcome]:,} {meaning}, such as {example}")
    return "\n".join(lines)


def _comment(text: str) -> None:
    for line in text.split("\n"):
        print(f"# {printable(line)}".rstrip())
