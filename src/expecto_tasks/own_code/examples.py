"""A function's examples, from its doctests and the command line. The function is never called, as it may be wrong."""

import ast
import contextlib
import copy
import doctest
import inspect
import itertools
import math
import re
import sys
from collections import Counter, OrderedDict, deque
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from expecto_tasks.core.fitting import Misfit, spec_arguments
from expecto_tasks.core.problem import Pair, Signature
from expecto_tasks.dsl.types import BOOL, STRING, Type
from expecto_tasks.errors import ExpectoError
from expecto_tasks.own_code.function import Function

_STRING_OR_ARROW = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1|->""")
_MEMBER = re.compile(r"<([\w.]+\.\w+): [^<>]*>")
_CONTAINERS = {cls.__name__: cls for cls in (Counter, OrderedDict, deque)}
_ABRIDGED = "its result is not shown in full"
_LITERALS = {"true": True, "false": False, "null": None, "inf": math.inf, "nan": math.nan}


class ExampleError(ExpectoError):
    """An example that does not give the function's arguments and its result."""


@dataclass
class Doctests:
    pairs: list[Pair] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Each doctest that mentions the function and gave no pair, with the reason."""


def doctest_inputs(function: Function) -> list[tuple[Any, ...]]:
    """The arguments of every call in the doctests, whatever they do with the result, unless it is meant to raise."""
    scope, found = _Scope(function), []
    with contextlib.suppress(ExampleError):
        for example in _doctests_of(function):
            calls = scope.calls_or_set_up(example)
            for call in calls if example.exc_msg is None else ():
                with contextlib.suppress(ExampleError):
                    found.append(scope.inputs_of(call))
    return found


class _Scope:
    """Evaluates among the names of the function's module, so that examples can build its dataclasses."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._names = {**_CONTAINERS, **_LITERALS, **function.namespace}

    def is_call(self, node: ast.AST) -> TypeGuard[ast.Call]:
        return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == self._function.name

    def calls_or_set_up(self, example: doctest.Example) -> list[ast.Call]:
        """A line without a call is set-up, such as ``xs = [1, 2]``, and is run. What needs it will say if it failed."""
        try:
            tree = ast.parse(example.source)
        except (SyntaxError, ValueError):
            return []
        calls = list(filter(self.is_call, ast.walk(tree)))
        if not calls:
            with contextlib.suppress(ExampleError):
                self._run(tree, "exec")
        for node in ast.walk(tree) if calls else ():
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._names.pop(node.id, None)  # The line is not run, so an earlier value would be stale.
        return calls

    def inputs_of(self, call: ast.expr) -> tuple[Any, ...]:
        if not self.is_call(call):
            raise ExampleError(f"it is not a plain call of {self._function.name}")
        recording = ast.Call(_expression("lambda *args, **kwargs: (args, kwargs)"), call.args, call.keywords)
        try:
            return self._function.inputs_of(*self.value(recording))
        except TypeError as error:
            raise ExampleError(str(error)) from None

    def value(self, node: ast.expr) -> Any:
        return self._run(node, "eval")

    def _run(self, tree: ast.AST, mode: str) -> Any:
        """Gives a copy, since a later line may change the value."""
        if any(map(self.is_call, ast.walk(tree))):
            raise ExampleError(f"it would have to call {self._function.name}, which may be wrong")
        self._names.pop(self._function.name, None)
        try:
            with contextlib.redirect_stdout(sys.stderr):
                return copy.deepcopy(eval(compile(ast.unparse(tree), "<example>", mode), self._names))
        except (Exception, SystemExit) as error:  # The code is the user's, and may raise anything.
            raise ExampleError(f"{type(error).__name__}: {error}") from error


