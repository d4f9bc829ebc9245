"""The report as one HTML file, which asks nothing of the network."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib import resources
from typing import Any

import jinja2

from expecto_tasks.reports import summaries
from expecto_tasks.reports.results import Results, SampleResult
from expecto_tasks.reports.sections import Section
from expecto_tasks.reports.tables import printable


def page(results: Results, sections: Sequence[Section], pictures: Mapping[str, bytes]) -> str:
    """``pictures`` holds an SVG for each section that has a chart."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["printable"] = printable
    script = _asset("page.js")
    runs = [run for study in results.studies for run in study.runs]
    return environment.from_string(_asset("page.html")).render(
        style=_asset("page.css"),
        script=script,
        # The page lets the browser run this one script and no other.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        sections=sections,
        pictures={name: base64.b64encode(svg).decode() for name, svg in pictures.items()},
        runs=len(runs),
        samples=sum(len(run.samples) for run in runs),
        recorded=any(study.conditions.is_recorded for study in results.studies),
        provenance=summaries.provenance(results.studies),
        notices=results.notices,
        # With no "<", nothing in the data can end its element.
        data=json.dumps(_samples(results), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (resources.files("expecto_tasks.reports") / name).read_text("utf-8")


def _samples(results: Results) -> dict[str, Any]:
    descriptions: dict[str, int] = {}
    samples = [
        {
            "benchmark": study.name.label,
            "config": run.name.label,
            "description": descriptions.setdefault(sample.description, len(descriptions)),
            "epoch": sample.epoch if run.epochs > 1 else None,
            **_sample(sample),
        }
        for study in results.studies
        for run in study.runs
        for sample in run.samples
    ]
    return {"descriptions": [printable(text) for text in descriptions], "samples": samples}


def _sample(sample: SampleResult) -> dict[str, Any]:
    grade = sample.grade.to_json() if sample.grade else {}
    return {
        "id": printable(sample.id),
        "result": summaries.outcome(sample),
        "strict": summaries.strict_label(sample),
        "calls": sample.calls,
        "answer": printable(sample.answer),
        "kind": grade.get("kind", "answer"),
        "remark": printable(sample.error or (grade.get("reason") if grade else sample.explanation) or ""),
        "counts": grade.get("counts", {}),
        "counterexamples": [
            {key: printable(str(value or "")) for key, value in example.items()}
            for example in grade.get("counterexamples", ())
        ],
    }
