"""Inspect logs with chosen results, written without running anything."""

import csv
import itertools
import uuid
from datetime import UTC, datetime, timedelta

from inspect_ai.log import (
    EvalConfig,
    EvalDataset,
    EvalError,
    EvalLog,
    EvalPlan,
    EvalPlanStep,
    EvalSample,
    EvalSpec,
    write_eval_log,
)
from inspect_ai.model import GenerateConfig, ModelUsage
from inspect_ai.scorer import Score

from expecto_tasks.scorers.grade import Counts, Grade

MODEL = "openai/gpt-4.1-mini"
_SECONDS = itertools.count()


def grade(classification, rejected=None, **fields):
    """Of ten correct and ten incorrect pairs. Only S&C with all ten rejected is strict."""
    if rejected is None:
        rejected = 10 if classification in ("S&C", "S") else 0
    correct = Counts(accepted=10) if classification in ("S&C", "C") else Counts(accepted=9, rejected=1)
    counts = {"correct": correct, "incorrect": Counts(10 - rejected, rejected), "near_misses": Counts()}
    made = Grade(**{"kind": "specification", "counts": counts, **fields})
    assert made.classification == classification
    return made


def sample(sample_id, result, epoch=1, answer="predicate spec(x: int) { true }", calls=2, description=None, **metadata):
    """``result`` is a class, a ``Grade``, a reward, or an exception."""
    made = EvalSample(id=sample_id, epoch=epoch, input="", target="", uuid=uuid.uuid4().hex, turn_count=calls)
    made.metadata = {**metadata, "problem": {"description": description or f"Problem {sample_id}.", "pairs_sha256": ""}}
    if isinstance(result, BaseException):
        made.error = EvalError(message=repr(result), traceback="", traceback_ansi="")
    elif isinstance(result, float):
        made.scores = {"induction": Score(value=result, answer=answer, metadata={"version": 1, "kind": "program"})}
    else:
        result = grade(result) if isinstance(result, str) else result
        made.scores = {"specification": Score(value=result.classification, answer=answer, metadata=result.to_json())}
    return made


def samples(*results):
    return [sample(str(index), result) for index, result in enumerate(results)]


def write_log(
    folder,
    results,
    task="apps",
    solver="ts",
    options=None,
    model=MODEL,
    status="success",
    planned=None,
    data="a" * 64,
    papers_data=False,
    generate=None,
    config=None,
    cost=None,
    ending="eval",
    **spec,
):
    """Each log is later than the one before. Every call uses 1,000 input and 100 output tokens."""
    for result in results:
        if isinstance(result.metadata["problem"], dict):
            result.metadata["problem"]["origin"] = {"source": "a file", "sha256": data, "papers_data": papers_data}
        calls = result.turn_count
        used = ModelUsage(input_tokens=1000 * calls, output_tokens=100 * calls, total_cost=cost)
        result.model_usage = {model: used} if calls else {}
    created = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=next(_SECONDS))
    ids = planned or list(dict.fromkeys(result.id for result in results))
    header = EvalSpec(
        created=created.isoformat(),
        task=task if "/" in task else f"expecto_tasks/{task}",
        task_id=uuid.uuid4().hex,
        model=model,
        dataset=EvalDataset(sample_ids=ids),
        config=EvalConfig(epochs=max((result.epoch for result in results), default=1), **config or {}),
        **{"task_args": {"threshold": 50, "max_pairs": None, "seed": 42}, **spec},
    )
    plan = EvalPlan(steps=[EvalPlanStep(solver=solver, params=options or {})], config=GenerateConfig(**generate or {}))
    path = folder / f"{created:%Y-%m-%dT%H-%M-%S}_task_{header.task_id}.{ending}"
    folder.mkdir(parents=True, exist_ok=True)
    write_eval_log(EvalLog(status=status, eval=header, plan=plan, samples=results), str(path))
    return path


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
