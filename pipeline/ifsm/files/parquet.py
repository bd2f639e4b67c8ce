"""Rows of a Parquet file."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.errors import InputError
from ifsm.files.rows import Row, as_name, tidy_cells
from ifsm.files.text import LONGEST_RECORD, too_long

BATCH_ROWS = 256
BUFFER_BYTES = 1 << 20
MOST_BYTES_FOR_A_CHARACTER = 4


def parquet_rows(path: Path) -> Iterator[Row]:
    """The column names as row 0, then the non-empty rows."""
    try:
        with _open(path) as file:
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_")]
            yield Row(0, tidy_cells(names))
            batches = file.iter_batches(BATCH_ROWS, columns=names, use_threads=False)
            rows = (values for batch in batches for values in zip(*batch.columns, strict=True))
            for number, values in enumerate(rows, 1):
                cells = tidy_cells(_cell_text(value.as_py()) for value in values)
                if any(len(cell) > LONGEST_RECORD for cell in cells):
                    raise too_long(f"{path}, row {number}", "a cell")
                if cells:
                    yield Row(number, cells)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} is not a readable Parquet file ({str(error).rstrip('. ')}). "
            "Copy it again, and decompress it if it was compressed as a whole."
        ) from None


def _open(path: Path) -> pq.ParquetFile:
    metadata = pq.read_metadata(path)
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        most_bytes = MOST_BYTES_FOR_A_CHARACTER * LONGEST_RECORD * max(group.num_rows, 1)
        if group.total_byte_size > most_bytes:
            raise too_long(str(path), "a row")
    # As a dictionary, a long text that many rows repeat is held once.
    columns = [column.path for column in metadata.schema]
    return pq.ParquetFile(path, read_dictionary=columns, buffer_size=BUFFER_BYTES, pre_buffer=False)


def _cell_text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_cell_text, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str) else as_name(value)
