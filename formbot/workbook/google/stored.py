"""What a cell's text may not show: a date, a tick in any language, and the link in a chip."""

from collections.abc import Mapping
from itertools import zip_longest

from formbot.workbook.base import Owners, Tab
from formbot.workbook.boxes import Place
from formbot.workbook.google.additions import cells_of, is_unused_box
from formbot.workbook.google.address import spreadsheet_id
from formbot.workbook.google.client import Json
from formbot.workbook.google.dates import iso_text, may_be_date
from formbot.workbook.google.outline import Outline, Sheet

Rows = list[list[str]]

STORED_FIELDS = "effectiveValue(numberValue,boolValue),chipRuns/chip/richLinkProperties/uri"


def ranges_to_restate(outline: Outline, rows: Mapping[int, Rows], owners: Owners) -> dict[int, str]:
    """Those that may hold such a cell, by sheet id."""
    ranges = {}
    for sheet in (sheet for sheet in outline.sheets if rows.get(sheet.id)):
        has_foreign_ticks = owners.is_edited(sheet.role, sheet.title) and outline.language != "en"
        if has_foreign_ticks or _may_hold_chip(sheet, rows[sheet.id]):
            ranges[sheet.id] = sheet.a1
        elif sheet.role is None and any(row and may_be_date(row[0]) for row in rows[sheet.id]):
            ranges[sheet.id] = f"{sheet.a1}!A1:A{len(rows[sheet.id])}"
    return ranges


def _may_hold_chip(sheet: Sheet, rows: Rows) -> bool:
    """Whether the setting that takes a link has something else between its name and its help."""
    settings = rows if sheet.role == "Settings" else []
    filled = (list(filter(None, row)) for row in settings if "Publish to" in row)
    return any(len(cells) > 2 and not any(map(spreadsheet_id, cells)) for cells in filled)


def _text(sheet: Sheet, column: int, shown: str, cell: Json) -> str:
    value = cell.get("effectiveValue", {})
    if "boolValue" in value:
        return str(value["boolValue"]).upper()
    if sheet.role is None and column == 0:
        return iso_text(shown, value.get("numberValue"))
    if sheet.role == "Settings":
        links = (
            run.get("chip", {}).get("richLinkProperties", {}).get("uri") for run in cell.get("chipRuns", ())
        )
        return next((link for link in links if link and spreadsheet_id(link)), shown)
    return shown


def restated(sheet: Sheet, rows: Rows, stored: Json) -> dict[Place, str]:
    """The cells that store something other than they show."""
    return {
        (row, column): text
        for (row, column), cell in cells_of(stored)
        if row < len(rows) and column < len(rows[row])
        if (text := _text(sheet, column, rows[row][column], cell)) != rows[row][column]
    }


def is_unedited(tab: Tab, sheet: Sheet, data: Json) -> bool:
    """A box that has never been ticked may show as anything but a tick."""
    rows = (row.get("values", ()) for row in data.get("rowData", ()))
    return {*tab.merges} == {*sheet.merges} and all(
        (old or "") == _text(sheet, column, cell.get("formattedValue", ""), cell)
        or (is_unused_box(cell) and old != "TRUE")
        for old_row, new_row in zip_longest(tab.rows, rows, fillvalue=())
        for column, (old, cell) in enumerate(zip_longest(old_row, new_row, fillvalue=Json()))
    )
