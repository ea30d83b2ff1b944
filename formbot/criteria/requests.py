"""The preference that students get the teammates whom they asked for."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from formbot.criteria.batch import Array, Batch
from formbot.criteria.cohort import Cohort
from formbot.criteria.criterion import Cost, Criterion, Metric, TeamColumn, Term
from formbot.criteria.relations import WANTED, WANTS
from formbot.model.classroom import Use

# Requests are too rare in random teams to be scaled by them, so they have prices.
FIRST_REQUEST, LATER_REQUEST = 2.0, 0.7


class RequestCriterion(Criterion):
    @classmethod
    def find(cls, cohort: Cohort) -> Sequence[Self]:
        return [cls(cohort)] if len(cohort.relations.wants) else []

    def granted(self, teams: Batch) -> tuple[Array, Array]:
        """The requests granted, and the askers with at least one."""
        each: dict[int, Array] = {}
        for i, j, bits in teams.links(self.cohort.relations.matrix):
            each[i] = each.get(i, 0) + (bits & WANTS > 0).sum(1, np.int16)
            if i != j:
                each[j] = each.get(j, 0) + (bits & WANTED > 0).sum(0, np.int16)
        granted = sum(counts.sum(0, np.int16) for counts in each.values())
        return granted, sum((counts > 0).sum(0, np.int16) for counts in each.values())


class AskersGranted(RequestCriterion):
    metric = Metric(
        "askers_granted", "Askers granted", "students who got a teammate whom they asked for.", 1, digits=0
    )

    def measure(self, teams: Batch) -> Array:
        return self.granted(teams)[1]

    def terms(self) -> Iterator[Term]:
        """A student's first request is priced along with the later ones, in one pass."""
        yield from ()

    def headline(self, figure: float, chance: float, teams: int) -> str:
        askers = len(np.unique(self.room.wanted[:, 0]))
        got = f"{figure:,.0f} of the {askers:,} who asked for a teammate got one"
        return f"{got}; in random teams {chance:,.0f} would."


class RequestsGranted(RequestCriterion):
    column = TeamColumn("Requests granted", "teammates who were asked for")
    in_headlines = False

    def __init__(self, cohort: Cohort) -> None:
        super().__init__(cohort)
        meaning = f"requests for a teammate that are met, of the {len(self.room.wanted):,} made in the class."
        self.metric = Metric("requests_granted", "Requests granted", meaning, better=1, digits=0)

    def measure(self, teams: Batch) -> Array:
        return self.granted(teams)[0]

    def terms(self) -> Iterator[Term]:
        weight = self.room.weight_of(Use.WANTS)
        each = np.float32(-self.cohort.weight(LATER_REQUEST * weight, "requests", 1.0))
        first = np.float32(-self.cohort.weight((FIRST_REQUEST - LATER_REQUEST) * weight))

        def cost(teams: Batch) -> Array:
            granted, askers = self.granted(teams)
            return each * granted + first * askers

        if weight:
            yield Cost(self.level, cost)
