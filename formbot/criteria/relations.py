"""What rules, requests and earlier rounds say about pairs of students, as one matrix of bits."""

import numpy as np

from formbot.criteria.batch import Array, Batch
from formbot.model.arrays import Indices
from formbot.model.problem import Problem, Subproblem
from formbot.model.teams import teammates

APART, AVOIDS, MUTUAL_AVOID, REPEAT, WANTS, WANTED, FURTHER_AVOID = (1 << bit for bit in range(7))


def requests_among(students: Indices, asked: Indices) -> Indices:
    """The requests within a sorted list of students, renumbered."""
    return np.searchsorted(students, asked[np.isin(asked, students).all(1)])


class SparseBits:
    """A flat array that is nearly all zeros. It is slower than a dense one, which can take 100 MB."""

    def __init__(self) -> None:
        self._cells, self._bits = np.zeros(1, np.intp), np.zeros(1, np.uint8)

    def take(self, cells: Indices) -> Array:
        nearest = np.searchsorted(self._cells, cells, "right") - 1
        return self._bits[nearest] * (self._cells[nearest] == cells)

    def put(self, cells: Indices, bits: Array) -> None:
        self._cells, latest = np.unique(np.append(cells, self._cells), return_index=True)
        self._bits = np.append(bits, self._bits)[latest]


class Relations:
    """One look-up per pair of seats serves every criterion that reads this matrix."""

    def __init__(self, subproblem: Subproblem, problem: Problem | None = None, sparse: bool = False) -> None:
        self._width = subproblem.count + 1
        self.matrix: Array = SparseBits() if sparse else np.zeros(self._width**2, np.uint8)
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
            further = requests_among(subproblem.students, problem.classroom.further_avoided)
            self._tie(further, FURTHER_AVOID, FURTHER_AVOID)
            for past in problem.past_rounds:
                self._tie(teammates(past[subproblem.students]), REPEAT, REPEAT)

    def _tie(self, pairs: Indices, forwards: int, backwards: int) -> None:
        for cells, bit in ((pairs @ [self._width, 1], forwards), (pairs @ [1, self._width], backwards)):
            self.matrix.put(cells, self.matrix.take(cells) | bit)
        self.present |= forwards if len(pairs) else 0

    def among(self, members: Indices) -> Array:
        return self.matrix.take(members[:, None] * self._width + members)

    def count(self, teams: Batch, bit: int) -> Array:
        return teams.pairs(self.matrix, bit)
