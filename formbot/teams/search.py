"""Annealed reassignment: take members out of many teams, and put them back by an optimal assignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle

import numpy as np

from formbot.arrays import Floats, Indices
from formbot.teams.batch import Array, Batch, Criterion, Level, padded
from formbot.teams.brief import UNPLACED
from formbot.teams.problem import Problem

BLOCK = 64  # teams reassigned at once
LOCKED = 2.0  # a sort key above every random one
DIGITS = 5  # costs that agree to this many places are equal

Score = tuple[float, ...]


@dataclass(frozen=True)
class Schedule:
    """Each pair runs geometrically from its first value to its last."""

    heat: tuple[float, float]
    goal_weight: tuple[float, float]  # of the least important goal
    ratio: float  # of each goal's weight to the next one's
    hints: bool = False


@cache
def _noise() -> Floats:
    """Gumbel noise, drawn once: a slice from a random place is as good as a new draw, and much quicker."""
    return np.random.default_rng(0).gumbel(size=1 << 16)


class Objective:
    """Criteria, summed within each level."""

    def __init__(self, criteria: Sequence[Criterion]) -> None:
        self.criteria = list(criteria)
        self.levels = sorted({criterion.level for criterion in criteria})
        self.rows = [self.levels.index(criterion.level) for criterion in criteria]
        self.floors: Score = tuple(
            sum(criterion.floor for criterion in criteria if criterion.level == level)
            for level in self.levels
        )

    def costs(self, teams: Batch) -> Floats:
        """(level, ...) for a batch."""
        shape = np.broadcast(*(part[0] for part in teams.parts)).shape
        costs = np.zeros((len(self.levels), *shape))
        for row, criterion in zip(self.rows, self.criteria, strict=True):
            costs[row] += criterion.cost(teams)
        return costs

    def of_teams(self, problem: Problem, seats: Indices) -> Floats:
        return self.costs(Batch(seats.T, empty=problem.count, team=np.arange(len(seats))))

    def score(self, problem: Problem, seats: Indices) -> Score:
        """Totals that compare level by level."""
        return _score(self.of_teams(problem, seats))


def _score(costs: Floats) -> Score:
    return tuple(costs.sum(1).round(DIGITS).tolist())


class Search:
    """Sizes, pins, `together` rules and allowed places hold at every step; all else is a criterion."""

    def __init__(self, problem: Problem, rng: np.random.Generator, wants: Indices | None = None) -> None:
        self.problem, self.rng = problem, rng
        self.wants = np.zeros((0, 2), np.intp) if wants is None else np.vstack([wants, wants[:, ::-1]])
        self.walls = LOCKED * (np.arange(problem.largest.max()) >= problem.largest[:, None])
        self.locks = LOCKED * padded(problem.pinned != UNPLACED)
        self.has_gaps = problem.largest.sum() > problem.count
        self.barred = None if problem.allowed is None else padded(~problem.allowed)
        self.unit = padded(problem.unit, problem.count)
        sizes = np.bincount(problem.unit)
        self.grouped = padded(sizes[problem.unit] > 1)
        self.has_units = bool(self.grouped.any())
        self.takes = [1, 1, 2] if problem.largest.max() > 3 else [1]
        if self.has_units:
            self.takes = [take for size in range(2, sizes.max() + 1) for take in (1, size)]

    def anneal(self, objective: Objective, seats: Indices, schedule: Schedule, steps: int) -> Indices:
        """The best teams met in about `steps` reassignments. Without preferences, it stops at the floors."""
        best, seats = seats, seats.copy()
        costs = objective.of_teams(self.problem, seats)
        best_score = score = _score(costs)
        sweeps = -(-steps // -(-len(seats) // BLOCK))
        heats = np.geomspace(*schedule.heat, sweeps)
        weights = level_weights(objective.levels, schedule, sweeps)
        hinted = [pair for pair in zip(objective.rows, objective.criteria, strict=True) if pair[1].hint]
        for heat, weight, take in zip(heats, weights, cycle(self.takes)):
            if Level.PREFERENCES not in objective.levels and best_score <= objective.floors:
                break
            hints = [
                (row, each) for row, each in hinted if schedule.hints and score[row] > objective.floors[row]
            ]
            for teams, order in self._blocks(seats, take):
                chosen = seats[teams[:, None], order]
                movers, stayers = chosen[:, :take], chosen[:, take:]
                if not stayers.size:
                    stayers = np.full((len(teams), 1), self.problem.count)
                batch = Batch(
                    np.ascontiguousarray(stayers.T)[:, :, None],
                    np.ascontiguousarray(movers.T)[:, None, :],
                    empty=self.problem.count,
                    team=teams[:, None],
                )
                options = objective.costs(batch)
                total = (weight @ options.reshape(len(weight), -1)).reshape(options.shape[1:])
                for row, criterion in hints:
                    assert criterion.hint
                    total += weight[row] * criterion.hint(batch)
                rows, columns = self._assign(batch, total, heat)
                seats[teams[:, None], order[:, :take]] = movers[columns]
                costs[:, teams] = options[:, rows, columns]
            if (score := _score(costs)) < best_score:
                best, best_score = seats.copy(), score
        return best

    def _assign(self, batch: Batch, total: Array, heat: float) -> tuple[Indices, Indices]:
        from scipy.optimize import linear_sum_assignment

        start = int(self.rng.random() * (len(_noise()) - total.size))
        total -= heat * _noise()[start : start + total.size].reshape(total.shape)
        if self.has_gaps:
            total[batch.size < self.problem.smallest[batch.team]] = np.inf
        if self.barred is not None:
            total[self.barred[batch.team, batch.parts[1]].any(0)] = np.inf
        rows, columns = linear_sum_assignment(total)
        return rows, columns

    def _blocks(self, seats: Indices, take: int) -> Iterator[tuple[Indices, Indices]]:
        """Blocks of teams, each team with its seats in an order whose first `take` hold whole, free units."""
        problem, rng = self.problem, self.rng
        keys = rng.random(seats.shape)
        if problem.previous is not None:
            # Only those who have moved anyway can change teams for nothing.
            keys[padded(problem.previous, UNPLACED)[seats] != np.arange(len(seats))[:, None]] *= 0.25
        if self.has_units:
            keys = np.where(self.grouped[seats], rng.random(problem.count + 1)[self.unit[seats]], keys)
        keys += self.walls + self.locks[seats]
        order = keys.argsort(1, kind="stable")
        keys.sort(1)
        able = keys[:, take - 1] < LOCKED
        if self.has_units and take < keys.shape[1]:
            able &= keys[:, take - 1] != keys[:, take]
        teams = able.nonzero()[0]
        if len(teams) > BLOCK:
            teams = teams[self._neighbours(seats, order[:, 0])[teams].argsort(kind="stable")]
            for block in np.array_split(teams, -(-len(teams) // BLOCK)):
                yield block, order[block]
        elif len(teams) > 1:
            yield teams, order[teams]

    def _neighbours(self, seats: Indices, moving: Indices) -> Floats:
        """Random keys for the teams, shared where one team's mover would like to be in the other."""
        problem, rng = self.problem, self.rng
        target = np.full(problem.count + 1, UNPLACED)
        askers, asked = self.wants[rng.permutation(len(self.wants))].T
        target[askers] = problem.team_of(seats)[asked]
        if problem.previous is not None:
            target[:-1] = np.where(problem.previous < problem.teams, problem.previous, UNPLACED)
        target = target[seats[np.arange(len(seats)), moving]]
        keys, stays = rng.random(len(seats)), rng.random(len(seats)) < 0.5
        stays |= (target == UNPLACED) | (target == np.arange(len(seats)))
        return np.where(stays, keys, keys[target])


def level_weights(levels: Sequence[Level], schedule: Schedule, sweeps: int) -> Floats:
    """(sweep, level). Placement is never traded, even for a while."""
    weights = np.ones((sweeps, len(levels)))
    weight = np.geomspace(*schedule.goal_weight, sweeps)
    for row in reversed(range(len(levels))):
        if levels[row] != Level.PREFERENCES:
            weight = weight * 1e3 if levels[row] == Level.PLACEMENT else weight
            weights[:, row], weight = weight, weight * schedule.ratio
    return weights
