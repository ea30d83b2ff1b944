"""The students of any table with a row for each, such as a roster or a gradebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from formbot.model.classroom import Use
from formbot.model.words import fold
from formbot.people.identity import Record, is_filler, own_columns
from formbot.people.names import email_key, is_placeholder
from formbot.text import vocabulary
from formbot.text.columns import Column, read_columns
from formbot.text.cues import words_of
from formbot.text.table import Table, read_table
from formbot.workbook.base import Tab

# The ids that students know come first. Canvas's own "ID" is one that they have never seen.
_IDS = ("SIS User ID", "user_id", "Student ID", "ID number", "SID", "SIS Login ID", "login_id", "Username")
_NAMES = vocabulary.NAME | vocabulary.FIRST_NAME | vocabulary.LAST_NAME
_HEADERS = (*_IDS, *_NAMES.phrases, "Student", "Student name", "Full name", "Email", "Email address", "ID")
_HEADER_WORDS = _NAMES | vocabulary.EMAIL | vocabulary.ID | vocabulary.PERSON
_SPELT_OUT = {"first": "First name", "last": "Last name"}
_ID_TITLE = re.compile(r"\bid\b|(?:\b(?:no|nr|num|number|code)|nummer)$")
# A number, a letter grade, a time or a date.
_MARK = re.compile(r"-?\d{1,3}(?:[.,]\d+)? ?(?:%|/ ?\d+)?|[A-F][+-]?|.*\d:\d\d.*|\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class ClassList:
    table: Table
    has_known_header: bool
    identity: set[int]  # the columns that only say who a student is
    records: dict[int, Record]  # by row of the table, without rows such as "Average"; some may be nameless


def read_class_list(tab: Tab) -> ClassList:
    table = _find_table(tab)
    header = [_SPELT_OUT.get(fold(title), title) for title in table.header]
    columns = read_columns(replace(table, header=header))
    # "Matrices" is no matriculation number, and "Name that graph" is no name.
    candidates = [column for column in columns if not _holds_marks(column)]
    uses = {column: use for column, use in own_columns(columns).items() if column in candidates}
    titled = [column for column in candidates if _is_known_title(column.header)]
    if not titled:
        uses = _by_looks([column for column in candidates if column.index < 3]) | uses
    elif not uses and titled[0] is columns[0]:
        uses = {titled[0]: Use.NAME}

    names, ids = _name_columns(uses), _id_columns(table, uses)
    emails = [column.index for column, use in uses.items() if use is Use.EMAIL]
    records = {}
    for n, row in enumerate(table.rows):
        record = Record(
            place=table.place(n, 0),
            name=" ".join(" ".join(row[index] for index in names).split()),
            emails=tuple(row[index] for index in emails if email_key(row[index])),
            ids=tuple(row[i] for i in ids if not is_placeholder(row[i]) and "@" not in row[i]),
        )
        # "Average" may stand in any column.
        labelled = record if record.name or record.handles else replace(record, name=next(filter(None, row)))
        if not is_filler(labelled):
            records[n] = record
    identity = {*ids, *(column.index for column in uses)}
    return ClassList(table, any(map(_is_known_title, table.header)), identity, records)


def _find_table(tab: Tab) -> Table:
    table = read_table(tab, _HEADERS)
    # A row found by a cell such as "Student" or "Email" is no header if its cells recur below it.
    recurs = any(title and title in table.column(index) for index, title in enumerate(table.header))
    return read_table(tab) if recurs else table


def _is_known_title(title: str) -> bool:
    """A first line such as "student01" or "student@example.edu" is already a student."""
    return _HEADER_WORDS.within(title) and not re.search(r"[@\d]", title)


def _holds_marks(column: Column) -> bool:
    if _HEADER_WORDS.equals(column.question) or _ID_TITLE.search(words_of(column.question)):
        return False
    return column.share(_MARK.fullmatch) > 0.5


def _holds_single_names(column: Column) -> bool:
    """Under "Student", one word is an id, as on a form. With a capital, it serves as a name too."""
    return vocabulary.PERSON.equals(column.question) and column.share(_is_single_name) > 0.5


def _is_single_name(cell: str) -> bool:
    return cell.isalpha() and not cell.islower() and not cell.isupper()


def _by_looks(columns: Sequence[Column]) -> dict[Column, Use]:
    """For a language that formbot does not know: the columns in which students differ."""
    uses: dict[Column, Use] = {}
    for column in columns:
        if column.share(re.compile(r"\d").search) < 0.5:
            if len(column.answers) > min(20, len(column.cells) / 2):
                uses[column] = Use.LAST_NAME if Use.FIRST_NAME in uses.values() else Use.FIRST_NAME
        elif column.is_distinct and column.share(re.compile(r"\d{5}|[^\W\d]").search) > 0.9:
            uses[column] = Use.ID
    return uses


def _name_columns(uses: dict[Column, Use]) -> list[int]:
    first, last, whole = (
        next((column for column, use in uses.items() if use is wanted), None)
        for wanted in (Use.FIRST_NAME, Use.LAST_NAME, Use.NAME)
    )
    if not (first and last):
        only = whole or first or last or next(filter(_holds_single_names, uses), None)
        return [only.index] if only else []
    # Beside "Surname", "Name" may be the first name or the whole.
    for one, other in ((first, last), (last, first)):
        if all(part in cell for cell, part in zip(one.cells, other.cells, strict=True)):
            return [one.index]
    return [first.index, last.index]


def _id_columns(table: Table, uses: dict[Column, Use]) -> list[int]:
    """The best first."""
    known = [index for title in _IDS if (index := table.find(title)) is not None]
    is_canvas = table.find("SIS User ID", "user_id") is not None
    if is_canvas and any(row[index] for index in known for row in table.rows):
        return known
    others = sorted((column for column, use in uses.items() if use is Use.ID), key=_holds_single_names)
    return list(dict.fromkeys(known + [column.index for column in others]))
