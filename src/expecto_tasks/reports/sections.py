"""What a report holds, in order: each section has a table, and may have a figure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.figure import Figure

from expecto_tasks.reports import figures, layout, paper, summaries
from expecto_tasks.reports.results import Study
from expecto_tasks.reports.table_figure import table_figure
from expecto_tasks.reports.tables import Table


@dataclass(frozen=True)
class Section:
    name: str
    """Short, for the page's menu."""
    stem: str
    """The path of its files in the output folder, without their endings."""
    table: Table
    chart: Callable[[], Figure] | None = None
    typeset: bool = False
    """Whether the table itself is the section's PDF."""
    folded: bool = False
    """Whether the page shows the table only on request."""

    def figure(self) -> Figure | None:
        return table_figure(self.table) if self.typeset else self.chart() if self.chart else None


def sections(studies: Sequence[Study]) -> list[Section]:
    classified = summaries.classified(studies)
    graded = {run for study in classified for run in study.runs}
    rewarded = summaries.select(studies, lambda _, run: run not in graded)
    classes = summaries.classes(classified, "Classes")
    candidates = [
        Section("Classes", f"{layout.TABLES}/classes", classes, partial(figures.overview, classified)),
        Section("Rewards", f"{layout.TABLES}/rewards", summaries.rewards(rewarded)),
        *_questions(classified),
        Section("Strict", f"{layout.TABLES}/strict", summaries.reliability(classified)),
        Section("Comparisons", f"{layout.TABLES}/comparisons", summaries.comparisons(studies)),
        Section("Cost", f"{layout.TABLES}/usage", summaries.usage(studies)),
        Section("Runs", f"{layout.TABLES}/runs", summaries.settings(studies)),
    ]
    return [section for section in candidates if section.table.rows]


def _questions(studies: Sequence[Study]) -> Iterator[Section]:
    def stem(question: paper.Question, name: str) -> str:
        return f"{layout.FIGURES}/{question.name}/evaluation.{name}"

    rq1, rq2, rq3, rq4 = (summaries.for_question(studies, rq) for rq in (paper.RQ1, paper.RQ2, paper.RQ3, paper.RQ4))
    yield Section("RQ1", stem(paper.RQ1, "rq1.table"), summaries.classes(rq1, paper.RQ1.title), typeset=True)
    curved = summaries.with_threshold(rq1)
    curves = partial(figures.threshold_curves, curved)
    yield Section("Thresholds", stem(paper.RQ1, "thresholds"), summaries.thresholds(curved), curves, folded=True)
    # ts is part of every question, and alone it answers neither of these.
    if any(map(summaries.has_rival, rq2)):
        table = summaries.classes(rq2, paper.RQ2.title, calls=True)
        yield Section("RQ2", stem(paper.RQ2, "rq2"), table, partial(figures.bars_by_class, rq2, calls=True))
    if any(map(summaries.has_rival, rq3)):
        table = summaries.classes(rq3, paper.RQ3.title)
        yield Section("RQ3", stem(paper.RQ3, "rq3.testcase"), table, partial(figures.bars_by_class, rq3))
    yield Section("RQ4", stem(paper.RQ4, "rq4.defects4j.table"), summaries.classes(rq4, paper.RQ4.title), typeset=True)
