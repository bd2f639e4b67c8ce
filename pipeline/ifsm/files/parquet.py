"""Rows of a Parquet file."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.errors import InputError
from ifsm.files.rows import Row, as_name, tidy_cells
from ifsm.files.text import LONGEST_RECORD, too_long

BATCH_ROWS = 256
BUFFER_BYTES = 1 << 20
MOST_BYTES_FOR_A_CHARACTER = 4


def parquet_rows(path: Path, list_separator: str) -> Iterator[Row]:
    """The column names as row 0, then the non-empty rows. A struct's fields are columns."""
    try:
        with _open(path) as file:
            fields = [field for field in file.schema_arrow if not field.name.startswith("__index_")]
            columns = [(i, steps) for i, field in enumerate(fields) for steps in _paths(field.type)]
            yield Row(0, tidy_cells(".".join((fields[i].name, *steps)) for i, steps in columns))
            names = [field.name for field in fields]
            # A batch of nested dictionaries cannot span row groups.
            batches = chain.from_iterable(
                file.iter_batches(BATCH_ROWS, [group], names, use_threads=False)
                for group in range(file.num_row_groups)
            )
            rows = (values for batch in batches for values in zip(*batch.columns, strict=True))
            for number, values in enumerate(rows, 1):
                texts = (_texts(values[i], steps) for i, steps in columns)
                cells = tidy_cells(map(list_separator.join, texts))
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


def _paths(kind: pa.DataType) -> list[tuple[str, ...]]:
    """The names of the fields that lead to each plain value within a type."""
    if pa.types.is_struct(kind):
        return [(field.name, *steps) for field in kind for steps in _paths(field.type)]
    return _paths(kind.field(0).type) if kind.num_fields else [()]


def _texts(value: pa.Scalar, steps: tuple[str, ...]) -> Iterator[str]:
    """The values at a path, of which there are several if it leads through a list or map."""
    if not value.is_valid:
        return
    if isinstance(value, pa.StructScalar):
        yield from _texts(value[steps[0]], steps[1:])
    elif isinstance(value, pa.ListScalar):
        for member in value.values:
            yield from _texts(member, steps)
    else:
        yield _text(value)


def _text(scalar: pa.Scalar) -> str:
    if isinstance(scalar, pa.FloatScalar):  # In 64 bits, its 0.1 would be 0.10000000149.
        return as_name(float(scalar.cast(pa.string()).as_py()))
    # Python's times have no nanoseconds. Arrow would drop them, or borrow the times of pandas.
    if getattr(scalar.type, "unit", None) == "ns" and scalar.value % 1000:
        return str(scalar.cast(pa.string()).as_py())
    try:
        value = scalar.as_py()
    except (ValueError, OverflowError):  # Python's times end in 9999.
        value = scalar.cast(pa.string()).as_py()
    if isinstance(value, bytes):
        return "" if b"\0" in value else value.decode(errors="replace")
    return value if isinstance(value, str) else as_name(value)
