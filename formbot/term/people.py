"""Recognise students from run to run, although their identifiers change."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import count

from formbot.intake.classroom import Classroom, Student
from formbot.term.state import Person

# The surest identifier is tried first, so a namesake cannot take someone's place.
SUREST_FIRST = ("email", "id", "", "name")
CORRECTABLE = {"Name": "name", "Email": "email", "Section": "section"}


def recognise(
    students: Sequence[Student], people: Mapping[str, Person], placed: Container[str]
) -> dict[int, str]:
    """The stored key of each student who has one, by position."""
    owners: dict[str, list[str]] = {}
    for key in sorted(people, key=lambda key: key not in placed):
        for alias in people[key].aliases:
            owners.setdefault(alias, []).append(key)
    claims = [
        (key not in placed, _sureness(alias), index, key)
        for index, student in enumerate(students)
        for alias in student.aliases
        for key in owners.get(alias, ())
        if not _contradicts(alias, student, people[key])
    ]
    keys: dict[int, str] = {}
    taken = set()
    for *_, index, key in sorted(claims, key=lambda claim: (claim[1] == len(SUREST_FIRST) - 1, *claim)):
        if index not in keys and key not in taken:
            keys[index] = key
            taken.add(key)
    return keys


def _sureness(alias: str) -> int:
    kind = alias.partition(":")[0]
    return SUREST_FIRST.index(kind if kind in SUREST_FIRST else "")


def _contradicts(alias: str, student: Student, person: Person) -> bool:
    """A shared name proves nothing between two people whose emails and ids all differ."""
    if not alias.startswith("name:"):
        return False
    theirs, ours = ({a for a in p.aliases if _sureness(a) < 2} for p in (person, student))
    comparable = {_sureness(a) for a in theirs} & {_sureness(a) for a in ours}
    return bool(comparable) and not theirs & ours


def with_keys(classroom: Classroom, people: Mapping[str, Person], placed: Container[str]) -> Classroom:
    everyone = (*classroom.students, *classroom.absent)
    known = recognise(everyone, people, placed)
    unused = map(str, count(max(map(int, people), default=0) + 1))
    keyed = tuple(replace(student, key=known.get(n) or next(unused)) for n, student in enumerate(everyone))
    size = len(classroom.students)
    return replace(classroom, students=keyed[:size], absent=keyed[size:])


def with_corrections(
    classroom: Classroom, people: Mapping[str, Person], typed: Mapping[str, Mapping[str, str]]
) -> tuple[Classroom, dict[str, Person]]:
    """Apply the names, emails and sections typed over formbot's in Teams, and note who is who.

    A correction lasts until its cell is cleared, or the form or roster gives a new value.
    """
    students, updated = [], dict(people)
    for student in classroom.students:
        person = people.get(student.key, Person([], {}))
        corrected = {}
        for column, attribute in CORRECTABLE.items():
            given = getattr(student, attribute)
            text, replaced = person.corrected.get(column, ("", ""))
            text = typed.get(student.key, {}).get(column, text if replaced == given else "")
            if text and text != given:
                corrected[column] = [text, given]
        changes = {CORRECTABLE[column]: text for column, (text, _) in corrected.items()}
        students.append(replace(student, **changes) if changes else student)  # type: ignore[arg-type]
        updated[student.key] = Person(sorted({*person.aliases, *student.aliases}), person.written, corrected)
    return replace(classroom, students=tuple(students)), updated


def as_student(key: str, person: Person) -> Student:
    """What is remembered of someone, whether or not they are still in the class."""
    label, name, email = (person.written.get(column, "") for column in ("ID", "Name", "Email"))
    return Student(key, label, name, email, aliases=frozenset(person.aliases))
