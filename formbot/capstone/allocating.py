"""Teams and their projects, afresh or with as little change as possible."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from formbot.capstone import kropko, teaming
from formbot.capstone.breaches import breaches
from formbot.capstone.conflicts import limits_error
from formbot.capstone.kropko import KROPKO_SIZE
from formbot.capstone.solving import Allocation, solve
from formbot.capstone.task import Place, Task, fresh_task
from formbot.model.arrays import Indices
from formbot.model.errors import Finding, FormbotError
from formbot.model.problem import Problem
from formbot.model.projects import Catalogue
from formbot.model.teams import Assignment, Team, team_key
from formbot.model.words import counted, listed
from formbot.solver.names import check_pins, team_names


def form(problem: Problem, catalogue: Catalogue) -> Assignment:
    """Rules first, then the project objective, then the team goals and preferences."""
    numbered = [rule.team for rule in problem.rules if team_key(rule.team).isdecimal()]
    named = ["Team 1", *numbered, *(name for _, name in problem.renamed)]
    check_pins(problem.rules, named, [project.name for project in catalogue.projects])
    settings = problem.settings
    if settings.model == "kropko":
        return _by_kropko(fresh_task(problem, catalogue))
    # GPA and the focus can only break ties, so the alternatives share this allocation.
    task, allocation = problem.once(
        (catalogue, problem.rules, replace(settings, gpa=False, focus="balanced")),
        lambda: best_allocation(fresh_task(problem, catalogue), settings.objective),
    )
    task = replace(task, problem=problem)
    findings = list(_uneven(task, allocation))
    if settings.goals_first:
        unhindered = replace(task, problem=replace(problem, settings=replace(settings, goals_first=False)))
        allocation = teaming.refine(unhindered, allocation)
        allocation = teaming.goals_first(task, allocation)
    else:
        allocation = teaming.refine(task, allocation)
        findings += _goals_would_help(task, allocation)
    return replace(_named(task, allocation), findings=tuple(findings))


def best_allocation(
    task: Task, objective: str, start: tuple[Indices, Indices] | None = None
) -> tuple[Task, Allocation]:
    """Teams are spread evenly over projects unless a limit or a rule is in the way."""
    if found := solve(task, objective, start=start):
        return task, found
    task = replace(task, uneven=True)
    if found := solve(task, objective, lambda model: [(each, 1) for each in model.unevenness()]):
        return task, found
    raise limits_error(task)


def _named(task: Task, allocation: Allocation) -> Assignment:
    """Team 1, Team 2 and so on in the projects' order, but a pinned student's team has the pin's name."""
    problem, places = task.problem, allocation.places
    first = np.unique(allocation.team_of, return_index=True)[1]
    sections = list(dict.fromkeys(place.section for place in task.places))
    keys = np.array([(sections.index(place.section), place.project) for place in places]).T
    order = np.lexsort((first, *keys))
    pinned = {int(allocation.team_of[rule.students[0]]): rule.team for rule in problem.rules if rule.team}
    taken = set(map(team_key, pinned.values()))
    names = (name for name in team_names(problem, len(places)) if team_key(name) not in taken)
    teams = []
    for team in order.tolist():
        name, place = pinned.get(team) or next(names), places[team]
        project = task.catalogue.projects[place.project].name
        teams.append(Team(name, place.smallest, place.largest, place.section, project))
    alone = all(place.largest == 1 for place in task.places)  # so no team goal is left to break a tie
    team_of = order.argsort()[allocation.team_of]
    return Assignment(tuple(teams), team_of, allocation.proven and alone, optimal=allocation.proven)


def kropko_assignment(task: Task) -> Assignment:
    """His method as it stands, which knows nothing of rules, limits or sections."""
    project_of = kropko.match(kropko.ratings_of(task.scale), task.problem.settings.seed)
    running, team_of = np.unique(project_of, return_inverse=True)
    homes = (filter(None, compress(task.homes, project_of == project)) for project in running)
    places = tuple(
        Place(project, next(sections, ""), KROPKO_SIZE, KROPKO_SIZE + 1)
        for project, sections in zip(running.tolist(), homes, strict=True)
    )
    return _named(replace(task, places=(*task.places, *places)), Allocation(places, team_of))


def kropko_breaches(task: Task, assignment: Assignment) -> list[str]:
    """What his allocation breaks."""
    found = [finding.problem for finding in breaches(task.problem, task.catalogue, assignment)]
    for rule in task.rules:
        teams = [assignment.teams[assignment.team_of[student]] for student in rule.students]
        apart = len(teams) if rule.kind == "apart" else 1
        if any(team.project != rule.project for team in teams) if rule.project else len({*teams}) != apart:
            found.append(f"A rule is broken ({rule.place or rule.kind}).")
    if any(len({task.homes[each] for each in team} - {None}) > 1 for team in assignment.members()):
        found.append("Teams cross sections.")
    return found


def _by_kropko(task: Task) -> Assignment:
    remedy, settings = "Set Model to formbot.", task.problem.settings
    if misfit := kropko.misfit(task.scale):
        raise FormbotError(f"Kropko's method does not apply: {misfit}.", remedy, "Settings")
    assignment = kropko_assignment(task)
    broken = kropko_breaches(task, assignment)
    smallest, largest = settings.team_size or (KROPKO_SIZE, KROPKO_SIZE)
    if not smallest <= KROPKO_SIZE <= largest or settings.teams not in (None, len(assignment.teams)):
        broken.insert(0, f"It makes {counted(len(assignment.teams), 'team')} of three.")
    if broken:
        problem = f"Kropko's method cannot keep to your settings, limits and rules. {' '.join(broken[:3])}"
        raise FormbotError(problem, f"{remedy} Metrics will still show his allocation.", "Settings")
    return assignment


def _uneven(task: Task, allocation: Allocation) -> Iterator[Finding]:
    projects = task.catalogue.projects
    teams: Indices = np.bincount([place.project for place in allocation.places], minlength=len(projects))
    if off := [
        f"{project.name} has {counted(number, 'team')}"
        for project, number in zip(projects, teams.tolist(), strict=True)
        if project.most_teams is None and not task.share[0] <= number <= task.share[1]
    ]:
        problem = f"The limits and rules do not let teams be spread evenly over the projects: {listed(off)}."
        remedy = "To limit a project, fill in Teams."
        yield Finding("Projects", problem, remedy, "Spread them as evenly as they allow.")


def _goals_would_help(task: Task, allocation: Allocation) -> Iterator[Finding]:
    now = teaming.misses(task, allocation)
    if not any(now):
        return
    other = teaming.goals_searched(task, allocation)
    then = teaming.misses(task, other)
    if then < now:
        nouns = ("avoid requests that are broken", "teams that cannot meet")
        gains = [f"{noun} from {a} to {b}" for noun, a, b in zip(nouns, now, then, strict=True) if a != b]
        yield Finding(
            "Settings",
            f"Putting teams before projects would take {listed(gains)}, at some cost in project choices.",
            'If that is worth it, set "Teams before projects" to yes, and form new teams.',
            "Put project choices first.",
        )
