"""Each student's section, from the roster or else from the form."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from formbot.model.classroom import Student
from formbot.model.errors import Finding
from formbot.model.words import listed, plain
from formbot.people.matching import Person
from formbot.people.names import described
from formbot.text import vocabulary
from formbot.text.columns import Column, shorten
from formbot.text.cues import words_of

_FILLER = frozenset((vocabulary.SECTION_FILLER | vocabulary.ORDINAL_ENDS).phrases)
SECTION_NAME = re.compile(r"(?:section|lab|tutorial|period|recitation|seminar) #?\w{1,3}\b.{0,40}", re.I)
_TAUGHT = "(?:class|lab|lecture|seminar|studio|session|discussion|practical|clinical)"
_ATTENDED = re.compile(
    rf"\b{_TAUGHT} (?:\w+ )?(?:do you attend|are you (?:in|attending|assigned|signed up))\b"
    rf"|^(?:when|(?:what|which) (?:day|time)) is your (?:\w+ )?{_TAUGHT}$"
)


def is_section_title(header: str) -> bool:
    is_named = vocabulary.SECTION.within(header) or vocabulary.SECTION_ALONE.equals(header)
    return is_named or bool(_ATTENDED.search(words_of(header)))


def section_key(text: str) -> str:
    """The same for "Section 01", "sec 1" and "1"."""
    if vocabulary.NO_ANSWER.equals(text):
        return ""
    parts = [part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", plain(text[:200]))]
    return " ".join([part for part in parts if part not in _FILLER] or parts)


def holds_sections(column: Column) -> bool:
    """Whether the answers fall into a few groups, each large enough for a team."""
    sizes: Counter[str] = Counter()
    for answer, n in column.answers.items():
        sizes[section_key(answer)] += n
    return column.answered < 12 or sum(n for n in sizes.values() if n > 2) >= 0.8 * column.answered


def read_sections(people: Sequence[Person]) -> list[str]:
    """Empty where it is unknown. A section that only one student typed is taken for a slip."""
    enrolled = [next((r.section for r in person.records if r.row is None), "") for person in people]
    typed = list(map(_typed, people))
    keys = {text: section_key(text) for text in set(typed)}
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in sorted(typed):
        spellings[keys[text]][text] += 1
    spellings.pop("", None)
    # One section for the whole roster is the course, and the form may know better.
    if len(set(enrolled) - {""}) > 1 or len(spellings) < 2:
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for section, text in sorted(zip(enrolled, typed, strict=True)):
            if section and keys[text]:
                votes[keys[text]][section] += 1
        if any(enrolled):
            usual = {key: counts.most_common(1)[0][0] for key, counts in votes.items()}
            usual |= {section_key(section): section for section in sorted(set(enrolled) - {""})}
            return [
                section or usual.get(keys[text], "") for section, text in zip(enrolled, typed, strict=True)
            ]
    crowded = len(people) >= 4 * len(spellings)
    usual = {k: counts.most_common(1)[0][0] for k, counts in spellings.items() if counts.total() > crowded}
    return [usual.get(keys[text], "") for text in typed]


def _typed(person: Person) -> str:
    """Someone whom only a teammate lists is in the teammate's section."""
    record = person.latest or (None if person.enrolments else person.records[0])
    return record.section if record else ""


def section_doubts(students: Mapping[Person, Student]) -> Iterator[Finding]:
    """Whose section is unknown, and whose response gives another than the roster."""
    sections = {student.section for student in students.values()} - {""}
    if not sections:
        return
    keys = {person: section_key(_typed(person)) for person in students}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for person, student in students.items():
        votes[keys[person]][student.section] += 1
    # The form and the roster may spell a section differently: "2" and "CS 101-002".
    meant = {
        key: most
        for key, counts in votes.items()
        for most, n in counts.most_common(1)
        if 2 * n > counts.total()
    }
    meant |= {section_key(section): section for section in sorted(sections)}

    def gave(person: Person) -> str:
        return f'{described(students[person])} gave "{shorten(_typed(person))}"'

    torn = [
        person
        for person, student in students.items()
        if person.enrolments and student.section and keys[person]
        if meant.get(keys[person], student.section)
        not in (student.section, *(r.section for r in person.enrolments))
    ]
    if torn:
        lines = [f"{gave(person)} and is enrolled in {students[person].section}" for person in torn]
        problem = f"The response and the roster give different sections: {listed(lines, 40)}."
        remedy = "If the response is right, correct the roster."
        yield Finding(students[torn[0]].place, problem, remedy, "Followed the roster.")
    unknown = [person for person, student in students.items() if not student.section]
    if odd := [person for person in unknown if keys[person]]:
        has_roster = any(record.section for person in students for record in person.enrolments)
        why = "that is not on the roster" if has_roster else "that nobody else gave"
        yield Finding(
            students[odd[0]].place,
            f"A section {why}: {listed([gave(person) for person in odd], 40)}.",
            "If it is a slip, correct the response. Otherwise give their section in Roster.",
            "Placed them in a team of another section.",
        )
    if len(sections) > 1 and (blank := [students[person] for person in unknown if not keys[person]]):
        problem = f"No known section for {listed([described(student) for student in blank], 40)}."
        yield Finding(
            blank[0].place, problem, "Correct the section in the response or the roster.", "Placed anyway."
        )
