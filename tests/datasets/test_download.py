import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from expecto_tasks.core.download import DataError, fetch, fetch_member, locate
from support.file_server import FileServer, tar_of

BODY = bytes(range(256)) * 1000
SHA256 = hashlib.sha256(BODY).hexdigest()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once_through_a_redirect(capsys):
    with FileServer({"f": BODY}) as server:
        assert locate("set/f") is None
        path = fetch("set/f", server.url("moved/f"), SHA256)
        assert fetch("set/f", server.url("moved/f"), SHA256) == path == locate("set/f")
    assert path.read_bytes() == BODY
    assert [name for name, _ in server.requests] == ["moved/f", "f"]
    assert capsys.readouterr().err.count("Downloading") == 1


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_goes_on_where_it_stopped(ranges):
    with FileServer({"f": BODY}, ["cut", 503], ranges) as server:
        assert fetch("f", server.url("f"), SHA256).read_bytes() == BODY
    assert server.requests[1] == ("f", f"bytes={len(BODY) // 2}-")


@pytest.mark.parametrize(
    ("faults", "sha256", "cause", "requests"),
    [
        ([404], None, "404 Not Found", 1),
        ([503] * 3, None, "503 Service Unavailable", 3),
        (["page"], None, "a web page", 1),
        (["cut", 500, 500], None, "500", 3),
        ([], "0" * 64, f"its sha256 is {SHA256}", 1),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(own_cache, faults, sha256, cause, requests):
    with FileServer({"f": BODY}, faults) as server, pytest.raises(DataError, match=cause) as caught:
        fetch("set/f", server.url("f"), sha256)
    assert "save it as DIR/set/f and set EXPECTO_DATA_DIR=DIR" in str(caught.value)
    assert len(server.requests) == requests
    assert files_in(own_cache) == []


def test_downloads_at_the_same_time_do_not_mix(own_cache):
    with FileServer({"f": BODY}) as server, ThreadPoolExecutor(4) as pool:
        bodies = list(pool.map(lambda _: fetch("f", server.url("f"), SHA256).read_bytes(), range(4)))
    assert bodies == [BODY] * 4
    assert len(files_in(own_cache)) == 1


def test_a_cache_that_cannot_be_written_is_named(own_cache):
    own_cache.write_text("a file where the folder should be")
    with FileServer({"f": BODY}) as server, pytest.raises(DataError, match=r"cannot write .*EXPECTO_CACHE_DIR"):
        fetch("f", server.url("f"))


def test_with_a_data_folder_nothing_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPECTO_DATA_DIR", str(tmp_path))
    (tmp_path / "zipped.jsonl.gz").touch()
    (tmp_path / "plain.jsonl").touch()
    with FileServer({"f": BODY}) as server:
        assert fetch("zipped.jsonl", server.url("f"), SHA256).name == "zipped.jsonl.gz"
        assert fetch("plain.jsonl.gz", server.url("f")).name == "plain.jsonl"
        with pytest.raises(DataError, match=r"absent is missing.*unset EXPECTO_DATA_DIR"):
            fetch("absent", server.url("f"))
        with pytest.raises(DataError, match=r"absent is missing.*it is a.json in http"):
            fetch_member("absent", server.url("f"), "a.json")
    assert server.requests == []


def test_an_archive_is_downloaded_once_for_all_its_members(own_cache):
    archive = tar_of({"d/._a.json": b"junk", "d/a.json": b"A", "../../b.json": b"B"})
    with FileServer({"d.tar.gz": archive}) as server:
        url = server.url("d.tar.gz")
        assert fetch_member("x/a.json", url, "a.json").read_bytes() == b"A"
        assert fetch_member("x/b.json", url, "b.json") == own_cache / "downloads/x/b.json"
        with pytest.raises(DataError, match=r"has no file c\.json"):
            fetch_member("x/c.json", url, "c.json")
    assert len(server.requests) == 1


def test_a_damaged_archive_is_not_kept(own_cache):
    cut = tar_of({"a.json": BODY})[:500]
    with FileServer({"d.tar.gz": cut}) as server, pytest.raises(DataError, match="not a readable tar archive"):
        fetch_member("a.json", server.url("d.tar.gz"), "a.json")
    assert files_in(own_cache) == []
