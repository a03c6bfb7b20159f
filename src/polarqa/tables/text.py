"""A text table's lines, gzipped or not."""

import gzip
import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

from bs4.dammit import EncodingDetector, UnicodeDammit

from polarqa.errors import DocumentError
from polarqa.tables.rows import MAX_FIELD_CHARACTERS

_SAMPLE_LINES = 200
_MAX_LINE = 2 * MAX_FIELD_CHARACTERS


def open_text(path: Path) -> io.TextIOWrapper:
    """UTF-8, Windows-1252, or UTF-16 with a byte order mark. Only the lines outside ASCII can tell which."""
    with _open_bytes(path) as file:
        start = file.read(4)
        unmarked, encoding = EncodingDetector.strip_byte_order_mark(start)
        if encoding is None:
            file.seek(0)
            telling = (
                line for line in iter(partial(file.readline, 10**6), b"") if not line.isascii() and len(line) < 10**6
            )
            sample = b"".join(islice(telling, _SAMPLE_LINES)) or b" "
            encoding = UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252"]).original_encoding
    content = _open_bytes(path)
    content.read(len(start) - len(unmarked))
    return io.TextIOWrapper(content, encoding, newline="")


def read_lines(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        for line in iter(partial(file.readline, _MAX_LINE), ""):
            if len(line) == _MAX_LINE:
                raise DocumentError(f"{path} has a line over the limit of {_MAX_LINE:,} characters.")
            yield line


def _open_bytes(path: Path) -> BinaryIO:
    return cast(BinaryIO, gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb")