class ExampleReader:
    def __init__(self, function: Function, signature: Signature) -> None:
        self._function = function
        self._signature = signature
        self._scope = _Scope(function)

    def example(self, text: str) -> Pair:
        """``f(1, 2) == 3``, ``f(1, 2) -> 3``, or the arguments and then the result in one array: ``[1, 2, 3]``."""
        try:
            return self._example(text.strip())
        except ExampleError as error:
            name = self._function.name
            raise ExampleError(f'--example {text!r}: {error}. Write it like "{name}(arguments) == result".') from None

    def doctests(self) -> Doctests:
        try:
            examples = _doctests_of(self._function)
        except ExampleError as error:
            return Doctests(skipped=[str(error)])
        found = Doctests()
        for example, following in itertools.zip_longest(examples, examples[1:]):
            try:
                if self._scope.calls_or_set_up(example) or example.source.startswith(f"{self._function.name}("):
                    found.pairs.append(self._doctest(example, following))
            except ExampleError as error:
                found.skipped.append(f"{example.source.strip()} ({error})")
        return found

    def _example(self, text: str) -> Pair:
        match _expression(_with_equals(text)):
            case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
                return self._equation(left, right)
            case ast.List(elts=[*inputs, output]) | ast.Tuple(elts=[*inputs, output]):
                return self._fitted(tuple(map(self._scope.value, inputs)), self._scope.value(output))
        raise ExampleError("it gives no result")

    def _doctest(self, example: doctest.Example, following: doctest.Example | None) -> Pair:
        if example.exc_msg is not None:
            raise ExampleError("it raises, and a postcondition is about results")
        source = example.source.strip()
        named = re.fullmatch(r"(\w+)\s*=(?!=)(.*)", source, re.DOTALL)
        if named and following and following.source.strip() == named[1]:
            return self._pair(_expression(named[2]), self._shown_value(following.want))
        match _expression(source.removeprefix("assert ")):
            case ast.Compare(left, [ast.Eq() | ast.Is()], [right]) if example.want.strip() in ("True", ""):
                return self._equation(left, right)
            case ast.UnaryOp(ast.Not(), call) if source.startswith("assert ") and self._result_type == BOOL:
                return self._pair(call, False)
            case call if source.startswith("assert ") and self._result_type == BOOL:
                return self._pair(call, True)
            case _ if source.startswith("assert "):
                raise ExampleError("it gives no result")
            case ast.Call(ast.Name("print"), [call], []) if self._result_type == STRING:
                if "..." in example.want:
                    raise ExampleError(_ABRIDGED)
                return self._pair(call, example.want.removesuffix("\n").replace("<BLANKLINE>", ""))
            case ast.Call(ast.Name("print"), [call], []) | call:
                return self._pair(call, self._shown_value(example.want, doctest.ELLIPSIS in example.options))

    @property
    def _result_type(self) -> Type:
        return self._signature.outputs[0].type

    def _shown_value(self, shown: str, may_be_abridged: bool = False) -> Any:
        if may_be_abridged and "..." in shown:
            raise ExampleError(_ABRIDGED)
        try:
            node = _expression(shown or "None")
        except ExampleError:
            node = _expression(_MEMBER.sub(r"\1", shown))
        if any(isinstance(part, ast.Constant) and part.value is ... for part in ast.walk(node)):
            raise ExampleError(_ABRIDGED)
        return self._scope.value(node)

    def _equation(self, left: ast.expr, right: ast.expr) -> Pair:
        call, result = (right, left) if self._scope.is_call(right) else (left, right)
        return self._pair(call, self._scope.value(result))

    def _pair(self, call: ast.expr, result: Any) -> Pair:
        return self._fitted(self._scope.inputs_of(call), result)

    def _fitted(self, inputs: tuple[Any, ...], result: Any) -> Pair:
        """As plain data, since a worker process cannot rebuild the user's classes."""
        try:
            *fitted, output = spec_arguments(Pair(inputs, (result,)), self._signature)
        except Misfit as error:
            raise ExampleError(str(error)) from None
        return Pair(tuple(fitted), (output,))


def _doctests_of(function: Function) -> list[doctest.Example]:
    try:
        return doctest.DocTestParser().get_examples(inspect.getdoc(function.call) or "")
    except ValueError as error:
        raise ExampleError(f"all, since they are malformed: {error}") from None


def _with_equals(text: str) -> str:
    """``->`` becomes ``==``, unless it is inside a string."""
    return _STRING_OR_ARROW.sub(lambda found: "==" if found[0] == "->" else found[0], text)


def _expression(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise ExampleError(f"`{text.strip()}` is not a Python expression") from None
