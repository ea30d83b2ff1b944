"""Read a .csv, .tsv, .csv.zip or .xlsx file into tabs."""

import csv
import io
from datetime import datetime, time
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from formbot.errors import FormbotError
from formbot.workbook.base import Tab


def read_file(path: Path) -> tuple[Tab, ...]:
    if not path.is_file():
        raise FormbotError(f"There is no file {path}.", "Check the name and the folder.")
    if path.suffix.lower() == ".xlsx":
        book = open_xlsx(path, read_only=True, data_only=True)
        return tuple(Tab(sheet.title, sheet_rows(sheet)) for sheet in book.worksheets)
    text = str(from_bytes(path.read_bytes()).best())
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return (Tab(path.name, list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))),)


def open_xlsx(path: Path, *, read_only: bool, data_only: bool) -> Any:
    """An openpyxl workbook, once the file is known to be one and within the limits."""
    from openpyxl import load_workbook

    return load_workbook(io.BytesIO(path.read_bytes()), read_only=read_only, data_only=data_only)


def sheet_rows(sheet: Any) -> list[list[str]]:
    return [[cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True)]


def cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer():
            return str(int(value))
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    return str(value)
