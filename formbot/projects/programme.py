"""An integer programme with many more variables than it needs, solved one objective after another.

Matching is nearly a flow problem, so its linear relaxation does most of the work. The relaxation is solved
on a few variables, and others are brought in as their reduced costs ask. It gives a bound, often the
solution, and the variables that can be dropped for good. Branching is left with what remains.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from formbot.arrays import Bools, Floats, Indices
from formbot.teams.milp import NODES, Model, Solution

TOLERANCE = 1e-6
MOST_BRANCHED = 60_000  # variables; past this, what was found stands unproven
WORK = 2_000_000  # variables times nodes


@dataclass(frozen=True, eq=False)
class _Relaxation:
    values: Floats
    bound: float
    reduced: Floats  # per variable: what each unit of it would add to the bound


class Programme:
    """Variables are whole numbers from 0 up, and costs are whole numbers that are not negative."""

    def __init__(self) -> None:
        self.values: Floats | None = None  # the best solution so far
        self.proven = True  # that it is the best, or that there is none
        self._high = np.zeros(0)
        self._likely = np.zeros(0, bool)
        self._limits = np.zeros((2, 0))
        self._rows = self._columns = np.zeros(0, np.intp)
        self._entries = np.zeros(0)
        self._links = np.zeros((2, 0), np.intp)

    def variables(self, count: int, high: ArrayLike = 1, likely: ArrayLike = True) -> Indices:
        """The `likely` ones are tried first."""
        self._high = np.append(self._high, np.broadcast_to(high, count))
        self._likely = np.append(self._likely, np.broadcast_to(likely, count))
        return np.arange(len(self._high) - count, len(self._high))

    def constrain(
        self,
        count: int,
        *terms: tuple[ArrayLike, ArrayLike, ArrayLike],
        low: ArrayLike = -np.inf,
        high: ArrayLike = np.inf,
    ) -> None:
        """As `Model.constrain`."""
        for term in terms:
            rows, columns, entries = (np.ravel(part) for part in np.broadcast_arrays(*term))
            used = entries != 0
            self._rows = np.append(self._rows, rows[used].astype(np.intp) + self._limits.shape[1])
            self._columns = np.append(self._columns, columns[used].astype(np.intp))
            self._entries = np.append(self._entries, entries[used])
        self._limits = np.hstack([self._limits, [np.broadcast_to(low, count), np.broadcast_to(high, count)]])

    def link(self, variables: Indices, switches: Indices) -> None:
        """Notes that each variable is 0 if its switch is. The constraints must imply it: it is only added
        where a relaxation breaks it, to tighten the bound."""
        self._links = np.array([variables, switches])

    def guess(self, variables: Indices, costs: ArrayLike) -> None:
        """Looks briefly for a good start. It binds nothing."""
        cost = self._spread(variables, costs)
        if relaxed := self._relax(cost):
            self._improve(cost, relaxed, thorough=False)

    def minimise(self, variables: Indices, costs: ArrayLike = 1) -> float | None:
        """The least cost, to which later objectives are held. None if no solution was found."""
        cost = self._spread(variables, costs)
        if self._cost(cost) > 0:
            relaxed = self._relax(cost)
            if relaxed:
                self.proven &= self._improve(cost, relaxed, thorough=True)
            if self.values is None:
                return None
            if relaxed:
                self._high[self._hopeless(relaxed, self._cost(cost))] = 0
        least = self._cost(cost)
        self._high[cost > least] = 0
        if len(costly := np.flatnonzero(cost * self._high)):
            self.constrain(1, (0, costly, cost[costly]), high=least)
        return least

    def _spread(self, variables: Indices, costs: ArrayLike) -> Floats:
        weights = np.broadcast_to(np.asarray(costs, float), len(variables))
        return np.bincount(variables, weights, len(self._high)).astype(float)

    def _cost(self, cost: Floats) -> float:
        return np.inf if self.values is None else float(cost @ self.values)

    def _used(self) -> Bools:
        return np.zeros(len(self._high), bool) if self.values is None else self.values > 0

    def _hopeless(self, relaxed: _Relaxation, most: float) -> Bools:
        """The variables that are 0 in every solution that costs `most` or less."""
        return (relaxed.reduced > most - relaxed.bound + 1e-4) & ~self._used()

    def _model(self) -> Model:
        model = Model()
        model.constrain(self._limits.shape[1], low=self._limits[0], high=self._limits[1])
        return model

    def _add(self, model: Model, chosen: Bools, cost: Floats, integer: bool) -> Indices:
        inside = chosen[self._columns]
        entries = ((chosen.cumsum() - 1)[self._columns[inside]], self._rows[inside], self._entries[inside])
        count = int(chosen.sum())
        model.variables(count, high=self._high[chosen], cost=cost[chosen], integer=integer, entries=entries)
        return np.flatnonzero(chosen)

    def _relax(self, cost: Floats) -> _Relaxation | None:
        model, waiting, order = self._model(), self._high > 0, np.zeros(0, np.intp)
        batch = max(500, self._limits.shape[1])
        chosen = waiting & (self._likely | self._used() | (waiting.sum() <= 4 * batch))
        while True:
            order = np.append(order, self._add(model, chosen, cost, integer=False))
            waiting = waiting & ~chosen
            solution = model.solve()
            if solution.status != "optimal":
                if not waiting.any():
                    self.proven &= solution.status == "infeasible" and self.values is None
                    return None
                chosen = waiting
                continue
            duals = solution.duals[self._rows] if len(order) else 0
            reduced = cost - np.bincount(self._columns, self._entries * duals, len(cost))
            wanted = np.flatnonzero(waiting & (reduced < -TOLERANCE))
            values = self._spread(order, solution.values)
            if solution.cost < TOLERANCE:  # nothing costs less than nothing
                return _Relaxation(values, 0, cost)
            if not len(wanted) and not self._tighten(model, order, values):
                self._likely |= values > TOLERANCE
                return _Relaxation(values, solution.cost, reduced)
            chosen = self._first(wanted, reduced, batch)

    def _tighten(self, model: Model, order: Indices, values: Floats) -> bool:
        variables, switches = self._links
        broken = values[variables] > self._high[variables] * values[switches] + 1e-3
        variables, switches, rows = variables[broken], switches[broken], np.arange(broken.sum())
        position, high = self._spread(order, np.arange(len(order))).astype(np.intp), self._high[variables]
        self.constrain(len(rows), (rows, variables, 1), (rows, switches, -high), high=0)
        model.constrain(len(rows), (rows, position[variables], 1), (rows, position[switches], -high), high=0)
        return len(rows) > 0

    def _first(self, variables: Indices, reduced: Floats, count: int) -> Bools:
        """The most promising of some variables. Ties are scattered, or a few students would get them all."""
        order = np.lexsort((variables * 2654435761 % 2**32, reduced[variables].round(6)))
        chosen = np.zeros(len(reduced), bool)
        chosen[variables[order[:count]]] = True
        return chosen

    def _improve(self, cost: Floats, relaxed: _Relaxation, thorough: bool) -> bool:
        """Branches on ever more variables until the bound is met. Returns whether the result is proven."""
        floor = np.ceil(relaxed.bound - 1e-4)
        if self._cost(cost) <= floor:
            return True
        if abs(relaxed.values - relaxed.values.round()).max(initial=0) < TOLERANCE:
            self.values = relaxed.values.round()
            return True
        support = relaxed.values > TOLERANCE
        for extra in (0, support.sum(), MOST_BRANCHED)[: 2 + thorough]:
            possible = (self._high > 0) & ~self._hopeless(relaxed, self._cost(cost) - 1)
            chosen = support | self._used() | self._first(np.flatnonzero(possible), relaxed.reduced, extra)
            chosen |= possible & self._likely & (self.values is None and extra > 0)
            if extra == MOST_BRANCHED and possible.sum() > extra and self.values is not None:
                break
            solution = self._branch(cost, chosen)
            complete = not (possible & ~chosen).any()
            if self._cost(cost) <= floor or (complete and solution.status in ("optimal", "infeasible")):
                return True
            if self.values is not None and not thorough:
                break
        return False

    def _branch(self, cost: Floats, chosen: Bools) -> Solution:
        model = self._model()
        order = self._add(model, chosen, cost, integer=True)
        nodes = int(np.clip(WORK // max(len(order), 1), 20, NODES))
        solution = model.solve(nodes, None if self.values is None else self.values[order])
        if solution.found and solution.cost < self._cost(cost) - 0.5:
            self.values = self._spread(order, solution.values.round())
        return solution
