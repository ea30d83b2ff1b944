"""The goal that nobody is the only one of their group in a team."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from formbot.criteria.batch import Array, Batch, padded
from formbot.criteria.cohort import Cohort
from formbot.criteria.criterion import Cost, Criterion, Level, Metric, Miss, Term
from formbot.criteria.skills import MIDDLE
from formbot.model.arrays import Indices
from formbot.model.classroom import Classroom, Use


class Groups:
    """The groups in which nobody should be alone: each option, or each half of a scale."""

    def __init__(self, classroom: Classroom, students: Indices, smallest: int = 1) -> None:
        columns, labels = [np.zeros((len(students), 0), bool)], []
        for trait in classroom.traits_for(Use.DONT_ISOLATE):
            values = trait.values[students]
            member = np.hstack([values < MIDDLE, values >= MIDDLE]) if trait.kind == "scale" else values > 0
            columns.append(member[:, member.sum(0) >= smallest])
            labels += [trait.question.label] * columns[-1].shape[1]
        self.labels = labels
        self.member = np.hstack(columns)
        self._member = padded(self.member.astype(np.int16))

    def alone(self, teams: Batch) -> Array:
        """Per group, whether the team has exactly one of it."""
        return teams.total(self._member) == 1


class NobodyIsolated(Criterion):
    level = Level.ISOLATION
    metric = Metric(
        "students_isolated",
        "Students isolated",
        "students who are the only one of their group in a team, on the questions that you chose.",
        digits=0,
    )

    def __init__(self, cohort: Cohort) -> None:
        super().__init__(cohort)
        self.groups = Groups(self.room, self.students)

    @classmethod
    def find(cls, cohort: Cohort) -> Sequence[Self]:
        return [cls(cohort)] if cohort.problem.classroom.traits_for(Use.DONT_ISOLATE) else []

    def measure(self, teams: Batch) -> Array:
        """A student who is alone in several groups counts once."""
        seated = padded(self.groups.member)[:, teams.parts[0]]
        return (seated & self.groups.alone(teams)[:, None]).any(0).sum(0)

    def terms(self) -> Iterator[Term]:
        groups = Groups(self.room, self.students, smallest=2)  # a group of one is alone wherever it is
        if groups.labels:
            yield Cost(self.level, lambda teams: groups.alone(teams).sum(0, np.int16))

    def headline(self, figure: float, chance: float, teams: int) -> str:
        alone = f"Students who are the only one of their group in a team: {figure:,.0f}"
        return f"{alone}; random teams would have {chance:,.0f}."

    def misses(self, members: Indices) -> Iterator[Miss]:
        alone = self.groups.member[members] & self.groups.alone(self.cohort.one_team(members))[:, 0]
        for member, label in dict.fromkeys(
            (members[n], self.groups.labels[g]) for n, g in np.argwhere(alone)
        ):
            who = self.room.students[member].shown
            yield Miss("someone isolated", f'{who} is the only one with their answer to "{label}".')
