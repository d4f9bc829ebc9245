"""Read one Inspect log into the little that a report needs, without its transcripts."""

import inspect
import json
import re
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Any

from inspect_ai._util.registry import registry_lookup
from inspect_ai.log import (
    EvalLog,
    EvalPlanStep,
    EvalSample,
    EvalSpec,
    read_eval_log,
    read_eval_log_sample,
    read_eval_log_sample_summaries,
)
from inspect_ai.scorer import Score

from expecto_tasks.errors import ExpectoError
from expecto_tasks.reports import paper
from expecto_tasks.reports.identity import host_of, result_settings
from expecto_tasks.reports.prices import cost_of
from expecto_tasks.reports.results import Conditions, DataSource, SampleResult, Strategy
from expecto_tasks.scorers.grade import Grade
from expecto_tasks.scorers.settings import Settings

UNREADABLE = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
"""What Inspect raises for a file that is cut short, or is no log."""

_PREFIX = "expecto_tasks/"
_BULKY = {"events", "events_data", "messages", "attachments", "timelines", "store", "output", "error_retries"}
_SAMPLE_MEMBER = re.compile(r"samples/.*_epoch_\d+\.json", re.DOTALL)
_LIMITS = ("message_limit", "token_limit", "turn_limit", "time_limit", "working_limit", "cost_limit")


class UnusableLog(ExpectoError):
    """A log that has nothing for a report."""


@dataclass(frozen=True)
class Log:
    path: Path
    created: datetime
    conditions: Conditions
    strategy: Strategy
    data: frozenset[DataSource]
    planned: frozenset[tuple[str, int]]
    samples: list[SampleResult]


def read_log(path: Path) -> Log:
    log = _read(path)
    ours = [sample for sample in log.samples or () if _has_problem(sample) and not _is_void(sample)]
    if not ours:
        raise UnusableLog("it has no finished sample")
    spec = log.eval
    host = host_of(spec.model_base_url)
    samples = [_result(sample, host) for sample in ours]
    generation = spec.model_generate_config.merge(log.plan.config).model_dump(mode="json")
    conditions = Conditions(
        benchmark=spec.task.removeprefix(_PREFIX),
        options=_task_options(spec),
        version=spec.task_version,
        model=spec.model,
        host=host,
        generation=result_settings(generation) | result_settings(spec.model_args),
    )
    epochs = range(1, (spec.config.epochs or 1) + 1)
    planned = frozenset((str(sample_id), epoch) for sample_id in spec.dataset.sample_ids or () for epoch in epochs)
    origins = (sample.metadata["problem"]["origin"] for sample in ours)
    data = frozenset(DataSource(origin["sha256"], origin["papers_data"], origin["source"]) for origin in origins)
    return Log(path, datetime.fromisoformat(spec.created), conditions, _strategy(log), data, planned, samples)


def _read(path: Path) -> EvalLog:
    try:
        # Another project's log may be of any size, so its samples are not opened.
        log = read_eval_log(path, header_only=True)
        if not log.eval.task.startswith(_PREFIX) and not _begins_with_a_problem(path):
            raise UnusableLog(f"its task, {log.eval.task}, is not one of expecto-tasks")
        log.samples = _archived_samples(path) or read_eval_log(path, exclude_fields=_BULKY).samples
    except UNREADABLE as error:
        raise UnusableLog(f"it cannot be read as an Inspect log ({str(error).partition(chr(10))[0]})") from error
    return log


def _archived_samples(path: Path) -> list[EvalSample]:
    """Seven times as fast as Inspect's reader, which walks every token of the transcripts that it is told to skip."""
    if path.suffix != ".eval":
        return []
    with zipfile.ZipFile(path) as archive:
        # A sample that was logged again has two members of one name, and the name gives the later.
        names = [name for name in dict.fromkeys(archive.namelist()) if _SAMPLE_MEMBER.fullmatch(name)]
        stored = (json.loads(archive.read(name)) for name in names)
        return [EvalSample.model_validate({key: fields[key] for key in fields.keys() - _BULKY}) for fields in stored]


