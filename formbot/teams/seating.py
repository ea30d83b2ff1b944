"""Teams that keep the rules, with the fewest moves if there are teams to move from.

Only students whom a rule names need thought. Once they are seated, the rest fill what is left.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from formbot.arrays import Indices
from formbot.intake.rules import Rule
from formbot.teams import goals
from formbot.teams.brief import UNPLACED
from formbot.teams.milp import Model
from formbot.teams.problem import Problem
from formbot.teams.search import Objective, Schedule, Search
from formbot.teams.ties import Ties

SMALL_MODEL = 3_000  # variables; a larger model takes in rules only as they get broken
LARGEST_MODEL = 200_000
UNTANGLE = Schedule(heat=(0.25, 0.08), goal_weight=(1, 1), ratio=1)
UNTANGLE_STEPS = 6_000


class UndecidedError(Exception):
    """The search failed, and the exact model reached its limit."""


def seat(problem: Problem, patience: float = 1.0, largest_model: int = LARGEST_MODEL) -> Indices | None:
    """Each student's team, or None if it is proven that the rules cannot all hold.

    The moves are the fewest possible unless that takes more variables than `largest_model`.
    """
    if _plainly_impossible(problem):
        return None
    attempt, packed = _greedy(problem)
    if packed and problem.broken(attempt) and problem.previous is None:
        search, rules = Search(problem, np.random.default_rng(0)), Objective(goals.apart(Ties(problem)))
        steps = patience * min(UNTANGLE_STEPS, 20 * sum(map(len, problem.apart)))
        seats = search.anneal(rules, problem.seats(attempt), UNTANGLE, int(steps))
        attempt = problem.team_of(seats)
    valid = packed and not problem.broken(attempt)
    unruled = _fill(problem, np.full(problem.count, UNPLACED))
    if valid and problem.moves(attempt) == problem.moves(unruled):
        return attempt
    try:
        if problem.previous is not None:
            return _by_model(problem, problem.broken(unruled), largest_model, fewest=True)
        return _by_model(
            replace(problem, previous=attempt), problem.broken(attempt), LARGEST_MODEL, fewest=False
        )
    except UndecidedError:
        if problem.previous is None:
            raise
        return attempt if valid else seat(replace(problem, previous=None))


def complete(problem: Problem, wished: Indices) -> Indices | None:
    """Teams close to a rough or partial wish, as a start for the search. They may break `apart` rules."""
    team_of, packed = _greedy(replace(problem, previous=wished))
    return team_of if packed else None


def contradictory(problem: Problem) -> bool:
    """Whether the rules would conflict in any number of teams, of any size."""
    pinned_twice = (problem.pinned[problem.pins[:, 0]] != problem.pins[:, 1]).any()
    return bool(pinned_twice) or any(
        len({*problem.bond[each].tolist()}) < len(each) for each in problem.apart
    )


def _plainly_impossible(problem: Problem) -> bool:
    sizes = np.bincount(problem.unit)
    pinned = np.bincount(problem.pinned[problem.pinned != UNPLACED], minlength=problem.teams)
    return bool(
        not problem.smallest.sum() <= problem.count <= problem.largest.sum()
        or (pinned > problem.largest).any()
        or sizes.max() > problem.largest.max()
        or any(bulk[sizes].sum() > bulk[problem.largest].sum() for bulk in _bulks(problem, sizes))
        or any(len(students) > problem.teams for students in problem.apart)
        or contradictory(problem)
    )


def _bulks(problem: Problem, sizes: Indices) -> list[Indices]:
    """Other ways to measure a unit and a team by their size, under which the units must still fit.

    They show what counting seats cannot: that a team of 4 has no room for a pair beside a group of 3. The
    last two are dual feasible functions of Fekete and Schepers (2001).
    """
    most, size = problem.largest.max(), np.arange(problem.largest.max() + 1)
    rounded = [np.where((k + 1) * size % most, (k + 1) * size // most * most, k * size) for k in (1, 2)]
    return [size // least for least in np.unique(sizes[sizes > 1])] + rounded * bool(sizes.max() > 1)


def _greedy(problem: Problem) -> tuple[Indices, bool]:
    """Seats the hardest units first, and says whether all fitted. It may break `apart` rules."""
    team_of = problem.pinned.copy()
    previous = np.full(problem.count, UNPLACED) if problem.previous is None else problem.previous
    previous = np.where(previous < problem.teams, previous, UNPLACED)

    def per_team(teams: Indices) -> Indices:
        return np.bincount(teams + 1, minlength=problem.teams + 1)[1:]

    units, foes = defaultdict(list), defaultdict(list)
    for student in np.flatnonzero(problem.ruled & (team_of == UNPLACED)).tolist():
        units[problem.unit[student]].append(student)
    for students in problem.apart:
        for unit in problem.unit[students]:
            foes[unit].append(students)

    def difficulty(unit: np.intp) -> tuple[bool, int, int]:
        return bool((previous[units[unit]] != UNPLACED).any()), len(units[unit]), len(foes[unit])

    load, crowd = per_team(team_of), per_team(previous[team_of == UNPLACED]) + per_team(team_of)
    for unit in sorted(units, key=difficulty, reverse=True):
        members = units[unit]
        stay = per_team(previous[members])
        crowd -= stay
        taken = np.maximum(load, problem.smallest)
        grown = np.maximum(load + len(members), taken)
        fits = (grown <= problem.largest) & (grown - taken <= problem.count - taken.sum())
        clashes = per_team(team_of[np.concatenate(foes[unit])]) if foes[unit] else np.zeros_like(load)
        team = np.lexsort((crowd - problem.largest, -stay, clashes, ~fits))[0]
        if fits[team]:
            team_of[members] = team
            load[team] += len(members)
            crowd[team] += len(members)
    if np.maximum(load, problem.smallest).sum() > problem.count:
        return _fill(problem, np.full(problem.count, UNPLACED)), False
    return _fill(problem, team_of), bool((team_of[problem.ruled] != UNPLACED).all())


def _fill(problem: Problem, seated: Indices) -> Indices:
    """Seats everyone else. As many as possible stay where they were, first those whom a rule names."""
    team_of, smallest, largest = seated.tolist(), problem.smallest.tolist(), problem.largest.tolist()
    load = np.bincount(seated[seated != UNPLACED], minlength=problem.teams).tolist()
    spare = problem.count - sum(map(max, load, smallest))  # students whom no team needs for its minimum
    if problem.previous is not None:
        for student in np.argsort(~problem.ruled, kind="stable").tolist():
            team = int(problem.previous[student])
            if team_of[student] != UNPLACED or not 0 <= team < problem.teams:
                continue
            needed = load[team] < smallest[team]
            if needed or (spare and load[team] < largest[team]):
                team_of[student] = team
                load[team] += 1
                spare -= not needed
    vacancies = sorted(
        (size >= smallest[team], size, team)
        for team in range(problem.teams)
        for size in range(load[team], largest[team])
    )
    filled = np.array(team_of)
    waiting = np.flatnonzero(filled == UNPLACED)
    filled[waiting] = [team for _, _, team in vacancies[: len(waiting)]]
    return filled


def _by_model(problem: Problem, active: list[Rule], largest_model: int, fewest: bool) -> Indices | None:
    """Solves with some of the rules, adding those that get broken. A best answer that breaks none is best."""
    if problem.ruled.sum() * problem.teams <= SMALL_MODEL:
        active = list(problem.rules)
    active += [rule for rule in problem.rules if rule.kind == "pin"]
    while True:
        relaxed = replace(problem, rules=tuple(dict.fromkeys(active)))
        if (
            len(np.unique(relaxed.unit[relaxed.ruled & (relaxed.pinned == UNPLACED)])) * problem.teams
            > largest_model
        ):
            raise UndecidedError
        seated = _seat_ruled(relaxed, fewest)
        if seated is None:
            return None
        team_of = _fill(problem, seated)
        if not (broken := problem.broken(team_of)):
            return team_of
        involved = {student for rule in broken for student in rule.students}
        active += [rule for rule in problem.rules if involved.intersection(rule.students)]


def _seat_ruled(problem: Problem, fewest: bool) -> Indices | None:
    """A variable per ruled unit and team. The other students are only counted."""
    assert problem.previous is not None
    ruled, teams = np.flatnonzero(problem.ruled), np.arange(problem.teams)
    leaders, unit_of, sizes = np.unique(problem.unit[ruled], return_inverse=True, return_counts=True)
    pinned = problem.pinned[leaders, None]
    staying = np.zeros((len(leaders), len(teams)))
    np.add.at(staying, unit_of, problem.previous[ruled, None] == teams)
    others = np.bincount(problem.previous[~problem.ruled] + 1, minlength=len(teams) + 1)[1 : len(teams) + 1]

    model = Model(mip_rel_gap=0.0 if fewest else 1.0)
    sits = model.variables(staying.shape, high=(pinned == UNPLACED) | (pinned == teams), cost=-staying)
    stay = model.variables(len(teams), high=others, cost=-1)
    size = model.variables(len(teams), low=problem.smallest, high=problem.largest)
    model.constrain(len(leaders), (np.arange(len(leaders))[:, None], sits, 1), low=1, high=1)
    model.constrain(len(teams), (teams, sits, sizes[:, None]), (teams, stay, 1), (teams, size, -1), high=0)
    model.constrain(1, (0, size, 1), low=problem.count, high=problem.count)
    for bulk in _bulks(problem, sizes):
        model.constrain(len(teams), (teams, sits, bulk[sizes, None]), high=bulk[problem.largest])
    for students in problem.apart:
        model.constrain(len(teams), (teams, sits[unit_of[np.searchsorted(ruled, students)]], 1), high=1)
    solution = model.solve()
    if solution.status == "undecided":
        raise UndecidedError
    if not solution.found:
        return None
    seated = np.full(problem.count, UNPLACED)
    seated[ruled] = solution.values[sits].argmax(1)[unit_of]
    return seated
