"""What people have added to a spreadsheet, as far as Google shows it."""

from collections.abc import Iterator

from formbot.workbook.base import Owners
from formbot.workbook.boxes import Place, boxes
from formbot.workbook.changes import Additions, Look, points_at
from formbot.workbook.google.client import Json
from formbot.workbook.google.outline import BOOK_FIELDS, SHEET_FIELDS, Outline
from formbot.workbook.page import CHECKBOX, Choices

_EMPHASIS = ("bold", "italic", "strikethrough", "underline")
CELL_FIELDS = (
    "userEnteredValue,note,dataValidation/condition,textFormatRuns/startIndex,userEnteredFormat("
    f"backgroundColorStyle,borders,textFormat(foregroundColorStyle,link,{','.join(_EMPHASIS)}))"
)
_PLACED = ("conditionalFormats", "rowGroups", "slicers", "drawings", "embeddedImages", "commentAnchors")
# The outline, with all that may be tied to a tab's rows. It has an entry for every cell, so it is slow.
ANCHORS = {
    "fields": f"{BOOK_FIELDS},namedRanges/range,sheets({SHEET_FIELDS},{','.join(_PLACED)},"
    "data(rowMetadata/hiddenByUser,rowData/values(userEnteredValue/formulaValue,dataValidation/condition/values)))",
    "commentsViewMode": "COMMENTS_VIEW_MODE_DEFAULT_FOR_CURRENT_ACCESS",
}


def cells_of(data: Json) -> Iterator[tuple[Place, Json]]:
    for row, cells in enumerate(data.get("rowData", ())):
        for column, cell in enumerate(cells.get("values", ())):
            yield (row, column), cell


def unanchored(reply: Json, outline: Outline, owners: Owners) -> set[int]:
    """The ids of the tabs that nothing is placed on or points at, given the reply to ANCHORS."""
    tabs = list(zip(outline.sheets, reply["sheets"], strict=True))
    read = (data for sheet, tab in tabs if owners.is_read(sheet.role) for data in tab.get("data", ()))
    formulas = "\n".join(text for data in read for _, cell in cells_of(data) for text in _formulas(cell))
    named = {name["range"].get("sheetId", 0) for name in reply.get("namedRanges", ()) if "range" in name}
    return {
        sheet.id
        for sheet, tab in tabs
        if not (sheet.charts or sheet.criteria or sheet.has_table or sheet.id in named)
        and all(guard.rows == sheet.box.rows for guard in sheet.guards)
        and not any(map(tab.get, _PLACED))
        and not any(row.get("hiddenByUser") for d in tab.get("data", ()) for row in d.get("rowMetadata", ()))
        and not points_at(formulas, sheet.title)
    }


def _formulas(cell: Json) -> Iterator[str]:
    if formula := cell.get("userEnteredValue", {}).get("formulaValue"):
        yield formula
    if "dataValidation" in cell:
        yield from _values(cell["dataValidation"].get("condition", {}))


def additions_in(data: Json, *, is_anchored: bool) -> Additions:
    noted, formulas, looks, lists, plain = set(), {}, {}, {}, Look()
    for place, cell in cells_of(data):
        cell_format = cell.get("userEnteredFormat", {})
        has_link = "link" in cell_format.get("textFormat", ())
        if has_link or cell.keys() & {"note", "textFormatRuns", "chipRuns"}:
            noted.add(place)
        if "dataValidation" in cell:
            lists[place] = _choices(cell)
        if formula := cell.get("userEnteredValue", {}).get("formulaValue"):
            formulas[place] = formula
        elif "formattedValue" in cell and "userEnteredValue" not in cell and not is_unused_box(cell):
            formulas[place] = ""
        if (look := _look(cell_format)) != plain:
            looks[place] = look
    return Additions(is_anchored, noted, formulas, looks, boxes(lists))


def is_unused_box(cell: Json) -> bool:
    return "userEnteredValue" not in cell and _choices(cell) == CHECKBOX


def _choices(cell: Json) -> Choices:
    condition = cell.get("dataValidation", {}).get("condition", {})
    if condition.get("type") == "BOOLEAN":
        return _values(condition) or CHECKBOX
    return _values(condition) if condition.get("type") == "ONE_OF_LIST" else ()


def _values(condition: Json) -> Choices:
    return tuple(value.get("userEnteredValue", "") for value in condition.get("values", ()))


def _look(cell_format: Json) -> Look:
    text = cell_format.get("textFormat", {})
    fill, colour = _colour(cell_format.get("backgroundColorStyle")), _colour(text.get("foregroundColorStyle"))
    emphasis = [name for name in _EMPHASIS if text.get(name)]
    emphasis += ["bordered"] if cell_format.get("borders") else []
    return Look(
        None if fill in ("FFFFFF", "BACKGROUND") else fill,
        None if colour in ("000000", "TEXT") else colour,
        frozenset(emphasis),
    )


def _colour(style: Json | None) -> str | None:
    if style is None:
        return None
    if "themeColor" in style:
        return str(style["themeColor"])
    levels = style.get("rgbColor", {})
    return bytes(round(255 * levels.get(name, 0)) for name in ("red", "green", "blue")).hex().upper()
