"""Which section's teams each student joins. Sections are then solved one by one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from formbot.model.arrays import Indices
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem
from formbot.model.rules import Rule, units_of
from formbot.model.teams import team_key
from formbot.model.words import listed, natural
from formbot.solver.conflicts import ConflictError, conflict_error, minimal_conflict

T = TypeVar("T")
# A section, or None for a student who may join any.
Homes = list[str | None]
# How much a section minds growing to a number of students: lower is better.
# The first figure outranks the student's own ties, and any others only break ties.
Crowding = Callable[[str, int], tuple[float, ...]]


def natural_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=natural)


def given_sections(problem: Problem) -> tuple[list[str], Homes]:
    """The sections, and each student's by their own answer. Where teams may cross them, there is one: ""."""
    own: Homes = [student.section or None for student in problem.classroom.students]
    if problem.settings.within_sections and any(own):
        return natural_order(filter(None, own)), own
    return [""], [""] * len(own)


def members_by_section(homes: Sequence[str]) -> dict[str, Indices]:
    members = defaultdict(list)
    for student, home in enumerate(homes):
        members[home].append(student)
    return {section: np.array(members[section]) for section in natural_order(members)}


def follow_rules(problem: Problem, rules: Sequence[Rule], own: Homes, section_of: Mapping[str, str]) -> Homes:
    """Sends pinned students to their team's section, and those without a section after their partners."""
    students, homes = problem.classroom.students, list(own)
    pins: dict[int, Rule] = {}
    for rule in rules:
        for student in rule.students if rule.kind == "pin" else ():
            pin = replace(rule, students=(student,))
            if team_key(pins.setdefault(student, pin).team) != team_key(pin.team):
                raise conflict_error(students, [pins[student], pin])
            homes[student] = section_of.get(team_key(pin.team), homes[student])

    def spans(some: Sequence[Rule]) -> dict[int, set[str]]:
        unit, sections = units_of(len(homes), some), defaultdict(set)
        for student in {student for rule in some for student in rule.students}:
            if (home := homes[student]) is not None:
                sections[int(unit[student])].add(home)
        return sections

    def split(some: Sequence[Rule]) -> list[set[str]]:
        return [sections for sections in spans(some).values() if len(sections) > 1]

    together = [rule for rule in rules if rule.kind == "together"]
    if split(together):
        chain = minimal_conflict(together, lambda some: bool(split(some)))
        moved = sorted({each for rule in chain for each in rule.students if homes[each] != own[each]})
        given = f" while teams stay within sections ({listed(natural_order(split(chain)[0]))})"
        remedy = ", or let teams cross sections in Settings"
        raise conflict_error(students, chain + [pins[student] for student in moved], given, remedy)
    found = spans(together)
    units = units_of(len(homes), together).tolist()
    return [
        next(iter(found[unit])) if unit in found else home for unit, home in zip(units, homes, strict=True)
    ]


def house(
    problem: Problem,
    rules: Sequence[Rule],
    homes: Homes,
    sections: Sequence[str],
    crowding: Crowding,
    failed: Collection[tuple[int, str]] = (),
) -> list[str]:
    """Gives a section to those who have none: where needed, away from `apart` rules, and near friends."""
    homes, counts = list(homes), Counter(home for home in homes if home is not None)
    units, foes, friends = defaultdict(list), defaultdict(list), defaultdict(list)
    unit_of = units_of(len(homes), rules).tolist()
    for student, home in enumerate(homes):
        if home is None:
            units[unit_of[student]].append(student)
    for rule in rules:
        for student in rule.students if rule.kind == "apart" else ():
            foes[unit_of[student]].append(rule.students)
    for asker, asked in problem.classroom.wants:
        friends[unit_of[asker]].append(asked)
        friends[unit_of[asked]].append(asker)
    added: Counter[str] = Counter()
    for unit, members in sorted(units.items(), key=lambda item: -len(item[1])):
        against = Counter(homes[student] for students in foes[unit] for student in students)
        liked = Counter(homes[student] for student in friends[unit])
        ranks = {}
        for section in sections:
            crowded, size = crowding(section, counts[section] + len(members)), counts[section] or 1
            tried = any((student, section) in failed for student in members)
            ties = against[section] / size, -liked[section]
            ranks[section] = tried, crowded[:1], ties, crowded[1:], added[section] / size
        chosen = min(sections, key=ranks.__getitem__)
        counts[chosen] += len(members)
        added[chosen] += len(members)
        for student in members:
            homes[student] = chosen
    return [home or "" for home in homes]


def seat_sections(
    problem: Problem,
    rules: Sequence[Rule],
    homes: Homes,
    sections: Sequence[str],
    crowding: Crowding,
    seat: Callable[[str, Mapping[str, Indices]], T],
) -> dict[str, T]:
    """Calls `seat` with each section and all sections' students, and reports all conflicts together.

    A student without a section who is part of a conflict is tried in the other sections first.
    """
    failed: set[tuple[int, str]] = set()
    index = {student.key: number for number, student in enumerate(problem.classroom.students)}
    while True:
        housed = house(problem, rules, homes, sections, crowding, failed)
        members, seated, errors = members_by_section(housed), {}, []
        for section in members:
            try:
                seated[section] = seat(section, members)
            except ConflictError as error:
                errors.append(error)
        if not errors:
            return seated
        named = sorted(index[key] for error in errors for key in error.keys)
        untried = [
            (each, housed[each])
            for each in named
            if homes[each] is None and (each, housed[each]) not in failed
        ]
        if not untried:
            raise FormbotError(finding for error in errors for finding in error.findings)
        failed.add(untried[0])
