"""The report's charts. They need no TeX and no display, and can be told apart without colour."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import seaborn
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from expecto_tasks.reports import paper
from expecto_tasks.reports.results import Run, Study
from expecto_tasks.reports.summaries import THRESHOLDS, provenance
from expecto_tasks.reports.tables import printable
from expecto_tasks.scorers.grade import CLASSES

INK, FAINT = "#1f2933", "#52606d"
_WIDTH = 7.2
"""In inches: the text width of a two-column paper."""
_CLASS_COLOURS = {"S&C": "#14558f", "S": "#8fc1e3", "C": "#f6d58e", "W": "#b3401d"}
_CLASS_MEANINGS = {"S&C": "sound and complete", "S": "only sound", "C": "only complete", "W": "wrong"}
_EXPECTO = ("#14558f", "", "o")
_OTHERS = (("#f0b44c", "////", "s"), ("#5fb89a", "....", "^"), ("#c9729f", "xxxx", "v"), ("#9aa5b1", "\\\\\\\\", "P"))
_PUBLISHED: dict[str, Any] = {"marker": "D", "markersize": 4, "color": "white", "markeredgecolor": "black", "ls": ""}
_STYLE: Any = {
    **seaborn.axes_style("whitegrid"),
    "font.family": "DejaVu Sans",
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.edgecolor": "#9aa5b1",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e7eb",
    "text.color": INK,
    "legend.frameon": False,
    "hatch.linewidth": 0.5,
    "text.usetex": False,
    "text.parse_math": False,  # A name with two dollar signs is no formula.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "expecto",
}


@contextmanager
def style() -> Iterator[None]:
    """Both drawing and saving need it, since matplotlib makes ticks late."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def render(figure: Figure, file_type: str) -> bytes:
    """As "pdf" or "svg", without a date, so that equal results give equal files."""
    file = io.BytesIO()
    metadata = {"CreationDate" if file_type == "pdf" else "Date": None}
    figure.savefig(file, format=file_type, metadata=metadata, bbox_inches="tight", pad_inches=0.08)
    return file.getvalue()


def overview(studies: Sequence[Study]) -> Figure:
    """One bar for each run, divided by class."""
    heights = [0.5 + 0.24 * len(study.runs) for study in studies]
    figure = Figure(figsize=(_WIDTH, 0.55 + sum(heights)), layout="constrained")
    panels = figure.subplots(len(studies), squeeze=False, height_ratios=[len(study.runs) for study in studies])
    for study, axes in zip(studies, panels[:, 0], strict=True):
        left = [0] * len(study.runs)
        for name in CLASSES:
            counts = [run.classes()[name] for run in study.runs]
            bars = axes.barh(range(len(counts)), counts, 0.78, left, color=_CLASS_COLOURS[name], linewidth=0.8)
            widest = max(len(run.grades) for run in study.runs)
            labels = [str(count) if count > widest / 50 else "" for count in counts]
            axes.bar_label(bars, labels, label_type="center", color="white" if name in ("S&C", "W") else INK)
            left = [start + count for start, count in zip(left, counts, strict=True)]
        _label_rows(axes, study.runs)
        axes.set(title=_wrapped(study.name.label, 80), xlim=(0, max(*left, 1)))
        axes.grid(visible=False)
    panels[-1, 0].set_xlabel("Samples")
    key = [Patch(color=_CLASS_COLOURS[name], label=f"{name}: {_CLASS_MEANINGS[name]}") for name in CLASSES]
    return _finished(figure, key, studies)


def bars_by_class(studies: Sequence[Study], calls: bool = False) -> Figure:
    figure, columns = _panels(studies, [2.1, 0.45 + 0.2 * max(len(s.runs) for s in studies)] if calls else [2.3])
    looks = _looks(studies)
    for study, panels in zip(studies, columns, strict=True):
        _class_bars(panels[0], study, looks)
        if calls:
            _call_bars(panels[1], study, looks)
    key: list[Artist] = [
        Patch(facecolor=colour, hatch=hatch, edgecolor=INK, linewidth=0.5, label=_wrapped(label, 40))
        for label, (colour, hatch, _) in looks.items()
    ]
    if not any(axes.lines for axes in figure.axes):
        return _finished(figure, key, studies)
    key.append(Line2D([], [], label="Published", **_PUBLISHED))
    return _finished(figure, key, studies, f"Bars and numbers are ours; diamonds are those of {paper.CITATION}.")


def _class_bars(axes: Axes, study: Study, looks: dict[str, tuple[str, str, str]]) -> None:
    width = 0.84 / len(study.runs)
    tallest = max(run.classes()[name] for run in study.runs for name in CLASSES)
    for index, run in enumerate(study.runs):
        colour, hatch, _ = looks[run.name.label]
        places = [place + (index - (len(study.runs) - 1) / 2) * width for place in range(len(CLASSES))]
        counts = [run.classes()[name] for name in CLASSES]
        axes.bar(places, counts, width, color=colour, hatch=hatch, edgecolor=INK, linewidth=0.5)
        published = study.published(run, paper.CLASS_COUNTS) or [None] * len(CLASSES)
        for place, count, theirs in zip(places, counts, published, strict=True):
            # The paper ran each problem once.
            mark = 0 if theirs is None else theirs * run.epochs
            if theirs is not None:
                axes.plot(place, mark, **_PUBLISHED)
            above = (place, _clear_of(mark, count, room=0.15 * tallest))
            axes.annotate(str(count), above, (0, 4), textcoords="offset points", ha="center", fontsize=7)
    axes.set_xticks(range(len(CLASSES)), CLASSES)
    axes.set(title=_wrapped(study.name.label, 40), ylabel="Samples")
    axes.margins(y=0.12)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="x", visible=False)


