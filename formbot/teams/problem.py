"""One section's teams and rules. Students and teams are numbered within the section."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from formbot.arrays import Bools, Indices
from formbot.intake.rules import Rule
from formbot.teams.brief import UNPLACED, Brief


def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


def team_rules(brief: Brief) -> tuple[Rule, ...]:
    """The rules that bind teams. Pins to a project are settled where projects are."""
    rules = (replace(rule, students=tuple(dict.fromkeys(rule.students))) for rule in brief.rules)
    return tuple(
        rule
        for rule in rules
        if (rule.students and rule.team) or (len(rule.students) > 1 and rule.kind != "pin")
    )


def units_of(count: int, rules: Iterable[Rule]) -> Indices:
    """For each student, the first of those whom `together` rules chain them to."""
    leader = np.arange(count)
    for rule in rules:
        if rule.kind == "together":
            joined = leader[list(rule.students)]
            leader[(leader == joined[:, None]).any(0)] = joined.min()
    return leader


def rules_among(students: Indices, rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """The rules as they bear on these students, renumbered."""
    number = {student: index for index, student in enumerate(students.tolist())}
    inside = ((rule, tuple(number[each] for each in rule.students if each in number)) for rule in rules)
    return tuple(replace(rule, students=kept) for rule, kept in inside if len(kept) > (rule.kind != "pin"))


@dataclass(frozen=True, eq=False)
class Problem:
    students: Indices  # their places in the classroom
    names: tuple[str, ...]
    smallest: Indices  # per team
    largest: Indices
    rules: tuple[Rule, ...] = ()
    previous: Indices | None = None  # each student's team, from which as few as possible should move
    allowed: Bools | None = None  # student by team

    @property
    def count(self) -> int:
        return len(self.students)

    @property
    def teams(self) -> int:
        return len(self.names)

    @cached_property
    def unit(self) -> Indices:
        return units_of(self.count, self.rules)

    @cached_property
    def pins(self) -> Indices:
        """(pin, 2): a student and their team."""
        number = {name_key(name): team for team, name in enumerate(self.names)}
        pins = [
            (student, number[name_key(rule.team)])
            for rule in self.rules
            if rule.kind == "pin"
            for student in rule.students
        ]
        return np.array(pins, np.intp).reshape(-1, 2)

    @cached_property
    def pinned(self) -> Indices:
        """Each student's team, if they or anyone in their unit is pinned."""
        team = np.full(self.count, UNPLACED)
        team[self.unit[self.pins[:, 0]]] = self.pins[:, 1]
        return team[self.unit]

    @cached_property
    def bond(self) -> Indices:
        """A label shared by those who must be teammates: the unit, or from `count` up, the pinned team."""
        return np.where(self.pinned == UNPLACED, self.unit, self.count + self.pinned)

    @property
    def interchangeable(self) -> bool:
        """Whether teams differ in nothing but who is pinned to them."""
        alike = not np.ptp(self.smallest) and not np.ptp(self.largest)
        return alike and self.previous is None and self.allowed is None

    @cached_property
    def apart(self) -> list[Indices]:
        return [np.array(rule.students) for rule in self.rules if rule.kind == "apart"]

    @cached_property
    def ruled(self) -> Bools:
        ruled = np.zeros(self.count, bool)
        ruled[[student for rule in self.rules for student in rule.students]] = True
        return ruled

    def broken(self, team_of: Indices) -> list[Rule]:
        def holds(rule: Rule) -> bool:
            teams = {int(team_of[student]) for student in rule.students}
            if rule.kind == "pin":
                return {name_key(self.names[team]) for team in teams} == {name_key(rule.team)}
            return len(teams) == (1 if rule.kind == "together" else len(rule.students))

        return [rule for rule in self.rules if not holds(rule)]

    def fits(self, team_of: Indices) -> bool:
        sizes = np.bincount(team_of[team_of != UNPLACED], minlength=self.teams)
        return bool(sizes.sum() == self.count and ((self.smallest <= sizes) & (sizes <= self.largest)).all())

    def moves(self, team_of: Indices) -> int:
        if self.previous is None:
            return 0
        return int(((team_of != self.previous) & (self.previous != UNPLACED)).sum())

    def seats(self, team_of: Indices) -> Indices:
        """(team, seat): the members, then `count` for each empty seat."""
        order = np.argsort(team_of, kind="stable")
        teams = team_of[order]
        seats = np.full((self.teams, self.largest.max()), self.count)
        seats[teams, np.arange(self.count) - np.searchsorted(teams, teams)] = order
        return seats

    def team_of(self, seats: Indices) -> Indices:
        team_of = np.empty(self.count + 1, np.intp)
        team_of[seats] = np.arange(len(seats))[:, None]
        return team_of[:-1]
