"""The most teams that can meet, found exactly by giving each student a meeting time rather than a team."""

from itertools import combinations, islice, product

import numpy as np

from formbot.criteria.meeting import Meetings
from formbot.model.arrays import Bools, Indices
from formbot.model.classroom import Mode
from formbot.model.problem import Subproblem
from formbot.model.teams import UNPLACED
from formbot.solver.feasibility import UndecidedError, complete
from formbot.solver.milp import LIGHT, Model

MOST_PLANS = 2_000
LARGEST_MODEL = 20_000
NODES = 500


def timetable(
    subproblem: Subproblem, meetings: Meetings, parted: list[Indices], misses: int
) -> Indices | None:
    """Teams of which fewer than `misses` cannot meet, or None if there are none. `parted` stay apart.

    Within one time the students are simply dealt out, so the search may have rules left to mend.
    """
    smallest, largest = subproblem.smallest[0], subproblem.largest[0]
    _, bond_of, sizes = np.unique(subproblem.bond, return_inverse=True, return_counts=True)
    attends = _plans(meetings)
    able = np.ones((len(sizes), attends.shape[1]), bool)
    np.logical_and.at(able, bond_of, attends)
    # The last plan is for teams that do not meet.
    able = np.column_stack([_undominated(able[:, sizes @ able >= smallest]), np.ones(len(sizes), bool)])
    bonds, plan_of = np.nonzero(able)
    if len(bonds) > LARGEST_MODEL:
        raise UndecidedError

    model, plans = Model(**LIGHT), np.arange(able.shape[1])
    joins = model.variables(len(bonds), integer=False)
    teams = model.variables(
        len(plans), high=[*(sizes @ able // smallest)[:-1], misses - 1], cost=plans == plans[-1]
    )
    model.constrain(len(sizes), (bonds, joins, 1), low=1, high=1)
    model.constrain(len(plans), (plan_of, joins, sizes[bonds]), (plans, teams, -smallest), low=0)
    model.constrain(len(plans), (plan_of, joins, sizes[bonds]), (plans, teams, -largest), high=0)
    model.constrain(1, (0, teams, 1), low=subproblem.teams, high=subproblem.teams)
    for students in parted:
        theirs = np.isin(bonds, bond_of[students])
        shared = np.flatnonzero(np.bincount(plan_of[theirs]) > 1)
        theirs &= np.isin(plan_of, shared)
        rows = np.searchsorted(shared, plan_of[theirs])
        model.constrain(
            len(shared), (rows, joins[theirs], 1), (np.arange(len(shared)), teams[shared], -1), high=0
        )
    solution = model.solve(NODES)
    # With whole numbers of teams this is nearly a flow, so the students mostly come out whole anyway.
    if solution.found and not np.allclose(solution.values, solution.values.round(), atol=1e-4):
        model.make_integer(joins)
        solution = model.solve(NODES)
    if solution.status == "undecided":
        raise UndecidedError
    if not solution.found:
        return None

    plan_of_team = np.repeat(plans, solution.values[teams].round().astype(np.intp))
    chosen = np.zeros(able.shape)
    chosen[bonds, plan_of] = solution.values[joins]
    team_of, load = np.full(len(sizes), UNPLACED), np.zeros(subproblem.teams)
    for bond in np.argsort(-sizes, kind="stable"):
        team_of[bond] = np.where(plan_of_team == chosen[bond].argmax(), load, np.inf).argmin()
        load[team_of[bond]] += sizes[bond]
    return complete(subproblem, _renumbered(subproblem, team_of[bond_of]))


def _plans(meetings: Meetings) -> Bools:
    """Student by plan: who could keep each choice of weekly meetings, in person or remotely."""
    days = [_undominated(meetings.free[:, day]).T for day in meetings.days]
    weeks = (times for some in combinations(days, meetings.needed) for times in product(*some))
    free = np.array([np.all(times, axis=0) for times in islice(weeks, MOST_PLANS)]).T
    if meetings.can_clash:
        return np.hstack(
            [free & (meetings.modes != mode)[:, None] for mode in (Mode.IN_PERSON_ONLY, Mode.REMOTE_ONLY)]
        )
    return free


def _undominated(able: Bools) -> Bools:
    """Without the columns whose students can all do some one other column too."""
    able = np.unique(able, axis=1)
    outside = able.T.astype(np.float32) @ (~able).astype(np.float32)
    return able[:, (outside == 0).sum(1) == 1]


def _renumbered(subproblem: Subproblem, team_of: Indices) -> Indices:
    """Swaps the teams' numbers, so that those with pinned members have the numbers that the pins name."""
    for student, team in subproblem.pins.tolist():
        number = np.arange(subproblem.teams)
        number[[team, team_of[student]]] = team_of[student], team
        team_of = number[team_of]
    return team_of
