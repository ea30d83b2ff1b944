"""A list of teams as an instructor types one: with no header, a team's name only once, or a column each."""

import re
from dataclasses import replace

from formbot.layouts.layout import Layout, field, read_as, rebuilt
from formbot.model.words import fold
from formbot.people.members import is_team_title, looks_like_person
from formbot.text import vocabulary
from formbot.text.table import Table

_WORDS = vocabulary.table("members")
_TITLES = vocabulary.NAME | vocabulary.EMAIL | vocabulary.ID | vocabulary.PERSON | vocabulary.TIMESTAMP


def read_list(table: Table) -> Layout | None:
    found = _by_column(table) or _headless(table) or _named_once(table)
    done = "Read each student with their team."
    return Layout(found, (read_as(table, "a list of teams", done),)) if found else None


def _is_a_team(cell: str) -> bool:
    """Such as "Team 3" or "Group Red"."""
    words = fold(cell).split()
    return 1 < len(words) < 4 and _WORDS["team"].equals(words[0]) and not is_team_title(cell)


def _by_column(table: Table) -> Table | None:
    titles = list(filter(None, table.header))
    cells = [
        (row, n) for n in range(len(table.header)) for row in range(len(table.rows)) if table.rows[row][n]
    ]
    if len(titles) < 2 or not cells or not all(map(_is_a_team, titles)):
        return None
    if not all(table.header[n] and looks_like_person(table.rows[row][n]) for row, n in cells):
        return None

    def origin(row: int | None, column: int) -> tuple[int, int]:
        line, team = cells[row or 0]
        return table.locate(None if row is None or column else line, team)

    rows = [[table.rows[row][n], table.header[n]] for row, n in cells]
    return Table(table.tab, ["Name", "Team"], rows, table.header_line, list(range(len(rows))), origin)


def _headless(table: Table) -> Table | None:
    """The first line is a student already if it has a person and a team, like every other."""
    rows = [table.header, *table.rows]
    if len(rows) < 4 or any(_TITLES.within(cell) and not re.search(r"[@\d]", cell) for cell in table.header):
        return None
    columns = [list(cells) for cells in zip(*rows, strict=True)]
    header = []
    for cells in columns:
        is_shared = cells[0] in cells[1:] and 1 < len(set(cells)) <= 0.6 * len(cells)
        if "Team" not in header and (is_shared or all(map(_is_a_team, cells))):
            header.append("Team")
        elif cells[0] and all(map(looks_like_person, filter(None, cells))):
            is_id = any(map(str.isdigit, cells[0]))
            header.append("Email" if "@" in cells[0] else "ID" if is_id else "Name")
        else:
            return None
    if "Team" not in header or len(header) < 2:
        return None
    if len(names := [n for n, title in enumerate(header) if title == "Name"]) > 1:
        is_split = len(names) == 2 and not any(" " in table.header[n] for n in names)
        for number, n in enumerate(names):
            header[n] = ("First name", "Last name")[number] if is_split else f"Member {number + 1}"
    return replace(table, header=header, rows=rows, lines=[table.header_line, *table.lines])


def _named_once(table: Table) -> Table | None:
    """Merged cells leave a team's name beside its first member alone."""
    index = next((n for n, title in enumerate(table.header) if is_team_title(title)), None)
    if index is None or len(table.rows) < 4 or not table.rows[0][index]:
        return None
    if not all(_TITLES.within(title) for n, title in enumerate(table.header) if title and n != index):
        return None
    names = list(filter(None, table.column(index)))
    is_blocked = 1 < len(set(names)) == len(names) <= len(table.rows) / 2
    if not is_blocked or any(map(vocabulary.TIMESTAMP.equals, table.header)):
        return None
    fields = [field(table, n) for n in range(len(table.header))]
    cells = fields[index].cells
    for row in range(1, len(cells)):
        cells[row] = cells[row] or cells[row - 1]
    rows = [n for n, row in enumerate(table.rows) if any(row[:index] + row[index + 1 :])]
    return rebuilt(table, fields, rows)
