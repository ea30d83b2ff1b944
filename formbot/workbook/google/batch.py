"""Turn pages into the requests of one batchUpdate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from zlib import crc32

from formbot.workbook.base import Owner, Owners, free_title
from formbot.workbook.google.cells import (
    WHOLE_CELL,
    Box,
    boxes,
    cell_format,
    colour,
    entered,
    moved,
    unfilled,
)
from formbot.workbook.google.charts import add_chart, strip_range
from formbot.workbook.google.client import Json
from formbot.workbook.google.outline import Outline, Sheet, fence, mark
from formbot.workbook.page import Cell, Kept, Page, Place, Strip

Grid = list[list[Json]]  # a tab's cells as Google gives them, in ragged rows

# Notes are left out: formbot writes none, so any note is the instructor's, and moves with its row.
_OWN_FIELDS = "userEnteredValue,userEnteredFormat,dataValidation"
_LEAST_ROWS, _LEAST_COLUMNS = 200, 26


def plan_batch(
    outline: Outline, pages: Sequence[Page], grids: Mapping[int, Grid], owners: Owners
) -> list[Json]:
    """`grids` holds, by sheet id, the present cells of each tab whose page keeps some or widens it."""
    requests = fence(outline)
    sheets = list(outline.sheets)
    for page in pages:
        if sheet := outline.marked(page.role):
            grid = grids.get(sheet.id, [])
            requests += _clear(sheet, page, grid, owners[page.role])
        else:
            sheet, grid = _new_sheet(page, sheets), []
            sheets.append(sheet)
            properties = {
                "sheetId": sheet.id,
                "title": sheet.title,
                "hidden": page.hidden,
                "gridProperties": {"rowCount": sheet.rows, "columnCount": sheet.columns},
            }
            requests += [{"addSheet": {"properties": properties}}, mark(sheet)]
        requests += _contents(sheet.id, page, grid)
        requests += _layout(sheet.id, page)
    return requests


def _spans(page: Page) -> list[Box]:
    return [
        Box(r, r + 1, c, c + cell.span)
        for r, row in enumerate(page.rows)
        for c, cell in enumerate(row)
        if isinstance(cell, Cell) and cell.span > 1
    ]


def _size(page: Page) -> tuple[int, int]:
    """The rows and columns that the grid must have, since no request may reach past it."""
    strips = [*page.checkboxes, *(dropdown.cells for dropdown in page.dropdowns)]
    for chart in page.charts:
        strips += [chart.domain, *chart.series, Strip(chart.anchor[1], range(chart.anchor[0] + 1))]
    rows = [len(page.rows), page.frozen_rows + 1, *(row + 1 for row in (*page.heights, *page.moves.values()))]
    columns = [page.width, len(page.widths), *(box.right for box in _spans(page))]
    return max(rows + [s.rows.stop for s in strips]), max(columns + [s.column + 1 for s in strips])


def free_id(role: str, sheets: Sequence[Sheet]) -> int:
    """A new tab's id is chosen here, so that the same batch can fill it."""
    return next(id for id in count(crc32(role.encode()) >> 2) if all(sheet.id != id for sheet in sheets))


def _new_sheet(page: Page, sheets: Sequence[Sheet]) -> Sheet:
    id = free_id(page.role, sheets)
    rows, columns = _size(page)
    title = free_title(page.role, (sheet.title for sheet in sheets))
    return Sheet(id, title, page.role, max(rows, _LEAST_ROWS), max(columns, _LEAST_COLUMNS))


def _clear(sheet: Sheet, page: Page, grid: Grid, owner: Owner) -> Iterator[Json]:
    """Make room in a tab. It never shrinks, which would break the formulas that point at it."""
    rows, columns = _size(page)
    for dimension, lack in (("ROWS", rows - sheet.rows), ("COLUMNS", columns - sheet.columns)):
        if lack > 0:
            yield {"appendDimension": {"sheetId": sheet.id, "dimension": dimension, "length": lack}}
    sheet = replace(sheet, rows=max(rows, sheet.rows), columns=max(columns, sheet.columns))
    width = page.width if owner.is_edited else sheet.columns

    for chart_id in sheet.own_charts:
        yield {"deleteEmbeddedObject": {"objectId": chart_id}}
    for merge in sheet.merges:
        if merge.get("startColumnIndex", 0) < width:
            yield {"unmergeCells": {"range": {**merge, "sheetId": sheet.id}}}
    yield from _push_aside(sheet.id, page, grid)
    yield from _erase(sheet, page, grid, width)


def _erase(sheet: Sheet, page: Page, grid: Grid, width: int) -> Iterator[Json]:
    kept = {
        cell: (r, c)
        for r, row in enumerate(page.rows)
        for c, cell in enumerate(row)
        if isinstance(cell, Kept)
    }
    # In a column that stays the instructor's, formats and dropdowns may run on below the last student.
    theirs = {cell.column for cell, (_, column) in kept.items() if cell.column == column}
    usual: list[str | None] = ["userEnteredValue" if c in theirs else _OWN_FIELDS for c in range(width)]
    fields = [list(usual) for _ in range(max(len(page.rows), len(grid)))]
    # A kept cell that stays where it is goes untouched. One that moves leaves nothing behind.
    for cell, place in kept.items():
        if cell == place or _cell_at(grid, cell):
            row = fields[cell.row]
            row += [None] * (cell.column + 1 - len(row))
            row[cell.column] = None if cell == place else WHOLE_CELL
    areas = list(boxes(fields))
    if len(fields) < sheet.rows:
        areas += [(box._replace(top=len(fields), bottom=sheet.rows), names) for box, names in boxes([usual])]
    for box, names in areas:
        yield {"updateCells": {"range": box.on(sheet.id), "fields": names}}


