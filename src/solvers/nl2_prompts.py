"""What we say to the model when it writes an assertion."""

from expecto_tasks.core.previews import show_python
from expecto_tasks.core.problem import Problem
from expecto_tasks.core.unions import encoding_notes

SYSTEM = (
    "You write postconditions: assertions that hold whenever a program has done what its description says, and that "
    "fail when it has not. They are used to find bugs, so a postcondition must never fail on a right result."
)

_BASE = (
    "Write one postcondition that covers as much of the described behaviour as you can, so that few wrong results "
    "get past it."
)
_SIMPLE = (
    "Write one short postcondition about a single aspect of the described behaviour. It need not cover all of it, "
    "and must not reimplement the program, but it should catch some wrong results."
)

_PYTHON = """\
It is one Python `assert` statement, which runs after the program has finished. It may use {names}. The inputs have \
the values that they had at the start. It may import from the standard library. It must not call the program, read \
input, or change anything. Python has no `implies`: write `not a or b`."""

_JAVA = """\
It is one Java `assert` statement, which is placed wherever the method returns normally. It may use {names}, and the \
members of the method's class, but none of the method's local variables. A void method or a constructor has no \
`returnValue`. Keep to Java 8, and give the full name of any class that the file may not import. It must not call the \
method itself, throw, or change anything. The source may have a bug: assert what the documentation says it should do."""


def assertion_prompt(problem: Problem, simple: bool) -> str:
    context = problem.assertions
    names = ", ".join(f"`{name}`" for name in context.names) or "no parameter"
    rules = (_JAVA if context.language == "java" else _PYTHON).format(names=names)
    answer = f"Reply with one {context.language} code block: a comment that says what is checked, then the assertion."
    sections = [
        f"# The problem\n\n{problem.description.strip()}",
        _values(problem) if context.language == "python" else "",
        f"# Your task\n\n{_SIMPLE if simple else _BASE}\n\n{rules}\n\n{answer}",
    ]
    return "\n\n".join(filter(None, sections))


def _values(problem: Problem) -> str:
    """A statement about standard input does not say what the names hold, so one example shows it."""
    names = problem.assertions.names
    outputs = ", ".join(f"`{name}`" for name in names[len(problem.signature.inputs) :])
    # An assertion sees raw values, so how the specification language encodes them would only mislead.
    notes = problem.notes.replace(encoding_notes(problem.signature), "").strip()
    text = f"# The values\n\nThe result is {outputs}. {notes}".strip()
    if not problem.examples:
        return text
    shown = "\n".join(
        f"{name} = {show_python(value)}" for name, value in zip(names, problem.examples[0].values, strict=True)
    )
    return f"{text}\n\nThey are plain Python values. In one correct run:\n\n```python\n{shown}\n```"
