"""Classifying a file of specifications that were written elsewhere. ``expecto score`` is its command."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio

from expecto_tasks.core.answer import Answer
from expecto_tasks.core.assertion_runners import require_runner
from expecto_tasks.core.previews import show_python
from expecto_tasks.core.problem import Problem
from expecto_tasks.core.records import Record, read_records
from expecto_tasks.core.workers import worker_count
from expecto_tasks.errors import ExpectoError
from expecto_tasks.scorers.grade import Grade
from expecto_tasks.scorers.reading import read_answer
from expecto_tasks.scorers.rows import result_row
from expecto_tasks.scorers.scoring import Settings, score_answer

_ID_FIELDS = ("id", "task_id", "problem_id")
_TEXT_FIELDS = ("specification", "spec", "assertion")
_NUMBERED = re.compile(r"(?:HumanEval[/_-]?|APPS[/_-]?)?0*([0-9]+)(?:\.0+)?", re.IGNORECASE)


class _RowError(ExpectoError):
    pass


@dataclass
class Submission:
    """A row of the file. In the end it has a grade or an error."""

    where: str
    fields: Any
    id: str = ""
    text: str | None = None
    problem: Problem | None = None
    grade: Grade | None = None
    error: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The row's other fields are kept, so that the results can be joined with whatever they came from."""
        description = self.problem.description if self.problem else ""
        row = result_row(self.id, description, self.text, self.grade, self.error)
        given = self.fields if isinstance(self.fields, dict) else {}
        stale = {"error", *Grade("specification").to_json(), *row}
        return row | {name: value for name, value in given.items() if name not in stale and _is_json({name: value})}


def read_submissions(path: Path) -> list[Submission]:
    submissions = [submission for record in read_records(path) for submission in _rows_in(record)]
    if not submissions:
        raise ExpectoError(f"{path} has no rows. Each row needs an `id` and a `specification`.")
    if len({submission.where for submission in submissions}) < len(submissions):  # Such as JSON on one line.
        for number, submission in enumerate(submissions, 1):
            submission.where = f"{path}, row {number}"
    for submission in submissions:
        try:
            submission.id = _id_in(submission.fields)
            submission.text = _text_in(submission.fields)
        except _RowError as error:
            submission.error = str(error)
    return submissions


def match_problems(submissions: Sequence[Submission], problems: Sequence[Problem]) -> None:
    """An id is taken as it stands if there is such a problem, and otherwise ``HumanEval/7`` and ``007`` mean 7."""
    by_id = {_plain_id(problem.id): problem for problem in problems} | {problem.id: problem for problem in problems}
    some_ids = ", ".join(problem.id for problem in problems[:3]) + (" and so on" if len(problems) > 3 else "")
    for submission in submissions:
        submission.problem = by_id.get(submission.id) or by_id.get(_plain_id(submission.id))
        if submission.problem:
            submission.id = submission.problem.id
        elif not submission.error:
            submission.error = f"there is no problem with the id {submission.id!r}. The ids are {some_ids}."


async def grade_submissions(
    submissions: Sequence[Submission], settings: Settings, advance: Callable[[], None] = lambda: None
) -> None:
    """Gives each matched row a grade or an error, and calls ``advance``. Rows that repeat each other share the work."""
    groups: dict[tuple[str, Answer], list[Submission]] = {}
    problems: dict[str, Problem] = {}
    for submission in submissions:
        if (problem := submission.problem) and not submission.error:
            problems[problem.id] = problem
            answer = read_answer(submission.text or "", problem.assertions)
            groups.setdefault((problem.id, answer), []).append(submission)
    if all(answer.kind == "assertion" for _, answer in groups):  # Otherwise the specifications still get their class.
        for problem in problems.values():
            require_runner(problem)

    async def work(waiting: Iterator[tuple[str, Answer]]) -> None:
        for problem_id, answer in waiting:
            grade, error = await _grade_or_error(problems[problem_id], answer, settings)
            for submission in groups[problem_id, answer]:
                submission.grade, submission.error = grade, error
                advance()

    # A problem's rows come together, so that its pairs are still in the workers' memory.
    waiting = iter(sorted(groups, key=lambda key: key[0]))
    async with anyio.create_task_group() as tasks:
        for _ in range(2 * worker_count()):
            tasks.start_soon(work, waiting)


async def _grade_or_error(problem: Problem, answer: Answer, settings: Settings) -> tuple[Grade | None, str | None]:
    try:
        return await score_answer(problem, answer, settings), None
    except ExpectoError as error:
        return None, str(error)
    except Exception as error:  # noqa: BLE001 - As in an eval, a fault of ours costs one row and not the whole run.
        return None, f"a fault in expecto-tasks: {error!r}"


def _rows_in(record: Record) -> list[Submission]:
    """The record itself, or the rows within ``{"results": [...]}``."""
    if isinstance(record.value, dict) and not _is_row(record.value):
        lists = [items for items in record.value.values() if isinstance(items, list) and any(map(_is_row, items))]
        if len(lists) == 1:
            return [Submission(record.where, row) for row in lists[0]]
    return [Submission(record.where, record.value)]


def _is_row(value: Any) -> bool:
    return isinstance(value, dict) and any(str(name).strip().lower() in _TEXT_FIELDS for name in value)


def _field(fields: Any, names: Sequence[str]) -> Any:
    if not isinstance(fields, Mapping):
        raise _RowError(f"a row must be an object with `id` and `specification`, not {show_python(fields, 60)}")
    by_name = {str(name).strip().lower(): value for name, value in fields.items()} | dict(fields)
    for name in names:
        if name in by_name:
            return by_name[name]
    raise _RowError(f"the row has no `{names[0]}`. Its fields are {show_python(list(fields), 200)}.")


def _id_in(fields: Any) -> str:
    value = _field(fields, _ID_FIELDS)
    if type(value) not in (str, int, float):
        raise _RowError(f"`id` must be a text or a number, not {show_python(value, 60)}")
    return value.strip() if isinstance(value, str) else show_python(value)


def _text_in(fields: Any) -> str | None:
    value = _field(fields, _TEXT_FIELDS)
    if value is not None and not isinstance(value, str):
        raise _RowError(f"`specification` must be a text, or null for none, not {show_python(value, 60)}")
    return value


def _plain_id(problem_id: str) -> str:
    numbered = _NUMBERED.fullmatch(problem_id)
    return numbered[1] if numbered else problem_id


def _is_json(value: Any) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        return False
    return True
