"""Teams built round those that students came in, however their sizes differ."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from formbot.model.classroom import OwnTeam
from formbot.model.problem import Problem, Subproblem
from formbot.model.rules import Rule, rules_among
from formbot.model.teams import Assignment, Team
from formbot.solver.improving import improve
from formbot.solver.sections import Homes, house, natural_order
from formbot.solver.sizes import DEFAULT_SIZE, even_sizes, possible_counts

MOST = 0.75  # of the class: once so many are in teams of their own, those set the usual size


@dataclass
class _Table:
    """A team as it fills up."""

    groups: list[OwnTeam] = field(default_factory=list)
    singles: list[int] = field(default_factory=list)

    @property
    def members(self) -> list[int]:
        return [*(student for group in self.groups for student in group.students), *self.singles]


def are_most(problem: Problem, own: Sequence[OwnTeam]) -> bool:
    return sum(len(team.students) for team in own) >= MOST * len(problem.classroom.students)


def usual_sizes(problem: Problem, own: Sequence[OwnTeam]) -> tuple[int, int]:
    """As Settings has them, or else as the students' own teams do."""
    settings = problem.settings
    if settings.team_size:
        return settings.team_size
    if settings.teams:
        smallest, largest = even_sizes(len(problem.classroom.students), settings.teams)
        return max(smallest, 1), largest
    heads = Counter(len(team.students) for team in own for _ in team.students)
    size = max(heads, key=lambda size: (heads[size], size))
    if not are_most(problem, own):
        size = DEFAULT_SIZE
    elif max(heads) >= DEFAULT_SIZE:
        size = max(size, DEFAULT_SIZE)
    return size, size


def section_of(problem: Problem, students: Sequence[int]) -> str | None:
    """None if nobody's section is known, and empty if they are in several or sections do not count."""
    if not problem.settings.within_sections:
        return ""
    sections = {problem.classroom.students[student].section for student in students} - {""}
    return "" if len(sections) > 1 else next(iter(sections), None)


def build(problem: Problem, own: Sequence[OwnTeam], *, search: bool = True) -> Assignment:
    """Unnamed teams that keep each of `own` together. They take no notice of the instructor's rules."""
    count, (smallest, largest) = len(problem.classroom.students), usual_sizes(problem, own)
    grouped = {student for team in own for student in team.students}
    singles = [student for student in range(count) if student not in grouped]
    homes = _homes(problem, own, singles)
    by_section: dict[str, _Table] = defaultdict(_Table)
    for team in own:
        by_section[homes[team.students[0]]].groups.append(team)
    for student in singles:
        by_section[homes[student]].singles.append(student)
    teams: list[Team] = []
    team_of = np.empty(count, np.intp)
    for section in natural_order(by_section):
        everyone = by_section[section]
        if section == "" and len(by_section) > 1:  # these cross sections, so nobody else belongs with them
            tables = [_Table([team]) for team in everyone.groups]
        else:
            wanted = problem.settings.teams if len(by_section) == 1 else None
            tables = _pack(problem, everyone, (smallest, largest), wanted)
        for number, members in enumerate(_improved(problem, tables, search), len(teams)):
            team_of[members] = number
        teams += [Team("", smallest, largest, section)] * len(tables)
    sizes = np.bincount(team_of).tolist()
    if any(team.adopted for team in own):
        smallest, largest = min(sizes), max(sizes)
    elif smallest == largest and smallest - 1 in sizes:  # as ever, one size allows teams of one fewer
        smallest -= 1
    return Assignment(tuple(replace(t, smallest=smallest, largest=largest) for t in teams), team_of)


def _homes(problem: Problem, own: Sequence[OwnTeam], singles: list[int]) -> list[str]:
    students = problem.classroom.students
    sections = natural_order(s.section for s in students if s.section and problem.settings.within_sections)
    if not sections:
        return [""] * len(students)
    homes: Homes = [None] * len(students)
    for members in (*(team.students for team in own), *([student] for student in singles)):
        section = section_of(problem, members)
        for student in members:
            homes[student] = section
    lost = [Rule("together", team.students) for team in own if homes[team.students[0]] is None]
    return house(problem, lost, homes, sections, lambda section, count: (0,))


def _pack(problem: Problem, everyone: _Table, sizes: tuple[int, int], wanted: int | None) -> list[_Table]:
    """The largest groups first, each into the emptiest team, and then those who came alone."""
    smallest, largest = sizes
    groups = sorted(everyone.groups, key=lambda team: -len(team.students))
    full = [_Table([team]) for team in groups if len(team.students) >= largest]
    short = groups[len(full) :]
    heads = len(everyone.singles) + sum(len(team.students) for team in short)
    settings = replace(problem.settings, team_size=sizes)
    number = (possible_counts(heads, settings) or [-(-heads // largest)])[0] if heads else 0
    number = min(heads, wanted - len(full)) if wanted else number
    alone = sum(team.adopted or len(team.students) >= smallest for team in short)
    tables = [_Table() for _ in range(max(number, alone, bool(heads)))]
    loads = [(0, n) for n in range(len(tables))]
    for team in short:
        if loads[0][0] + len(team.students) > largest:
            heapq.heappush(loads, (0, len(tables)))
            tables.append(_Table())
        load, n = loads[0]
        tables[n].groups.append(team)
        heapq.heapreplace(loads, (load + len(team.students), n))
    for student in everyone.singles:
        load, n = loads[0]
        tables[n].singles.append(student)
        heapq.heapreplace(loads, (load + 1, n))
    tables = [*full, *(table for table in tables if table.members)]
    # One student left over joins a full team, and is not a team alone.
    if largest > 1 and len(tables) > 1 and not tables[-1].groups and len(tables[-1].singles) == 1:
        student = tables.pop().singles[0]
        min(tables, key=lambda table: len(table.members)).singles.append(student)
    return tables


def _improved(problem: Problem, tables: list[_Table], search: bool) -> list[list[int]]:
    """Each team's members, once the search has exchanged those who can be. The sizes stay as they are."""
    teams = [table.members for table in tables]
    unsettled = [n for n, table in enumerate(tables) if table.singles or len(table.groups) > 1]
    if len(unsettled) < 2 or not search:
        return teams
    team_of = {student: at for at, n in enumerate(unsettled) for student in teams[n]}
    students = np.array(sorted(team_of))
    # Each team's largest group stays put, so that no two which could stand alone are joined.
    rules = [
        Rule("together", group.students) if rank else Rule("pin", group.students, team=str(at))
        for at, n in enumerate(unsettled)
        for rank, group in enumerate(tables[n].groups)
    ]
    sizes = np.array([len(teams[n]) for n in unsettled])
    names = tuple(map(str, range(len(unsettled))))
    subproblem = Subproblem(students, names, sizes, sizes, rules_among(students, rules))
    found, _ = improve(problem, subproblem, np.array([team_of[student] for student in students.tolist()]))
    for student, at in zip(students.tolist(), found.tolist(), strict=True):
        team_of[student] = at
    for n in unsettled:
        teams[n] = []
    for student, at in team_of.items():
        teams[unsettled[at]].append(student)
    return teams
