"""Proving teams best, by set partitioning over every team that could be formed."""

from functools import lru_cache
from math import comb

import numpy as np

from formbot.arrays import Floats, Indices
from formbot.teams.batch import Batch, Level
from formbot.teams.partition import Partition, in_place, lawful, lowest
from formbot.teams.problem import Problem
from formbot.teams.search import Objective

MOST_TEAMS = 300_000
MOST_STUDENTS = 100
PRICED = 150  # teams added to the relaxation at a time
FIRST_TRY, LAST_TRY = 250, 20_000  # teams in the integer model
TOLERANCE = 1e-4


def possible_teams(problem: Problem) -> float:
    """How many teams a proof would list; infinite where there can be no proof."""
    if not problem.interchangeable or problem.count > MOST_STUDENTS:
        return np.inf
    return sum(comb(problem.count, size) for size in range(problem.smallest[0], problem.largest[0] + 1))


@lru_cache(maxsize=4)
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


def prove(problem: Problem, objective: Objective, seats: Indices) -> tuple[Indices, bool]:
    """Teams at least as good as `seats`, and whether none are better. Levels are settled one by one."""
    listed = every_team(problem.count, int(problem.smallest[0]), int(problem.largest[0]))
    listed = listed.compress(lawful(problem, listed), axis=1)
    held: list[tuple[Objective, float]] = []
    for level, floor in zip(objective.levels, objective.floors, strict=True):
        measure = Objective([criterion for criterion in objective.criteria if criterion.level == level])
        (reached,) = measure.score(problem, seats)
        if level == Level.PREFERENCES or reached > floor:
            seats, listed, proven = _Level(problem, listed, seats, measure, held).settle()
            if not proven:
                return seats, False
            (reached,) = measure.score(problem, seats)
        if level != Level.PREFERENCES:
            listed = listed.compress(_costs(problem, measure, listed) <= reached, axis=1)
            held += [(measure, reached)] if reached else []
    return seats, True


def _costs(problem: Problem, measure: Objective, teams: Indices) -> Floats:
    costs: Floats = measure.costs(Batch(*teams[:, None], empty=problem.count))[0]
    return costs


class _Level:
    """The cheapest choice of listed teams on one level, among those that hold the earlier levels' totals."""

    def __init__(
        self,
        problem: Problem,
        listed: Indices,
        seats: Indices,
        measure: Objective,
        held: list[tuple[Objective, float]],
    ) -> None:
        self.problem = problem
        self.teams = np.hstack([seats.T, listed])
        self.costs = _costs(problem, measure, self.teams)
        self.totals = [total for _, total in held]
        self.shares = np.reshape(
            [_costs(problem, each, self.teams) for each, _ in held], (-1, len(self.costs))
        )
        # The least that counts as an improvement.
        self.step = TOLERANCE if measure.levels == [Level.PREFERENCES] else 1 - TOLERANCE

    def settle(self) -> tuple[Indices, Indices, bool]:
        """The best teams found, the listed teams that could be in as good a choice, and if it is proven."""
        chosen, tried = np.arange(self.problem.teams), 0
        bound, reduced = self._relax()
        while True:
            cost = self.costs[chosen].sum()
            useful = np.flatnonzero(reduced <= cost - bound - self.step)
            if (proven := len(useful) <= tried) or tried >= LAST_TRY:
                break
            tried = min(len(useful), max(FIRST_TRY, 4 * tried))
            columns = np.union1d(chosen, useful[lowest(reduced[useful], tried)])
            partition = Partition(self.problem, self.totals, integer=True)
            self._add(partition, columns)
            solution = partition.model.solve(start=np.isin(columns, chosen).astype(float))
            if solution.found and solution.cost < cost:
                chosen = columns[solution.values > 0.5]
            if solution.status != "optimal":
                break
        as_good = self.teams[:, reduced <= self.costs[chosen].sum() - bound + TOLERANCE]
        return self.problem.seats(in_place(self.problem, self.teams[:, chosen].T)), as_good, proven

    def _relax(self) -> tuple[float, Floats]:
        """The LP bound, and how far above it each team would put any choice that has it."""
        partition = Partition(self.problem, self.totals)
        entering, inside = np.arange(self.problem.teams), np.zeros(len(self.costs), bool)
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
