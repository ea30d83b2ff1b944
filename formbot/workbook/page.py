"""A tab to be written: cells, formats and charts, in terms that Google and Excel share.

Rows and columns count from 0, and sizes are in pixels.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Value = str | int | float | bool | None
Place = tuple[int, int]  # row, column


@dataclass(frozen=True)
class Style:
    bold: bool = False
    italic: bool = False
    size: int = 10
    colour: str | None = None  # RRGGBB
    fill: str | None = None
    wrap: bool = False
    align: Literal["left", "center", "right"] | None = None
    number: str | None = None  # "0.00", "0%", or "@" to keep what is typed as text


class Cell(NamedTuple):
    """A string is always written as text, never as a formula, number or date."""

    value: Value = None
    style: Style = Style()
    span: int = 1  # columns merged, this one included


class Kept(NamedTuple):
    """The instructor's own cell, now at this place in the same tab, with its format and note.

    Relative references within the tab shift with the move, as they do in a sort.
    """

    row: int
    column: int


@dataclass(frozen=True)
class Strip:
    """A run of cells down one column."""

    column: int
    rows: range


@dataclass(frozen=True)
class Dropdown:
    cells: Strip
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Chart:
    """A chart of cells on its own page. The first cell of each strip is its header.

    Blank cells are gaps, so a scatter chart gives each series its own rows.
    """

    kind: Literal["column", "bar", "line", "scatter"]
    title: str
    domain: Strip
    series: tuple[Strip, ...]
    anchor: Place
    domain_title: str = ""
    value_title: str = ""
    width: int = 600
    height: int = 320


@dataclass
class Page:
    """Replaces, in place, the tab marked with `role`. If there is none, one is made and marked."""

    role: str  # also the title of a new tab, unless that is taken
    rows: list[list[Cell | Kept]] = field(default_factory=list)
    widths: list[int] = field(default_factory=list)
    heights: dict[int, int] = field(default_factory=dict)  # merged rows do not fit themselves
    frozen_rows: int = 0
    hidden: bool = False
    gridlines: bool = True
    dropdowns: list[Dropdown] = field(default_factory=list)
    checkboxes: list[Strip] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    moves: dict[int, int] = field(default_factory=dict)  # where each row of a shared table goes

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    def note_moves(self, noted: Iterable[Place]) -> dict[Place, Place]:
        """Where the notes on formbot's own cells go. Those on kept cells travel with them."""
        kept = {cell for row in self.rows for cell in row if isinstance(cell, Kept)}
        width = self.width
        return {
            (row, column): (self.moves[row], column)
            for row, column in noted
            if self.moves.get(row, row) != row and column < width and (row, column) not in kept
        }
