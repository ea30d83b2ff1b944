"""A tab as a header and its rows, wherever they start."""

import re
import unicodedata
from dataclasses import dataclass

from formbot.workbook.base import Tab


@dataclass(frozen=True)
class Table:
    """Trimmed cells, every row as wide as the header, with no empty rows."""

    tab: Tab
    header: list[str]
    rows: list[list[str]]
    header_line: int
    lines: list[int]  # each row's index in the tab

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def find(self, *names: str) -> int | None:
        """The first column headed by one of `names`, whatever its case, accents or spacing."""
        folded = [fold(title) for title in self.header]
        return next((folded.index(fold(name)) for name in names if fold(name) in folded), None)

    def place(self, row: int | None, column: int) -> str:
        """The address of a cell, or of the column's header if `row` is None."""
        return self.tab.place(self.header_line if row is None else self.lines[row], column)


def read_table(tab: Tab) -> Table:
    filled = [
        (line, [cell.strip() for cell in row]) for line, row in enumerate(tab.rows) if "".join(row).strip()
    ]
    if not filled:
        return Table(tab, [], [], 0, [])
    width = max(len(row) for _, row in filled)
    header, *rows = (row + [""] * (width - len(row)) for _, row in filled)
    return Table(tab, header, rows, filled[0][0], [line for line, _ in filled[1:]])


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, for forgiving comparisons."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", plain.casefold()))
