"""Checking teams against the Projects tab, apart from the solver."""

from collections.abc import Iterator

import numpy as np

from formbot.capstone.satisfaction import projects_of
from formbot.model.errors import Finding, Severity
from formbot.model.problem import Problem
from formbot.model.projects import Catalogue
from formbot.model.teams import UNPLACED, Assignment
from formbot.model.words import counted, listed


def breaches(problem: Problem, catalogue: Catalogue, assignment: Assignment) -> list[Finding]:
    """Each limit that the teams break. formbot's own never do, so it is said of an edit."""
    remedy, done = "Change the limit, or move students by hand.", "Left your edit as it is."
    return [
        Finding(place, trouble, remedy, done, Severity.FIX)
        for place, trouble in _broken(problem, catalogue, assignment)
    ]


def _broken(problem: Problem, catalogue: Catalogue, assignment: Assignment) -> Iterator[tuple[str, str]]:
    projects, students = catalogue.projects, problem.classroom.students
    of_team, project_of = projects_of(catalogue, assignment)
    hosted = np.zeros(len(projects), np.intp)
    for team, number, members in zip(assignment.teams, of_team, assignment.members(), strict=True):
        if number == UNPLACED or not len(members):
            continue
        project, size = projects[number], counted(len(members), "student")
        hosted[number] += 1
        if project.smallest and len(members) < project.smallest:
            yield (
                project.place,
                f"{team.name} has {size}, and {project.name} has a Min of {project.smallest}.",
            )
        if project.largest and len(members) > project.largest:
            yield project.place, f"{team.name} has {size}, and {project.name} has a Max of {project.largest}."
        if lacking := [need.skill for need in project.needs if not need.holders[members].any()]:
            yield project.place, f"Nobody in {team.name} has {listed(lacking)}, which {project.name} needs."
        if project.eligible is not None and len(barred := members[~project.eligible[members]]):
            names = listed([students[student].shown for student in barred])
            yield (
                project.place,
                f'{project.name} is only for "{project.condition}", which leaves out {names}.',
            )
    for project, teams in zip(projects, hosted.tolist(), strict=True):
        if project.most_teams is not None and teams > project.most_teams:
            yield (
                project.place,
                f"{project.name} has {counted(teams, 'team')}; its limit is {project.most_teams}.",
            )
        if project.must_run and not teams:
            yield project.place, f"{project.name} must run, and has no team."
    loads = np.bincount(project_of[project_of != UNPLACED], minlength=len(projects))
    for supervisor in catalogue.supervisors:
        if (load := int(loads[list(supervisor.projects)].sum())) > supervisor.most:
            has = counted(load, "student")
            yield supervisor.place, f"{supervisor.name} has {has}, and a Supervisor max of {supervisor.most}."
