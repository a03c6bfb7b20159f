"""A job's results so far, on disk, from which it resumes after any kind of stop."""

import glob
import hashlib
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from polarqa.errors import PolarqaError
from polarqa.tables.rows import Row

JOURNAL_FORMAT = 1

_log = logging.getLogger(__name__)


class Journal:
    """JSON Lines: a header with the format, then one result for each finished task, in order."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        file.seek(0)
        lines = size = 0
        for line in file:
            if not _is_whole(line):
                break
            lines, size = lines + 1, size + len(line)
        file.truncate(size)
        self.count = lines - 1
        if not lines:
            self.append({"format": JOURNAL_FORMAT})

    def append(self, result: Row) -> None:
        self._file.write(f"{json.dumps(result)}\n".encode())
        self._file.flush()
        self.count += 1

    def results(self) -> Iterator[Row]:
        self._file.seek(0)
        next(self._file)
        return map(json.loads, self._file)


@contextmanager
def journal_for(output: Path, signature: str) -> Iterator[Journal]:
    """`signature` is all that the results depend on. The journal is deleted when the block ends without an error.

    One with another signature is left until then, so a mistyped option costs nothing that was done before.
    """
    digest = hashlib.sha256(f"{JOURNAL_FORMAT} {signature}".encode(errors="replace")).hexdigest()[:12]
    path, lock = output.with_name(f"{output.name}.{digest}.unfinished"), output.with_name(f".{output.name}.lock")
    others = [
        other for other in output.parent.glob(f"{glob.escape(output.name)}.{'?' * 12}.unfinished") if other != path
    ]
    try:
        with FileLock(lock, blocking=False):
            with path.open("ab+") as file:
                journal = Journal(file)
                if journal.count:
                    _log.info("Resuming after %s finished.", f"{journal.count:,}")
                elif others:
                    _log.info("The input, model or options have changed since the unfinished run. Starting again.")
                yield journal
            for finished in (path, *others):
                finished.unlink(missing_ok=True)
        lock.unlink(missing_ok=True)
    except Timeout as error:
        raise PolarqaError(f"Another job is writing {output}.") from error
    except OSError as error:
        raise PolarqaError(
            f"Cannot write {output}: {error.strerror or error}. The same command will resume."
        ) from error


def _is_whole(line: bytes) -> bool:
    try:
        return line.endswith(b"\n") and isinstance(json.loads(line), dict)
    except ValueError:
        return False
