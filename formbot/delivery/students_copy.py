"""What students may see: teams, names, projects and meeting times."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from formbot.model.classroom import Student
from formbot.model.errors import FormbotError
from formbot.model.words import listed
from formbot.tabs.layout import BAND, width_for
from formbot.tabs.responses import looks_like_responses
from formbot.tabs.shared_table import Heading, Row, SharedTable
from formbot.text.grid import read_grid
from formbot.workbook.base import Snapshot
from formbot.workbook.page import Cell, Page, Style

COLUMNS = ("Team", "Name", "Project", "Meets")


def public_table(rows: Sequence[Mapping[str, str]], students: Sequence[Student]) -> list[list[str]]:
    """Header first. An email stands in for a missing name, unless it gives away the student's id."""
    names = {student.label: _public_name(student) for student in students}
    if nameless := [label for label, name in names.items() if not name]:
        who = "the students" if len(nameless) == len(names) else listed(nameless)
        raise FormbotError(
            f"There is no name or email for {who}, and formbot never publishes student ids.",
            "Add a roster with their names (`formbot run --roster FILE`), or type the names into Teams.",
        )
    public = [{**row, "Name": names[row["ID"]]} for row in rows]
    columns = [column for column in COLUMNS if any(row[column] for row in public)]
    return [columns, *([row[column] for column in columns] for row in public)]


def _public_name(student: Student) -> str:
    """Some students type their id beside their name, and some addresses are made from it."""
    name, email, id = student.name, student.email, student.id.casefold()
    if number := max(re.findall(r"[1-9]\d{3,}", id), key=len, default=""):
        name = " ".join(word for word in name.split() if number not in word).strip(" ,;:-")
        email = "" if number in email else email
    return next((text for text in (name, email) if text and text.casefold().partition("@")[0] != id), "")


def public_page(table: list[list[str]], destination: Snapshot) -> Page:
    if any(tab.role not in (None, "Teams") or looks_like_responses(tab) for tab in destination.tabs):
        raise FormbotError(
            "That workbook holds a class's answers or formbot's working tabs, which students must not see.",
            "Publish to a separate, empty one.",
        )
    header, *body = table
    grid = read_grid(destination.marked("Teams"), {column: column for column in COLUMNS})
    lines: dict[str, list[int]] = defaultdict(list)
    for line in reversed(grid.lines()):
        lines[grid.text(line, "Name")].append(line)
    rows = []
    for band, (_, team) in enumerate(groupby(body, lambda row: row[0])):
        style = Style(fill=BAND if band % 2 else None, number="@")
        for row in team:
            cells = {column: Cell(text, style) for column, text in zip(header, row, strict=True)}
            rows.append(Row(cells, lines[row[1]].pop() if lines[row[1]] else None))
    teamless = {column: Cell() for column in COLUMNS if column != "Name"}
    spare = [Row(teamless, line) for left in lines.values() for line in left if grid.has_additions(line)]
    columns = {texts[0]: Heading(texts[0], width_for(texts, 90, 480)) for texts in zip(*table, strict=True)}
    return SharedTable("Teams", grid, columns).fill(rows, spare)
