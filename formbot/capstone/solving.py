"""Solving a task: projects first, then their teams, and again in more detail where they do not divide.

The programme only counts a place's teams, which keeps it small. If the students whom it sends to a place
cannot be divided by the rules, that place is spelled out as single teams, for which the programme is exact.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from formbot.capstone.formulation import Formulation
from formbot.capstone.task import Place, Task
from formbot.model.arrays import Indices
from formbot.model.rules import units_of
from formbot.model.teams import UNPLACED
from formbot.solver.feasibility import UndecidedError

ROUNDS = 8  # of adding detail. The last keeps only single teams, so it always divides but proves nothing.
LOCAL_ROUNDS = 2  # spell out only the stuck places. If the trouble keeps moving, it is quicker to do all.
MOST_HURRIED = 2_500  # kinds of student, past which a hurried task solves for only one level

# Costs on variables, most important first. Every variable must exist before the first is minimised.
Stage = tuple[Indices, ArrayLike]
Aims = Callable[[Formulation], Sequence[Stage]]


@dataclass(frozen=True, eq=False)
class Allocation:
    places: tuple[Place, ...]  # one for each team
    team_of: Indices
    costs: tuple[float, ...] = ()  # of each stage
    proven: bool = False

    @property
    def project_of(self) -> Indices:
        return np.array([place.project for place in self.places], np.intp)[self.team_of]


def solve(
    task: Task,
    objective: str | None,
    before: Aims = lambda _: (),
    after: Aims = lambda _: (),
    *,
    staying: bool = False,
    personal: bool = False,
    start: tuple[Indices, Indices] | None = None,
) -> Allocation | None:
    """The best allocation by `before`, the objective and `after`; None if there is provably none.

    `start` is one to improve on: each student's place, and each place's number of teams.
    """
    for attempt in range(ROUNDS + 1):
        model = Formulation(task, staying=staying, personal=personal)
        first, last = before(model), after(model)
        if start and not attempt:
            model.start(*start)
        costs = _minimise(model, objective, first, last)
        proven = model.programme.proven and model.complete and attempt < ROUNDS
        if costs is None:
            if proven:
                return None
            break
        place_of, counts = model.result()
        places: list[Place] = []
        team_of, stuck = np.full(len(place_of), UNPLACED), []
        for number in np.flatnonzero(counts).tolist():
            students = np.flatnonzero(place_of == number)
            teams = _divide(task, task.places[number], students, int(counts[number]))
            if teams is None:
                stuck.append(number)
            else:
                team_of[students] = len(places) + teams
                places += [task.places[number]] * (teams.max() + 1)
        if not stuck:
            return Allocation(tuple(places), team_of, costs, proven)
        more = {n: int(counts[n]) + 1 for n in (stuck if attempt < LOCAL_ROUNDS else range(len(counts)))}
        task = spelled_out(task, more, only=attempt == ROUNDS - 1)
    raise UndecidedError("limits and rules", "Projects")


def _minimise(
    model: Formulation, objective: str | None, before: Sequence[Stage], after: Sequence[Stage]
) -> tuple[float, ...] | None:
    """Each stage's least cost: `before`, the objective's levels, then `after`. None if nothing is found."""
    scale, programme = model.task.scale, model.programme
    if objective:
        programme.guide = model.liking(scale.steep(objective))
    levels = scale.stages(objective) if objective else []
    if model.task.hurried and len(model.kinds) > MOST_HURRIED and len(levels) > 1:
        if scale.unranked:
            programme.minimise(*model.liking(levels.pop(0)), trusting=True)
        levels, programme.proven = levels[:1], False

    def stages() -> Iterator[Stage]:
        yield from before
        if objective == "fair":
            programme.guess()  # which shows at once that nobody need be at the worst levels
        yield from map(model.liking, levels)
        yield from after
        yield model.teams, 0  # costs nothing, but finds a solution if no other stage has

    costs = []
    for stage in stages():
        if (cost := programme.minimise(*stage)) is None:
            return None
        costs.append(cost)
    return tuple(costs)


def spelled_out(task: Task, more: dict[int, int], only: bool = False) -> Task:
    """The task with `more` single teams ahead of some places, which go if `only` those are to be used."""
    places: list[Place] = []
    singles = Counter((each.project, each.section) for each in task.places if each.single and not each.name)
    for number, place in enumerate(task.places):
        if place.single or number not in more:
            places.append(place)
            continue
        most = min(task.team_range(place.project)[1], len(task.students) // task.sizes(place)[0])
        room = most - singles[place.project, place.section]
        places += [replace(place, single=True)] * min(room, more[number])
        places += [place] * (room > more[number] and not only)
    return replace(task, places=tuple(places))


def _divide(task: Task, place: Place, students: Indices, count: int) -> Indices | None:
    """A team for each of a place's students, or None if they cannot be divided by the rules."""
    if count == 1:
        return np.zeros(len(students), np.intp)
    smallest, largest = task.sizes(place)
    free = not task.counts and not task.share[0]
    # Where the number of teams is free, nobody is put in a smaller team than need be.
    for teams in range(-(-len(students) // largest) if free else count, count + 1):
        dealt = _deal(task, place, students, teams)
        if dealt is not None and smallest <= np.bincount(dealt, minlength=teams).min():
            return dealt
    ours = ("Teams", place.project)
    part = replace(
        task,
        students=students,
        places=(replace(place, single=True),) * count,
        counts={None: count},
        uneven=True,
        previous=None,
        waived=task.waived | {ours} | {("Must run", n) for n in range(len(task.catalogue.projects))},
    )
    model = Formulation(part)
    return None if model.programme.minimise(model.teams, 0) is None else _packed(model.result()[0][students])


def _packed(team_of: Indices) -> Indices:
    return np.unique(team_of, return_inverse=True)[1]


def _deal(task: Task, place: Place, students: Indices, teams: int) -> Indices | None:
    """Deals the students round like cards, the awkward ones first. It may fail where the rules are tight."""
    needs = task.catalogue.projects[place.project].needs if task.asks("Needs", place.project) else ()
    rules = task.binding
    unit = _packed(units_of(len(task.homes), rules)[students])
    size = np.bincount(unit)

    def per_unit(columns: Sequence[ArrayLike]) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
        return np.array([np.bincount(unit, each) > 0 for each in columns], bool).reshape(-1, len(size)).T

    skills = per_unit([need.holders[students] for need in needs])
    inside = set(students.tolist())
    apart = [r.students for r in rules if r.kind == "apart" and len(inside.intersection(r.students)) > 1]
    foes = per_unit([np.isin(students, some) for some in apart])
    load, team_of = np.zeros(teams, np.intp), np.empty(len(size), np.intp)
    held, taken = np.zeros((teams, len(needs)), bool), np.zeros((teams, len(apart)), bool)
    for each in np.lexsort((-skills.sum(1), -foes.sum(1), -size)):
        barred = (taken & foes[each]).any(1) | (load + size[each] > task.sizes(place)[1])
        team = team_of[each] = np.lexsort((load, -(skills[each] & ~held).sum(1), barred))[0]
        if barred[team]:
            return None
        load[team] += size[each]
        held[team] |= skills[each]
        taken[team] |= foes[each]
    return team_of[unit] if held.all() else None
