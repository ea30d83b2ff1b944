"""The allocations that formbot did not use, kept so that later runs can show them without solving again."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from formbot.capstone import kropko
from formbot.capstone.allocating import (
    Matched,
    best_allocation,
    is_optimal,
    kropko_assignment,
    kropko_breaches,
)
from formbot.capstone.satisfaction import projects_of
from formbot.capstone.task import Task, fresh_task
from formbot.model.arrays import Indices
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem
from formbot.model.projects import Catalogue
from formbot.model.settings import OBJECTIVES
from formbot.model.teams import UNPLACED, Assignment


@dataclass(frozen=True, eq=False)
class Rival:
    name: str  # an objective, or "kropko"
    project_of: Indices  # UNPLACED for a student who came later, or whose project is gone
    proven: bool
    lawful: bool  # it kept the limits and rules


def compare(problem: Problem, catalogue: Catalogue, assignment: Assignment) -> dict[str, Any]:
    """Each objective's allocation, and Kropko's where his method applies."""
    task, settings = replace(fresh_task(problem, catalogue), hurried=True), problem.settings
    rivals, start = [], _as_start(task, assignment)
    # Teams that `undo` brought back may have been edited, or formed for another objective.
    own = isinstance(assignment, Matched) and settings.model != "kropko" and not settings.goals_first
    for objective in OBJECTIVES:
        if own and objective == settings.objective:
            project_of = projects_of(catalogue, assignment)[1]
            rivals.append(Rival(objective, project_of, is_optimal(assignment), True))
            continue
        try:
            _, found = best_allocation(task, objective, start)
        except FormbotError:
            continue  # undecided within the node limit, which is no reason to withhold the teams
        rivals.append(Rival(objective, found.project_of, found.proven, True))
    # Where nothing is proven, the search for one objective may have done better by another.
    columns = [rival.project_of for rival in rivals]
    rivals = [
        replace(rival, project_of=min(rival.project_of, *columns, key=partial(task.scale.score, rival.name)))
        for rival in rivals
    ]
    if not kropko.misfit(task.scale):
        his = kropko_assignment(task)
        rivals.append(Rival("kropko", projects_of(catalogue, his)[1], False, not kropko_breaches(task, his)))
    return {
        "students": [student.key for student in problem.classroom.students],
        "projects": [project.name for project in catalogue.projects],
        "rivals": [[each.name, each.project_of.tolist(), each.proven, each.lawful] for each in rivals],
    }


def _as_start(task: Task, assignment: Assignment) -> tuple[Indices, Indices] | None:
    """The teams in use as a start for the solver, so that no objective's column is worse by its own aim."""
    numbers = {(place.project, place.section): number for number, place in enumerate(task.places)}
    pairs = zip(projects_of(task.catalogue, assignment)[0].tolist(), assignment.teams, strict=True)
    places = np.array([numbers.get((project, team.section), UNPLACED) for project, team in pairs])
    if UNPLACED in places:
        return None
    return places[assignment.team_of], np.bincount(places, minlength=len(task.places))


def recall(problem: Problem, catalogue: Catalogue, stored: dict[str, Any]) -> list[Rival]:
    """What `compare` stored, for the class as it is now."""
    if not stored.get("rivals"):
        return []
    row = {key: index for index, key in enumerate(stored["students"])}
    rows = [row.get(student.key, UNPLACED) for student in problem.classroom.students]
    found = (*catalogue.numbers(stored["projects"]), None)
    numbers = np.array([UNPLACED if number is None else number for number in found])
    return [
        Rival(name, numbers[np.array([*projects, UNPLACED])[rows]], proven, lawful)
        for name, projects, proven, lawful in stored["rivals"]
    ]
