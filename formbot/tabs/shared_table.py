"""Rewrite a table that the instructor also writes in, leaving what is theirs in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from formbot.tabs.layout import HEADER, fit_heights
from formbot.text.grid import Grid
from formbot.workbook.page import Cell, Kept, Page, Strip


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]  # formbot's; any other cell comes along from `line`
    line: int | None = None  # where the row is now


@dataclass(frozen=True)
class Heading:
    title: str
    width: int


class SharedTable:
    def __init__(self, role: str, grid: Grid, columns: Mapping[str, Heading]) -> None:
        self.grid, self.columns = grid, columns
        # Columns never shift past the instructor's, whose formulas may point at them.
        only_ours = grid.width <= len(grid.columns) and grid.header_line <= 0
        self.at = {} if only_ours and columns.keys() != grid.columns.keys() else dict(grid.columns)
        start = grid.width if self.at or not only_ours else 0
        self.at |= {name: n for n, name in enumerate((c for c in columns if c not in self.at), start)}
        self.width = max(grid.width, max(self.at.values()) + 1)
        # Where each column's cells are now. One that formbot no longer needs is emptied.
        self.origin = {column: column for column in range(grid.width) if column not in grid.columns.values()}
        self.origin |= {self.at[name]: grid.columns[name] for name in columns.keys() & grid.columns.keys()}
        self.top = max(0, grid.header_line)
        self.page = Page(role, widths=[0] * self.width, frozen_rows=self.top + 1)
        for name, column in columns.items():
            self.page.widths[self.at[name]] = column.width

    def fill(self, rows: Sequence[Row], spare: Sequence[Row] = ()) -> Page:
        """`spare` rows go underneath. Totals among them never rise, and sink as far as the table grows."""
        page, grid = self.page, self.grid
        header = {name: Cell(column.title, HEADER) for name, column in self.columns.items()}
        above = [Row({}, line) for line in range(self.top)]
        above.append(Row(header, grid.header_line if grid.header_line >= 0 else None))
        spare = sorted(spare, key=lambda row: row.line or 0)
        for row in (*above, *rows, *(row for row in spare if row.cells)):
            self._add(row)
        end = max((row.line or 0 for row in (*rows, *spare) if row.cells), default=0)
        growth = max(0, len(page.rows) - 1 - end) if end else 0
        for row in spare:
            if not row.cells:
                page.rows += [[] for _ in range(len(page.rows), (row.line or 0) + growth)]
                self._add(row)
        # A row that goes may have notes, which must not end up beside someone else.
        gone = [line for line in grid.lines() if line not in page.moves]
        page.moves |= {line: to for to, line in enumerate(gone, max(len(page.rows), len(grid.tab.rows)))}
        return fit_heights(page)

    def strip(self, name: str, rows: range) -> Strip:
        """Part of a column; `rows` counts from the first under the header."""
        return Strip(self.at[name], range(self.top + 1 + rows.start, self.top + 1 + rows.stop))

    def _add(self, row: Row) -> None:
        if row.line is not None:
            self.page.moves[row.line] = len(self.page.rows)
        cells: list[Cell | Kept] = [
            Kept(row.line, self.origin[column]) if row.line is not None and column in self.origin else Cell()
            for column in range(self.width)
        ]
        for name in row.cells.keys() & self.columns.keys():
            cells[self.at[name]] = row.cells[name]
        self.page.rows.append(cells)
