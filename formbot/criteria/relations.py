"""What rules, requests and earlier rounds say about pairs of students, as one matrix of bits."""

import numpy as np

from formbot.criteria.batch import Array, Batch
from formbot.model.arrays import Indices
from formbot.model.problem import Problem, Subproblem
from formbot.model.teams import teammates

APART, AVOIDS, MUTUAL_AVOID, REPEAT, WANTS, WANTED = (1 << bit for bit in range(6))


def requests_among(students: Indices, asked: Indices) -> Indices:
    """The requests within a sorted list of students, renumbered."""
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
            self.wants = requests_among(subproblem.students, problem.classroom.wanted)
            self.avoids = requests_among(subproblem.students, problem.classroom.avoided)
            self._tie(self.wants, WANTS, WANTED)
            mutual = np.isin(self.avoids @ [subproblem.count, 1], self.avoids @ [1, subproblem.count])
            self._tie(self.avoids, AVOIDS, AVOIDS)
            self._tie(self.avoids[mutual], MUTUAL_AVOID, MUTUAL_AVOID)
            for past in problem.past_rounds:
                self._tie(teammates(past[subproblem.students]), REPEAT, REPEAT)

    def _tie(self, pairs: Indices, forwards: int, backwards: int) -> None:
        self.matrix[pairs[:, 0], pairs[:, 1]] |= forwards
        self.matrix[pairs[:, 1], pairs[:, 0]] |= backwards
        self.present |= forwards if len(pairs) else 0

    def count(self, teams: Batch, bit: int) -> Array:
        return teams.pairs(self.matrix, bit)
