"""Data frames and series of pandas and Polars. Neither library is imported to recognise them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ifsm.files.rows import Row, as_name, tidy_cells

LIST_SEPARATOR = "|"


def is_frame(value: object) -> bool:
    return hasattr(type(value), "columns") and _library(value) in ("pandas", "polars")


def is_pandas_series(value: object) -> bool:
    return (
        _library(value) == "pandas" and hasattr(type(value), "to_frame") and hasattr(value, "index")
    )


def _library(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def tuples_of(frame: Any) -> Iterator[tuple[Any, ...]]:
    """The rows, with None for every kind of gap."""
    if _library(frame) == "polars":
        yield from (frame.collect() if hasattr(frame, "collect") else frame).iter_rows()
    else:
        yield from (frame.astype(object).where(frame.notna(), None).itertuples(False, None))


def values_of(series: Any) -> list[Any]:
    return [value for (value,) in tuples_of(series.to_frame())]


def frame_rows(frame: Any) -> list[Row]:
    """As a file's. The names are row 0, and an index of names or labels is a column."""
    if _library(frame) == "pandas":
        is_named = any(frame.index.names) or frame.index.dtype.kind not in "iu"
        frame = frame.reset_index(allow_duplicates=True) if is_named else frame
    elif hasattr(frame, "collect"):
        frame = frame.collect()
    is_numbered = all(name in (n, f"column_{n}") for n, name in enumerate(frame.columns))
    return rows_of(None if is_numbered else frame.columns, tuples_of(frame))


def rows_of(header: Iterable[Any] | None, values: Iterable[Iterable[Any]]) -> list[Row]:
    rows = [] if header is None else [Row(0, tidy_cells(map(str, header)))]
    rows += (Row(line, tidy_cells(map(_cell, row))) for line, row in enumerate(values, 1))
    return [row for row in rows if row.cells]


def _cell(value: Any) -> str:
    is_list = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return LIST_SEPARATOR.join(map(as_name, value)) if is_list else as_name(value)


def as_collection(value: Any) -> Any:
    """A frame or series as its elements, or as {element: count} if it is from `value_counts`."""
    if is_frame(value):
        rows = [row for row in tuples_of(value) if row[0] is not None]
        is_counted = len(rows) == len({row[0] for row in rows if len(row) == 2})
        return dict(rows) if is_counted else [row[0] if len(row) == 1 else row for row in rows]
    if not (_library(value) in ("pandas", "polars") and hasattr(value, "to_frame")):
        return value
    if is_pandas_series(value) and value.dtype.kind in "iuf" and value.index.is_unique:
        is_labelled = value.index.dtype.kind not in "iu" or value.index.name is not None
        if is_labelled or value.name == "count":
            return dict(value.items())
    return [element for element in values_of(value) if element is not None]
