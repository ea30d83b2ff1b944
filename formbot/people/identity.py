"""The columns that say who answered and when, and what they say of each response."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from formbot.model.classroom import Use
from formbot.model.words import fold
from formbot.people.names import email_key, id_key, is_placeholder, name_key
from formbot.text import vocabulary
from formbot.text.columns import Column, Guess
from formbot.text.direction import AVOID, WANT
from formbot.text.table import Table, parse_number
from formbot.text.timestamps import parse_timestamp, read_timestamps

_NOT_STUDENTS = vocabulary.TEST_STUDENT | vocabulary.POINTS_POSSIBLE | vocabulary.SUMMARY
_ANOTHERS_EMAIL = re.compile(r"\b(?:advis[eo]r|supervisor|mentor|sponsor|parent|guardian)(?: ?s)? e ?mail")


@dataclass(frozen=True)
class Record:
    """One response, or one row of the roster."""

    place: str
    name: str = ""
    emails: tuple[str, ...] = ()  # as typed, the main one first
    ids: tuple[str, ...] = ()
    section: str = ""
    row: int | None = None  # among the responses
    time: datetime | None = None
    digest: str = ""  # of the answers, GPA aside
    filled: int = 0
    roster: Mapping[str, str] = field(default_factory=dict)
    reinstated: bool = False

    @cached_property
    def handles(self) -> list[str]:
        return [f"email:{email_key(e)}" for e in self.emails] + [f"id:{id_key(i)}" for i in self.ids]

    @cached_property
    def name_key(self) -> str:
        return name_key(self.name)


def is_filler(record: Record) -> bool:
    """Whether a row is one that exports add: "Points Possible", "Total", an LMS's test student."""
    label = record.name or "".join(record.ids[:1])
    is_listed = record.row is None
    if "_previewuser" in record.name.lower() or (is_listed and vocabulary.TEST_STUDENT.equals(label)):
        return True
    if record.time or record.emails:
        return False
    in_full = record.name and record.ids
    return _NOT_STUDENTS.equals(label) or (vocabulary.SUMMARY_OR_NAME.equals(label) and not in_full)


def detect_identity(columns: Sequence[Column]) -> dict[int, Guess]:
    found: dict[int, Use] = {}
    for column in columns:
        use = _own_use(column, is_first=column is columns[0])
        if use and (use in (Use.EMAIL, Use.ID) or use not in found.values()):
            found[column.index] = use
    uses = {use: index for index, use in found.items()}
    if Use.NAME in uses and (Use.FIRST_NAME in uses) != (Use.LAST_NAME in uses):
        # Beside "Prénom", "Nom" is the last name; beside "Apellidos", "Nombre" is the first.
        name = next(column for column in columns if column.index == uses[Use.NAME])
        if not vocabulary.FULL_NAME.within(name.header):
            found[name.index] = Use.LAST_NAME if Use.FIRST_NAME in uses else Use.FIRST_NAME
    spare = [column for column in columns if column.index not in found and not column.row]
    if Use.ID not in uses:
        found |= {column.index: Use.ID for column in [c for c in spare[:2] if _holds_ids(c)][:1]}
    if not uses.keys() & {Use.NAME, Use.FIRST_NAME, Use.LAST_NAME}:
        spare = [column for column in spare if column.index not in found]
        names = [c for c in spare if vocabulary.NICKNAME.within(c.header) and c.is_distinct]
        names += [c for c in spare[:1] if c.index <= 3 and _holds_names(c)]
        found |= {column.index: Use.NAME for column in names[:1]}
    elif uses.keys() & {Use.NAME, Use.FIRST_NAME, Use.LAST_NAME} == {Use.LAST_NAME}:
        found |= {
            c.index: Use.FIRST_NAME for c in [c for c in spare if vocabulary.NICKNAME.within(c.header)][:1]
        }
    return {index: Guess(use) for index, use in found.items()}


