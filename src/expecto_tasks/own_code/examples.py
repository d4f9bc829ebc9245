"""A function's examples, from its doctests and the command line. The function is never called, as it may be wrong."""

import ast
import contextlib
import doctest
import inspect
import math
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from expecto_tasks.core.fitting import Misfit, spec_arguments
from expecto_tasks.core.problem import Pair, Signature
from expecto_tasks.errors import ExpectoError
from expecto_tasks.own_code.function import Function

_STRING_OR_ARROW = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1|->""")
_LITERALS = {"true": True, "false": False, "null": None, "inf": math.inf, "nan": math.nan}


class ExampleError(ExpectoError):
    """An example that does not give the function's arguments and its result."""


@dataclass
class Doctests:
    pairs: list[Pair] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Each doctest that mentions the function and gave no pair, with the reason."""


class ExampleReader:
    """Expressions are evaluated among the names of the function's module, so they can build its dataclasses."""

    def __init__(self, function: Function, signature: Signature) -> None:
        self._function = function
        self._signature = signature
        self._names = {**_LITERALS, **function.namespace}
        self._names.pop(function.name, None)

    def example(self, text: str) -> Pair:
        """``f(1, 2) == 3``, ``f(1, 2) -> 3``, or the arguments and then the result in one array: ``[1, 2, 3]``."""
        try:
            return self._example(text.strip())
        except ExampleError as error:
            name = self._function.name
            raise ExampleError(f'--example {text!r}: {error}. Write it like "{name}(arguments) == result".') from None

    def doctests(self) -> Doctests:
        try:
            examples = doctest.DocTestParser().get_examples(inspect.getdoc(self._function.call) or "")
        except ValueError as error:
            return Doctests(skipped=[f"all, since they are malformed: {error}"])
        found = Doctests()
        for example in examples:
            try:
                found.pairs.extend(self._doctest(example))
            except ExampleError as error:
                found.skipped.append(f"{example.source.strip()} ({error})")
        return found

    def _example(self, text: str) -> Pair:
        match _expression(_with_equals(text)):
            case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
                return self._pair(left, self._value(right))
            case ast.List(elts=[*inputs, output]) | ast.Tuple(elts=[*inputs, output]):
                return self._fitted(tuple(map(self._value, inputs)), self._value(output))
        raise ExampleError("it gives no result")

    def _doctest(self, example: doctest.Example) -> Iterator[Pair]:
        source, shown = example.source.strip(), example.want.strip()
        if f"{self._function.name}(" not in source:
            with contextlib.suppress(ExampleError):
                self._run(source, "exec")  # Set-up, such as `xs = [1, 2]`. An example that needs it will say so.
            return
        if example.exc_msg is not None:
            raise ExampleError("it raises, and a postcondition is about results")
        match _expression(source):
            case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]) if shown in ("True", ""):
                yield self._pair(left, self._value(right))
            case ast.Call(func=ast.Name(id="print"), args=[call]) if str(self._signature.outputs[0].type) == "string":
                yield self._pair(call, example.want.removesuffix("\n").replace("<BLANKLINE>", ""))
            case ast.Call(func=ast.Name(id="print"), args=[call]) | call:
                yield self._pair(call, self._shown_value(shown))

    def _shown_value(self, shown: str) -> Any:
        node = _expression(shown or "None")
        if any(isinstance(part, ast.Constant) and part.value is ... for part in ast.walk(node)):
            raise ExampleError("its result is not shown in full")
        return self._value(node)

    def _pair(self, call: ast.expr, result: Any) -> Pair:
        name = self._function.name
        if not isinstance(call, ast.Call) or ast.unparse(call.func).rpartition(".")[2] != name:
            raise ExampleError(f"it is not a plain call of {name}")
        recording = ast.Call(_expression("lambda *args, **kwargs: (args, kwargs)"), call.args, call.keywords)
        try:
            inputs = self._function.inputs_of(*self._value(recording))
        except TypeError as error:
            raise ExampleError(str(error)) from None
        return self._fitted(inputs, result)

    def _fitted(self, inputs: tuple[Any, ...], result: Any) -> Pair:
        """As plain data, since a worker process cannot rebuild the user's classes."""
        try:
            *fitted, output = spec_arguments(Pair(inputs, (result,)), self._signature)
        except Misfit as error:
            raise ExampleError(str(error)) from None
        return Pair(tuple(fitted), (output,))

    def _value(self, node: ast.expr) -> Any:
        return self._run(ast.unparse(node), "eval")

    def _run(self, source: str, mode: str) -> Any:
        try:
            with contextlib.redirect_stdout(sys.stderr):
                return eval(compile(source, "<example>", mode), self._names)
        except Exception as error:  # The code is the user's, and may raise anything.
            raise ExampleError(f"{type(error).__name__}: {error}") from error


def _with_equals(text: str) -> str:
    """``->`` becomes ``==``, unless it is inside a string."""
    return _STRING_OR_ARROW.sub(lambda found: "==" if found[0] == "->" else found[0], text)


def _expression(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise ExampleError(f"`{text.strip()}` is not a Python expression") from None
