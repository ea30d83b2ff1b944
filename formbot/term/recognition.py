"""Recognise students from run to run, although their identifiers change."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from formbot.model.classroom import Classroom, Student
from formbot.model.rules import RuleRow
from formbot.model.state import Correction, KnownStudent, State, Version
from formbot.model.words import fold

# The surest identifier is tried first, so a namesake cannot take someone's place.
SUREST_FIRST = ("email", "id", "", "name")
CORRECTABLE = {"Name": "name", "Email": "email", "Section": "section"}


def recognise(students: Sequence[Student], state: State) -> dict[int, str]:
    """The stored key of each student who has one, by position."""
    people, version = state.people, state.current or Version([], {})
    owners: dict[str, list[str]] = defaultdict(list)
    for key, person in people.items():
        for alias in person.aliases:
            owners[alias].append(key)
    pinned = set(version.pinned)
    # Of two who turn out to be one, the pinned one carries on, or else the one whose ID is still shown.
    claims = [
        (
            *(alias.startswith("name:"), key not in version.team_of, key not in pinned),
            *(people[key].written.get("ID") != student.label, _sureness(alias)),
            *(people[key].written.get("Name") != student.name, index, key),
        )
        for index, student in enumerate(students)
        for alias in student.aliases
        for key in owners.get(alias, ())
        if not _contradicts(alias, student, people[key])
    ]
    keys: dict[int, str] = {}
    taken = set()
    # Someone who was stored with no name or email is known by their response.
    nameless = {
        key for key, p in people.items() if not any(a.startswith(("name:", "email:")) for a in p.aliases)
    }
    last = [
        (index, key)
        for index, student in enumerate(students)
        for alias in sorted(student.response_aliases)
        for key in owners.get(alias, ())
        if key in nameless
        and (alias.startswith("id:") or not any(_sureness(a) < 2 for a in people[key].aliases))
    ]
    for index, key in [claim[-2:] for claim in sorted(claims)] + last:
        if index not in keys and key not in taken:
            keys[index] = key
            taken.add(key)
    return keys


def _sureness(alias: str) -> int:
    kind = alias.partition(":")[0]
    return SUREST_FIRST.index(kind if kind in SUREST_FIRST else "")


def _contradicts(alias: str, student: Student, person: KnownStudent) -> bool:
    """A shared name proves nothing between two people whose emails and ids all differ."""
    if not alias.startswith("name:"):
        return False
    theirs, ours = ({a for a in p.aliases if _sureness(a) < 2} for p in (person, student))
    comparable = {_sureness(a) for a in theirs} & {_sureness(a) for a in ours}
    return bool(comparable) and not theirs & ours


def with_keys(classroom: Classroom, state: State) -> Classroom:
    everyone = (*classroom.students, *classroom.absent)
    known = recognise(everyone, state)
    unused = map(str, count(max(map(int, state.people), default=0) + 1))
    keyed = tuple(replace(student, key=known.get(n) or next(unused)) for n, student in enumerate(everyone))
    size = len(classroom.students)
    return replace(classroom, students=keyed[:size], absent=keyed[size:])


def with_corrections(
    classroom: Classroom, people: Mapping[str, KnownStudent], typed: Mapping[str, Mapping[str, str]]
) -> tuple[Classroom, dict[str, KnownStudent]]:
    """Apply the names, emails and sections typed over formbot's in Teams, and note who is who.

    A correction lasts until its cell is cleared, or the form or roster gives a new value.
    """
    students, updated = [], dict(people)
    sections = {fold(student.section): student.section for student in classroom.students}
    for student in classroom.students:
        person = people.get(student.key, KnownStudent([], {}))
        corrected = {}
        for column, attribute in CORRECTABLE.items():
            given = getattr(student, attribute)
            text, replaced = person.corrected.get(column, ("", ""))
            text = typed.get(student.key, {}).get(column, text if replaced == given else "")
            if text and column == "Section":
                text = sections.get(fold(text), text)
            if text and text != given:
                corrected[column] = Correction(text, given)
        changes = {CORRECTABLE[column]: text for column, (text, _) in corrected.items()}
        students.append(replace(student, **changes) if changes else student)  # type: ignore[arg-type]
        updated[student.key] = KnownStudent(
            sorted({*person.aliases, *student.aliases}), person.written, corrected
        )
    return replace(classroom, students=tuple(students)), updated


def by_label(rules: Sequence[RuleRow], people: Mapping[str, KnownStudent]) -> list[RuleRow]:
    """`exclude` and `same person` apply before corrections do, so a corrected name gives way to the ID."""
    uses = Counter(text for person in people.values() for text in {*person.written.values()})
    labels = {
        fold(text): person.written["ID"]
        for person in people.values()
        for column, (text, _) in person.corrected.items()
        if column != "Section" and uses[text] == 1 and person.written
    }
    return [
        replace(rule, names=tuple(labels.get(fold(name), name) for name in rule.names))
        if rule.kind in ("exclude", "same person")
        else rule
        for rule in rules
    ]
