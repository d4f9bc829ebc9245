"""Getting a benchmark's files: from ``EXPECTO_DATA_DIR`` if that is set, or else downloaded once into the cache."""

import hashlib
import os
import sys
import tarfile
import tempfile
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from expecto_tasks.core.locations import cache_dir, data_dir
from expecto_tasks.errors import ExpectoError

AUTHORS_ARCHIVE = "https://zenodo.org/records/19083598/files/datasets.tar.gz"

_CHUNK = 1 << 20
_TIMEOUT_SECONDS = 30
_RETRY_PAUSES = (0.5, 2.0)
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


class DataError(ExpectoError):
    """A benchmark's data is absent or damaged."""


class _DownloadError(Exception):
    pass


def locate(name: str) -> Path | None:
    """The file that ``fetch`` gives for ``name``, if it is already there. It may be gzipped where ``name`` is not."""
    path = (data_dir() or _downloads()) / name
    other = path.with_suffix("") if path.suffix == ".gz" else path.with_name(f"{path.name}.gz")
    return next((candidate for candidate in (path, other) if candidate.is_file()), None)


def fetch(
    name: str,
    url: str,
    sha256: str | None = None,
    keep: Callable[[Iterator[bytes]], Iterable[bytes]] | None = None,
) -> Path:
    """The file ``name``, a path within the data folder.

    ``sha256`` is checked on a download only: a file in ``EXPECTO_DATA_DIR`` is the user's choice.
    ``keep`` turns the stream into what is stored, and may stop reading early; ``sha256`` is then of what it gives.
    """
    if path := locate(name):
        return path
    _refuse_with_data_dir(name, url)
    return _download(name, url, sha256, keep, remedy=f"get {url} another way, save it as DIR/{name}")


def fetch_member(name: str, url: str, member: str, sha256: str | None = None) -> Path:
    """The file ``name``, which upstream is ``member`` of a tar archive, in whichever of the archive's folders.

    The archive, whose checksum ``sha256`` is, stays in the cache for its other members.
    """
    if path := locate(name):
        return path
    _refuse_with_data_dir(name, f"{member} in {url}")
    archive_name = f"archives/{hashlib.sha256(url.encode()).hexdigest()[:16]}-{PurePosixPath(url).name}"
    remedy = f"get {url} another way, save its {member} as DIR/{name}"
    archive = locate(archive_name) or _download(archive_name, url, sha256, None, remedy)
    try:
        return _store(name, _member_chunks(archive, member, url), None)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        archive.unlink(missing_ok=True)
        raise DataError(f"{url} is not a readable tar archive ({error}). Run again to download it anew.") from None


def fetch_authors_file(member: str) -> Path:
    """``apps.json``, ``human_eval_plus.json`` or ``defects4j.jsonl``, as the paper's authors published it."""
    return fetch_member(f"authors/{member}", AUTHORS_ARCHIVE, member)


def file_sha256(path: str | os.PathLike[str]) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise DataError(f"{path}: cannot be read: {error.strerror}") from None


def _downloads() -> Path:
    return cache_dir() / "downloads"


def _refuse_with_data_dir(name: str, source: str) -> None:
    if folder := data_dir():
        raise DataError(
            f"{folder / name} is missing, and nothing is downloaded while EXPECTO_DATA_DIR is set. "
            f"Put the file there (it is {source}), or unset EXPECTO_DATA_DIR to have it downloaded."
        )


def _download(
    name: str, url: str, sha256: str | None, keep: Callable[[Iterator[bytes]], Iterable[bytes]] | None, remedy: str
) -> Path:
    try:
        with _progress(url) as report, closing(_resumed_chunks(url, report)) as chunks:
            return _store(name, keep(chunks) if keep else chunks, sha256)
    except _DownloadError as error:
        raise DataError(
            f"cannot download {name}: {error}. Run again, or {remedy} and set EXPECTO_DATA_DIR=DIR."
        ) from None


def _store(name: str, chunks: Iterable[bytes], sha256: str | None) -> Path:
    """Writes all or nothing, so that an interrupted or a concurrent download leaves no partial file."""
    target, digest = _downloads() / name, hashlib.sha256()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as folder:
            partial = Path(folder, target.name)
            with partial.open("wb") as file:
                for chunk in chunks:
                    file.write(chunk)
                    digest.update(chunk)
            if sha256 and digest.hexdigest() != sha256:
                raise _DownloadError(f"its sha256 is {digest.hexdigest()}, where {sha256} was expected")
            partial.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise DataError(f"cannot write {target}: {cause}. Set EXPECTO_CACHE_DIR to a folder with room.") from None
    return target


def _member_chunks(archive: Path, member: str, url: str) -> Iterator[bytes]:
    with tarfile.open(archive, "r|*") as tar:
        for entry in tar:
            if entry.isfile() and f"/{entry.name}".endswith(f"/{member}") and (file := tar.extractfile(entry)):
                while chunk := file.read(_CHUNK):
                    yield chunk
                return
    raise DataError(f"the archive {url} has no file {member}")


def _resumed_chunks(url: str, report: Callable[[int, int | None], None]) -> Generator[bytes]:
    """The body, continued where it broke off. It gives up after a few failures in a row that brought nothing new."""
    import httpx

    received, failures = 0, 0
    while True:
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={received}-"} if received else {})
        try:
            with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as reply:
                reply.raise_for_status()
                if reply.headers.get("content-type", "").startswith("text/html"):
                    raise _DownloadError("the server sent a web page in its place")
                # A server that ignores the range starts again from the first byte.
                position = received if reply.status_code == httpx.codes.PARTIAL_CONTENT else 0
                length = reply.headers.get("content-length")
                total = position + int(length) if length else None
                for chunk in reply.iter_bytes():
                    position += len(chunk)
                    if position > received:
                        fresh, received, failures = chunk[received - position :], position, 0
                        report(received, total)
                        yield fresh
            return
        except httpx.HTTPStatusError as error:
            cause = f"the server answered {error.response.status_code} {error.response.reason_phrase}"
            may_pass = error.response.status_code in _PASSING_STATUSES
        except httpx.HTTPError as error:
            cause, may_pass = str(error).rstrip(".") or type(error).__name__, isinstance(error, httpx.TransportError)
        if not may_pass or failures == len(_RETRY_PAUSES):
            raise _DownloadError(cause)
        time.sleep(_RETRY_PAUSES[failures])
        failures += 1


@contextmanager
def _progress(url: str) -> Iterator[Callable[[int, int | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

    print(f"Downloading {url}", file=sys.stderr)
    console = Console(stderr=True)
    columns = BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("", total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total)
