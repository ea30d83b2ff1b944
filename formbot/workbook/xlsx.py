"""Draw a page on an openpyxl worksheet."""

from copy import copy
from typing import Any

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.chart import BarChart, LineChart, Reference, ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.series_factory import SeriesFactory
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties

from formbot.workbook.base import column_letters
from formbot.workbook.formulas import shifted
from formbot.workbook.page import Cell, Chart, Kept, Page, Strip, Style

PIXELS_PER_CHARACTER = 7
POINTS_PER_PIXEL = 0.75
CENTIMETRES_PER_PIXEL = 2.54 / 96
SERIES_COLOURS = (
    *("2F6FB3", "E08E2B", "3F9B5C", "C8453B", "8561B5", "2BA3A8"),
    *("B5892F", "D16BA5", "6B7785", "1F3A5F", "9BB53F", "7A4A32"),
)


def draw(sheet: Any, page: Page, *, is_edited: bool) -> None:
    # On a tab that people edit, whatever lies to the right of the page is theirs.
    old = _clear(sheet, page.width if is_edited else None)
    looks: dict[Style, Any] = {}
    for row, cells in enumerate(page.rows, 1):
        for column, cell in enumerate(cells, 1):
            if isinstance(cell, Kept):
                if source := old.get((cell.row + 1, cell.column + 1)):
                    _carry(source, sheet.cell(row, column))
            elif cell != Cell():
                _fill(sheet.cell(row, column), cell, looks)
                if cell.span > 1:
                    sheet.merge_cells(None, row, column, row, column + cell.span - 1)
    if is_edited:
        _carry_notes(old, sheet, page)
    _lay_out(sheet, page)
    _add_lists(sheet, page)
    for chart in page.charts:
        row, column = chart.anchor
        sheet.add_chart(_chart(sheet, chart), f"{column_letters(column)}{row + 1}")


def _clear(sheet: Any, width: int | None) -> dict[tuple[int, int], Any]:
    """Empty the first `width` columns, or the whole sheet, and return the cells that were there."""
    for merged in list(sheet.merged_cells.ranges):
        if width is None or merged.min_col <= width:
            sheet.unmerge_cells(merged.coord)
    old = dict(sheet._cells)
    sheet._cells = {at: cell for at, cell in old.items() if width is not None and at[1] > width}
    sheet.row_dimensions.clear()
    if width is None:
        sheet._charts.clear()
    return old


def _fill(target: Any, cell: Cell, looks: dict[Style, Any]) -> None:
    style = cell.style
    if style in looks:
        # Setting each attribute costs far more than copying the finished look.
        target._style = copy(looks[style])
    else:
        target.font = Font("Arial", style.size, style.bold, style.italic, color=style.colour)
        target.alignment = Alignment(style.align, "center", wrap_text=style.wrap)
        target.number_format = style.number or "General"
        if style.fill:
            target.fill = PatternFill("solid", style.fill)
        looks[style] = copy(target._style)
    if isinstance(cell.value, str):
        target.value = ILLEGAL_CHARACTERS_RE.sub("", cell.value) or None
        target.data_type = "s"  # openpyxl would take "=1+1" for a formula
        if cell.value.startswith(("=", "+", "-", "@")):
            target.quotePrefix = True  # and so would Excel, once the cell is edited
    else:
        target.value = cell.value


def _carry(source: Any, target: Any) -> None:
    def moved(formula: str) -> str:
        return shifted(formula, source.row - 1, target.row - source.row, target.column - source.column)

    value = source.value
    if source.data_type == "f" and isinstance(value, str):
        value = moved(value)
    elif source.data_type == "f" and getattr(value, "ref", None) == source.coordinate:
        value = type(value)(target.coordinate, moved(value.text))  # a one-cell array formula
    target.hyperlink = copy(source.hyperlink)
    target.value, target.data_type = value, source.data_type
    target._style = copy(source._style)
    target.comment = copy(source.comment)


def _carry_notes(old: dict[tuple[int, int], Any], sheet: Any, page: Page) -> None:
    notes = {(row - 1, column - 1): cell.comment for (row, column), cell in old.items() if cell.comment}
    kept = {cell for row in page.rows for cell in row if isinstance(cell, Kept)}
    places = page.note_moves(notes)
    for place in notes.keys() - kept:
        row, column = places.get(place, place)
        sheet.cell(row + 1, column + 1).comment = copy(notes[place])


