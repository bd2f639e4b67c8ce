"""Cells for files that a spreadsheet may open."""

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
