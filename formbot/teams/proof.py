"""Proving teams best, by set partitioning over every team that could be formed."""

from functools import lru_cache
from math import comb

import numpy as np

from formbot.arrays import Floats, Indices
from formbot.teams.batch import Batch, Level, padded
from formbot.teams.brief import UNPLACED
from formbot.teams.milp import Model
from formbot.teams.problem import Problem
from formbot.teams.search import Objective

MOST_TEAMS = 300_000
MOST_STUDENTS = 100
PRICED = 150  # teams added to the relaxation at a time
FIRST_TRY, LAST_TRY = 250, 20_000  # teams in the integer model
TOLERANCE = 1e-4


def possible_teams(problem: Problem) -> float:
    """How many teams a proof would list; infinite where teams are not interchangeable."""
    alike = np.ptp(problem.smallest) == np.ptp(problem.largest) == 0
    if not alike or problem.count > MOST_STUDENTS:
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
    listed = _lawful(problem, every_team(problem.count, int(problem.smallest[0]), int(problem.largest[0])))
    held: list[tuple[Objective, float]] = []
    for level, floor in zip(objective.levels, objective.floors, strict=True):
        measure = Objective([criterion for criterion in objective.criteria if criterion.level == level])
        (reached,) = measure.score(problem, seats)
        if level == Level.PREFERENCES or reached > floor:
            seats, listed, proven = _Partition(problem, listed, seats, measure, held).best()
            if not proven:
                return seats, False
            (reached,) = measure.score(problem, seats)
        if level != Level.PREFERENCES:
            listed = listed[:, _costs(problem, measure, listed) <= reached]
            held += [(measure, reached)] if reached else []
    return seats, True


def _costs(problem: Problem, measure: Objective, teams: Indices) -> Floats:
    costs: Floats = measure.costs(Batch(*teams[:, None], empty=problem.count))[0]
    return costs


def _lawful(problem: Problem, teams: Indices) -> Indices:
    """The teams that hold whole units, and all or none of those pinned to any one team."""
    label = np.where(problem.pinned == UNPLACED, problem.unit, problem.count + problem.pinned)
    if label.tolist() == list(range(problem.count)):
        return teams
    labels, needs = padded(label, -1)[teams], padded(np.bincount(label)[label])[teams]
    pinned = labels >= problem.count
    lawful = ((labels[:, None] == labels).sum(0) >= needs).all(0) & (pinned.sum(0) == (needs * pinned).max(0))
    return teams[:, lawful]


class _Partition:
    """The cheapest choice of listed teams that covers everyone once and keeps earlier levels' totals."""

    def __init__(
        self,
        problem: Problem,
        listed: Indices,
        seats: Indices,
        measure: Objective,
        held: list[tuple[Objective, float]],
    ) -> None:
        self.problem, self.seats, self.held = problem, seats, held
        self.whole = measure.levels != [Level.PREFERENCES]
        self.teams = np.hstack([seats.T, listed])
        self.costs = _costs(problem, measure, self.teams)
        # One row counts the teams, and one for each earlier level sums its misses.
        self.sums = np.array(
            [np.ones(len(self.costs)), *(_costs(problem, each, self.teams) for each, _ in held)]
        )

    def best(self) -> tuple[Indices, Indices, bool]:
        """The best teams found, the listed teams that could be in an equally good choice, and if proven."""
        chosen = np.arange(self.problem.teams)
        bound, reduced = self._relax()
        margin = 1 - TOLERANCE if self.whole else TOLERANCE
        order, tried, proven = reduced.argsort(kind="stable"), 0, False
        while True:
            gap = self.costs[chosen].sum() - bound
            useful = int((reduced <= gap - margin).sum())
            if (proven := useful <= tried) or tried >= LAST_TRY:
                break
            tried = min(useful, max(FIRST_TRY, 4 * tried))
            columns = np.union1d(chosen, order[:tried])
            model = self._model(presolve="off", **QUICK)
            self._add(model, columns, integer=True)
            solution = model.solve(start=np.isin(columns, chosen).astype(float))
            if solution.found and solution.cost < bound + gap - margin:
                chosen = columns[solution.values > 0.5]
            if solution.status != "optimal":
                break
        as_good = reduced <= self.costs[chosen].sum() - bound + TOLERANCE
        return self._in_place(self.teams[:, chosen].T), self.teams[:, as_good], proven

    def _relax(self) -> tuple[float, Floats]:
        """The LP bound, and how far above it each team would put any choice that has it."""
        model, count = self._model(presolve="off", simplex_strategy=4), self.problem.count
        entering, inside = np.arange(self.problem.teams), np.zeros(len(self.costs), bool)
        while len(entering):
            self._add(model, entering, integer=False)
            inside[entering] = True
            solution = model.solve()
            prices = padded(solution.duals[:count])
            reduced = self.costs - prices[self.teams].sum(0) - solution.duals[count:] @ self.sums
            entering = np.flatnonzero((reduced < -1e-7) & ~inside)
            if len(entering) > PRICED:
                entering = entering[reduced[entering].argsort(kind="stable")[:PRICED]]
        return solution.cost, reduced

    def _model(self, **options: bool | int | str) -> Model:
        model = Model(**options)
        totals = [*[1] * self.problem.count, self.problem.teams, *(total for _, total in self.held)]
        model.constrain(len(totals), low=totals, high=totals)
        return model

    def _add(self, model: Model, columns: Indices, integer: bool) -> None:
        count, members, sums = self.problem.count, self.teams[:, columns], self.sums[:, columns]
        rows = np.vstack([members, np.broadcast_to(count + np.arange(len(sums))[:, None], sums.shape)])
        entries = np.arange(len(columns)), rows, np.vstack([members < count, sums])
        model.variables(len(columns), high=np.inf, cost=self.costs[columns], integer=integer, entries=entries)

    def _in_place(self, seats: Indices) -> Indices:
        """Orders the teams so that the pinned are where they belong."""
        place = padded(self.problem.pinned, UNPLACED)[seats].max(1)
        place[place == UNPLACED] = np.setdiff1d(np.arange(len(seats)), place)
        return seats.take(place.argsort(), axis=0)


QUICK = {
    "mip_heuristic_effort": 0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
}
