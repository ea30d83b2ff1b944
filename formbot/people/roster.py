"""The roster: a plain list, or an export from Canvas, Moodle, Blackboard or Classroom."""

import re
from collections import Counter
from dataclasses import replace

from formbot.model.errors import FormbotError
from formbot.model.words import fold
from formbot.people.class_list import ClassList, read_class_list
from formbot.people.identity import Record, is_filler
from formbot.people.sections import SECTION_NAME, is_section_title
from formbot.text import vocabulary
from formbot.text.options import pieces
from formbot.text.table import EMAIL, HEADER_SEARCH, Table
from formbot.workbook.base import Tab


def read_roster(tab: Tab) -> list[Record]:
    """Nothing if the tab is empty or only a header."""
    listed = read_class_list(tab)
    records = _enrolled(listed) if listed.has_known_header else _plain(tab)
    students = [record for record in records if record.name_key or record.handles]
    if listed.records and not students:
        raise FormbotError(
            "The roster has no column of names, emails or ids.",
            'Head one column "Name", "Email" or "ID".',
            listed.table.place(None, 0),
        )
    return students


def _enrolled(listed: ClassList) -> list[Record]:
    table = listed.table
    role = table.find("Role", "Roles")
    status = table.find("Status", "Enrollment status", "Enrolment status", "Registration status")
    sections = _sections(table)
    return [
        replace(listed.records[n], section=sections[n], roster=dict(zip(table.header, row, strict=True)))
        for n, row in enumerate(table.rows)
        if n in listed.records
        and (role is None or not vocabulary.STAFF.within(row[role]))
        and (status is None or not vocabulary.DROPPED.within(row[status]))
    ]


def _sections(table: Table) -> list[str]:
    for column, title in enumerate(table.header[:HEADER_SEARCH]):
        if is_section_title(title):
            return table.column(column)
    # Moodle's Groups holds sections and earlier teams alike, so only "Lab A" and its kind count.
    index = table.find("Groups", "Group")
    cells = [""] * len(table.rows) if index is None else table.column(index)
    found = [next(filter(SECTION_NAME.fullmatch, pieces(cell)), "") for cell in cells]
    return found if 2 * sum(map(bool, found)) > len(found) else [""] * len(found)


def _plain(tab: Tab) -> list[Record]:
    """A list with no header, whose cells are told apart by their looks."""
    records = []
    rows = [(line, [cell.strip() for cell in row if cell.strip()]) for line, row in enumerate(tab.rows)]
    rows = [(line, cells) for line, cells in rows if cells]
    counts = Counter(cell for _, cells in rows for cell in cells[1:])
    for line, cells in rows:
        emails = tuple(found[0] for cell in cells if (found := EMAIL.search(cell[:200])))
        rest = [re.sub(r"\S*@\S*", "", cell[:200]).strip() for cell in cells]
        ids = tuple(cell for cell in rest if re.fullmatch(r"\S*\d\S*", cell) and counts[cell] < 2)
        name = " ".join([cell for cell in rest if fold(cell) and not any(map(str.isdigit, cell))][:2])
        records.append(Record(tab.place(line, 0), name, emails, ids))
    # A title is the line at the top that lacks what all the others have.
    if len(records) > 2 and not records[0].handles and all(record.handles for record in records[1:]):
        del records[0]
    return [record for record in records if not is_filler(record)]