def _push_aside(sheet_id: int, page: Page, grid: Grid) -> Iterator[Json]:
    """A widening page must not cover what no read could show: notes, and formulas that give nothing."""
    shown = max(
        (c + 1 for row in grid for c, cell in enumerate(row) if cell.get("formattedValue")), default=0
    )
    kept = (cell.column + 1 for row in page.rows for cell in row if isinstance(cell, Kept))
    start, end = max([shown, *kept]), page.width
    if any("userEnteredValue" in cell or "note" in cell for row in grid for cell in row[start:end]):
        yield {"insertDimension": {"range": _lines(sheet_id, "COLUMNS", start, end)}}


def _cell_at(grid: Grid, place: Kept) -> Json:
    row = grid[place.row] if place.row < len(grid) else []
    return row[place.column] if place.column < len(row) else {}


def _contents(sheet_id: int, page: Page, grid: Grid) -> Iterator[Json]:
    own = [[cell if isinstance(cell, Cell) else None for cell in row] for row in page.rows]
    # Fills are a layer of their own, or bands of colour would cut every column into short runs.
    for box, style in boxes([unfilled(cell.style) if cell else None for cell in row] for row in own):
        yield _repeat(box.on(sheet_id), cell_format(style), "userEnteredFormat")
    for box, fill in boxes([cell.style.fill if cell else None for cell in row] for row in own):
        background = {"backgroundColorStyle": colour(fill)}
        yield _repeat(box.on(sheet_id), background, "userEnteredFormat.backgroundColorStyle")

    for box, _ in boxes([cell is not None for cell in row] for row in own):
        rows = (row[box.left : box.right] for row in own[box.top : box.bottom])
        values = [[entered(cell.value) for cell in row if cell] for row in rows]
        yield _update(sheet_id, box, values, "userEnteredValue")

    carried = {
        (r, c): moved(_cell_at(grid, cell), cell.row, r - cell.row, c - cell.column)
        for r, row in enumerate(page.rows)
        for c, cell in enumerate(row)
        if isinstance(cell, Kept) and cell != (r, c)
    }
    if carried:
        for box, _ in boxes([(r, c) in carried for c in range(len(row))] for r, row in enumerate(own)):
            cells = [[carried[r, c] for c in range(box.left, box.right)] for r in range(box.top, box.bottom)]
            yield _update(sheet_id, box, cells, WHOLE_CELL)

    noted = ((r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if "note" in cell)
    places = page.note_moves(noted)
    notes: dict[Place, Json] = {place: {} for place in places}
    notes |= {to: {"note": grid[r][c]["note"]} for (r, c), to in places.items()}
    for (r, c), note in notes.items():
        if note or (r, c) not in carried:
            yield _update(sheet_id, Box(r, r + 1, c, c + 1), [[note]], "note")


def _layout(sheet_id: int, page: Page) -> Iterator[Json]:
    spans = _spans(page)
    view: Json = {"frozenRowCount": page.frozen_rows, "hideGridlines": not page.gridlines}
    if spans:
        # Google refuses a merge across the edge of a filter or of frozen columns.
        view["frozenColumnCount"] = 0
        yield {"clearBasicFilter": {"sheetId": sheet_id}}
    properties = {"sheetId": sheet_id, "gridProperties": view}
    fields = ",".join(f"gridProperties.{name}" for name in view)
    yield {"updateSheetProperties": {"properties": properties, "fields": fields}}
    for box in spans:
        yield {"mergeCells": {"range": box.on(sheet_id), "mergeType": "MERGE_ALL"}}

    yield {"autoResizeDimensions": {"dimensions": _lines(sheet_id, "ROWS", 0, max(1, len(page.rows)))}}
    heights = [page.heights.get(row) for row in range(max(page.heights, default=-1) + 1)]
    for dimension, sizes in (("COLUMNS", page.widths), ("ROWS", heights)):
        for box, size in boxes([sizes]):
            lines = _lines(sheet_id, dimension, box.left, box.right)
            change = {"range": lines, "properties": {"pixelSize": size}, "fields": "pixelSize"}
            yield {"updateDimensionProperties": change}

    rules: list[tuple[Strip, Json]] = [
        (strip, {"condition": {"type": "BOOLEAN"}}) for strip in page.checkboxes
    ]
    for dropdown in page.dropdowns:
        if choices := [{"userEnteredValue": choice} for choice in dropdown.choices if _is_plain(choice)]:
            rule = {"condition": {"type": "ONE_OF_LIST", "values": choices}, "showCustomUi": True}
            rules.append((dropdown.cells, rule))
    for strip, rule in rules:
        if strip.rows:
            cells = strip_range(sheet_id, strip)
            yield {"setDataValidation": {"range": cells, "rule": rule, "filteredRowsIncluded": True}}

    # Google answers a chart of nothing with a server error.
    yield from (add_chart(sheet_id, c) for c in page.charts if c.series and len(c.domain.rows) > 1)


def _is_plain(choice: str) -> bool:
    """A choice is parsed as if typed, and a list may not hold a formula."""
    return bool(choice) and not choice.startswith(("=", "+"))


def _lines(sheet_id: int, dimension: str, start: int, end: int) -> Json:
    return {"sheetId": sheet_id, "dimension": dimension, "startIndex": start, "endIndex": end}


def _repeat(cells: Json, cell_format: Json, fields: str) -> Json:
    return {"repeatCell": {"range": cells, "cell": {"userEnteredFormat": cell_format}, "fields": fields}}


def _update(sheet_id: int, box: Box, cells: Grid, fields: str) -> Json:
    rows = [{"values": row} for row in cells]
    return {"updateCells": {"range": box.on(sheet_id), "rows": rows, "fields": fields}}
