"""What an adapter finds on a tab just before a write, and the changes that it is then to make."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from formbot.workbook.boxes import Box, Place
from formbot.workbook.page import Cell, Choices, Page, Style


class Look(NamedTuple):
    """As much of a cell's format as people use to mark it out. Black on white counts as no colours."""

    fill: str | None = None
    colour: str | None = None
    emphasis: frozenset[str] = frozenset()  # "bold", "italic", and others that formbot never uses


@dataclass(frozen=True)
class Additions:
    """What is on a shared tab besides its text."""

    # Whether a formula or name elsewhere points at the tab, or a chart, picture or the like is placed on it.
    is_anchored: bool = False
    noted: Set[Place] = frozenset()  # cells with a note, a link, a chip or rich text
    formulas: Mapping[Place, str] = field(default_factory=dict)  # empty where an array formula spills
    looks: Mapping[Place, Look] = field(default_factory=dict)
    lists: Sequence[tuple[Box, Choices]] = ()  # every validation; one that is not a list has no choices


@dataclass
class Changes:
    """To be made in this order. Whatever is not named here stays as it is."""

    unmerged: list[Box] = field(default_factory=list)
    wiped: int = 0  # so many columns lose their values, formats and lists
    values: dict[Place, Cell] = field(default_factory=dict)
    styles: dict[Place, Style] = field(default_factory=dict)
    tints: dict[Place, Style] = field(default_factory=dict)  # the fill and the colour alone
    lists: dict[Place, Choices] = field(default_factory=dict)  # no choices removes a list
    merged: list[Box] = field(default_factory=list)
    widths: dict[int, int] = field(default_factory=dict)
    heights: dict[int, int] = field(default_factory=dict)
    frozen_rows: int | None = None
    filter: Box | None = None  # the least that the tab's filter must cover

    def put(self, place: Place, cell: Cell) -> None:
        self.values[place], self.styles[place] = cell, cell.style
        if cell.choices:
            self.lists[place] = cell.choices


def redrawn(page: Page, merges: Sequence[Box], width: int) -> Changes:
    """The whole page, in place of the first `width` columns of a tab with these merges."""
    changes = Changes(
        unmerged=[merge for merge in merges if merge.left < width],
        wiped=width,
        widths=dict(enumerate(page.widths)),
        heights=page.heights,
        frozen_rows=page.frozen_rows,
    )
    for row, cells in enumerate(page.rows):
        for column, cell in enumerate(cells):
            changes.put((row, column), cell)
            if cell.span > 1:
                changes.merged.append(Box(row, row + 1, column, column + cell.span))
    for dropdown in page.dropdowns:
        changes.lists |= dict.fromkeys(dropdown.cells.box.places(), dropdown.choices)
    return changes


def points_at(formulas: str, title: str) -> bool:
    """Whether the formulas name that tab, even in the text given to INDIRECT."""
    spellings = "|".join(map(re.escape, {title, title.replace("'", "''")}))
    return re.search(rf"(?:{spellings})'?!", formulas, re.IGNORECASE) is not None
