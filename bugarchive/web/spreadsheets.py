"""Rows as CSV that a spreadsheet shows as the text that it is."""

import csv
import io
from collections.abc import Iterable

FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    out = io.StringIO()
    # All quoted: a spreadsheet that splits at semicolons would otherwise start a cell inside one.
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(map(_as_text, row) for row in rows)
    return out.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet takes a summary such as "-O2 is slow" for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
