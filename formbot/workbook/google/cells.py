"""Cells and styles in Google's terms, and the rectangles that keep a batch small."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from math import isfinite
from typing import NamedTuple, TypeVar

from formbot.workbook.formulas import shifted
from formbot.workbook.google.client import Json
from formbot.workbook.page import Style, Value

K = TypeVar("K")

# All that a person can put in a cell and the API can put back.
WHOLE_CELL = "userEnteredValue,userEnteredFormat,note,dataValidation,textFormatRuns"


class Box(NamedTuple):
    """Bottom and right are exclusive."""

    top: int
    bottom: int
    left: int
    right: int

    def on(self, sheet_id: int) -> Json:
        names = ("startRowIndex", "endRowIndex", "startColumnIndex", "endColumnIndex")
        return {"sheetId": sheet_id, **dict(zip(names, self, strict=True))}


def boxes(rows: Iterable[Iterable[K | None]]) -> Iterator[tuple[Box, K]]:
    """Cover a grid with rectangles of equal keys, leaving out those that are None or False."""
    growing: dict[tuple[int, int, K], int] = {}
    for index, row in enumerate([*rows, ()]):
        runs, left = {}, 0
        for key, group in groupby(row):
            right = left + len(list(group))
            if key:
                runs[left, right, key] = growing.pop((left, right, key), index)
            left = right
        for (left, right, ended), top in growing.items():
            yield Box(top, index, left, right), ended
        growing = runs


def entered(value: Value) -> Json:
    if value is None or value == "" or (isinstance(value, float) and not isfinite(value)):
        return {}
    kind = (
        "stringValue" if isinstance(value, str) else "boolValue" if isinstance(value, bool) else "numberValue"
    )
    return {"userEnteredValue": {kind: value}}


def moved(cell: Json, row: int, down: int, right: int) -> Json:
    """An instructor's cell as read, ready to be written somewhere else."""
    cell = {name: cell[name] for name in WHOLE_CELL.split(",") if name in cell}
    if formula := cell.get("userEnteredValue", {}).get("formulaValue"):
        cell["userEnteredValue"] = {"formulaValue": shifted(formula, row, down, right)}
    condition = cell.get("dataValidation", {}).get("condition", {})
    if condition.get("type") == "CUSTOM_FORMULA":
        test = {"userEnteredValue": shifted(condition["values"][0]["userEnteredValue"], row, down, right)}
        cell["dataValidation"] = {**cell["dataValidation"], "condition": {**condition, "values": [test]}}
    return cell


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
