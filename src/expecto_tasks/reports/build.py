"""Write the whole report on a folder of logs."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from expecto_tasks.core.files import atomic_write
from expecto_tasks.reports import layout, summaries
from expecto_tasks.reports.collection import collect
from expecto_tasks.reports.results import Results, Run, SampleResult, Study
from expecto_tasks.reports.tables import Table
from expecto_tasks.scorers.rows import result_row


@dataclass(frozen=True)
class Report:
    results: Results
    headlines: list[Table]
    """The classes, the rewards, or both."""
    page: Path
    files: list[Path]


def write_report(source: Path, output: Path | None = None) -> Report:
    """``source`` is a folder of Inspect logs, or one log. The report goes beside them unless ``output`` is given."""
    results = collect(source)
    # Late, so that a mistyped folder is reported before the plotting libraries load.
    from expecto_tasks.reports import figures
    from expecto_tasks.reports.page import page
    from expecto_tasks.reports.sections import sections

    logs = source if source.is_dir() else source.parent
    folder, files = output or logs, []

    def write(name: str | Path, content: str | bytes) -> None:
        with atomic_write(folder / name) as file:
            file.write(content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace"))
        files.append(folder / name)

    def write_table(stem: str, table: Table) -> None:
        for ending, text in {"csv": table.csv(), "md": table.markdown(), "tex": table.latex()}.items():
            write(f"{stem}.{ending}", text)

    for run, path in _run_folders(results.studies, logs).items():
        rows = [_row(sample) for sample in run.samples]
        write(path / layout.SAMPLE_RESULTS, json.dumps(rows, indent=2, ensure_ascii=False) + "\n")
    write_table(f"{layout.TABLES}/samples", summaries.samples(results.studies))

    parts, pictures = sections(results.studies), {}
    for section in parts:
        write_table(section.stem, section.table)
        with figures.style():
            if figure := section.figure():
                if section.stem.startswith(layout.FIGURES):
                    write(f"{section.stem}.pdf", figures.render(figure, "pdf"))
                if section.chart:
                    pictures[section.name] = figures.render(figure, "svg")
    write(layout.PAGE, page(results, parts, pictures))
    headlines = [section.table for section in parts if section.name in ("Classes", "Rewards")]
    return Report(results, headlines, folder / layout.PAGE, files)


def _row(sample: SampleResult) -> dict[str, Any]:
    row = result_row(sample.id, sample.description, sample.answer, sample.grade, sample.error)
    return {**row, "epoch": sample.epoch, **({} if sample.reward is None else {"reward": sample.reward})}


def _run_folders(studies: Sequence[Study], logs: Path) -> dict[Run, Path]:
    """Relative to the output folder. A run that ``expecto run`` made keeps its own, and no two runs share one."""
    swept = {run: _sweep_folder(run, logs) for study in studies for run in study.runs}
    named = {
        run: swept[run] or Path(layout.RUNS, layout.slug(study.conditions.benchmark), layout.slug(run.strategy.config))
        for study in studies
        for run in study.runs
    }
    claims, own_claims = Counter(named.values()), Counter(swept.values())
    for study in studies:
        for run in study.runs:
            if claims[named[run]] > 1 and not (swept[run] and own_claims[swept[run]] == 1):
                digest = hashlib.sha256(ascii((study.name.key, run.name.key)).encode()).hexdigest()[:8]
                named[run] = named[run].with_name(f"{named[run].name}@{layout.slug(study.conditions.model)}-{digest}")
    return named


def _sweep_folder(run: Run, logs: Path) -> Path | None:
    latest = run.logs[-1].parent
    parts = latest.resolve().parts
    if len(parts) > 4 and parts[-1] == layout.LOGS and parts[-4] == layout.RUNS and latest != logs:
        return latest.parent.relative_to(logs)
    return None
