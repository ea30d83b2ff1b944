"""From stored teams to the optimiser's arrays and back, and who moved on the way."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import numpy as np

from formbot.model.arrays import Indices
from formbot.model.classroom import Student
from formbot.model.state import KnownStudent, Move, Version
from formbot.model.teams import UNPLACED, Assignment, Team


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
    version: Version, students: Sequence[Student], people: Mapping[str, KnownStudent], moved: Container[str]
) -> Version:
    """Take those who changed section out of their teams, unless a hand edit put them there.

    A team follows most of its members, as when a roster spells their section differently.
    """
    sections = {student.section for student in students}
    pinned, staying = set(version.pinned), set()
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    placed = [student for student in students if student.key in version.team_of and student.section]
    for student in placed:
        was = people[student.key].written.get("Section", student.section)
        if student.key in moved or (
            student.key in pinned and (was == student.section or was not in sections)
        ):
            staying.add(student.key)
        team = version.team_of[student.key]
        if student.key not in staying or was == version.teams[team].section:
            votes[team][student.section] += 1

    def section(team: Team, votes: Counter[str]) -> str:
        best = max(sorted(votes), key=votes.__getitem__, default="")
        return best if team.section not in sections or votes[best] > votes[team.section] else team.section

    teams = [
        replace(team, section=section(team, votes[index])) if team.section else team
        for index, team in enumerate(version.teams)
    ]
    astray = {s.key for s in placed if teams[version.team_of[s.key]].section not in ("", s.section)}
    leaving = astray - staying
    team_of = {key: team for key, team in version.team_of.items() if key not in leaving}
    return replace(version, teams=teams, team_of=team_of, pinned=sorted(pinned - leaving))


def named_as(version: Version, other: Version) -> Version:
    """With the other's renames in place of its own."""
    names = (version.given_name(team.name) for team in version.teams)
    teams = [replace(t, name=other.renamed.get(n, n)) for t, n in zip(version.teams, names, strict=True)]
    return replace(version, teams=teams)


def with_newcomers(restored: Version, current: Version) -> Version:
    """Those who joined since keep their team, if most of their teammates were in it then."""
    by_name = {team.name: index for index, team in enumerate(restored.teams)}
    stayed: Counter[int] = Counter()
    for key in current.team_of.keys() & restored.team_of.keys():
        stayed[current.team_of[key]] += 1 if current.team_name(key) == restored.team_name(key) else -1
    joined = {
        key: by_name[current.team_name(key)]
        for key, team in current.team_of.items()
        if key not in restored.team_of and stayed[team] > 0
    }
    return replace(restored, team_of=restored.team_of | joined)


def team_sizes_of(version: Version) -> list[int]:
    counts = Counter(version.team_of.values())
    return [counts[team] for team in range(len(version.teams))]


def moves_between(written: Version, edited: Version, now: Version) -> list[Move]:
    """Each student whose team changed. A rename moves nobody."""
    moves = []
    for key in written.team_of | now.team_of:
        old = edited.teams[written.team_of[key]].name if key in written.team_of else ""
        new = now.team_name(key)
        if old != new and old and new:
            moves.append(Move(key, old, new, "moved by hand" if edited.team_name(key) == new else "moved"))
        elif old != new:
            moves.append(Move(key, old, new, "joined" if new else "left"))
    return moves
