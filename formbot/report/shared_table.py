"""Rewrite a table that the instructor also writes in, leaving what is theirs in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from formbot.intake.grid import Grid
from formbot.report.layout import HEADER, fit_heights
from formbot.workbook.page import Cell, Kept, Page, Strip


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]  # formbot's; any other cell comes along from `line`
    line: int | None = None  # where the row is now


@dataclass(frozen=True)
class Column:
    title: str
    width: int


class SharedTable:
    def __init__(self, role: str, grid: Grid, columns: Mapping[str, Column]) -> None:
        self.grid, self.columns = grid, columns
        width = grid.width
        # Columns never shift past the instructor's, whose formulas may point at them.
        untouched = width <= len(grid.columns) and columns.keys() != grid.columns.keys()
        self.at = {} if untouched and grid.header_line <= 0 else dict(grid.columns)
        self.width = width if self.at or not untouched else 0
        for name in columns:
            if name not in self.at:
                self.at[name], self.width = self.width, self.width + 1
        self.top = max(0, grid.header_line)
        self.page = Page(role, widths=[0] * self.width, frozen_rows=self.top + 1)
        for name, column in columns.items():
            self.page.widths[self.at[name]] = column.width

    def fill(self, rows: Sequence[Row], spare: Sequence[Row] = ()) -> Page:
        """`spare` rows go underneath, and no higher than they were, so that totals keep their ranges."""
        page, grid = self.page, self.grid
        page.rows = [self._cells(Row({}, line)) for line in range(self.top)]
        header = {name: Cell(column.title, HEADER) for name, column in self.columns.items()}
        page.rows.append(self._cells(Row(header, grid.header_line if grid.header_line >= 0 else None)))
        page.rows += map(self._cells, rows)
        for row in sorted(spare, key=lambda row: row.line or 0):
            if not row.cells:
                page.rows += [[] for _ in range(len(page.rows), row.line or 0)]
            page.rows.append(self._cells(row))
        return fit_heights(page)

    def strip(self, name: str, rows: range) -> Strip:
        """Part of a column; `rows` counts from the first under the header."""
        return Strip(self.at[name], range(self.top + 1 + rows.start, self.top + 1 + rows.stop))

    def _cells(self, row: Row) -> list[Cell | Kept]:
        # A column of formbot's may have moved; any other is where it was.
        origin = {column: self.grid.columns.get(name) for name, column in self.at.items()}
        cells: list[Cell | Kept] = []
        for column in range(self.width):
            source = origin.get(column, column)
            cells.append(Cell() if row.line is None or source is None else Kept(row.line, source))
        for name, cell in row.cells.items():
            if name in self.at:
                cells[self.at[name]] = cell
        return cells
