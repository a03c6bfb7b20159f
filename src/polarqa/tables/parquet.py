"""Parquet."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from arro3.core import Array, DataType, RecordBatch, RecordBatchReader
from arro3.io import read_parquet, write_parquet

from polarqa.documents.document import whole_characters
from polarqa.errors import DocumentError
from polarqa.tables.rows import Record, Row, as_text

_LAST_BYTES = b"PAR1"
_BATCH_ROWS = 1024
_GROUP_ROWS = 16 * _BATCH_ROWS


def read_records(path: Path) -> Iterator[Record]:
    for batch in _batches(path):
        columns = (column.to_pylist() for column in batch.columns)
        yield from (Record(dict(zip(batch.column_names, cells, strict=True))) for cells in zip(*columns, strict=True))


def write_records(path: Path, types: Mapping[str, set[type]], rows: Iterable[Row], original: Path | None) -> None:
    """`types` has each column's Python types. `original` is a Parquet file whose columns come first, as they are."""
    remaining = iter(rows)

    def batch_of(chunk: list[Row], kept: list[Array]) -> RecordBatch:
        added = [_array([row.get(name) for row in chunk], types[name]) for name in list(types)[len(kept) :]]
        return RecordBatch.from_pydict(dict(zip(types, kept + added, strict=True)))

    if original:
        batches = (batch_of(list(islice(remaining, batch.num_rows)), batch.columns) for batch in _batches(original))
    else:
        batches = (batch_of(chunk, []) for chunk in iter(lambda: list(islice(remaining, _BATCH_ROWS)), []))
    first = next(batches)
    with path.open("wb") as file:
        reader = RecordBatchReader.from_batches(first.schema, chain([first], batches))
        write_parquet(reader, file, compression="snappy", max_row_group_size=_GROUP_ROWS)


def _batches(path: Path) -> Iterator[RecordBatch]:
    damaged = DocumentError(f"{path} is damaged, or is not Parquet.")
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(_LAST_BYTES), 0))
        if file.read() != _LAST_BYTES:
            raise damaged
    try:
        yield from read_parquet(path)
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # The library panics, and a panic is no `Exception`.
        raise damaged from error


def _array(values: list[object], types: set[type]) -> Array:
    for allowed, kind in (({bool}, DataType.bool()), ({int}, DataType.int64()), ({int, float}, DataType.float64())):
        if types and types <= allowed:
            return Array(values, kind)
    return Array([None if value is None else whole_characters(as_text(value)) for value in values], DataType.string())
