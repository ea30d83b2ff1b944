"""The Questions tab: formbot's reading of each question, beside the instructor's."""

from collections.abc import Sequence

from formbot.model.classroom import Question, Use
from formbot.tabs.layout import HINT, WRAPPED
from formbot.tabs.settings import TYPED
from formbot.tabs.shared_table import Heading, Row, SharedTable
from formbot.text.grid import Grid, read_grid
from formbot.workbook.base import Tab
from formbot.workbook.page import Cell, Dropdown, Page

CHOSEN = ("Use as", "Weight", "Options in order")
WIDTHS = {
    "Question": 420,
    "Detected as": 145,
    "Use as": 145,
    "Weight": 65,
    "Options in order": 190,
    "Read as": 360,
}


def questions_grid(tab: Tab | None) -> Grid:
    return read_grid(tab, {title: title for title in WIDTHS})


def choices(grid: Grid) -> list[list[str]]:
    """The questions on which the instructor has overruled formbot, and how."""
    rows = ([grid.text(line, column) for column in ("Question", *CHOSEN)] for line in grid.lines())
    return sorted(row for row in rows if any(row[1:]))


def questions_page(grid: Grid, questions: Sequence[Question]) -> Page:
    lines = {grid.text(line, "Question"): line for line in reversed(grid.lines())}
    rows = []
    for question in questions:
        line = lines.get(question.title)
        style = HINT if question.use is Use.IGNORE else WRAPPED
        cells = {
            "Question": Cell(question.title, style),
            "Detected as": Cell(question.detected.value, style),
            "Read as": Cell(question.reading, HINT),
        }
        cells |= {c: Cell(None if line is None else grid.text(line, c) or None, TYPED) for c in CHOSEN}
        rows.append(Row(cells, line))
    used = {row.line for row in rows}
    spare = [
        Row({}, line)
        for line in grid.lines()
        if line not in used and (grid.has_additions(line) or any(grid.text(line, c) for c in CHOSEN))
    ]
    table = SharedTable("Questions", grid, {title: Heading(title, width) for title, width in WIDTHS.items()})
    table.page.dropdowns = [
        Dropdown(table.strip("Use as", range(len(rows))), tuple(use.value for use in Use))
    ]
    return table.fill(rows, spare)
