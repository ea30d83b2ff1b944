"""The students whom a response lists as its team, whether or not they answered themselves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from formbot.model.classroom import Student
from formbot.model.errors import Finding
from formbot.model.words import counted, fold, listed
from formbot.people.identity import Record
from formbot.people.matching import Person
from formbot.people.members import leaves_out_respondent, looks_like_person, members_in
from formbot.people.names import Directory, name_words
from formbot.text.columns import Column, shorten
from formbot.text.table import EMAIL, Table


def speaks_for_teams(records: Sequence[Record], columns: Sequence[Column]) -> bool:
    """Whether each row is a whole team's, with no name of its own."""
    has_sender = any(record.handles for record in records)
    is_personal = has_sender and leaves_out_respondent([column.header for column in columns])
    return not is_personal and not any(record.name for record in records)


def each_member(records: Sequence[Record], columns: Sequence[Column], table: Table) -> list[Record]:
    """A response for every member that a team's row lists. They all share its answers."""
    members = []
    for record in records:
        found = [*_listed(record, columns, table)]
        members += found or [record] * bool(record.handles)
    return members


def _listed(record: Record, columns: Sequence[Column], table: Table) -> Iterator[Record]:
    """Each with the name, email and id in text such as "Ann Lee (ann@example.edu)"."""
    assert record.row is not None
    seen = set()
    for column in columns:
        for text in members_in(column, record.row):
            rest = EMAIL.sub(" ", text[:200])
            ids = re.findall(r"\b\w*\d\w*", rest)
            name = " ".join(re.sub(r"\([^()]*\)|\b\w*\d\w*|[<>\[\]]", " ", rest).split()).strip(" ,:-–")
            if fold(text) not in seen:
                seen.add(fold(text))
                yield replace(
                    record,
                    place=table.place(record.row, column.index),
                    name=name if fold(name) else "",
                    emails=tuple(EMAIL.findall(text[:200])),
                    ids=tuple(ids[:1]),
                    is_member=True,
                )


def add_mentions(people: list[Person], columns: Sequence[Column], table: Table) -> list[Finding]:
    """Notes whom each student's latest response lists, and adds those who are not in the class yet."""
    directory = Directory([_as_student(n, person) for n, person in enumerate(people)])
    has_roster = any(person.enrolments for person in people)
    mentions = [m for p in people if (latest := p.latest) for m in _listed(latest, columns, table)]
    texts = [(*mention.emails, *mention.ids, mention.name) for mention in mentions]
    exact = [next(filter(None, map(directory.find_exactly, filter(None, each))), None) for each in texts]
    # Where one answers for each team, a name that is nearly another's is another's.
    mostly_answer = has_roster or 4 * sum(map(bool, exact)) >= len(exact)
    added: dict[str, Person] = {}
    unclear = []
    for mention, given, match in zip(mentions, texts, exact, strict=True):
        text = mention.name or given[0]
        match = match or (directory.find(text) if mostly_answer else None)
        is_whole = bool(mention.handles) or len(name_words(text)) > 1
        if match and match.index is not None:
            people[match.index].mentions.append(mention)
        elif has_roster or (match and (match.exact or not (is_whole and looks_like_person(text)))):
            unclear.append((mention.place, f'"{shorten(text)}" in {mention.place.rpartition("!")[2]}'))
        else:
            key = next(iter(mention.handles), mention.name_key + f" {mention.row}" * (not is_whole))
            added.setdefault(key, Person()).mentions.append(mention)
    people += added.values()
    findings = []
    if unclear:
        problem = f"It is unclear who is meant by {listed([text for _, text in unclear], 30)}."
        remedy = "Type the member's ID in the response, or add a together rule."
        findings.append(Finding(unclear[0][0], problem, remedy, "Left them out of that team."))
    if new := [person.mentions[0] for person in added.values()]:
        names = listed([mention.name or (*mention.emails, *mention.ids)[0] for mention in new], 40)
        problem = f"{counted(len(new), 'member')} did not answer, and only a teammate lists them: {names}."
        remedy = "Add an exclude rule for anyone who is not in the class."
        findings.append(Finding(new[0].place, problem, remedy, "Placed them with their teams."))
    return findings


def _as_student(number: int, person: Person) -> Student:
    name = next((record.name for record in person.records if record.name), "")
    email = next((record.emails[0] for record in person.records if record.emails), "")
    aliases = frozenset(person.handles | {f"name:{key}" for key in person.names})
    return Student(str(number), name or email, name, email, aliases=aliases)
