"""The names of the output folders, which the runner and the report share. They follow the paper's artifact."""

import re

RUNS = "runs"
LOGS = "logs"
FIGURES = "figures"
TABLES = "tables"
PAGE = "report.html"
SAMPLE_RESULTS = "sample_results.json"
SET_ASIDE = "set-aside"
"""Where ``--force`` moves old results. A report on a folder above it does not look inside."""


def slug(text: str) -> str:
    """``text`` as one harmless file name."""
    return re.sub(r"[^A-Za-z0-9._-]+", "-", text).strip("-.")[-80:] or "unnamed"
