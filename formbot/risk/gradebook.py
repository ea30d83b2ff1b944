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
from formbot.people.class_list import ClassList, read_class_list
from formbot.risk import titles
from formbot.risk.cells import EXCUSED, days, is_blank, read_marks
from formbot.text import vocabulary
from formbot.text.table import Table, parse_number
from formbot.workbook.base import Tab

GRADESCOPE = re.compile(r"(.+) (max points|submission time|lateness h m s)")


class NameAndId(NamedTuple):
    name: str
    id: str


@dataclass(frozen=True)
class GradebookColumn:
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

    def of(self, rows: Sequence[int]) -> "GradebookColumn":
        cells = [self.cells[row] for row in rows]
        return replace(self, cells=cells, values=self.values[list(rows)], excused=self.excused[list(rows)])


@dataclass(frozen=True)
class Gradebook:
    title: str
    students: list[NameAndId]
    columns: list[GradebookColumn]

    def of(self, rows: Sequence[int]) -> "Gradebook":
        return Gradebook(self.title, [self.students[row] for row in rows], [c.of(rows) for c in self.columns])

    def named(self, title: str) -> list[GradebookColumn]:
        """The columns that `title` means: as it is written if there is one, or else more loosely."""
        for simplify in titles.FORMS:
            wanted = simplify(title.strip())
            if found := [column for column in self.columns if simplify(column.title) == wanted]:
                return [column for column in found if not column.repeat] or found
        return []


def read_gradebook(tab: Tab) -> Gradebook:
    listed = read_class_list(tab)
    table, people = listed.table, _students(listed)
    rows: dict[tuple[str, ...] | int, tuple[NameAndId, list[str]]] = {}
    for n, (name, id) in people.items():
        row = table.rows[n]
        marks = [cell for cell in row if cell[:1].isdigit()]
        if fold(name or id or row[0]) or marks:  # any other row is a remark, like Canvas's "Manual Posting"
            # A student who is listed once for each section is still one student.
            key = (name, id, *marks) if id else n
            rows[key] = NameAndId(name, id or name or f"Row {table.lines[n] + 1}"), row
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
    maxima = _maxima([row for n, row in enumerate(table.rows) if n not in people]) or [""] * len(table.header)
    return Gradebook(tab.title, list(students), _columns(table, body, maxima, listed.identity))


def _students(listed: ClassList) -> dict[int, NameAndId]:
    """By row. The id may be empty."""
    table, students = listed.table, {}
    # Where there is no id, a row's number still tells namesakes apart.
    numbers = [index for index, title in enumerate(table.header) if vocabulary.ROW_NUMBER.equals(title)]
    for n, record in listed.records.items():
        known_as = (*record.ids, *record.emails, *(table.rows[n][index] for index in numbers))
        students[n] = NameAndId(record.name, next((id for id in known_as if id != record.name), ""))

    # Max and Min are names too. In a list of names alone, only their place can tell.
    has_ids, rows = any(student.id for student in students.values()), list(students)
    places = {"max": rows if has_ids else rows[:1], "min": rows if has_ids else rows[-2:]}
    return {
        n: student
        for n, student in students.items()
        if all(student) or n not in places.get(fold(student.name or student.id or table.rows[n][0]), ())
    }


def _maxima(others: Sequence[list[str]]) -> list[str] | None:
    """Of the rows that are not students, the one that says what each mark is out of."""
    for row in reversed(others):
        if any(vocabulary.POINTS_POSSIBLE.equals(cell) or fold(cell) == "max" for cell in row):
            return row
    return None


def _columns(
    table: Table, body: Sequence[list[str]], maxima: list[str], identity: set[int]
) -> list[GradebookColumn]:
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
        column = GradebookColumn(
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


def _lateness(marks: GradebookColumn, place: str, cells: list[str]) -> GradebookColumn:
    # Gradescope calls work that never came in 00:00:00 late.
    values = np.where(np.isnan(marks.values), np.nan, [days(cell) for cell in cells])
    shown = ["" if np.isnan(value) else f"{value:.1f}" for value in values]
    title = f"{marks.title} days late"
    return GradebookColumn(
        title, place, shown, "numbers", values, marks.excused, assignment=True, lateness=True
    )