def _call_bars(axes: Axes, study: Study, looks: dict[str, tuple[str, str, str]]) -> None:
    means = [(run.mean_calls or 0, study.published(run, paper.MEAN_CALLS) or 0) for run in study.runs]
    for place, (run, (ours, theirs)) in enumerate(zip(study.runs, means, strict=True)):
        colour, hatch, _ = looks[run.name.label]
        axes.barh(place, ours, 0.7, color=colour, hatch=hatch, edgecolor=INK, linewidth=0.5)
        if theirs:
            axes.plot(theirs, place, **_PUBLISHED)
        beyond = (_clear_of(theirs, ours, room=0.2 * max(map(max, means))), place)
        axes.annotate(f"{ours:.2f}", beyond, (5, 0), textcoords="offset points", va="center", fontsize=7)
    _label_rows(axes, study.runs)
    axes.set_xlabel("Mean model calls for a sample")
    axes.margins(x=0.18)
    axes.grid(axis="y", visible=False)


def _clear_of(mark: float, ours: float, room: float) -> float:
    """Where our number starts: at its bar's end, unless the mark is in the way. Further off it reads as the mark's."""
    return mark if ours < mark < ours + room else ours


def threshold_curves(studies: Sequence[Study]) -> Figure:
    figure, columns = _panels(studies, [1.75, 1.75])
    looks = _looks(studies)
    for study, panels in zip(studies, columns, strict=True):
        for index, run in enumerate(study.runs):
            counts = [run.classes(threshold) for threshold in THRESHOLDS]
            for axes, name in zip(panels, ("S&C", "W"), strict=True):
                # Markers are staggered, so that runs with equal counts do not hide each other.
                line = {**_line(looks[run.name.label]), "markevery": (index % 4, 4), "clip_on": False}
                seaborn.lineplot(
                    x=list(THRESHOLDS), y=[count[name] for count in counts], ax=axes, errorbar=None, **line
                )
        for axes, name in zip(panels, ("S&C", "W"), strict=True):
            axes.axvline(study.runs[0].grades[0].threshold, color=FAINT, linewidth=0.7, linestyle=":", zorder=1)
            axes.set(ylabel=f"{name} samples", xlim=(0, 100), ylim=(0, max(axes.dataLim.y1, 1) * 1.08))
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        panels[0].set_title(_wrapped(study.name.label, 40))
        panels[1].set_xlabel("X: share of incorrect pairs to reject (%)")
    key = [Line2D([], [], label=_wrapped(label, 40), **_line(look)) for label, look in looks.items()]
    return _finished(figure, key, studies)


def _line(look: tuple[str, str, str]) -> dict[str, Any]:
    edge = {"markeredgecolor": INK, "markeredgewidth": 0.4}
    return {"color": look[0], "marker": look[2], "markersize": 4.5, "linewidth": 1.5, **edge}


def _looks(studies: Sequence[Study]) -> dict[str, tuple[str, str, str]]:
    """A colour, a hatching and a marker for each configuration."""
    labels = list(dict.fromkeys(run.name.label for study in studies for run in study.runs))
    others = [label for label in labels if label != paper.CONFIG_LABELS["ts"]]
    spare = seaborn.color_palette("husl", len(others)).as_hex()
    looks = {
        label: _OTHERS[index] if index < len(_OTHERS) else (spare[index], *_OTHERS[index % len(_OTHERS)][1:])
        for index, label in enumerate(others)
    }
    return {label: looks.get(label, _EXPECTO) for label in labels}


def _panels(studies: Sequence[Study], heights: list[float]) -> tuple[Figure, list[list[Axes]]]:
    """A stack of axes of these heights for each study, two studies abreast."""
    across, down = min(len(studies), 2), math.ceil(len(studies) / 2)
    figure = Figure(figsize=(_WIDTH if across == 2 else 4.6, 0.35 + down * sum(heights)), layout="constrained")
    grid = figure.add_gridspec(down * len(heights), across, height_ratios=heights * down)
    return figure, [
        [figure.add_subplot(grid[index // 2 * len(heights) + row, index % 2]) for row in range(len(heights))]
        for index in range(len(studies))
    ]


def _label_rows(axes: Axes, runs: Sequence[Run]) -> None:
    axes.set_yticks(range(len(runs)), [_wrapped(run.name.label, 30) for run in runs])
    axes.set_ylim(len(runs) - 0.45, -0.55)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _finished(figure: Figure, key: Sequence[Artist], studies: Sequence[Study], *remarks: str) -> Figure:
    """The notes are part of the picture, so that they cannot be lost when it is pasted elsewhere."""
    figure.legend(handles=key, loc="outside upper center", ncols=4 if figure.get_figwidth() == _WIDTH else 2)
    notes = _wrapped(" ".join([*provenance(studies), *remarks]), int(figure.get_figwidth() * 20.5))
    figure.text(0.005, -0.04 / figure.get_figheight(), notes, va="top", fontsize=6.5, color=FAINT, linespacing=1.4)
    return figure


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width)
