"""Settings and fixtures for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Tests share one cache, apart from the user's, so that a benchmark is prepared once.
os.environ.setdefault("EXPECTO_CACHE_DIR", str(Path(__file__).parent.parent / "build" / "test-cache"))
os.environ["INSPECT_DISPLAY"] = "none"
for name in [name for name in os.environ if name.startswith("OPENAI_")]:
    del os.environ[name]
# Tests change directory, so these must not be relative.
for name in ("EXPECTO_CACHE_DIR", "EXPECTO_DATA_DIR", "EXPECTO_WORKLOAD"):
    if os.environ.get(name):
        os.environ[name] = os.path.abspath(os.environ[name])
# With a data folder, even one that is not there, no test can start a download by mistake.
NO_DATA = str(Path(__file__).parent / "no-data")
os.environ["EXPECTO_DATA_DIR"] = os.environ.get("EXPECTO_DATA_DIR") or NO_DATA


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="for a machine on which every test can run")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--fail-on-skip"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report


def outside_data(variable, what):
    if os.environ.get(variable) in (None, "", NO_DATA):
        pytest.skip(f"set {variable} to {what}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def data_dir():
    return outside_data("EXPECTO_DATA_DIR", "a folder with the benchmarks' data")


@pytest.fixture(scope="session")
def workload():
    return outside_data("EXPECTO_WORKLOAD", "the workload's specs.jsonl.gz")