def _lay_out(sheet: Any, page: Page) -> None:
    for column, pixels in enumerate(page.widths):
        if pixels:
            sheet.column_dimensions[column_letters(column)].width = pixels / PIXELS_PER_CHARACTER
    for row, pixels in page.heights.items():
        sheet.row_dimensions[row + 1].height = pixels * POINTS_PER_PIXEL
    # Charts are placed by row, so rows must be as tall as they are in Google.
    sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = 21 * POINTS_PER_PIXEL, True
    sheet.freeze_panes = f"A{page.frozen_rows + 1}"
    sheet.sheet_state = "hidden" if page.hidden else "visible"
    sheet.sheet_view.showGridLines = page.gridlines
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.fitToHeight = 0


def _add_lists(sheet: Any, page: Page) -> None:
    lists = [(d.cells, d.choices) for d in page.dropdowns] + [(s, ("TRUE", "FALSE")) for s in page.checkboxes]
    # A dropdown in any other column is the instructor's own.
    ours = {strip.column + 1 for strip, _ in lists}
    rules = sheet.data_validations
    rules.dataValidation = [r for r in rules.dataValidation if any(s.min_col not in ours for s in r.sqref)]
    for strip, choices in lists:
        if strip.rows:
            letter = column_letters(strip.column)
            rule = DataValidation("list", f'"{",".join(choices)}"', allow_blank=True)
            rule.add(f"{letter}{strip.rows.start + 1}:{letter}{strip.rows.stop}")
            sheet.add_data_validation(rule)


def _chart(sheet: Any, chart: Chart) -> Any:
    def cells(strip: Strip, skip: int = 0) -> Reference:
        first = strip.rows.start + 1 + skip
        return Reference(sheet, strip.column + 1, first, strip.column + 1, strip.rows.stop)

    drawn: Any
    match chart.kind:
        case "line":
            drawn = LineChart()
        case "scatter":
            drawn = ScatterChart(scatterStyle="marker")
        case kind:
            drawn = BarChart(barDir="bar" if kind == "bar" else "col")
    for index, strip in enumerate(chart.series):
        across = cells(chart.domain, 1) if chart.kind == "scatter" else None
        series: Any = SeriesFactory(cells(strip), across, title_from_data=True)
        colour = SERIES_COLOURS[index % len(SERIES_COLOURS)]
        if chart.kind == "scatter":
            series.marker.symbol, series.marker.size = "circle", 8
            series.marker.graphicalProperties.solidFill = colour
            series.graphicalProperties.line.noFill = True
        elif chart.kind == "line":
            series.smooth = False
        series.graphicalProperties.solidFill = colour
        if chart.kind != "scatter":
            series.graphicalProperties.line.solidFill = colour
        drawn.series.append(series)
    if chart.kind != "scatter":
        drawn.set_categories(cells(chart.domain, 1))
    if chart.kind == "bar":
        drawn.x_axis.scaling.orientation = "maxMin"  # first row on top, as in the table
        drawn.y_axis.crosses = "max"
    drawn.title, drawn.varyColors, drawn.roundedCorners = chart.title, False, False
    drawn.x_axis.title, drawn.y_axis.title = chart.domain_title or None, chart.value_title or None
    # Excel hides the axes, and prints titles over the plot, unless told otherwise.
    for axis in (drawn.x_axis, drawn.y_axis):
        axis.delete, axis.tickLblPos = False, "nextTo" if chart.kind == "bar" else "low"
        if axis.majorGridlines:
            axis.majorGridlines = ChartLines(GraphicalProperties(ln=LineProperties(solidFill="DDE2E8")))
    for title in filter(None, (drawn.title, drawn.x_axis.title, drawn.y_axis.title)):
        title.overlay = False
        size = 1200 if title is drawn.title else 1000
        title.tx.rich.p[0].pPr.defRPr = CharacterProperties(sz=size, b=title is drawn.title)
    if len(chart.series) == 1:
        drawn.legend = None
    drawn.width, drawn.height = chart.width * CENTIMETRES_PER_PIXEL, chart.height * CENTIMETRES_PER_PIXEL
    return drawn
