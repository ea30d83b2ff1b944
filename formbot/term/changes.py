"""From stored teams to the optimiser's arrays and back, and who moved on the way."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import numpy as np

from formbot.arrays import Indices
from formbot.intake.classroom import Student
from formbot.teams.brief import UNPLACED, Assignment
from formbot.term.state import Person, Version

JOINED, LEFT, BY_HAND, MOVED = "joined", "left", "moved by hand", "moved"


def as_array(team_of: Mapping[str, int], students: Sequence[Student]) -> Indices:
    return np.array([team_of.get(student.key, UNPLACED) for student in students], dtype=np.intp)


def with_assignment(version: Version, assignment: Assignment, students: Sequence[Student]) -> Version:
    team_of = dict(zip((student.key for student in students), assignment.team_of.tolist(), strict=True))
    new = replace(version, teams=list(assignment.teams), team_of=team_of)
    stayed = {key for key in team_of if new.team_name(key) == version.team_name(key)}
    return replace(
        new,
        pinned=[key for key in version.pinned if key in team_of],
        meets={key: text for key, text in version.meets.items() if key in stayed},
    )


def follow_sections(
    version: Version, students: Sequence[Student], people: Mapping[str, Person], moved: Container[str]
) -> Version:
    """Take those who changed section out of their teams, unless a hand edit put them there.

    When a section's name is gone, as when a roster spells it differently, its teams follow their members.
    """
    sections = {student.section for student in students}
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for student in students:
        if student.key in version.team_of:
            votes[version.team_of[student.key]][student.section] += 1
    teams = [
        replace(team, section=votes[index].most_common(1)[0][0])
        if team.section and team.section not in sections and votes[index]
        else team
        for index, team in enumerate(version.teams)
    ]
    pinned, leaving = set(version.pinned), set()
    for student in students:
        if student.key in version.team_of and student.section:
            was = people[student.key].written.get("Section", student.section)
            held = student.key in moved or (
                student.key in pinned and (was == student.section or was not in sections)
            )
            if teams[version.team_of[student.key]].section not in ("", student.section) and not held:
                leaving.add(student.key)
    team_of = {key: team for key, team in version.team_of.items() if key not in leaving}
    return replace(version, teams=teams, team_of=team_of, pinned=sorted(pinned - leaving))


def sizes(version: Version) -> list[int]:
    counts = Counter(version.team_of.values())
    return [counts[team] for team in range(len(version.teams))]


def moves(written: Version, edited: Version, now: Version) -> list[list[str]]:
    """Each student whose team changed: key, old team, new team and why. A rename moves nobody."""
    changes = []
    for key in written.team_of | now.team_of:
        old = edited.teams[written.team_of[key]].name if key in written.team_of else ""
        new = now.team_name(key)
        if old != new:
            why = (
                LEFT if not new else JOINED if not old else BY_HAND if edited.team_name(key) == new else MOVED
            )
            changes.append([key, old, new, why])
    return changes
