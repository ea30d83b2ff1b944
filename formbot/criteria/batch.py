"""Candidate teams as index arrays, and the tables that are summed over their members."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np

from formbot.model.arrays import Bools, Indices

# An array of whichever type is quickest for its table. NumPy's stubs cannot follow those through ufuncs.
Array: TypeAlias = Any
Link = tuple[int, int, Array]


def padded(rows: Array, empty: float = 0) -> Array:
    """A row per student as a table for `Batch.fold`: students on the last axis, then the empty seat."""
    table = np.full((*rows.shape[1:], len(rows) + 1), empty, dtype=rows.dtype)
    table[..., :-1] = np.moveaxis(rows, 0, -1)
    return table


def bit_sets(flags: Bools, empty: bool = False) -> Array:
    """Rows of flags as a `padded` table of 64-bit words."""
    rows = np.zeros((len(flags) + 1, -(-flags.shape[1] // 64) * 64), bool)
    rows[:-1, : flags.shape[1]] = flags
    rows[-1, : flags.shape[1]] = empty
    return np.ascontiguousarray(np.packbits(rows, axis=1).view(np.uint64).T)


def count_bits(words: Array) -> Array:
    counts = np.bitwise_count(words)
    return counts[0] if len(counts) == 1 else counts.sum(0, np.uint16)


class Batch:
    """Many candidate teams at once.

    Each part lists seats along its first axis, and the other axes broadcast. So the parts
    (stayers, T, 1) and (movers, 1, T) are every team with every mover, and the work on the stayers is
    done T times, not T x T. An empty seat holds `empty`, the number of students.
    """

    def __init__(self, *parts: Indices, empty: int, team: Indices | None = None) -> None:
        self.parts = parts
        self.empty = empty
        self.team = team  # which team each candidate would be, where that matters
        self._cells: list[Link] = []
        self._links: dict[int, list[Link]] = {}

    @property
    def size(self) -> Array:
        return reduce(np.add, [(part != self.empty).sum(0) for part in self.parts])

    def fold(self, how: np.ufunc, table: Array) -> Array:
        """Combines the members' entries of a `padded` table. The table's own axes come first."""
        seats = table.ndim - 1
        folded = [
            table.take(part[0], -1)
            if len(part) == 1
            else how.reduce(table.take(part, -1), seats, table.dtype)
            for part in self.parts
        ]
        return reduce(how, folded)

    def total(self, table: Array) -> Array:
        return self.fold(np.add, table)

    def placed(self, table: Array) -> Array:
        """Sums a `padded` student-by-team table over the members."""
        return reduce(np.add, [table[self.team, part].sum(0) for part in self.parts])

    def links(self, matrix: Array) -> list[Link]:
        """For every two parts, a square matrix's entries between their seats: (seat, seat, ...)."""
        if id(matrix) not in self._links:
            self._cells = self._cells or list(self._flat_cells())
            self._links[id(matrix)] = [(i, j, matrix.take(cells)) for i, j, cells in self._cells]
        return self._links[id(matrix)]

    def pairs(self, matrix: Array, bit: int = 0) -> Array:
        """Sums a symmetric matrix with a zero diagonal over pairs of teammates, or counts one bit of it."""
        sums = []
        for i, j, values in self.links(matrix):
            summed = np.add.reduce(values & bit if bit else values, (0, 1), np.float32)
            sums.append(summed / 2 if i == j else summed)
        return reduce(np.add, sums) / (bit or 1)

    def _flat_cells(self) -> Iterator[Link]:
        for (i, one), (j, other) in combinations_with_replacement(enumerate(self.parts), 2):
            if i != j or len(one) > 1 or len(self.parts) == 1:
                yield i, j, (one * (self.empty + 1))[:, None] + other[None]
