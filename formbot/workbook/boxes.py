"""Rectangles of cells. Rows and columns count from 0."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple, TypeVar

Place = tuple[int, int]  # row, column
Key = TypeVar("Key")


class Box(NamedTuple):
    """Bottom and right are exclusive."""

    top: int
    bottom: int
    left: int
    right: int

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom)

    @property
    def columns(self) -> range:
        return range(self.left, self.right)

    def places(self) -> Iterator[Place]:
        return product(self.rows, self.columns)

    def without(self, other: "Box") -> list["Box"]:
        top, bottom = max(self.top, other.top), min(self.bottom, other.bottom)
        if top >= bottom or self.left >= other.right or other.left >= self.right:
            return [self]
        around = (
            self._replace(bottom=top),
            self._replace(top=bottom),
            Box(top, bottom, self.left, other.left),
            Box(top, bottom, other.right, self.right),
        )
        return [box for box in around if box.rows and box.columns]


def boxes(keys: Mapping[Place, Key]) -> list[tuple[Box, Key]]:
    """Cover the places with rectangles of equal keys."""
    runs: list[tuple[int, int, int, Key]] = []
    for row, column in sorted(keys):
        key = keys[row, column]
        if runs and runs[-1][0] == row and runs[-1][2:] == (column, key):
            runs[-1] = (row, runs[-1][1], column + 1, key)
        else:
            runs.append((row, column, column + 1, key))
    tops: dict[tuple[int, int, int, Key], int] = {}  # by the last run of each rectangle
    for row, left, right, key in runs:
        tops[row, left, right, key] = tops.pop((row - 1, left, right, key), row)
    return [(Box(top, row + 1, left, right), key) for (row, left, right, key), top in tops.items()]
