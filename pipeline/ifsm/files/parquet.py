"""Rows of a Parquet file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.errors import InputError
from ifsm.files.rows import Row, as_name, tidy_cells
from ifsm.files.text import LONGEST_RECORD, too_long

BATCH_ROWS = 256
BUFFER_BYTES = 1 << 20
MOST_BYTES_FOR_A_CHARACTER = 4


class ParquetRows:
    """The column names as row 0, then the non-empty rows, read anew on each iteration."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __iter__(self) -> Iterator[Row]:
        with self._open() as file:
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_")]
            yield Row(0, tidy_cells(names))
            number = 0
            for batch in file.iter_batches(BATCH_ROWS, columns=names, use_threads=False):
                for values in zip(*batch.columns, strict=True):
                    number += 1
                    cells = tidy_cells(_cell_text(value.as_py()) for value in values)
                    if any(len(cell) > LONGEST_RECORD for cell in cells):
                        raise too_long(f"{self._path}, row {number}", "a cell")
                    if cells:
                        yield Row(number, cells)

    @contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            metadata = pq.read_metadata(self._path)
            for group in map(metadata.row_group, range(metadata.num_row_groups)):
                most_bytes = MOST_BYTES_FOR_A_CHARACTER * LONGEST_RECORD * max(group.num_rows, 1)
                if group.total_byte_size > most_bytes:
                    raise too_long(str(self._path), "a row")
            # As a dictionary, a long text that many rows repeat is held once.
            columns = [column.path for column in metadata.schema]
            with pq.ParquetFile(
                self._path, read_dictionary=columns, buffer_size=BUFFER_BYTES, pre_buffer=False
            ) as file:
                yield file
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise InputError(
                f"{self._path} is not a readable Parquet file ({str(error).rstrip('. ')}). "
                "Copy it again, and decompress it if it was compressed as a whole."
            ) from None


def _cell_text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_cell_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str) else as_name(value)
