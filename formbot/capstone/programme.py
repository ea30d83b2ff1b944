"""An integer programme with many more variables than it needs, solved one objective after another.

Each objective is minimised under linear constraints, and its least cost then binds the later ones. Matching
is nearly a flow problem, so the linear relaxation does most of the work. The phases stop at its bound:

1. `_relax` solves it on the likely variables, brings in others as their reduced costs ask, and adds cuts.
   That gives the bound, often the solution, and the variables that can be dropped for good.
2. `_round` makes the rigid variables whole, and the flowing ones follow: a quick solution, often a good one.
3. `_prove` branches on what remains, to find the best solution and show that it is.
4. `_wander` solves again for a few parts at a time, where a proof is out of reach.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from formbot.model.arrays import Bools, Floats, Indices
from formbot.solver.milp import NODES, Model, Solution

TOLERANCE = 1e-6
BOUND_ERROR = 1e-4  # how far the solver's arithmetic may overstate a bound
NEAR = 1.1  # a cost within this factor of the bound, plus one, is worth proving and not worth wandering from
GUIDE_DIVISOR = 30  # beside a real cost, the guide's dearest variable costs one part in this many
SCATTER = 2654435761  # Knuth's multiplicative hash: 2**32 over the golden ratio
# Effort is counted, never timed. Past these, the best that was found stands unproven.
BUDGET = 50_000_000  # variables times constraints, over all the searches for a proof
HURRY = 10  # a hurried programme has one part in this many of the budget
SMALL = 500_000  # variables times constraints, up to which a search is always affordable
SHRUNK = 0.8  # a second full search pays only if the first cut the model to this share of its size
WORK = 300_000  # variables times nodes, in one search
FEW_NODES = 20
NARROW, WIDE = 14, 22  # the parts that are freed at once
BASE_CHANCE = 0.2  # the weight, in that draw, of a part that the relaxation would leave as it is
PATIENCE = 3  # tries in vain before giving up
CUT_ROUNDS = 25
CUT_FACTOR, CUT_GAIN = 1.001, 0.02  # cuts go on while three rounds raise the bound by this factor and amount
# HiGHS's other heuristics, restarts and strong branching cost several times what they save here.
BRANCHING: dict[str, bool | int | float] = {
    "mip_abs_gap": 0.99,  # costs are whole, so a gap below 1 is closed
    "mip_allow_cut_separation_at_nodes": False,
    "mip_allow_restart": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 0,
}

# Constraints that a fractional solution breaks and no whole one does: rows, variables, entries, upper limits.
Cuts = tuple[Indices, Indices, Floats, Floats]


@dataclass(frozen=True, eq=False)
class _Relaxation:
    values: Floats
    bound: float
    reduced: Floats  # per variable: what each unit of it would add to the bound

    @property
    def floor(self) -> float:
        return float(np.ceil(self.bound - BOUND_ERROR))


class Programme:
    """Variables are whole numbers from 0 up, and costs are whole numbers that are not negative."""

    def __init__(self, cuts: Callable[[Floats], Cuts], hurried: bool = False) -> None:
        """A `hurried` programme wanders less, and tries a large proof only if it promises to be quick."""
        self._cuts, self._hurried, self._budget = cuts, hurried, BUDGET // (HURRY if hurried else 1)
        self._rounding_helps = True  # until it once gains nothing, far from the bound
        self.parts: list[Indices] = []  # variables that are best changed together
        self.guide: tuple[Indices, ArrayLike] = np.zeros(0, np.intp), 0  # costs that break ties well
        self.values: Floats | None = None  # the best solution so far
        self.proven = True  # that it is the best, or that there is none
        self._high = np.zeros(0)
        self._likely = self._flowing = np.zeros(0, bool)
        self._limits = np.zeros((2, 0))
        self._rows = self._columns = np.zeros(0, np.intp)
        self._entries = np.zeros(0)
        self._cut_rows = np.zeros(0, np.intp)

    def variables(
        self, count: int, high: ArrayLike = 1, likely: ArrayLike = True, flowing: ArrayLike = False
    ) -> Indices:
        """The `likely` ones are tried first. The `flowing` ones, like flows in a network, tend to be whole
        once the others, the rigid ones, are. So they are branched on only if they turn out not to be.
        """
        self._flowing = np.append(self._flowing, np.broadcast_to(flowing, count))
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

    def start(self, variables: Indices, values: ArrayLike) -> None:
        """Takes a solution to improve on, unless it breaks a constraint. Other variables are 0."""
        given = self._spread(variables, values)
        sums, (low, high) = self._sums(given), self._limits
        if (given <= self._high).all() and (low <= sums).all() and (sums <= high).all():
            self.values = given

    def guess(self) -> None:
        """Looks briefly for a good start, by the guide. It binds nothing."""
        cost = self._spread(*self.guide)
        if relaxed := self._relax(cost):
            self._improve(cost, relaxed, proving=False)

    def minimise(self, variables: Indices, costs: ArrayLike = 1, *, trusting: bool = False) -> float | None:
        """The least cost, to which later objectives are held. None if no solution was found.

        `trusting` takes the solution in hand, if there is one, to be the best.
        """
        cost = self._spread(variables, costs)
        if self.values is None or (self._cost(cost) > 0 and not trusting):
            relaxed = self._relax(cost)
            if relaxed:
                self.proven &= self._improve(cost, relaxed, proving=True)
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

    def _sums(self, values: Floats) -> Floats:
        terms = self._entries * values[self._columns]
        return np.bincount(self._rows, terms, self._limits.shape[1]).astype(float)

    def _cost(self, cost: Floats) -> float:
        return np.inf if self.values is None else float(cost @ self.values)

    def _used(self) -> Bools:
        return np.zeros(len(self._high), bool) if self.values is None else self.values > 0

    def _hopeless(self, relaxed: _Relaxation, most: float) -> Bools:
        """The variables that are 0 in every solution that costs `most` or less."""
        return (relaxed.reduced > most - relaxed.bound + BOUND_ERROR) & ~self._used()

    def _model(self, **options: bool | int | float) -> Model:
        model = Model(**options)
        model.constrain(self._limits.shape[1], low=self._limits[0], high=self._limits[1])
        return model

    def _add(
        self, model: Model, chosen: Bools, cost: Floats, integer: bool, at: Floats | None = None
    ) -> Indices:
        """Puts some variables into a model, free or fixed `at` given values."""
        inside = chosen[self._columns]
        entries = ((chosen.cumsum() - 1)[self._columns[inside]], self._rows[inside], self._entries[inside])
        low, high = (0, self._high[chosen]) if at is None else (at[chosen], at[chosen])
        model.variables(
            int(chosen.sum()), low=low, high=high, cost=cost[chosen], integer=integer, entries=entries
        )
        return np.flatnonzero(chosen)

    def _relax(self, cost: Floats) -> _Relaxation | None:
        model, waiting, order = self._model(), self._high > 0, np.zeros(0, np.intp)
        batch, bounds = max(500, self._limits.shape[1]), [-np.inf] * 3
        chosen = waiting & (self._likely | self._used() | (waiting.sum() <= 4 * batch))
        # A count of students has so many ties that the simplex method stalls, unless the guide leads it in.
        guide = self._spread(*self.guide)
        aim = cost + guide / (GUIDE_DIVISOR * guide.max(initial=1))
        while True:
            order = np.append(order, self._add(model, chosen, aim, integer=False))
            waiting = waiting & ~chosen
            solution = model.solve()
            if solution.status != "optimal":
                if not waiting.any():
                    self.proven &= solution.status == "infeasible" and self.values is None
                    return None
                chosen = waiting
                continue
            values = self._spread(order, solution.values)
            if solution.cost < TOLERANCE:  # nothing costs less than nothing
                relaxed = _Relaxation(values, 0, aim)
            else:
                paid = np.bincount(self._columns, self._entries * solution.duals[self._rows], len(cost))
                relaxed = _Relaxation(values, solution.cost, aim - paid)
            wanted = np.flatnonzero(waiting & (relaxed.reduced < -TOLERANCE))
            chosen = self._first(wanted, relaxed.reduced, batch)
            if len(wanted):
                continue
            if aim is not cost:
                aim = cost
                model.minimise(np.arange(len(order)), cost[order])
                continue
            self._likely |= values > TOLERANCE
            bounds.append(relaxed.bound)
            rising = bounds[-1] > bounds[-4] * CUT_FACTOR + CUT_GAIN and len(bounds) < CUT_ROUNDS
            if not rising or self._cost(cost) <= relaxed.floor or not self._cut(model, order, values):
                self._drop_slack_cuts(values)
                return relaxed

    def _cut(self, model: Model, order: Indices, values: Floats) -> bool:
        rows, variables, entries, limits = self._cuts(values)
        self._cut_rows = np.append(self._cut_rows, self._limits.shape[1] + np.arange(len(limits)))
        self.constrain(len(limits), (rows, variables, entries * (self._high[variables] > 0)), high=limits)
        position = self._spread(order, np.arange(len(order)) + 1).astype(np.intp)[variables] - 1
        known = position >= 0
        model.constrain(len(limits), (rows[known], position[known], entries[known]), high=limits)
        return len(limits) > 0

    def _drop_slack_cuts(self, values: Floats) -> None:
        kept, cuts = np.ones(self._limits.shape[1], bool), self._cut_rows
        kept[cuts] = self._sums(values)[cuts] > self._limits[1, cuts] - TOLERANCE
        number, inside = kept.cumsum() - 1, kept[self._rows] & (self._high[self._columns] > 0)
        self._limits, self._cut_rows = self._limits[:, kept], number[cuts[kept[cuts]]]
        self._rows, self._columns = number[self._rows[inside]], self._columns[inside]
        self._entries = self._entries[inside]

    def _first(self, variables: Indices, reduced: Floats, count: int) -> Bools:
        """The most promising of some variables. Ties are scattered, or a few students would get them all."""
        order = np.lexsort((variables * SCATTER % 2**32, reduced[variables].round(6)))
        chosen = np.zeros(len(reduced), bool)
        chosen[variables[order[:count]]] = True
        return chosen

    def _improve(self, cost: Floats, relaxed: _Relaxation, proving: bool) -> bool:
        """Rounds, branches and wanders until the bound is met. Returns whether the result is proven."""
        if self._cost(cost) > relaxed.floor and _whole(relaxed.values):
            self.values = relaxed.values.round()
        if self._rounding_helps and (before := self._cost(cost)) > relaxed.floor:
            self._round(cost, relaxed)
            gained = self._cost(cost) < before
            self._rounding_helps = self.values is None or gained or self._near(cost, relaxed)
        if self._prove(cost, relaxed, proving):
            return True
        if self.values is not None:
            self._wander(cost, relaxed, NARROW)
        return self._cost(cost) <= relaxed.floor

    def _prove(self, cost: Floats, relaxed: _Relaxation, proving: bool) -> bool:
        """Branches on the most promising variables, then in full: on all that could still be of use.

        Any search is worth making for a first solution. With one in hand, none is made unless `proving`, and
        a large one must be able to pay: a full one only while every earlier objective is proven and the
        budget lasts, a partial one also if the cost is near the bound.
        """
        support, rows = relaxed.values > TOLERANCE, self._limits.shape[1]
        finished, last_full_size = True, np.inf  # whether the last search ended within its nodes
        for extra in (support.sum(), len(cost), len(cost)):
            if self._cost(cost) <= relaxed.floor:
                return True
            possible = (self._high > 0) & ~self._hopeless(relaxed, self._cost(cost) - 1)
            chosen = support | self._used() | self._first(np.flatnonzero(possible), relaxed.reduced, extra)
            chosen |= possible & (~self._flowing | (self.values is None)) & self._likely
            full, size = not (possible & ~chosen).any(), chosen.sum() * rows
            if size > SHRUNK * last_full_size or (self.values is not None and not proving):
                break
            if self.values is not None and size > SMALL:
                self._budget -= size * full
                near = self._near(cost, relaxed)
                if not (near or self.proven) or (full and (self._budget < 0 or not self.proven)):
                    break
                if self._hurried and not (finished and near):
                    break
            nodes = np.clip(WORK // max(chosen.sum(), 1), FEW_NODES, NODES) if full else FEW_NODES
            if (finished := self._branch(cost, chosen, int(nodes))) and full:
                return True
            if full:
                last_full_size = size
            elif not finished and self.proven and self.values is not None and not self._hurried:
                self._wander(cost, relaxed, WIDE)  # the first hard level matters most
        return False

    def _near(self, cost: Floats, relaxed: _Relaxation) -> bool:
        return self._cost(cost) <= NEAR * relaxed.floor + 1

    def _wander(self, cost: Floats, relaxed: _Relaxation, freed: int) -> None:
        """Frees some parts at a time, mostly those that the relaxation would change, and holds the rest."""
        rng, failures, patience = np.random.default_rng(0), 0, 1 if self._hurried else PATIENCE
        for _ in range(4 * patience):
            assert self.values is not None
            before, apart = self._cost(cost), abs(relaxed.values - self.values)
            if self._near(cost, relaxed) or failures == patience:
                return
            held = np.zeros(len(cost), bool)
            keys = [rng.random() / (BASE_CHANCE + apart[part].sum()) for part in self.parts]
            for part in np.argsort(keys)[min(freed, len(keys) // 2) :]:
                held[self.parts[part]] = True
            chosen = (self._high > 0) & (self._used() | (self._likely & ~held))
            # Of equal solutions, prefer one unlike the last, so as to cross plateaus.
            stale = self._used() & ~self._flowing & ~held
            self._branch(cost * (stale @ self.values + 1) + stale, chosen, FEW_NODES, held & chosen)
            failures = 0 if self._cost(cost) < before else failures + 1

    def _round(self, cost: Floats, relaxed: _Relaxation) -> None:
        """Takes the whole numbers nearest to the relaxation that leave a solution, and lets the rest flow."""
        rigid, flowing = (self._high > 0) & ~self._flowing, (self._high > 0) & self._flowing
        part = relaxed.values % 1
        model, none = self._model(mip_rel_gap=0.5, **BRANCHING), np.zeros(len(cost))
        likely = self._likely | self._used()
        order = self._add(model, rigid & likely, none, integer=True)
        low, rows = np.floor(relaxed.values[order] + TOLERANCE), np.arange(len(order))
        model.constrain(len(order), (rows, rows, 1), low=low, high=np.ceil(relaxed.values[order] - TOLERANCE))
        self._add(model, flowing & likely, none, integer=False)
        model.minimise(rows, 100 * (1 - 2 * part[order]))  # how much further up is than down, in hundredths
        if (solution := model.solve(FEW_NODES)).found:
            at = self._spread(order, solution.values[: len(order)].round())
            near = self._first(np.flatnonzero(flowing), relaxed.reduced, int(likely.sum()))
            self._settle(cost, flowing & (likely | near), at)

    def _settle(self, cost: Floats, flowing: Bools, at: Floats) -> None:
        """The best flow, with the other variables fixed."""
        for integer in (False, True):
            model = self._model(**BRANCHING)
            fixed = self._add(model, (at > 0) & ~self._flowing, cost, integer=False, at=at)
            order = np.append(fixed, self._add(model, flowing, cost, integer))
            solution = model.solve(FEW_NODES)
            if (
                not solution.found
                or solution.cost > self._cost(cost) - 0.5
                or self._accept(cost, order, solution)
            ):
                return

    def _accept(self, cost: Floats, order: Indices, solution: Solution) -> bool:
        if whole := solution.found and _whole(solution.values):
            values = self._spread(order, solution.values.round())
            self.values = values if cost @ values < self._cost(cost) else self.values
        return whole

    def _branch(self, cost: Floats, chosen: Bools, nodes: int, held: Bools | None = None) -> bool:
        """Returns whether nothing better is left among the chosen. Flows are declared whole last."""
        held = np.zeros(len(cost), bool) if held is None else held
        for integer in (False, True):
            model = self._model(**BRANCHING)
            fixed = self._add(model, held, cost, integer=False, at=self.values)
            rigid = self._add(model, chosen & ~self._flowing & ~held, cost, integer=True)
            order = np.concatenate([fixed, rigid, self._add(model, chosen & self._flowing, cost, integer)])
            solution = model.solve(nodes, None if self.values is None else self.values[order])
            if solution.found and not self._accept(cost, order, solution):
                self._settle(cost, chosen & self._flowing, self._spread(order, solution.values.round()))
            if solution.status == "infeasible":
                return True
            if solution.status == "optimal" and self._cost(cost) < solution.cost + 0.005:
                return True
            if solution.status != "optimal" and self.values is not None:
                break
        return False


def _whole(values: Floats) -> bool:
    return bool(abs(values - values.round()).max(initial=0) < 10 * TOLERANCE)
