"""Cells and styles in Google's terms."""

from dataclasses import replace
from functools import cache
from math import isfinite

from formbot.workbook.boxes import Box
from formbot.workbook.google.client import Json
from formbot.workbook.page import CHECKBOX, Cell, Choices, Style

_EDGES = ("startRowIndex", "endRowIndex", "startColumnIndex", "endColumnIndex")


def grid_range(sheet_id: int, box: Box) -> Json:
    return {"sheetId": sheet_id, **dict(zip(_EDGES, box, strict=True))}


def box_of(cells: Json, rows: int, columns: int) -> Box:
    """An edge that is left out is the grid's."""
    return Box(*map(cells.get, _EDGES, (0, rows, 0, columns)))


def entered(cell: Cell) -> Json:
    # Reads disagree about what a box without a value shows.
    value = bool(cell.value) if cell.choices == CHECKBOX else cell.value
    if value is None or value == "" or (isinstance(value, float) and not isfinite(value)):
        return {}
    kind = (
        "stringValue" if isinstance(value, str) else "boolValue" if isinstance(value, bool) else "numberValue"
    )
    return {"userEnteredValue": {kind: value}}


def validation(choices: Choices) -> Json | None:
    if choices == CHECKBOX:
        return {"condition": {"type": "BOOLEAN"}}
    # A choice is parsed as if typed, and a list may not hold a formula.
    values = [{"userEnteredValue": c} for c in choices if c and not c.startswith(("=", "+"))]
    return {"condition": {"type": "ONE_OF_LIST", "values": values}, "showCustomUi": True} if values else None


@cache
def unfilled(style: Style) -> Style:
    return replace(style, fill=None)


def cell_format(style: Style) -> Json:
    """All of a style but its fill."""
    text: Json = {"bold": style.bold, "italic": style.italic, "fontSize": style.size}
    if style.colour:
        text["foregroundColorStyle"] = colour(style.colour)
    found: Json = {"textFormat": text, "verticalAlignment": "MIDDLE"}
    if style.wrap:
        found["wrapStrategy"] = "WRAP"
    if style.align:
        found["horizontalAlignment"] = style.align.upper()
    if style.number == "@":
        found["numberFormat"] = {"type": "TEXT"}
    elif style.number:
        kind = "PERCENT" if "%" in style.number else "NUMBER"
        found["numberFormat"] = {"type": kind, "pattern": style.number}
    return found


def colour(rgb: str) -> Json:
    # Rounded up, so that each channel comes out the same whether Google rounds or truncates it.
    levels = (min(1, round(level / 255 + 0.0005, 3)) for level in bytes.fromhex(rgb))
    return {"rgbColor": dict(zip(("red", "green", "blue"), levels, strict=True))}
