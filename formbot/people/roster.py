"""The class list: a plain list, or an export from Canvas, Moodle, Blackboard or Classroom."""

import re
from collections import Counter

from formbot.model.classroom import Use
from formbot.model.errors import FormbotError
from formbot.model.words import fold
from formbot.people.identity import Record, detect_identity, is_filler
from formbot.people.names import email_key, is_placeholder
from formbot.people.sections import SECTION_NAME, is_section_title
from formbot.text import vocabulary
from formbot.text.columns import read_columns
from formbot.text.cues import Cue
from formbot.text.options import pieces
from formbot.text.table import EMAIL, HEADER_SEARCH, Table, read_table
from formbot.workbook.base import Tab

# The ids that students know come first. Canvas's own "ID" is one that they have never seen.
_IDS = ("SIS User ID", "user_id", "Student ID", "ID number", "SID", "SIS Login ID", "login_id", "Username")
_HEADERS = (
    *_IDS,
    "Name",
    "Student",
    "Student name",
    "Full name",
    "First name",
    "Email",
    "Email address",
    "ID",
)
_HEADER_WORDS = (
    vocabulary.NAME
    | vocabulary.FIRST_NAME
    | vocabulary.LAST_NAME
    | vocabulary.EMAIL
    | vocabulary.ID
    | vocabulary.PERSON
)
_STAFF = Cue("""
    teacher*, instructor*, ta, teaching assistant, tutor, observer, designer, grader, manager
""")
_OUT = Cue("dropped, withdrawn, withdrew, deleted, waitlist*, wait list*, not enrolled, unenrolled")


def read_roster(tab: Tab) -> list[Record]:
    """Nothing if the tab is empty or only a header."""
    table = read_table(tab, _HEADERS)
    # A first line such as "student01" or "student@example.edu" is already a student.
    has_header = any(_HEADER_WORDS.within(cell) and not re.search(r"[@\d]", cell) for cell in table.header)
    records = _exported(table) if has_header else _plain(tab)
    students = [r for r in records if (r.name_key or r.handles) and not is_filler(r)]
    if table.rows and not students and not any(map(is_filler, records)):
        raise FormbotError(
            "The roster has no column of names, emails or ids.",
            'Head one column "Name", "Email" or "ID".',
            table.place(None, 0),
        )
    return students


def _exported(table: Table) -> list[Record]:
    columns = [c for c in read_columns(table) if c.index < HEADER_SEARCH]
    uses = {index: guess.use for index, guess in detect_identity(columns).items()}
    known_ids = [index for name in _IDS if (index := table.find(name)) is not None]
    ids = list(dict.fromkeys(known_ids + [index for index, use in uses.items() if use is Use.ID]))
    if table.find("SIS User ID", "user_id") is not None:
        ids = known_ids if any(row[index] for index in known_ids for row in table.rows) else ids
    emails = [index for index, use in uses.items() if use is Use.EMAIL]
    parts = [i for wanted in (Use.FIRST_NAME, Use.LAST_NAME) for i, use in uses.items() if use is wanted]
    whole = [index for index, use in uses.items() if use is Use.NAME]
    names = parts if len(parts) == 2 else whole or parts
    sections = [c.index for c in columns if is_section_title(c.header)]
    role = table.find("Role", "Roles")
    status = table.find("Status", "Enrollment status", "Enrolment status", "Registration status")
    groups = _section_groups(table)
    if not (ids or emails or names):
        names = [c.index for c in columns[:1] if _HEADER_WORDS.within(c.header)]
    return [
        Record(
            place=table.place(n, 0),
            name=" ".join(" ".join(row[index] for index in names).split()),
            emails=tuple(row[index] for index in emails if email_key(row[index])),
            ids=tuple(row[i] for i in ids if not is_placeholder(row[i]) and "@" not in row[i]),
            section=row[sections[0]] if sections else groups[n],
            roster=dict(zip(table.header, row, strict=True)),
        )
        for n, row in enumerate(table.rows)
        if (role is None or not _STAFF.within(row[role])) and (status is None or not _OUT.within(row[status]))
    ]


def _section_groups(table: Table) -> list[str]:
    """Moodle's Groups holds sections and earlier teams alike, so only "Lab A" and its kind count."""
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
        return records[1:]
    return records
