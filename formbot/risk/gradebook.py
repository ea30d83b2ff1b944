"""A gradebook as Canvas, Moodle or Gradescope exports it, or as an instructor types it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from formbot.model.arrays import Bools, Floats
from formbot.model.errors import FormbotError
from formbot.model.limits import MAX_STUDENTS
from formbot.model.words import fold
from formbot.risk import titles
from formbot.risk.cells import EXCUSED, days, is_blank, read_marks
from formbot.text.table import Table, parse_number, read_table
from formbot.workbook.base import Tab

FULL_NAME = ("Name", "Student name", "Full name", "Name of student", "Student", "Nom")
FIRST_NAME = ("First name", "Given name", "Forename", "First", "Vorname", "Prénom", "Nombre")
LAST_NAME = ("Last name", "Surname", "Family name", "Last", "Nachname", "Nom de famille", "Apellido(s)")
IDS = ("SIS User ID", "Student ID", "ID number", "Student number", "SID", "ID")
CONTACTS = ("Email", "Email address", "SIS Login ID", "Username")
MAXIMUM_ROW = re.compile(r"points possible|possible points|out of|max(imum)? (points|marks?|score)|max")
OTHER_ROW = re.compile(
    r"(class |overall )?(average|mean|median|totals?)|avg|min(imum)?|maximum|st(andar)?d ?dev\w*|count"
    r"|(high|low)est( marks?| scores?)?|weight(ing|s)?|due( date)?"
)
TEST_STUDENT = ("test student", "student test")
GRADESCOPE = re.compile(r"(.+) (max points|submission time|lateness h m s)")


class Student(NamedTuple):
    name: str
    id: str


@dataclass(frozen=True)
class Column:
    title: str
    place: str
    cells: list[str]
    written_as: str  # see cells.read_marks
    values: Floats
    excused: Bools
    out_of: float | None = None
    assignment: bool = False  # the export says so, whatever its title suggests
    computed: bool = False  # the export says that it is a total
    identifies: bool = False
    lateness: bool = False
    repeat: bool = False  # Moodle can show one mark as points, a percentage and a letter

    @cached_property
    def filled(self) -> Bools:
        if self.written_as != "text":
            return ~np.isnan(self.values) | self.excused
        return np.array([not is_blank(cell) for cell in self.cells], bool)

    def of(self, rows: Sequence[int]) -> "Column":
        cells = [self.cells[row] for row in rows]
        return replace(self, cells=cells, values=self.values[list(rows)], excused=self.excused[list(rows)])


@dataclass(frozen=True)
class Gradebook:
    title: str
    students: list[Student]
    columns: list[Column]

    def of(self, rows: Sequence[int]) -> "Gradebook":
        return Gradebook(self.title, [self.students[row] for row in rows], [c.of(rows) for c in self.columns])

    def named(self, title: str) -> list[Column]:
        """The columns that `title` means: as it is written if there is one, or else more loosely."""
        for simplify in titles.FORMS:
            wanted = simplify(title.strip())
            if found := [column for column in self.columns if simplify(column.title) == wanted]:
                return [column for column in found if not column.repeat] or found
        return []


def read_gradebook(tab: Tab) -> Gradebook:
    table = read_table(tab)
    names, ids = _identity_columns(table)
    maxima = [""] * len(table.header)
    rows: dict[tuple[str, ...] | int, tuple[Student, list[str]]] = {}
    for line, row in zip(table.lines, table.rows, strict=True):
        name = " ".join(" ".join(row[index] for index in names).split())
        known_as = next((row[index] for index in ids if row[index]), "")
        label = fold(name or known_as or row[0])
        marks = [cell for cell in row if cell[:1].isdigit()]
        in_full = name and known_as  # then even "Max" or "Mean" is a student
        if not in_full and MAXIMUM_ROW.fullmatch(label) and (label != "max" or ids or not rows):
            maxima = row
        elif label in TEST_STUDENT or (not in_full and OTHER_ROW.fullmatch(label)):
            continue
        elif label or marks:  # a row with neither is a remark, such as Canvas's "Manual Posting"
            # A student who is listed once for each section is still one student.
            key = (name, known_as, *marks) if known_as else line
            rows[key] = Student(name, known_as or name or f"Row {line + 1}"), row
    if not rows:
        raise FormbotError("There are no students here.", "Export the gradebook again.", tab.title)
    if len(rows) > MAX_STUDENTS:
        raise FormbotError(f"There are more than {MAX_STUDENTS:,} students.", "Split the class.", tab.title)
    students, body = zip(*rows.values(), strict=True)
    if len(set(students)) <= len(students) / 2:
        raise FormbotError(
            "Most students are on several rows.",
            "Export the gradebook with a row per student and a column per mark.",
            tab.title,
        )
    return Gradebook(tab.title, list(students), _columns(table, body, maxima, {*names, *ids}))


def _identity_columns(table: Table) -> tuple[list[int], list[int]]:
    """The columns that make up a name, and those that may give an id, best first."""
    keys = [titles.key(title) for title in table.header]

    def find(*known: str) -> list[int]:
        return [keys.index(key) for key in map(titles.key, known) if key in keys]

    first, last, full = find(*FIRST_NAME)[:1], find(*LAST_NAME)[:1], find(*FULL_NAME)[:1]
    # "Name" may be either half, beside "Surname" or "First name".
    names = [*(first or full), *(last or (full if first else []))]
    if len(names) == 2 and full and full[0] in names:
        whole, part = table.column(full[0]), table.column((first or last)[0])
        names = full if all(some in cell for some, cell in zip(part, whole, strict=True)) else names
    others = [
        index
        for index, title in enumerate(table.header)
        if titles.IDENTIFIER.search(words := titles.words(title))
        and not (re.search("name|mail|phone|mobile|downloaded", words) or titles.COURSEWORK.search(words))
        and index not in names
        and titles.plain(title) == title
        and len(set(table.column(index))) > 0.9 * len(table.rows) - 3
    ]
    found = names, [*find(*IDS), *others, *find(*CONTACTS)]
    if not any(found) and table.rows:
        # In another language, the first column is still the one that tells students apart.
        cells = table.column(0)
        if len(set(cells)) > 0.9 * len(cells) and (
            read_marks(cells)[0] == "text" or all(cell.isdigit() and len(cell) > 4 for cell in cells)
        ):
            return [], [0]
    return found


def _columns(table: Table, body: Sequence[list[str]], maxima: list[str], identity: set[int]) -> list[Column]:
    cells = [list(column) for column in zip(*body, strict=True)]
    folded = [fold(title) for title in table.header]
    places = {title: index for index, title in enumerate(folded)}
    canvas = "(read only)" in maxima or fold(maxima[0]) == "points possible"
    # Canvas writes N/A for work that was not set for that student.
    excuses = EXCUSED | {"n a"} if canvas else EXCUSED
    columns = []
    for index, title in enumerate(table.header):
        if not title or ((extra := GRADESCOPE.fullmatch(folded[index])) and extra[1] in places):
            continue
        most = places.get(f"{folded[index]} max points")
        out_of = parse_number(maxima[index] if most is None else max(cells[most])) or titles.out_of(title)
        moodle = titles.MOODLE.search(title)
        activity = bool(moodle) and ": " in title
        better = titles.MOODLE_FORMS[: titles.MOODLE_FORMS.index(fold(moodle[1]))] if moodle else ()
        excusing = {cell for cell in set(cells[index]) if fold(cell) in excuses}
        column = Column(
            title,
            table.place(None, index),
            cells[index],
            *read_marks(cells[index]),
            excused=np.array([cell in excusing for cell in cells[index]]),
            out_of=out_of,
            assignment=activity or most is not None or (canvas and out_of is not None),
            computed=bool(moodle) and not activity and "total" in folded[index].split(),
            identifies=index in identity,
            repeat=any(fold(f"{titles.plain(title)} {form}") in places for form in better),
        )
        columns.append(column)
        if (late := places.get(f"{folded[index]} lateness h m s")) is not None:
            columns.append(_lateness(column, table.place(None, late), cells[late]))
    return columns


def _lateness(marks: Column, place: str, cells: list[str]) -> Column:
    # Gradescope calls work that never came in 00:00:00 late.
    values = np.where(np.isnan(marks.values), np.nan, [days(cell) for cell in cells])
    shown = ["" if np.isnan(value) else f"{value:.1f}" for value in values]
    title = f"{marks.title} days late"
    return Column(title, place, shown, "numbers", values, marks.excused, assignment=True, lateness=True)
