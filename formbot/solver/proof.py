"""Proving teams best, by set partitioning over every team that could be formed."""

from collections.abc import Callable, Sequence
from functools import partial
from math import comb

import numpy as np

from formbot.criteria.batch import Array, Batch, padded
from formbot.criteria.criterion import Level
from formbot.model.arrays import Bools, Floats, Indices
from formbot.model.problem import Subproblem
from formbot.solver.annealing import Objective
from formbot.solver.partition import Partition, in_place, lawful, lowest

MOST_TEAMS = 300_000
MOST_STUDENTS = 100
PRICED = 150  # teams added to the relaxation at a time
FIRST_TRY = 250  # teams in the integer model
BRANCHING = 4_000_000  # nodes times teams
TOLERANCE = 1e-4

Share = Callable[[Indices], Array]  # what each team (seat, team) adds to a total
Limit = tuple[Share, float]  # and the most that the total may be


def possible_teams(subproblem: Subproblem) -> float:
    """How many teams a proof would list; infinite where there can be no proof."""
    if not subproblem.interchangeable or subproblem.count > MOST_STUDENTS:
        return np.inf
    return sum(
        comb(subproblem.count, size) for size in range(subproblem.smallest[0], subproblem.largest[0] + 1)
    )


def every_team(count: int, smallest: int, largest: int) -> Indices:
    """(seat, team), with `count` in the empty seats."""
    teams, found = np.arange(count)[None], []
    for size in range(1, largest + 1):
        if size > 1:
            later = count - 1 - teams[-1]
            teams = np.repeat(teams, later, axis=1)
            steps = np.arange(later.sum()) - np.repeat(later.cumsum() - later, later)
            teams = np.vstack([teams, teams[-1] + 1 + steps])
        if size >= smallest:
            found.append(np.pad(teams, ((0, largest - size), (0, 0)), constant_values=count))
    return np.hstack(found)


def prove(
    subproblem: Subproblem, objective: Objective, seats: Indices, most: int, kinds: Sequence[Bools] = ()
) -> tuple[Indices, bool]:
    """Teams at least as good as `seats`, and whether none are better. Levels are settled one by one.

    It gives up if the integer model needs more than about `most` teams. `kinds` are sets of students who
    tend to end up together; knowing them tightens the bound.
    """
    listed = every_team(subproblem.count, int(subproblem.smallest[0]), int(subproblem.largest[0]))
    listed = listed.compress(lawful(subproblem, listed), axis=1)
    held = [cut for kind in kinds for cut in _remainders(kind, len(listed))]
    for level, floor in zip(objective.levels, objective.floors, strict=True):
        measure = Objective([term for term in objective.terms if term.level == level])
        share = partial(_costs, subproblem, measure)
        (reached,) = measure.score(subproblem, seats)
        if level == Level.PREFERENCES or reached > floor:
            step = TOLERANCE if level == Level.PREFERENCES else 1 - TOLERANCE
            seats, listed, proven = _LevelProof(subproblem, listed, seats, share, held).settle(step, most)
            if not proven:
                return seats, False
            (reached,) = measure.score(subproblem, seats)
        if level != Level.PREFERENCES:
            listed = listed.compress(share(listed) <= reached, axis=1)
            held += [(share, reached)] if reached else []
    return seats, True


def _costs(subproblem: Subproblem, measure: Objective, teams: Indices) -> Array:
    return measure.costs(Batch(*teams[:, None], empty=subproblem.count))[0]


def _remainders(kind: Bools, largest: int) -> list[Limit]:
    """Chvátal-Gomory cuts, such as that nine students need three teams of four, not two and a quarter."""
    table, count = padded(kind.astype(np.int8)), int(kind.sum())

    def share(size: int, teams: Indices) -> Array:
        return -table.take(teams).sum(0, np.int8) // size

    return [(partial(share, size), -count // size) for size in range(2, largest + 1) if count % size]


class _LevelProof:
    """The cheapest choice of listed teams on one level, among those that keep within the limits held."""

    def __init__(
        self, subproblem: Subproblem, listed: Indices, seats: Indices, cost: Share, held: list[Limit]
    ) -> None:
        self.subproblem = subproblem
        self.teams = np.hstack([seats.T, listed])
        self.costs = cost(self.teams)
        self.totals = [total for _, total in held]
        self.shares = np.array([share(self.teams) for share, _ in held], float).reshape(-1, len(self.costs))

    def settle(self, step: float, most: int) -> tuple[Indices, Indices, bool]:
        """The best teams found, the listed teams that could be in as good a choice, and if it is proven.

        `step` is the least that counts as an improvement.
        """
        chosen, tried = np.arange(self.subproblem.teams), 0
        bound, reduced = self._relax()
        while True:
            cost = self.costs[chosen].sum()
            useful = np.flatnonzero(reduced <= cost - bound - step)
            if (proven := len(useful) <= tried) or tried >= most:
                break
            tried = min(len(useful), max(FIRST_TRY, 4 * tried))
            columns = np.union1d(chosen, useful[lowest(reduced[useful], tried)])
            partition = Partition(self.subproblem, self.totals, integer=True)
            self._add(partition, columns)
            solution = partition.model.solve(
                BRANCHING // len(columns), start=np.isin(columns, chosen).astype(float)
            )
            if solution.found and solution.cost < cost:
                chosen = columns[solution.values > 0.5]
            if solution.status != "optimal":
                break
        as_good = self.teams[:, reduced <= self.costs[chosen].sum() - bound + TOLERANCE]
        return self.subproblem.seats(in_place(self.subproblem, self.teams[:, chosen].T)), as_good, proven

    def _relax(self) -> tuple[float, Floats]:
        """The LP bound, and how far above it each team would put any choice that has it."""
        partition = Partition(self.subproblem, self.totals)
        entering, inside = np.arange(self.subproblem.teams), np.zeros(len(self.costs), bool)
        while len(entering):
            self._add(partition, entering)
            inside[entering] = True
            solution = partition.model.solve()
            students, team, totals = partition.prices(solution.duals)
            reduced = self.costs - students.take(self.teams).sum(0) - team - totals @ self.shares
            entering = np.flatnonzero((reduced < -1e-7) & ~inside)
            entering = entering[lowest(reduced[entering], PRICED)]
        return solution.cost, reduced

    def _add(self, partition: Partition, columns: Indices) -> None:
        partition.add(self.teams[:, columns], self.costs[columns], list(self.shares[:, columns]))
