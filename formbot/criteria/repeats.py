"""The goal that teammates from earlier rounds are not together again."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from formbot.criteria.batch import Array, Batch
from formbot.criteria.cohort import Cohort
from formbot.criteria.criterion import Cost, Criterion, Level, Metric, Miss, Term
from formbot.criteria.relations import REPEAT
from formbot.model.arrays import Indices


class NoRepeats(Criterion):
    level = Level.REPEATS
    metric = Metric(
        "repeated_pairs", "Repeat teammates", "pairs who were together in an earlier round.", digits=0
    )

    @classmethod
    def find(cls, cohort: Cohort) -> Sequence[Self]:
        return [cls(cohort)] if cohort.problem.past_rounds else []

    def measure(self, teams: Batch) -> Array:
        return self.cohort.relations.count(teams, REPEAT)

    def terms(self) -> Iterator[Term]:
        if self.cohort.relations.present & REPEAT:
            yield Cost(self.level, self.measure)

    def headline(self, figure: float, chance: float, teams: int) -> str:
        return f"Pairs who were teammates before: {figure:,.0f}; random teams would have {chance:,.0f}."

    def misses(self, members: Indices) -> Iterator[Miss]:
        names = [self.room.students[member].shown for member in members]
        for one, other in np.argwhere(np.triu(self.cohort.relations.among(members) & REPEAT)):
            yield Miss("repeat teammates", f"{names[one]} and {names[other]} were teammates before.")
