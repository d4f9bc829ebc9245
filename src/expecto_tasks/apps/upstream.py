"""The paper's problems out of the APPS test split, which is over 1 GB and mostly other problems."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from expecto_tasks.apps.formats import formats
from expecto_tasks.core.download import DataError, fetch
from expecto_tasks.core.records import Record, read_records

REVISION = "21e74ddf8de1a21436da12e3e653065c5213e9d1"
URL = f"https://huggingface.co/datasets/codeparrot/apps/resolve/{REVISION}/test.jsonl"
NAME = "apps/test.jsonl"

# Within a JSON string a quote is escaped, so this finds only a key.
_ID = re.compile(rb'"(?:problem_)?id"\s*:\s*"?(\d+)')


def fetch_apps() -> Path:
    return fetch(NAME, URL, keep=_wanted_lines)


def wanted_records(path: Path) -> Iterator[tuple[int, Record]]:
    """The rows that have a format, with their ids. Reading stops after the last of them."""
    waiting = set(formats())
    for record in read_records(path):
        given = record.value.get("problem_id", record.value.get("id")) if isinstance(record.value, dict) else None
        if not str(given).isdecimal():
            raise DataError(f"{record.where}: this is not a row of APPS, whose `problem_id` or `id` is an integer")
        if (number := int(str(given))) in waiting:
            waiting.remove(number)
            yield number, record
        if not waiting:
            return


def _wanted_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    waiting = set(formats())
    for line in _lines(chunks):
        if (found := _ID.search(line)) and int(found[1]) in waiting:
            waiting.remove(int(found[1]))
            yield line + b"\n"
        if not waiting:
            return
    raise DataError(f"{URL} lacks {len(waiting)} of the problems, the first being {min(waiting)}. Run again.")


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    pieces: list[bytes] = []
    for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield b"".join([*pieces, end])
            pieces = []
        pieces.append(rest)
    yield b"".join(pieces)
