import pytest

from expecto_tasks.core import download


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    """An empty cache and no data folder. No proxy stands between a test and its own server."""
    monkeypatch.setenv("EXPECTO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("EXPECTO_DATA_DIR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "_RETRY_PAUSES", (0, 0))
    return tmp_path / "cache"
