"""Parquet files to rows."""

import io
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from paravec.data.readers.limits import ReadError, check_unpacked
from paravec.data.readers.tables import Row, Table
from paravec.data.readers.text_files import File


def is_parquet(file: File) -> bool:
    return file.read(4) == b"PAR1"


def read_parquet(file: File, with_embeddings: bool) -> Table:
    def rows() -> Iterator[Row]:
        try:
            for part in parquet_parts(file):
                while any(map(pa.types.is_struct, part.schema.types)):
                    part = part.flatten()
                header[:] = part.column_names
                columns = [_values(column, with_embeddings) for column in part.columns]
                yield from (dict(enumerate(row)) for row in zip(*columns, strict=True))
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise ReadError(f"It is not a whole Parquet file ({error}). Copy it again.") from error

    header: list[str] = []
    return Table(header, rows())


def parquet_parts(file: File) -> Iterator[pa.Table]:
    """A Parquet file as Arrow tables of a few rows each."""
    with file.open() as stream:
        size, packed = 0, stream.seek(0, io.SEEK_END)
        source = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        for batch in source.iter_batches(256, use_threads=False):
            size += 0 if file.sample else batch.nbytes + 8 * batch.num_rows
            check_unpacked(size, packed)
            yield pa.table(batch)


def _values(column: pa.ChunkedArray, with_embeddings: bool) -> list[Any]:
    is_list = pa.types.is_nested(column.type) and hasattr(column.type, "value_type")
    if is_list and pa.types.is_floating(column.type.value_type) and not with_embeddings:
        return [None] * len(column)
    if pa.types.is_temporal(column.type):  # Python's dates have a narrower range
        column = column.cast(pa.string())
    if pa.types.is_float32(column.type):  # 0.1, not 0.10000000149
        column = column.cast(pa.string()).cast(pa.float64())
    return column.to_pylist()
