"""A small array interface to HiGHS. It stops on node counts, never on time, so that results repeat."""

from dataclasses import dataclass
from typing import Literal

import highspy
import numpy as np
from numpy.typing import ArrayLike

from formbot.model.arrays import Floats, Indices

NODES = 2_000
# Options for small models, on which HiGHS's cuts and strong branching cost more than they save.
LIGHT: dict[str, bool | int | str] = {
    "mip_pool_soft_limit": 1,
    "mip_lp_age_limit": 1,
    "mip_pscost_minreliable": 0,
}


@dataclass(frozen=True, eq=False)
class Solution:
    """`feasible` and `undecided` mean that the node limit came first, with and without a solution."""

    status: Literal["optimal", "feasible", "infeasible", "undecided"]
    values: Floats  # per variable, if `found`
    cost: float
    duals: Floats  # per constraint, if no variable is an integer

    @property
    def found(self) -> bool:
        return self.status in ("optimal", "feasible")


def _spread(values: ArrayLike, shape: int | tuple[int, ...]) -> Floats:
    return np.broadcast_to(np.asarray(values, np.float64), shape).flatten()


def _compressed(
    major: Indices, minor: Indices, values: Floats, count: int
) -> tuple[int, Indices, Indices, Floats]:
    """Entries as HiGHS takes them: grouped by row or column, with repeats summed."""
    width = minor.max(initial=0) + 1
    cells, cell_of = np.unique(major * width + minor, return_inverse=True)
    starts = np.searchsorted(cells, np.arange(count) * width)
    return len(cells), starts, cells % width, np.bincount(cell_of, values, len(cells)).astype(np.float64)


class Model:
    """A minimisation that can be solved, added to and solved again. `options` are those of HiGHS."""

    def __init__(self, **options: bool | int | float | str) -> None:
        self._highs = highspy.Highs()
        defaults = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}
        for name, value in (defaults | options).items():
            self._highs.setOptionValue(name, value)

    def variables(
        self,
        shape: int | tuple[int, ...],
        *,
        low: ArrayLike = 0,
        high: ArrayLike = 1,
        cost: ArrayLike = 0,
        integer: bool = True,
        entries: tuple[ArrayLike, ArrayLike, ArrayLike] = ((), (), ()),
    ) -> Indices:
        """Adds variables, binary unless told otherwise, and returns their indices in that shape.

        `entries` puts them into existing constraints: (which new variable, constraint, coefficient).
        """
        costs, first = _spread(cost, shape), self._highs.getNumCol()
        new, rows, values = (np.ravel(part) for part in np.broadcast_arrays(*entries))
        matrix = _compressed(new.astype(np.intp), rows.astype(np.intp), values, len(costs))
        self._check(
            self._highs.addCols(len(costs), costs, _spread(low, shape), _spread(high, shape), *matrix)
        )
        added = np.arange(first, first + len(costs))
        if integer and len(added):
            self.make_integer(added)
        return added.reshape(shape)

    def make_integer(self, variables: Indices) -> None:
        self._highs.changeColsIntegrality(
            len(variables), variables.astype(np.int32), np.ones(len(variables), np.uint8)
        )

    def constrain(
        self,
        count: int,
        *terms: tuple[ArrayLike, ArrayLike, ArrayLike],
        low: ArrayLike = -np.inf,
        high: ArrayLike = np.inf,
    ) -> Indices:
        """Adds `count` constraints and returns their indices.

        A term is (which new constraint, variable, coefficient), as arrays that broadcast. One team each:
        `model.constrain(n, (np.arange(n)[:, None], x, 1), low=1, high=1)`.
        """
        flat = [[np.ravel(part) for part in np.broadcast_arrays(*term)] for term in (((), (), ()), *terms)]
        rows, columns, values = (np.concatenate(parts) for parts in zip(*flat, strict=True))
        first = self._highs.getNumRow()
        matrix = _compressed(rows.astype(np.intp), columns.astype(np.intp), values, count)
        self._check(self._highs.addRows(count, _spread(low, count), _spread(high, count), *matrix))
        return np.arange(first, first + count)

    def minimise(self, variables: ArrayLike, costs: ArrayLike = 1) -> None:
        """Replaces the objective."""
        count = self._highs.getNumCol()
        dense = np.bincount(np.ravel(variables).astype(np.intp), _spread(costs, np.shape(variables)), count)
        self._highs.changeColsCost(count, np.arange(count, dtype=np.int32), dense.astype(np.float64))

    def solve(self, nodes: int = NODES, start: Floats | None = None) -> Solution:
        """`start` is a known solution: a value for every variable."""
        highs, statuses = self._highs, highspy.HighsModelStatus
        highs.setOptionValue("mip_max_nodes", nodes)
        if start is not None:
            highs.setSolution(len(start), np.arange(len(start), dtype=np.int32), _spread(start, len(start)))
        highs.run()
        status, info, solution = highs.getModelStatus(), highs.getInfo(), highs.getSolution()
        values, duals = np.array(solution.col_value), np.array(solution.row_dual)
        cost = info.objective_function_value
        if status == statuses.kModelEmpty:
            lp = highs.getLp()
            holds = max(lp.row_lower_, default=0) <= 0 <= min(lp.row_upper_, default=0)
            status = statuses.kOptimal if holds else statuses.kInfeasible
        if status in (statuses.kInfeasible, statuses.kUnboundedOrInfeasible):
            return Solution("infeasible", values, np.inf, duals)
        if status == statuses.kOptimal:
            return Solution("optimal", values, cost, duals)
        if info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible:
            return Solution("feasible", values, cost, duals)
        return Solution("undecided", values, np.inf, duals)

    @staticmethod
    def _check(status: highspy.HighsStatus) -> None:
        if status == highspy.HighsStatus.kError:
            raise ValueError("HiGHS refused part of the model")
