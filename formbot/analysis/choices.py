"""The stored alternatives, as they bear on today's class and settings."""

from dataclasses import dataclass

import numpy as np

from formbot.analysis.scores import graded
from formbot.analysis.stored import Alternative, Comparisons
from formbot.arrays import Indices
from formbot.teams.brief import UNPLACED, Assignment, Brief


@dataclass(frozen=True, eq=False)
class Choice:
    title: str
    names: list[str]
    team_of: Indices
    command: str  # what adopts it


def choices(brief: Brief, assignment: Assignment, comparisons: Comparisons) -> list[Choice]:
    found = []
    for index, alternative in enumerate([] if _withdrawn(brief, comparisons) else comparisons.alternatives):
        team_of = comparisons.labels(alternative.teams, brief.classroom)
        # The first is formbot's own. It is shown beside "Without GPA", or as the way back from an edit.
        repeated = index == 0 and not alternative.graded and _same_teams(team_of, assignment.team_of)
        if (team_of != UNPLACED).any() and not repeated:
            found.append(Choice(alternative.title, alternative.names, team_of, _command(brief, alternative)))
    return found


def caveats(brief: Brief, comparisons: Comparisons) -> list[str]:
    """Why alternatives are absent or out of date."""
    if _withdrawn(brief, comparisons):
        return ["The alternatives were formed under earlier settings, and return after formbot rerun."]
    today = {student.key for student in brief.classroom.students}
    if not comparisons.students or today == set(comparisons.students):
        return comparisons.notes
    came, left = len(today - set(comparisons.students)), len(set(comparisons.students) - today)
    return [
        *comparisons.notes,
        f"The class has changed since the comparisons were made ({came:,} joined, {left:,} left). "
        "They leave out newcomers, so adopting one now would give other teams than those shown.",
    ]


def _withdrawn(brief: Brief, comparisons: Comparisons) -> bool:
    """GPA was switched off after these were formed with it."""
    return not graded(brief) and any(alternative.graded for alternative in comparisons.alternatives)


def _command(brief: Brief, alternative: Alternative) -> str:
    words = ["formbot rerun"]
    if alternative.model != brief.settings.model:
        words.append(f"--model {alternative.model}")
    if alternative.focus != brief.settings.focus:
        words.append(f"--focus {alternative.focus}")
    if graded(brief) and not alternative.graded:
        words.append("--no-gpa")
    return " ".join(words)


def _same_teams(one: Indices, other: Indices) -> bool:
    pairs = set(zip(one.tolist(), other.tolist(), strict=True))
    return UNPLACED not in one and len(pairs) == len(np.unique(one)) == len(np.unique(other))