def _begins_with_a_problem(path: Path) -> bool:
    """A user's own task may be built from our samples and our scorer."""
    first = read_eval_log_sample_summaries(path)[:1]
    return any(_has_problem(read_eval_log_sample(path, s.id, s.epoch, exclude_fields=_BULKY)) for s in first)


def _has_problem(sample: EvalSample) -> bool:
    problem = sample.metadata.get("problem")
    return isinstance(problem, dict) and "pairs_sha256" in problem


def _is_void(sample: EvalSample) -> bool:
    """A sample that was interrupted or struck out is one still to be run, not a failure."""
    return sample.invalidation is not None or (sample.error is not None and "CancelledError" in sample.error.message)


def _task_options(spec: EvalSpec) -> dict[str, Any]:
    options = dict(spec.task_args)
    if isinstance(options.get("dataset"), str):
        # A file is known by its hash, wherever it lay. This kind of path splits at either slash.
        options["dataset"] = PureWindowsPath(options["dataset"]).name
    # `inspect score` can score a log again with other options than its task had, and records only those it was given.
    for scorer in spec.scorers or ():
        if scorer.name.removeprefix(_PREFIX) in ("specification", "induction"):
            options |= asdict(Settings()) | (scorer.options or {})
    return options


def _strategy(log: EvalLog) -> Strategy:
    steps = log.plan.steps
    solver = "+".join(step.solver.removeprefix(_PREFIX) for step in steps)
    options = {key: value for step in steps for key, value in _changed_options(step).items()}
    config = paper.BY_VALIDATION.get((solver, str(options.get("validation"))), solver)
    if config != solver:
        del options["validation"]
    limits = {name: value for name in _LIMITS if (value := getattr(log.eval.config, name)) is not None}
    return Strategy(config, options, limits)


def _changed_options(step: EvalPlanStep) -> Mapping[str, Any]:
    factory = registry_lookup("solver", _PREFIX + step.solver.removeprefix(_PREFIX))
    if not callable(factory):
        return step.params_passed
    defaults = {name: parameter.default for name, parameter in inspect.signature(factory).parameters.items()}
    return {key: value for key, value in sorted(step.params.items()) if key not in defaults or value != defaults[key]}


def _result(sample: EvalSample, host: str | None) -> SampleResult:
    score, grade, reward = (None, None, None) if sample.error else _our_score(sample.scores or {})
    usage = sample.model_usage.values()
    difficulty = sample.metadata.get("difficulty")
    return SampleResult(
        id=str(sample.id),
        epoch=sample.epoch,
        uuid=sample.uuid,
        # Every run of a benchmark has the same descriptions.
        description=sys.intern(sample.metadata["problem"]["description"]),
        answer=(score and score.answer) or "",
        explanation=(score and score.explanation) or "",
        grade=grade,
        reward=reward,
        error=None if score else sample.error.message if sample.error else "not scored",
        difficulty=None if difficulty is None else str(difficulty),
        limit=sample.limit.type if sample.limit else None,
        calls=sample.turn_count or 0,
        input_tokens=sum(
            used.input_tokens + (used.input_tokens_cache_read or 0) + (used.input_tokens_cache_write or 0)
            for used in usage
        ),
        output_tokens=sum(used.output_tokens for used in usage),
        cost=cost_of(sample.model_usage, host),
    )


def _our_score(scores: Mapping[str, Score]) -> tuple[Score | None, Grade | None, float | None]:
    """The latest, since ``inspect score`` may have appended one. A scorer's name varies, so its metadata tells."""
    for score in reversed(list(scores.values())):
        metadata = score.metadata or {}
        if {"classification", "counts"} <= metadata.keys():
            return score, Grade.from_json(metadata), None
        if metadata.get("kind") == "program" and score.value in (0, 1):
            return score, None, score.as_float()
    return None, None, None
