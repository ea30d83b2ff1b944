"""Annealed reassignment: take members out of many teams, and put them back by an optimal assignment.

The state is `seats`, a row of students for each team. The aim is the least score: the criteria's costs,
summed over teams and compared level by level. A step prices every team with every team's movers, by a
weighted sum of the levels, and assigns the movers at the least price. Noise in the prices lets it leave a
local best, and finite weights let it miss a goal on the way. It returns the best teams by the true score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle

import numpy as np

from formbot.criteria.batch import Array, Batch, padded
from formbot.criteria.criterion import Cost, Level
from formbot.model.arrays import Bools, Floats, Indices
from formbot.model.problem import Subproblem
from formbot.model.teams import UNPLACED

BLOCK = 256  # teams reassigned at once
LOCKED = 2.0  # a sort key above every random one
PLACEMENT_WEIGHT = 1e3  # on top of its turn in the ratio, so that no noise or goal outweighs it
MOVED_FIRST = 0.25  # shrinks the sort keys of those who have left their previous team, so they tend to go
DIGITS = 5  # costs that agree to this many places are equal

UNCOUNTED = {Level.PLACEMENT, Level.PREFERENCES}  # the levels that do not count misses

Score = tuple[float, ...]


@dataclass(frozen=True)
class Schedule:
    """Each pair runs geometrically from its first value to its last."""

    heat: tuple[float, float]  # the scale of the noise, where a preference of weight 1 varies by about 1
    goal_weight: tuple[float, float]  # of the least important goal, where the preferences weigh 1
    ratio: float  # of each goal's weight to the next one's
    hints: bool = False  # whether a missed goal also charges for how far it is missed
    mending: bool = False  # works where goals are missed, and stops when none is


@cache
def _noise() -> Floats:
    """Gumbel noise, drawn once: a slice from a random place is as good as a new draw, and much quicker."""
    return np.random.default_rng(0).gumbel(size=1 << 18)


class Objective:
    """Costs, summed within each level."""

    def __init__(self, terms: Sequence[Cost]) -> None:
        self.terms = list(terms)
        self.levels = sorted({term.level for term in terms})
        self.rows = [self.levels.index(term.level) for term in terms]
        self.floors: Score = tuple(
            sum(term.floor for term in terms if term.level == level) for level in self.levels
        )
        self.hints = [(row, each.hint) for row, each in zip(self.rows, terms, strict=True) if each.hint]

    def missed(self, score: Score) -> list[int]:
        """Where in a score there are more misses than there may have to be."""
        counted = (row for row, level in enumerate(self.levels) if level not in UNCOUNTED)
        return [row for row in counted if score[row] > self.floors[row]]

    def costs(self, teams: Batch) -> Floats:
        """(level, ...) for a batch."""
        shape = np.broadcast(*(part[0] for part in teams.parts)).shape
        costs = np.zeros((len(self.levels), *shape))
        for row, term in zip(self.rows, self.terms, strict=True):
            costs[row] += term.of_teams(teams)
        return costs

    def of_teams(self, subproblem: Subproblem, seats: Indices) -> Floats:
        return self.costs(Batch(seats.T, empty=subproblem.count, team=np.arange(len(seats))))

    def score(self, subproblem: Subproblem, seats: Indices) -> Score:
        """Totals that compare level by level."""
        return _score(self.of_teams(subproblem, seats))


def _score(costs: Floats) -> Score:
    return tuple(costs.sum(1).round(DIGITS).tolist())


class Search:
    """Sizes, pins, `together` rules and allowed places hold at every step; all else is a criterion."""

    def __init__(
        self, subproblem: Subproblem, rng: np.random.Generator, wants: Indices | None = None
    ) -> None:
        self.subproblem, self.rng = subproblem, rng
        self.wants = np.zeros((0, 2), np.intp) if wants is None else np.vstack([wants, wants[:, ::-1]])
        self.walls = LOCKED * (np.arange(subproblem.largest.max()) >= subproblem.largest[:, None])
        self.locks = LOCKED * padded(subproblem.pinned != UNPLACED)
        self.has_gaps = subproblem.largest.sum() > subproblem.count
        self.barred = None if subproblem.allowed is None else padded(~subproblem.allowed)
        self.unit = padded(subproblem.unit, subproblem.count)
        sizes = np.bincount(subproblem.unit)
        self.grouped = padded(sizes[subproblem.unit] > 1)
        self.has_units = bool(self.grouped.any())
        self.takes = [1, 1, 2] if subproblem.largest.max() > 3 else [1]  # movers from each team, in turn
        if self.has_units:
            self.takes = [take for size in range(2, sizes.max() + 1) for take in (1, size)]

    def anneal(self, objective: Objective, seats: Indices, schedule: Schedule, steps: int) -> Indices:
        """The best teams met in about `steps` reassignments."""
        best, seats = seats, seats.copy()
        costs = objective.of_teams(self.subproblem, seats)
        best_score = score = _score(costs)
        sweeps = -(-steps // blocks_for(len(seats)))
        heats = np.geomspace(*schedule.heat, sweeps)
        weights = level_weights(objective.levels, schedule, sweeps)
        mending = schedule.mending or not UNCOUNTED.intersection(objective.levels)
        for heat, weight, take in zip(heats, weights, cycle(self.takes)):
            missed = objective.missed(score)
            if mending and not missed:
                break
            hints = [(weight[row], hint) for row, hint in objective.hints if schedule.hints and row in missed]
            busy = costs[missed].max(0) > 0 if mending else np.ones(len(seats), bool)
            for teams, order in self._blocks(seats, take, busy):
                chosen = seats[teams[:, None], order]
                batch = self._offers(teams, chosen[:, take:], chosen[:, :take])
                options = objective.costs(batch)
                total = (weight @ options.reshape(len(weight), -1)).reshape(options.shape[1:])
                for strength, hint in hints:
                    total += strength * hint(batch)
                rows, columns = self._assign(batch, total, heat)
                seats[teams[:, None], order[:, :take]] = chosen[columns, :take]
                costs[:, teams] = options[:, rows, columns]
            if (score := _score(costs)) < best_score:
                best, best_score = seats.copy(), score
        return best

    def _offers(self, teams: Indices, stayers: Indices, movers: Indices) -> Batch:
        """Every team with every team's movers."""
        empty = self.subproblem.count
        stayers = stayers if stayers.size else np.full((len(teams), 1), empty)
        return Batch(
            stayers.T.copy()[:, :, None], movers.T.copy()[:, None, :], empty=empty, team=teams[:, None]
        )

    def _assign(self, batch: Batch, total: Array, heat: float) -> tuple[Indices, Indices]:
        from scipy.optimize import linear_sum_assignment

        start = int(self.rng.random() * (len(_noise()) - total.size))
        total -= heat * _noise()[start : start + total.size].reshape(total.shape)
        if self.has_gaps:
            total[batch.size < self.subproblem.smallest[batch.team]] = np.inf
        if self.barred is not None:
            total[self.barred[batch.team, batch.parts[1]].any(0)] = np.inf
        rows, columns = linear_sum_assignment(total)
        return rows, columns

    def _blocks(self, seats: Indices, take: int, busy: Bools) -> Iterator[tuple[Indices, Indices]]:
        """Blocks with a busy team. Seats are ordered so that the first `take` are free to go."""
        subproblem = self.subproblem
        keys = self.rng.random(seats.shape)
        if subproblem.previous is not None:
            # Only an exchange with someone who has moved anyway can come free.
            away = padded(subproblem.previous, UNPLACED)[seats] != np.arange(len(seats))[:, None]
            keys[away] *= MOVED_FIRST
            busy = (away & (seats < subproblem.count)).any(1)
        if take == 2 and len(self.wants):
            keys = self._beside_friends(seats, keys)
        if self.has_units:
            keys = np.where(
                self.grouped[seats], self.rng.random(subproblem.count + 1)[self.unit[seats]], keys
            )
        keys += self.walls + self.locks[seats]
        order = keys.argsort(1, kind="stable")
        keys.sort(1)
        able = keys[:, take - 1] < LOCKED
        if self.has_units and take < keys.shape[1]:
            able &= keys[:, take - 1] != keys[:, take]
        teams = able.nonzero()[0]
        if len(teams) > BLOCK:
            teams = teams[self._neighbours(seats, order[:, 0])[teams].argsort(kind="stable")]
            for block in np.array_split(teams, blocks_for(len(teams))):
                if busy[block].any():
                    yield block, order[block]
        elif len(teams) > 1:
            yield teams, order[teams]

    def _beside_friends(self, seats: Indices, keys: Floats) -> Floats:
        """A granted request survives a move only if both go, so their keys are brought together."""
        key_of = np.empty(self.subproblem.count + 1)
        key_of[seats] = keys
        askers, asked = self.wants[np.equal(*self.subproblem.team_of(seats)[self.wants].T)].T
        key_of[askers] = np.maximum(key_of[askers], key_of[asked]) - 1e-9 * key_of[askers]
        return np.where(seats < self.subproblem.count, key_of[seats], keys)

    def _neighbours(self, seats: Indices, moving: Indices) -> Floats:
        """Random keys for the teams, shared where one team's mover would like to be in the other."""
        subproblem, rng = self.subproblem, self.rng
        target = np.full(subproblem.count + 1, UNPLACED)
        askers, asked = self.wants[rng.permutation(len(self.wants))].T
        target[askers] = subproblem.team_of(seats)[asked]
        if subproblem.previous is not None:
            target[:-1] = np.where(subproblem.previous < subproblem.teams, subproblem.previous, UNPLACED)
        target = target[seats[np.arange(len(seats)), moving]]
        keys, stays = rng.random(len(seats)), rng.random(len(seats)) < 0.5
        stays |= (target == UNPLACED) | (target == np.arange(len(seats)))
        return np.where(stays, keys, keys[target])


def blocks_for(teams: int) -> int:
    return -(-teams // BLOCK)


def level_weights(levels: Sequence[Level], schedule: Schedule, sweeps: int) -> Floats:
    """(sweep, level). Placement is never traded, even for a while."""
    weights = np.ones((sweeps, len(levels)))
    weight = np.geomspace(*schedule.goal_weight, sweeps)
    for row in reversed(range(len(levels))):
        if levels[row] != Level.PREFERENCES:
            weight = weight * PLACEMENT_WEIGHT if levels[row] == Level.PLACEMENT else weight
            weights[:, row], weight = weight, weight * schedule.ratio
    return weights
