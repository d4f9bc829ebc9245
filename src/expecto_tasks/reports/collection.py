"""Sort a folder of logs into studies and runs. Logs are merged only if every setting that decides a result agrees."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from expecto_tasks.errors import ExpectoError
from expecto_tasks.reports import layout, paper
from expecto_tasks.reports.logs import Log, read_log
from expecto_tasks.reports.results import Conditions, DataSource, Results, Run, SampleResult, Strategy, Study
from expecto_tasks.reports.tables import Name, printable

_JSON_LOG = re.compile(r"\d{4}-\d\d-\d\dT\d\d[:-]\d\d[:-]\d\d.*\.json")


def collect(source: Path) -> Results:
    """From one log, or from all the logs beneath a folder."""
    logs, notices = [], []
    for path in _log_files(source):
        try:
            logs.append(read_log(path))
        except ExpectoError as error:
            notices.append(f"Left out {path.relative_to(source) if path != source else path}: {error}")
    if not logs:
        reasons = [printable(notice) for notice in notices[:10]] or ["It has no Inspect log (*.eval or *.json)."]
        raise ExpectoError("\n".join([f"{source} has no results of expecto-tasks.", *reasons]))

    logs.sort(key=lambda log: (log.created, log.path.stat().st_mtime_ns))
    groups = sorted(_comparable(logs), key=lambda group: _study_order(group[0].conditions, _data(group)))
    names = _study_names([(group[0].conditions, _data(group)) for group in groups])
    studies = [
        Study(group[0].conditions, _data(group), name, _runs(group, name, notices))
        for group, name in zip(groups, names, strict=True)
    ]
    return Results(studies, notices)


def _log_files(source: Path) -> Iterator[Path]:
    if not source.exists():
        raise ExpectoError(f"{source} does not exist. Give a folder of Inspect logs, such as logs or results/full.")
    if source.is_file():
        yield source
    for folder, subfolders, files in os.walk(source):
        subfolders[:] = sorted(name for name in subfolders if name != layout.SET_ASIDE and not name.startswith("."))
        for name in sorted(files):
            if not name.startswith(".") and (name.endswith(".eval") or _JSON_LOG.fullmatch(name)):
                yield Path(folder, name)


def _data(logs: Sequence[Log]) -> frozenset[DataSource]:
    return frozenset(source for log in logs for source in log.data)


def _comparable(logs: Sequence[Log]) -> list[list[Log]]:
    groups: list[list[Log]] = []
    for log in logs:
        for group in groups:
            # A benchmark may be spread over several files, of which an unfinished run has met only some.
            if group[0].conditions == log.conditions and (log.data <= (data := _data(group)) or data <= log.data):
                group.append(log)
                break
        else:
            groups.append([log])
    return groups


def _runs(logs: Sequence[Log], study: Name, notices: list[str]) -> list[Run]:
    strategies: list[Strategy] = []
    for log in logs:
        if log.strategy not in strategies:
            strategies.append(log.strategy)
    strategies.sort(key=lambda s: (_rank(s.config, paper.CONFIG_LABELS), len(s.options), _text(vars(s))))
    runs = []
    for strategy, limits in zip(strategies, _distinguishing([s.limits for s in strategies]), strict=True):
        name = _config_name(strategy.config, {**strategy.options, **limits})
        own = [log for log in logs if log.strategy == strategy]
        samples, repeated = _latest_samples(own)
        planned = {(sample.id, sample.epoch) for sample in samples}.union(*(log.planned for log in own))
        by_folder = {
            folder: _latest_samples([log for log in own if log.path.parent == folder])[0]
            for folder in dict.fromkeys(log.path.parent for log in own)
        }
        runs.append(Run(strategy, name, samples, len(planned), by_folder))
        if repeated:
            notices.append(
                f"{study.label}, {name.label}: later runs of the same samples replaced {repeated} of the results"
            )
    return runs


def _latest_samples(logs: Sequence[Log]) -> tuple[list[SampleResult], int]:
    """Each sample's latest result or, if it never had one, its latest error. And how many results that drops."""
    latest: dict[tuple[str, int], SampleResult] = {}
    results = set()
    for sample in (sample for log in logs for sample in log.samples):
        key = (sample.id, sample.epoch)
        if sample.error is None:
            results.add((key, sample.uuid))
        if sample.error is None or key not in latest or latest[key].error is not None:
            latest[key] = sample
    samples = sorted(latest.values(), key=lambda sample: (_natural(sample.id), sample.epoch))
    return samples, len(results) - sum(sample.error is None for sample in samples)


def _natural(text: str) -> list[tuple[int, str]]:
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"([0-9]+)", text)]


def _rank(name: str, order: Mapping[str, str]) -> tuple[int, str]:
    return (list(order).index(name) if name in order else len(order), name)


def _study_order(conditions: Conditions, data: frozenset[DataSource]) -> tuple[Any, ...]:
    rank = _rank(conditions.benchmark, paper.BENCHMARK_LABELS)
    return (conditions.model, rank, _text(vars(conditions)), sorted(source.sha256 for source in data))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str, ensure_ascii=False)


def settings_text(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={_text(value)}" for key, value in settings.items())


def _distinguishing(settings: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Of each mapping, the entries on which they do not all agree."""
    varying = {key for one in settings for key in one if any(other.get(key) != one[key] for other in settings)}
    return [{key: value for key, value in one.items() if key in varying and value is not None} for one in settings]


def _config_name(config: str, changes: Mapping[str, Any]) -> Name:
    return _name(config, paper.CONFIG_LABELS.get(config, config), changes)


def _name(key: str, label: str, changes: Mapping[str, Any]) -> Name:
    suffix = f" ({settings_text(changes)})" if changes else ""
    return Name(key + suffix, label + suffix)


def _study_names(studies: Sequence[tuple[Conditions, frozenset[DataSource]]]) -> list[Name]:
    """The benchmark's name, with just enough of the settings to tell its studies apart."""
    changes = _distinguishing([{"model": c.model, "host": c.host, **c.generation} for c, _ in studies])
    siblings = defaultdict(list)
    for index, (conditions, _) in enumerate(studies):
        siblings[conditions.benchmark].append(index)
    for indices in siblings.values():
        options = _distinguishing([{**studies[i][0].options, "version": studies[i][0].version} for i in indices])
        for index, own in zip(indices, options, strict=True):
            changes[index] |= own
        for index in [i for i in indices if any(changes[i] == changes[j] for j in indices if j != i)]:
            changes[index]["data"] = "+".join(sorted(source.sha256[:8] for source in studies[index][1]))
    return [
        _name(c.benchmark, paper.BENCHMARK_LABELS.get(c.benchmark, c.benchmark), own)
        for (c, _), own in zip(studies, changes, strict=True)
    ]
