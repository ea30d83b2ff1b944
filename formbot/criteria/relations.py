"""What rules, requests and earlier rounds say about pairs of students, as one matrix of bits."""

import numpy as np

from formbot.criteria import measures
from formbot.criteria.batch import Array, Batch
from formbot.model.arrays import Indices
from formbot.model.problem import Problem, Subproblem

APART, AVOIDS, MUTUAL_AVOID, REPEAT, WANTS, WANTED = (1 << bit for bit in range(6))


def requests_among(students: Indices, pairs: tuple[tuple[int, int], ...]) -> Indices:
    """The requests within a sorted list of students, renumbered."""
    asked = measures.requests(pairs)
    return np.searchsorted(students, asked[np.isin(asked, students).all(1)])


class Relations:
    """One look-up per pair of seats serves every criterion that reads this matrix."""

    def __init__(self, subproblem: Subproblem, problem: Problem | None = None) -> None:
        self.matrix = np.zeros((subproblem.count + 1, subproblem.count + 1), np.uint8)
        self.present = 0
        for students in subproblem.apart:
            self._tie(students[np.column_stack(np.triu_indices(len(students), 1))], APART, APART)
        self.wants = self.avoids = np.zeros((0, 2), np.intp)
        if problem:
            self.wants = requests_among(subproblem.students, problem.classroom.wants)
            self.avoids = requests_among(subproblem.students, problem.classroom.avoids)
            self._tie(self.wants, WANTS, WANTED)
            mutual = np.isin(self.avoids @ [subproblem.count, 1], self.avoids @ [1, subproblem.count])
            self._tie(self.avoids, AVOIDS, AVOIDS)
            self._tie(self.avoids[mutual], MUTUAL_AVOID, MUTUAL_AVOID)
            for past in problem.past_rounds:
                self._tie(measures.teammates(past[subproblem.students]), REPEAT, REPEAT)

    def _tie(self, pairs: Indices, forwards: int, backwards: int) -> None:
        self.matrix[pairs[:, 0], pairs[:, 1]] |= forwards
        self.matrix[pairs[:, 1], pairs[:, 0]] |= backwards
        self.present |= forwards if len(pairs) else 0

    def count(self, teams: Batch, bit: int) -> Array:
        return teams.pairs(self.matrix, bit)

    def avoided(self, teams: Batch) -> Array:
        """Requests broken: two for a pair who both asked."""
        pairs = self.count(teams, AVOIDS)
        return pairs + self.count(teams, MUTUAL_AVOID) if self.present & MUTUAL_AVOID else pairs

    def granted(self, teams: Batch) -> tuple[Array, Array]:
        """The requests granted, and the askers with at least one."""
        each: dict[int, Array] = {}
        for i, j, bits in teams.links(self.matrix):
            each[i] = each.get(i, 0) + (bits & WANTS > 0).sum(1, np.int16)
            if i != j:
                each[j] = each.get(j, 0) + (bits & WANTED > 0).sum(0, np.int16)
        granted = sum(counts.sum(0, np.int16) for counts in each.values())
        return granted, sum((counts > 0).sum(0, np.int16) for counts in each.values())
