"""The stored alternatives, as they bear on today's class and settings."""

from dataclasses import dataclass

import numpy as np

from formbot.criteria.balance import graded
from formbot.criteria.criterion import mean
from formbot.model.arrays import Indices
from formbot.model.comparisons import Alternative, Comparisons
from formbot.model.problem import Problem
from formbot.model.teams import UNPLACED, Assignment, teammates


@dataclass(frozen=True, eq=False)
class Choice:
    title: str
    names: list[str]
    team_of: Indices
    command: str  # what adopts it
    in_settings: str  # or else what to change there


def choices(problem: Problem, assignment: Assignment, comparisons: Comparisons) -> list[Choice]:
    found = []
    for index, alternative in enumerate([] if _withdrawn(problem, comparisons) else comparisons.alternatives):
        team_of = comparisons.labels(alternative.teams, problem.classroom)
        # The first is formbot's own. It is shown beside "Without GPA", or as the way back from an edit.
        repeated = index == 0 and not alternative.graded and _same_teams(team_of, assignment.team_of)
        if (team_of != UNPLACED).any() and not repeated:
            found.append(
                Choice(alternative.title, alternative.names, team_of, *_adoption(problem, alternative))
            )
    return found


def caveats(problem: Problem, comparisons: Comparisons) -> list[str]:
    """Why alternatives are absent or out of date."""
    if _withdrawn(problem, comparisons):
        return ["The alternatives were formed under earlier settings, and return with new teams."]
    today = {student.key for student in problem.classroom.students}
    if not comparisons.students or today == set(comparisons.students):
        return comparisons.notes
    came, left = len(today - set(comparisons.students)), len(set(comparisons.students) - today)
    return [
        *comparisons.notes,
        f"The class has changed since the comparisons were made ({came:,} joined, {left:,} left). "
        "They leave out newcomers, so adopting one now would give other teams than those shown.",
    ]


def _withdrawn(problem: Problem, comparisons: Comparisons) -> bool:
    """GPA was switched off after these were formed with it."""
    return not graded(problem) and any(alternative.graded for alternative in comparisons.alternatives)


def _adoption(problem: Problem, alternative: Alternative) -> tuple[str, str]:
    """The command, and the same in the words of Settings."""
    changes = {}
    if alternative.model != problem.settings.model:
        changes[f"--model {alternative.model}"] = f"Model: {alternative.model}"
    if alternative.focus != problem.settings.focus:
        changes[f"--focus {alternative.focus}"] = f"Focus: {alternative.focus}"
    if graded(problem) and not alternative.graded:
        changes["--no-gpa"] = "Use GPA: no"
    return " ".join(["formbot rerun", *changes]), "; ".join(changes.values()) or "No change"


def _same_teams(one: Indices, other: Indices) -> bool:
    pairs = set(zip(one.tolist(), other.tolist(), strict=True))
    return UNPLACED not in one and len(pairs) == len(np.unique(one)) == len(np.unique(other))


def pairs_kept(team_of: Indices, other: Indices) -> float:
    """The share of the pairs of teammates in `team_of` who are together in `other` too."""
    one, two = teammates(np.where(other == UNPLACED, UNPLACED, team_of)).T
    return mean(other[one] == other[two])
