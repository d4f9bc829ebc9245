import pytest

from expecto_tasks.core.confine import probe_confinement


@pytest.fixture(autouse=True)
def guards():
    if not probe_confinement().sufficient:
        pytest.skip(f"this machine lacks a guard ({probe_confinement()})")
