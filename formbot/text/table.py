"""A tab as a header and its rows, wherever they start."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from formbot.model.errors import FormbotError
from formbot.model.limits import MAX_COLUMNS
from formbot.model.words import fold
from formbot.text import vocabulary
from formbot.workbook.base import Tab

HEADER_SEARCH = 30  # filled rows
EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?", re.I)
_THOUSANDS = re.compile(r"[-+]?\d{1,3}([,. '’])\d{3}(?:(?:\1\d{3})+|(?=(?!\1)[.,])|(?<=[ '’]\d{3}))")


@dataclass(frozen=True)
class Table:
    """Trimmed cells, every row as wide as the header, with no empty rows."""

    tab: Tab
    header: list[str]
    rows: list[list[str]]
    header_line: int
    lines: list[int]  # each row's index in the tab
    # Where a cell of a rearranged table is in the tab: its line and column, from the arguments of `place`.
    origin: Callable[[int | None, int], tuple[int, int]] | None = None

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def find(self, *names: str) -> int | None:
        """The first column headed by one of `names`, whatever its case, accents or spacing."""
        folded = [fold(title) for title in self.header]
        return next((folded.index(fold(name)) for name in names if fold(name) in folded), None)

    def place(self, row: int | None, column: int) -> str:
        """The address of a cell, or of the column's header if `row` is None."""
        return self.tab.place(*self.locate(row, column))

    def locate(self, row: int | None, column: int) -> tuple[int, int]:
        if self.origin:
            return self.origin(row, column)
        return self.header_line if row is None else self.lines[row], column


def read_table(tab: Tab, expect: Sequence[str] = ()) -> Table:
    """The header is the row with most of the `expect`ed names, or else the first that is no title.

    Columns keep their places, empty or not, so that an index is also an address.
    """
    filled = {line: cells for line, row in enumerate(tab.rows) if (cells := trimmed(row))}
    if not filled:
        return Table(tab, [], [], 0, [])
    width = max(map(len, filled.values()))
    if width > MAX_COLUMNS:
        raise FormbotError(
            f"There are {width:,} columns, and formbot takes at most {MAX_COLUMNS}.",
            "Delete the columns that are not needed.",
            tab.title,
        )
    start = _header_line(dict(list(filled.items())[:HEADER_SEARCH]), expect)
    # Two exports pasted together repeat the header.
    lines = [line for line, cells in filled.items() if line > start and cells != filled[start]]
    header, *rows = (filled[line] + [""] * (width - len(filled[line])) for line in (start, *lines))
    return Table(tab, header, rows, start, lines)


def trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip().strip("\ufeff\u200b") for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _header_line(top: dict[int, list[str]], expect: Sequence[str]) -> int:
    wanted = {fold(name) for name in expect}
    hits = {line: len(wanted.intersection(map(fold, cells))) for line, cells in top.items() if wanted}
    sizes = {line: sum(map(bool, cells)) for line, cells in top.items()}
    if any(hits.values()):
        first = min(line for line in hits if hits[line])
        # A lone word above the header may be a title: "Projects", then "Project, Min, Max".
        return max(hits, key=hits.__getitem__) if sizes[first] == 1 else first
    widest = max(sizes.values())
    above = None
    for line, cells in top.items():
        is_data = any(EMAIL.fullmatch(cell) or _DATE.match(cell) for cell in cells)
        set_apart = is_data or line + 1 not in top or any(cell.endswith(":") for cell in cells[:1])
        is_title = sizes[line] < widest and (2 * sizes[line] <= widest or (sizes[line] <= 3 and set_apart))
        if not is_title and not cells[0].lower().startswith("sep="):
            return above if is_data and above is not None else line
        above = line if sizes[line] > 1 and not is_data else above
    return min(top)


def parse_number(text: str) -> float | None:
    """A finite number as any locale types it. A lone comma is a decimal comma, and 85% is 85."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip().removesuffix("%").strip()
    if len(text) > 40:
        return None
    if grouped := _THOUSANDS.match(text):
        text = text.replace(grouped[1], "")
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None


def is_yes(text: str) -> bool | None:
    """A tick or a typed answer; None if it is neither yes nor no. Sheets shows TRUE in its locale."""
    if vocabulary.TICKED.equals(text):
        return True
    if vocabulary.UNTICKED.equals(text):
        return False
    return True if text in ("✓", "✔") else None
