"""The Defects4J benchmark: each method of a bug is a problem, and its recorded executions are the pairs."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from expecto_tasks.core.assertion_runners import register_runner
from expecto_tasks.core.benchmarks import register_benchmark
from expecto_tasks.core.download import AUTHORS_ARCHIVE, fetch_authors_file, file_sha256
from expecto_tasks.core.examples import VISIBLE, show_python, visible_examples
from expecto_tasks.core.pairs import PairSet
from expecto_tasks.core.problem import AssertionContext, Origin, Pair, Problem
from expecto_tasks.core.records import Record, read_records
from expecto_tasks.core.store import cached_problems, save_pairs
from expecto_tasks.defects4j.assertions import JavaRunner
from expecto_tasks.defects4j.java_source import methods_in
from expecto_tasks.defects4j.javadoc import render_javadoc
from expecto_tasks.defects4j.local import LOCAL_SOURCE, local_dataset
from expecto_tasks.defects4j.records import MethodRecord, RecordError, read_executions, read_methods
from expecto_tasks.errors import ExpectoError

NAME = "defects4j"
VERSION = 1
"""Of the task: it changes with the descriptions, the pairs or the way they are read."""

_LONG_EXAMPLE = 6000
_CANDIDATES = 30
"""Executions looked at for examples. Measuring them all costs more than reading the file."""
_FAULTS_SHOWN = 20
_NOTES = (
    "`param` has the arguments as they were at entry, `entry_self` and `exit_self` are `this` before and after the "
    "call (none in a static method), and `ret` is the result."
)
_AUTHORS_NOTES = (
    "An object is a record of some of its fields. null and empty values were not recorded: they are none where the "
    "type is an option, and empty otherwise. Where `ret` is an option, it is none when the method threw an exception."
)
_FILLED_NOTES = "A number that was not recorded, or NaN where the type is int, is 0. Such a boolean is false."

logger = logging.getLogger(__name__)


def load_defects4j(source: str = "authors", dataset: str | None = None) -> list[Problem]:
    """The authors' dataset, the bugs that ``source="local"`` reproduces, or those in the file ``dataset``."""
    if source not in ("authors", "local"):
        raise ExpectoError(f"source must be authors or local, not {source!r}. For a file, use dataset=FILE.")
    if dataset is not None and source == "local":
        raise ExpectoError("give either source=local or dataset=FILE, not both")
    if dataset is not None:
        path = Path(str(dataset)).expanduser().absolute()
        origin = Origin(NAME, {"dataset": str(path)}, str(path), file_sha256(path))
    elif source == "local":
        path = local_dataset()
        origin = Origin(NAME, {"source": source}, LOCAL_SOURCE, file_sha256(path))
    else:
        path = fetch_authors_file("defects4j.jsonl")
        origin = Origin(NAME, {"source": source}, AUTHORS_ARCHIVE, file_sha256(path), papers_data=True)
    return cached_problems(
        [NAME, VERSION, origin.options, origin.sha256], lambda: records_to_problems(read_records(path), origin)
    )


def _problem(method: MethodRecord, origin: Origin) -> Problem:
    executions = read_executions(method)
    pairs = PairSet(
        executions.correct,
        executions.incorrect,
        soundness="any",
        # A failing test also makes calls that behave well, so not every incorrect pair should be rejected.
        strict_applies=False,
        left_out=executions.left_out,
    )
    traced = {key: value for key, value in method.traced.items() if key not in ("notes", "left_out")}
    notes = [_NOTES, str(method.traced.get("notes", _AUTHORS_NOTES))]
    return Problem(
        id=method.id,
        description=_description(method.info),
        signature=executions.signature,
        examples=_examples(executions.showable),
        assertions=AssertionContext("java", _assertion_names(method.info["signature"])),
        origin=origin,
        pairs_sha256=save_pairs(pairs),
        notes=" ".join([*notes, _FILLED_NOTES] if executions.filled else notes),
        tags={
            "project": method.project,
            "bug": f"{method.project}-{method.bug_id}",
            "left_out": dict(executions.left_out),
            "filled": executions.filled,
            "java": {"file": method.info["file"], "signature": method.info["signature"], **traced},
        },
    )


def records_to_problems(records: Iterable[Record], origin: Origin) -> Iterator[Problem]:
    """A user can mend a file of their own, so its faults stop the run. The authors' only cost their methods."""
    faults: list[str] = []
    count = 0
    for method in read_methods(records, faults.append):
        try:
            yield _problem(method, origin)
            count += 1
        except RecordError as error:
            faults.append(f"{method.where}: {error}")
    more = [f"and {len(faults) - _FAULTS_SHOWN} more"] if len(faults) > _FAULTS_SHOWN else []
    listing = "\n".join(faults[:_FAULTS_SHOWN] + more)
    if faults and not (origin.papers_data and count):
        raise RecordError(listing)
    if faults:
        logger.warning("These records are left out:\n%s", listing)
    if not count:
        raise RecordError(f"{origin.source}: there is no method in it")


def _description(info: dict[str, Any]) -> str:
    code, javadoc = str(info.get("code") or "").strip(), info.get("javadoc")
    comment = render_javadoc(javadoc if isinstance(javadoc, dict) else {"description": javadoc})
    if not code and not comment:
        raise RecordError("`method_info` has neither `code` nor `javadoc`")
    source = code if code.startswith("/**") else f"{comment}\n{code or info['signature']}".strip()
    file = info["file"].replace("\\", "/").rpartition("/")[2]
    return (
        f"A Java method from {file}. Its Javadoc says what it should do. Its code may have a bug, "
        f"so specify the intended behaviour and not what the code does.\n\n```java\n{source}\n```"
    )


def _examples(pairs: list[Pair]) -> tuple[Pair, ...]:
    """Where every object is large, longer examples are better than none."""
    first = pairs[:_CANDIDATES]
    whole = (pair for pair in first if "…" not in show_python(pair.values, _LONG_EXAMPLE))
    return visible_examples(first) or tuple(islice(whole, VISIBLE))


def _assertion_names(signature: str) -> tuple[str, ...]:
    for method in methods_in(f"class Owner {{ {signature} {{}} }}"):
        return (*(parameter.name for parameter in method.parameters), *(["returnValue"] if method.return_type else []))
    return ()


register_benchmark(NAME, load_defects4j)
register_runner("java", JavaRunner())
