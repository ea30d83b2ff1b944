"""A table that formbot and the instructor share: some columns are formbot's, the rest are theirs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from formbot.intake.table import fold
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

    def lines(self) -> list[int]:
        """The rows under the header that hold anything; an unticked box is nothing."""
        below = range(self.header_line + 1, len(self.tab.rows))
        return [n for n in below if any(cell.strip() not in ("", "FALSE") for cell in self.tab.rows[n])]

    def text(self, line: int, name: str) -> str:
        row, column = self.tab.rows[line], self.columns.get(name)
        return row[column].strip() if column is not None and column < len(row) else ""

    def place(self, line: int, name: str) -> str:
        return self.tab.place(line, self.columns.get(name, 0))

    def has_additions(self, line: int) -> bool:
        """Whether the instructor put anything in this row, in a column of their own."""
        ours = self.columns.values()
        return any(cell.strip() for column, cell in enumerate(self.tab.rows[line]) if column not in ours)


def read_grid(tab: Tab | None, titles: Mapping[str, str]) -> Grid:
    """Find formbot's columns by their `titles`, wherever they have been moved."""
    best = Grid(tab or Tab("", []))
    for line, row in enumerate(best.tab.rows[:HEADER_DEPTH]):
        cells = [fold(cell) for cell in row]
        columns = {name: cells.index(fold(title)) for name, title in titles.items() if fold(title) in cells}
        if len(columns) > len(best.columns):
            best = Grid(best.tab, line, columns)
    return best
