"""The one reader of users' files: JSON, JSON Lines and YAML, gzipped or not, as people and their editors save them.

Every fault is a ``FileError`` that names the file and, where there is one, the line.
"""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from expecto_tasks.core.json_stream import JsonStream, TextError
from expecto_tasks.errors import ExpectoError

StrPath = str | os.PathLike[str]

# The UTF-32 marks come first, since the little-endian one begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"PAR1": "a Parquet file",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"{\\rtf": "rich text",
}
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_YAML_SUFFIXES = {".yaml", ".yml"}


class FileError(ExpectoError):
    """A file that cannot be read."""


class Record(NamedTuple):
    value: Any
    path: str
    line: int

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}"


def read_text(path: StrPath) -> str:
    """The whole text, with ``\\n`` for every line end and no byte-order mark."""
    with _opened(path) as text:
        return text.read()


def read_records(path: StrPath, on_fault: Callable[[TextError], None] | None = None) -> Iterator[Record]:
    """The items of a JSON array or YAML list, or the values of JSON Lines. JSON is streamed, one record at a time.

    With ``on_fault``, a broken line of JSON Lines is reported to it if more follow, and reading goes on.
    """
    return _read(path, unwrap=True, on_fault=on_fault)


def read_values(path: StrPath) -> Iterator[Record]:
    """The top-level values, as in JSON Lines. Unlike in ``read_records``, an array is one value."""
    return _read(path, unwrap=False)


def read_document(path: StrPath) -> Any:
    """The one value of a JSON or YAML file."""
    values = list(read_values(path))
    if not values:
        raise FileError(f"{path}: the file is empty")
    if len(values) > 1:
        raise FileError(f"{values[1].where}: a second value begins here, but the file must hold only one")
    return values[0].value


def _read(path: StrPath, unwrap: bool, on_fault: Callable[[TextError], None] | None = None) -> Iterator[Record]:
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    if suffix in (".csv", ".tsv"):
        raise FileError(f"{path}: this is a table, but JSON, JSON Lines or YAML is needed")
    with _opened(path) as text:
        stream = JsonStream(text)
        if suffix in _JSON_SUFFIXES or (suffix not in _YAML_SUFFIXES and stream.looks_like_json()):
            values = stream.values(unwrap, on_fault)
        else:
            from expecto_tasks.core.yaml_stream import yaml_values  # PyYAML is slow to import.

            values = yaml_values(stream.rest(), unwrap)
        for value, line in values:
            yield Record(value, os.fspath(path), line)


@contextmanager
def _opened(path: StrPath) -> Iterator[TextIO]:
    try:
        with ExitStack() as stack:
            binary: Any = stack.enter_context(open(os.path.expanduser(path), "rb"))
            if binary.peek(2).startswith(b"\x1f\x8b"):
                binary = stack.enter_context(gzip.GzipFile(fileobj=binary))
            yield io.TextIOWrapper(binary, encoding=_encoding(path, binary.peek(8)))
    except TextError as error:
        raise FileError(f"{path}, {error}") from None
    except UnicodeDecodeError as error:
        around = error.object[max(error.start - 20, 0) : error.end + 10]
        cause = f"the text is not {error.encoding.upper()} near {around.decode('ascii', 'replace')!r}"
        raise FileError(f"{path}: {cause}; save the file as UTF-8") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(f"{path}: the gzip data is damaged or cut short ({error})") from None
    except OSError as error:
        raise FileError(f"{path}: cannot be read: {error.strerror or error}") from None


def _encoding(path: StrPath, head: bytes) -> str:
    for magic, kind in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise FileError(f"{path}: this is {kind}, but plain or gzipped text is needed")
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head[:1] == b"\0":
        return "utf-16-be"
    return "utf-16-le" if head[1:2] == b"\0" else "utf-8-sig"
