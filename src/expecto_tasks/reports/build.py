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
from expecto_tasks.reports.results import Results, SampleResult, Study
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

    for path, samples in _run_folders(results.studies, logs).items():
        rows = [_row(sample) for sample in samples]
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


def _run_folders(studies: Sequence[Study], logs: Path) -> dict[Path, list[SampleResult]]:
    """Relative to the output folder. A folder that ``expecto run`` made gets its own results, and no others."""
    claims: list[tuple[Path, list[SampleResult], bool, str]] = []
    for study in studies:
        for run in study.runs:
            digest = hashlib.sha256(ascii((study.name.key, run.name.key)).encode()).hexdigest()[:8]
            suffix = f"@{layout.slug(study.conditions.model)}-{digest}"
            swept = [folder for folder in run.by_folder if folder != logs and _is_swept(folder)]
            claims += [(folder.parent.relative_to(logs), run.by_folder[folder], True, suffix) for folder in swept]
            if len(swept) < len(run.by_folder):
                path = Path(layout.RUNS, layout.slug(study.conditions.benchmark), layout.slug(run.strategy.config))
                claims.append((path, run.samples, False, suffix))
    claimants, owners = Counter(path for path, *_ in claims), Counter(path for path, _, own, _ in claims if own)
    return {
        path if claimants[path] == 1 or (own and owners[path] == 1) else path.parent / (path.name + suffix): samples
        for path, samples, own, suffix in claims
    }


def _is_swept(folder: Path) -> bool:
    return folder.resolve().match(f"{layout.RUNS}/*/*/{layout.LOGS}")
