"""Set partitioning: choosing, from a list of candidate teams, some that cover every student once."""

from collections.abc import Sequence

import numpy as np

from formbot.criteria.batch import Array, padded
from formbot.model.arrays import Bools, Floats, Indices
from formbot.model.problem import Subproblem
from formbot.solver.milp import LIGHT, Model

# Added teams leave the last basis feasible, which suits the primal simplex method.
RELAXED: dict[str, bool | int | str] = {"presolve": "off", "simplex_strategy": 4}
# There is always a good solution to start from, and the relaxation is tight.
INTEGER: dict[str, bool | int | str] = {
    "presolve": "off",
    **LIGHT,
    "mip_heuristic_effort": 0,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
}


class Partition:
    """The constraints are one per student, one that counts the teams, and one per limit on a total."""

    def __init__(self, subproblem: Subproblem, totals: Sequence[float] = (), integer: bool = False) -> None:
        self.count, self.integer = subproblem.count, integer
        self.model = Model(**(INTEGER if integer else RELAXED))
        sums = [*[1] * subproblem.count, subproblem.teams]
        self.model.constrain(len(sums), low=sums, high=sums)
        self.model.constrain(len(totals), high=totals)

    def add(self, teams: Indices, costs: Floats, shares: Sequence[Floats] = ()) -> None:
        """Adds candidates (seat, team), with what each adds to each limited total."""
        sums = np.array([np.ones(len(costs)), *shares])
        rows = np.vstack([teams, np.broadcast_to(self.count + np.arange(len(sums))[:, None], sums.shape)])
        entries = np.arange(len(costs)), rows, np.vstack([teams < self.count, sums])
        self.model.variables(len(costs), high=np.inf, cost=costs, integer=self.integer, entries=entries)

    def prices(self, duals: Floats) -> tuple[Array, float, Floats]:
        """The duals as a `padded` table for the students, the price of a team, and those of the totals."""
        return padded(duals[: self.count]), duals[self.count], duals[self.count + 1 :]


def lawful(subproblem: Subproblem, teams: Indices) -> Bools:
    """Which teams (seat, team) hold whole units, and all or none of those pinned to any one team."""
    keeps: Bools = np.ones(teams.shape[1], bool)
    if subproblem.rules:
        labels = padded(subproblem.bond, -1)[teams]
        needs = padded(np.bincount(subproblem.bond)[subproblem.bond])[teams]
        pinned = labels >= subproblem.count
        keeps &= ((labels[:, None] == labels).sum(0) >= needs).all(0)
        keeps &= pinned.sum(0) == (needs * pinned).max(0)
    return keeps


def in_place(subproblem: Subproblem, chosen: Indices) -> Indices:
    """Each student's team, from chosen teams (team, seat) that are put where their pins belong."""
    team_of = np.full(subproblem.count + 1, -1)
    place = padded(subproblem.pinned, -1)[chosen].max(1)
    unpinned_first = np.argsort(np.isin(np.arange(subproblem.teams), subproblem.pinned), kind="stable")
    place[place < 0] = unpinned_first[: (place < 0).sum()]
    team_of[chosen] = place[:, None]
    return team_of[:-1]


def lowest(values: Floats, count: int) -> Indices:
    """Where the lowest values are, in order, with ties broken the same way on every machine."""
    near = np.arange(len(values))
    if len(values) > count:
        near = np.flatnonzero(values <= np.partition(values, count)[count])
    return near[values[near].argsort(kind="stable")[:count]]
