"""What students may see: by default, teams, names, projects and meeting times."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from formbot.delivery.public_names import public_name
from formbot.model.errors import FormbotError
from formbot.model.state import Delivery
from formbot.model.words import fold, listed
from formbot.tabs.kind import TEXT
from formbot.tabs.layout import width_for
from formbot.tabs.responses import looks_like_responses
from formbot.tabs.results import Results
from formbot.tabs.shared_table import Heading, Row, SharedTable
from formbot.tabs.teams import names_someone
from formbot.text.grid import Grid, read_grid
from formbot.workbook.base import Snapshot
from formbot.workbook.page import Cell, Page

COLUMNS = ("Team", "Name", "Project", "Meets")


def public_table(results: Results) -> list[list[str]]:
    """Header first: the columns that the instructor chose, or else those that are always safe."""
    problem, rows = results.evaluation.problem, results.rows
    students = {student.key: student for student in problem.classroom.students}
    cells = [row.cells | {"Name": public_name(students[row.key])} for row in results.placed]
    theirs = _instructors_columns(rows.grid)
    columns = _chosen(problem.settings.columns, [*cells[0], *theirs])
    for row, placed in zip(cells, results.placed, strict=True):
        line = rows.line_of.get(placed.key)
        typed = dict(enumerate([] if line is None else rows.grid.tab.rows[line]))
        row |= {title: typed.get(theirs[title], "").strip() for title in columns if title not in row}
    known_by = [column for column in ("Name", "Email", "ID") if column in columns]
    nameless = [row["ID"] for row in cells if not any(row[column] for column in known_by)]
    if nameless and known_by:
        who = "the students" if len(nameless) == len(cells) else listed(nameless)
        raise FormbotError(
            f"There is no name for {who}, and an id or an address made from one is not published unasked.",
            "Add a roster with their names, or type the names into Teams. Or, in Settings, name Email or ID "
            'under "Publish columns".',
        )
    columns = [column for column in columns if any(row[column] for row in cells)]
    return [columns, *([row[column] for column in columns] for row in cells)]


def _instructors_columns(grid: Grid) -> dict[str, int]:
    header = grid.tab.rows[grid.header_line] if grid.header_line >= 0 else []
    return {
        title.strip(): n for n, title in enumerate(header) if title.strip() and n not in grid.columns.values()
    }


def _chosen(typed: str, offered: Sequence[str]) -> list[str]:
    """Team comes first, whether or not it was named."""
    titles = {fold(title): title for title in reversed(offered)}
    wanted = [title.strip() for title in re.split("[,;]", typed) if title.strip()] or list(COLUMNS)
    if unknown := [f'"{title}"' for title in wanted if fold(title) not in titles]:
        remedy = f'In "Publish columns", choose from: {", ".join(titles.values())}.'
        raise FormbotError(f"Teams has no column {listed(unknown)}.", remedy, "Settings")
    return list(dict.fromkeys(["Team", *(titles[fold(title)] for title in wanted)]))


def public_page(delivery: Delivery, destination: Snapshot) -> Page:
    if any(tab.role not in (None, "Teams") or looks_like_responses(tab) for tab in destination.tabs):
        raise FormbotError(
            "That workbook holds a class's answers or formbot's working tabs, which students must not see.",
            "Publish to a separate, empty one.",
        )
    header, *body = table = delivery.rows
    grid = read_grid(
        destination.marked("Teams"), {column: column for column in (*COLUMNS, *delivery.columns)}
    )
    students = [dict(zip(header, row, strict=True)) for row in body]
    identifying = [column for column in ("Name", "Email", "ID") if column in header]
    lines = _lines_of(grid, students, [column for column in identifying if column in grid.columns])
    rows = [
        Row({column: Cell(text, TEXT) for column, text in student.items()}, lines.get(index))
        for index, student in enumerate(students)
    ]
    teamless = {column: Cell(None, TEXT) for column in header if column not in identifying}
    # A row that names no student is a total or a remark, and not formbot's.
    others = {*grid.lines()} - {*lines.values()}
    spare = [Row(teamless, line) for line in others if grid.text(line, "Team") and names_someone(grid, line)]
    columns = {texts[0]: Heading(texts[0], width_for(texts, 90, 480)) for texts in zip(*table, strict=True)}
    return SharedTable(grid, columns, rows, spare=spare, banded_by="Team").page("Teams")


def _lines_of(grid: Grid, students: Sequence[Mapping[str, str]], columns: Sequence[str]) -> dict[int, int]:
    """The row that each student already has, by position. Namesakes are told apart by their teams."""
    found: dict[int, int] = {}
    for compared in ([*columns, "Team"], columns):
        free: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for line in sorted({*grid.lines()} - {*found.values()}, reverse=True):
            free[tuple(grid.text(line, column) for column in compared)].append(line)
        for index, student in enumerate(students):
            lines = free[tuple(student.get(column, "").strip() for column in compared)]
            if lines and index not in found:
                found[index] = lines.pop()
    return found
