import pytest

from expecto_tasks.cli.main import main
from expecto_tasks.dsl import Spec
from expecto_tasks.own_code.examples import ExampleError, ExampleReader
from expecto_tasks.own_code.target import load_target
from support.openai_server import MODEL, OpenAIServer

MODULE = '''
from dataclasses import dataclass
from typing import TypedDict

@dataclass
class Box:
    width: int
    height: int

class Size(TypedDict):
    area: int

def size(box: Box, scale: int = 1) -> Size:
    """The area of the box, times the scale.

    >>> size(Box(2, 3))
    {'area': 6}
    >>> tall = Box(width=1, height=9)
    >>> size(tall, scale=2) == {"area": 18}
    True
    >>> size(size(tall))
    {'area': 0}
    >>> size(None)
    Traceback (most recent call last):
    AttributeError: no box
    """
    raise SystemExit("SECRET_BODY")

def bare(n: int, m):
    """Something."""

def silent(n: int) -> int:
    return n
'''
EXACT = "result.area == box.width * box.height * scale"


@pytest.fixture
def spec(project, monkeypatch, capsys):
    project("lib/boxes.py", MODULE)

    def run(respond, *options, function="size"):
        with OpenAIServer(respond) as server:
            for name, value in server.env.items():
                monkeypatch.setenv(name, value)
            # A name of its own, since Inspect remembers a model together with its address.
            model = f"{MODEL}-{server.url.split(':')[-1].split('/')[0]}"
            status = main(["spec", f"lib/boxes.py::{function}", "--model", model, *options])
        captured = capsys.readouterr()
        return status, captured.out + captured.err, server.requests

    return run


def test_it_writes_a_working_file_without_showing_the_body(spec, tmp_path):
    status, output, requests = spec(
        lambda request: request.define(EXACT), "--example", "size(Box(7, 11)) == {'area': 77}"
    )
    assert status == 0
    written = Spec.parse((tmp_path / "lib/size.spec").read_text("utf-8"))
    assert written.check({"width": 4, "height": 5}, 2, {"area": 40}).outcome == "accept"
    assert written.check({"width": 4, "height": 5}, 2, {"area": 20}).outcome == "reject"
    (request,) = requests
    assert "The area of the box" in request.text
    assert "box: record[width: int, height: int], scale: int, result: record[area: int]" in request.text
    assert "record{area: 77}" in request.text
    assert "SECRET_BODY" not in request.text
    assert "with 3 examples" in output
    assert output.count("Doctest not used") == 2


def test_it_says_how_many_near_misses_get_through(spec):
    _, output, _ = spec(lambda request: request.define("true"))
    assert "It rejects 0 of " in output


def test_it_never_overwrites_unasked(spec, project):
    existing = project("lib/size.spec", "mine")
    status, output, requests = spec(lambda request: request.define(EXACT))
    assert (status, requests, existing.read_text()) == (2, [], "mine")
    assert "--force" in output
    assert spec(lambda request: request.define(EXACT), "--force")[0] == 0
    assert EXACT in existing.read_text("utf-8")


def test_a_file_that_appears_during_the_search_is_kept_and_the_result_shown(spec, project, tmp_path):
    def respond(request):
        project("lib/size.spec", "mine")
        return request.define(EXACT)

    status, output, _ = spec(respond)
    assert (status, (tmp_path / "lib/size.spec").read_text()) == (2, "mine")
    assert EXACT in output


def test_nothing_is_written_when_no_candidate_passes(spec, tmp_path):
    status, output, _ = spec(lambda request: request.define("false"))
    assert status == 1
    assert "refuted" in output
    assert not (tmp_path / "lib/size.spec").exists()


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("bare", [], "the parameter `m`: there is no annotation\n  the result: there is no annotation"),
        ("silent", [], "has no docstring"),
        ("size", ["--example", "size(Box(1, 1))"], "gives no result"),
        ("size", ["--example", "size(Box(1, 1)) == 3"], "3 does not fit"),
    ],
)
def test_bad_input_is_refused_before_any_call(spec, function, options, message):
    status, output, requests = spec(lambda request: "", *options, function=function)
    assert (status, requests) == (2, [])
    assert message in output


def test_a_missing_key_is_a_short_message(project, capsys):
    project("lib/boxes.py", MODULE)
    assert main(["spec", "lib/boxes.py::size", "--model", "openai/gpt-keyless"]) == 2
    assert "OPENAI_API_KEY" in capsys.readouterr().err


@pytest.fixture
def reader(project):
    project("flags.py", "def f(text: str, on: bool | None = None) -> str: ...")
    function = load_target("flags.py::f").function
    return ExampleReader(function, function.signature())


@pytest.mark.parametrize(
    "text",
    ["f('a) ->', True) == 'b'", 'f("a) ->", on=True) -> "b"', '["a) ->", true, "b"]', "flags.f('a) ->', True) == 'b'"],
)
def test_the_ways_to_write_an_example(reader, text):
    assert reader.example(text).values == ("a) ->", True, "b")


def test_an_example_cannot_get_its_result_from_the_function(reader):
    with pytest.raises(ExampleError, match="would have to call f"):
        reader.example("f('a') == f('a')")


COLOURS = '''
import enum
from typing import Literal

class Colour(enum.Enum):
    RED = 1
    BLUE = 2

def pick(xs: list[int], end: Literal["first", "last"] = "last") -> Colour:
    """
    >>> xs = [1]
    >>> pick(xs)
    <Colour.RED: 1>
    >>> xs.append(2)
    >>> picked = pick(xs)
    >>> picked
    <Colour.BLUE: 2>
    >>> assert pick([3]) is Colour.RED
    >>> Colour.BLUE == pick([4])
    True
    >>> xs = [pick([5]).value]
    >>> pick(xs)
    <Colour.RED: 1>
    >>> pick([6]) == Colour.BLUE
    False
    """
'''


def test_the_styles_of_doctest(project):
    project("colours.py", COLOURS)
    function = load_target("colours.py::pick").function
    found = ExampleReader(function, function.signature()).doctests()
    examples = [(pair.inputs[0], *pair.outputs) for pair in found.pairs]
    assert examples == [([1], "RED"), ([1, 2], "BLUE"), ([3], "RED"), ([4], "BLUE")]
    assert len(found.skipped) == 3


def test_the_model_is_told_the_values_of_enumerations_and_literals(spec, project):
    project("lib/boxes.py", COLOURS)
    _, _, requests = spec(lambda request: request.define("true"), function="pick")
    assert '"RED", "BLUE"' in requests[0].text
    assert "Literal['first', 'last']" in requests[0].text