def _own_use(column: Column, *, is_first: bool) -> Use | None:
    header = column.header
    question = column.question
    if column.row:
        return None
    if vocabulary.TIMESTAMP.equals(header) or (is_first and column.share(_is_moment) > 0.8):
        return Use.TIMESTAMP
    if vocabulary.OTHERS.within(question) and (
        not vocabulary.OWN.within(question) or WANT.within(question) or AVOID.within(question)
    ):
        return None
    if column.share(email_key) > 0.6 or (not column.answers and vocabulary.EMAIL.within(question)):
        someone_else = vocabulary.OTHER_NAME.within(question) and not vocabulary.EMAIL.within(question)
        someone_else |= bool(_ANOTHERS_EMAIL.search(fold(question)))
        asks_for_others = vocabulary.TEAMMATE.within(question) and not vocabulary.EMAIL.within(question)
        repeats = column.answered > 8 and not column.is_distinct
        return None if someone_else or asks_for_others or repeats else Use.EMAIL
    if column.answered > 8 and len(column.answers) < 0.3 * column.answered and not _asks_name_part(question):
        return None
    if vocabulary.OTHER_ACCOUNT.within(question) or vocabulary.NICKNAME.within(question):
        return None
    about_a_thing = vocabulary.OTHER_NAME.within(question) and not vocabulary.OWN.within(question)
    if vocabulary.ID.within(question) and not vocabulary.FULL_NAME.within(question):
        return Use.ID if is_first or not about_a_thing else None
    if about_a_thing or column.share(lambda answer: len(answer.split()) > 7) > 0.5:
        return None
    first, last = vocabulary.FIRST_NAME.within(question), vocabulary.LAST_NAME.within(question)
    if first != last and not vocabulary.FULL_NAME.within(question):
        return Use.FIRST_NAME if first else Use.LAST_NAME
    if first or vocabulary.NAME.within(question):
        # "Name (first)"
        rest = fold(header.partition("(")[2])
        return {"first": Use.FIRST_NAME, "last": Use.LAST_NAME}.get(rest, Use.NAME)
    if vocabulary.PERSON.equals(question):
        return Use.NAME if column.share(lambda answer: " " in answer) > 0.5 else Use.ID
    return None


def _asks_name_part(question: str) -> bool:
    return (
        vocabulary.FIRST_NAME.within(question)
        or vocabulary.LAST_NAME.within(question)
        or vocabulary.NAME.equals(question)
    )


def _is_moment(answer: str) -> bool:
    has_date = parse_number(answer) is None and (parse_timestamp(answer) or parse_timestamp(answer, True))
    return bool(has_date) and answer.count(":") + answer.count(".") > 0


def _is_everyones_own(column: Column) -> bool:
    is_aside = any(cue.within(column.header) for cue in (vocabulary.OTHER_ACCOUNT, vocabulary.OTHERS))
    nearly_all = column.answered >= max(4, 0.9 * len(column.cells))
    return nearly_all and not is_aside and len(column.answers) >= 0.85 * column.answered


def _holds_ids(column: Column) -> bool:
    """Whatever the institution calls them: codes of five to nine digits. Phone numbers are longer."""
    return (
        _is_everyones_own(column)
        and column.share(re.compile(r"[A-Za-z]{0,4}-?\d{5,9}[A-Za-z]?").fullmatch) > 0.9
    )


def _holds_names(column: Column) -> bool:
    """For a language that formbot does not know: everyone's own two to four capitalised words."""

    def is_name(answer: str) -> bool:
        parts = answer.split()
        return 1 < len(parts) < 5 and all(
            p[0].isalpha() and not p[0].islower() for p in (parts[0], parts[-1])
        )

    return (
        _is_everyones_own(column) and column.share(is_name) > 0.8 and column.share(lambda a: "," in a) < 0.2
    )


def is_collected(column: Column) -> bool:
    """Whether Forms itself took the address. It puts it straight after the timestamp."""
    return column.index <= 2 and vocabulary.COLLECTED_EMAIL.equals(column.header)


def read_records(
    table: Table, by_use: Mapping[Use, Sequence[Column]], others: Sequence[Column]
) -> list[Record]:
    """A record for each row. `others` are the columns whose answers tell anonymous responses apart."""

    def cells(row: int, *uses: Use) -> list[str]:
        return [cell for use in uses for column in by_use.get(use, ()) if (cell := column.cells[row])]

    times = read_timestamps(cell for column in by_use.get(Use.TIMESTAMP, ()) for cell in column.cells)
    # Letters and digits alone, so that neither separators nor decimal commas matter.
    bare = {cell: _bare(cell) for column in others for cell in set(column.cells)}
    records = []
    for row in range(len(table.rows)):
        parts = cells(row, Use.NAME)[:1] or cells(row, Use.FIRST_NAME, Use.LAST_NAME)
        typed = [cell for cell in cells(row, Use.ID) if not is_placeholder(cell)]
        answers = [bare[cell] for column in others if (cell := column.cells[row])]
        records.append(
            Record(
                place=table.place(row, 0),
                name=" ".join(" ".join(parts).split()) if any(map(_is_name, parts)) else "",
                emails=tuple(cell for cell in cells(row, Use.EMAIL) if email_key(cell)),
                ids=tuple(typed),
                section=next(iter(cells(row, Use.SECTION)), ""),
                row=row,
                time=next((times[cell] for cell in cells(row, Use.TIMESTAMP) if cell in times), None),
                digest=hashlib.sha256("|".join(answers).encode()).hexdigest()[:16],
                filled=len(answers),
            )
        )
    return records


def _is_name(text: str) -> bool:
    return text in ("Nan", "Na", "Nil", "Null") or bool(fold(text) and not vocabulary.NO_ANSWER.equals(text))


def _bare(cell: str) -> str:
    number = parse_number(cell)
    return fold(cell).replace(" ", "") if number is None else f"{number:g}"
