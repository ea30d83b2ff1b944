"""Making one section's teams as good as they can be, from teams that keep the rules."""

from collections.abc import Sequence

import numpy as np

from formbot.arrays import Indices
from formbot.teams import goals
from formbot.teams.batch import Criterion, Level
from formbot.teams.brief import Brief
from formbot.teams.preferences import preferences
from formbot.teams.problem import Problem
from formbot.teams.proof import prove
from formbot.teams.search import BLOCK, Objective, Schedule, Search
from formbot.teams.ties import Ties

RISING = Schedule(heat=(0.3, 0.03), goal_weight=(0.5, 10), ratio=2, hints=True)
GOALS_ONLY = Schedule(heat=(0.3, 0.1), goal_weight=(1, 1), ratio=3, hints=True)
STRICT = Schedule(heat=(0.2, 0.02), goal_weight=(30, 30), ratio=15)


def criteria(brief: Brief, problem: Problem, ties: Ties) -> list[Criterion]:
    found = goals.apart(ties) + goals.goals(brief, problem, ties) + preferences(brief, problem, ties)
    return found if problem.previous is None else [goals.moves(problem.previous), *found]


def steps_for(problem: Problem, students: int) -> int:
    work = np.interp(students, [30, 200, 1_000, 10_000], [0.25, 0.55, 1.2, 9]) * problem.count / students
    return int(work / (200e-6 + 20e-9 * min(problem.teams, BLOCK) ** 2 * problem.largest.max())) + 20


def improve(
    brief: Brief,
    problem: Problem,
    team_of: Indices,
    extra: Sequence[Criterion] = (),
    effort: float = 1.0,
    proof: bool = False,
) -> tuple[Indices, bool]:
    """Teams that are no worse than those given, and whether they are proven best."""
    if problem.teams == 1 or (problem.largest.max() == 1 and not extra):
        return team_of, True
    ties = Ties(problem, brief)
    objective = Objective([*extra, *criteria(brief, problem, ties)])
    if not objective.criteria:
        return team_of, True
    search = Search(problem, np.random.default_rng([abs(brief.settings.seed), problem.count]), ties.wants)
    steps = int(effort * steps_for(problem, len(brief.classroom.students)))
    seats = search.anneal(objective, problem.seats(team_of), RISING, 150 if proof else steps)
    proven = False
    if proof:
        seats, proven = prove(problem, objective, seats)
    if not proven:
        aims = Objective([each for each in objective.criteria if each.level < Level.PREFERENCES])
        if aims.criteria and aims.score(problem, seats) > aims.floors:
            seats = search.anneal(aims, seats, GOALS_ONLY, steps // 2)
            seats = search.anneal(objective, seats, STRICT, steps // 2)
    return problem.team_of(seats), proven
