"""A table that formbot and the instructor share: some columns are formbot's, the rest are theirs."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import partial

from formbot.workbook.base import Tab

# How far down a header may be pushed by titles typed above it.
HEADER_DEPTH = 30


@dataclass(frozen=True)
class Grid:
    tab: Tab
    header_line: int = -1  # -1 if there is no header
    columns: Mapping[str, int] = field(default_factory=dict)  # formbot's, where they still exist

    @property
    def width(self) -> int:
        return max(self.tab.width, *map(len, self.tab.rows), 0)

    @property
    def shape(self) -> tuple[bool, list[str]]:
        """Changes when the header or a column is deleted, so that the damage is mended or explained."""
        return self.header_line < 0, sorted(self.columns)

    def lines(self) -> list[int]:
        """The rows under the header that hold anything; an unticked box is nothing."""
        below = range(self.header_line + 1, len(self.tab.rows))
        return [n for n in below if any(cell.strip() not in ("", "FALSE") for cell in self.tab.rows[n])]

    def text(self, line: int, name: str) -> str:
        row, column = self.tab.rows[line], self.columns.get(name)
        text = row[column].strip() if column is not None and column < len(row) else ""
        return "" if text == "=" else text  # a formula that has no result yet

    def place(self, line: int, name: str) -> str:
        return self.tab.place(line, self.columns.get(name, 0))

    def has_additions(self, line: int) -> bool:
        """Whether the instructor put anything in this row, in a column of their own."""
        ours = self.columns.values()
        return any(cell.strip() for column, cell in enumerate(self.tab.rows[line]) if column not in ours)


def read_grid(
    tab: Tab | None, titles: Mapping[str, str], usual: Mapping[str, Container[str]] | None = None
) -> Grid:
    """Find formbot's columns by their `titles`, wherever they have been moved.

    Where the instructor has used a title again or deleted the header, a column is known by its `usual` cells.
    """
    tab, usual = tab or Tab("", []), usual or {}
    headers = [[cell.strip().casefold() for cell in row] for row in tab.rows[:HEADER_DEPTH]]
    found = [sum(title.casefold() in cells for title in titles.values()) for cells in headers]
    line = found.index(max(found)) if any(found) else -1

    def likeness(name: str, column: int) -> int:
        cells = (row[column].strip() for row in tab.rows[line + 1 :] if column < len(row))
        return sum(1 if text in usual.get(name, ()) else -1 for text in cells if text)

    columns: dict[str, int] = {}
    headless = range(Grid(tab).width + 1) if line < 0 and usual and Grid(tab).lines() else ()
    for name, title in titles.items():
        if line >= 0:
            choices = [column for column, cell in enumerate(headers[line]) if cell == title.casefold()]
        else:
            choices = [c for c in headless if c not in columns.values() and likeness(name, c) >= 0]
        if choices:
            columns[name] = max(choices, key=partial(likeness, name)) if len(choices) > 1 else choices[0]
    return Grid(tab, line, columns)
