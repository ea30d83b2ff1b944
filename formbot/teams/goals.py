"""The goals, and the rules that the search may break on its way: criteria that count misses."""

import numpy as np

from formbot.arrays import Indices
from formbot.teams.batch import Array, Batch, Criterion, Level, padded
from formbot.teams.brief import UNPLACED, Brief
from formbot.teams.measures import Groups, Meetings, Skills, count_bits
from formbot.teams.problem import Problem
from formbot.teams.ties import APART, AVOIDS, REPEAT, Ties


def apart(ties: Ties) -> list[Criterion]:
    if not ties.present & APART:
        return []
    return [Criterion("apart", Level.RULES, lambda teams: ties.count(teams, APART))]


def moves(previous: Indices) -> Criterion:
    before = padded(previous, UNPLACED)

    def moved(teams: Batch) -> Array:
        return sum(((was != teams.team) & (was != UNPLACED)).sum(0) for was in map(before.take, teams.parts))

    return Criterion("moves", Level.PLACEMENT, moved)


def usual_sizes(smallest: Indices, largest: Indices, level: Level) -> Criterion:
    """How far teams are from the sizes that they would have if nothing were in the way."""

    def outside(teams: Batch) -> Array:
        size = teams.size
        return (size - size.clip(smallest[teams.team], largest[teams.team])) ** 2

    return Criterion("sizes", level, outside)


def goals(brief: Brief, problem: Problem, ties: Ties) -> list[Criterion]:
    """Those that this section could miss, most important first."""
    room, students = brief.classroom, problem.students
    found = []
    if ties.present & AVOIDS:
        bound = int(np.equal(*problem.bond[ties.avoids].T).sum())
        found.append(Criterion("avoid", Level.AVOID, ties.avoided, bound))

    meetings = Meetings(room, students, brief.settings.meetings)
    if meetings.can_clash or not meetings.free.all():
        # A student who is never free along with enough others stops a team from meeting.
        usable = meetings.free & (meetings.free.sum(0) >= problem.smallest.min())
        stuck = int(((usable @ meetings.days.T).sum(1) < meetings.needed).sum())
        found.append(
            Criterion(
                "meet",
                Level.MEET,
                meetings.cannot_meet,
                floor=-(-stuck // int(problem.largest.max())),
                hint=lambda teams: np.sqrt(np.maximum(meetings.absences(teams), 1), dtype=np.float32) - 1,
            )
        )

    if ties.present & REPEAT:
        found.append(Criterion("repeats", Level.REPEATS, lambda teams: ties.count(teams, REPEAT)))

    groups = Groups(room, students, smallest=2)  # a group of one is alone wherever it is
    if groups.labels:
        found.append(
            Criterion("isolation", Level.ISOLATION, lambda teams: groups.alone(teams).sum(0, np.int16))
        )

    skills = Skills(room, students)
    if not skills.held.all():
        short = int((problem.teams - skills.held.sum(0)).clip(0).sum())
        found.append(Criterion("cover", Level.SKILLS, lambda teams: count_bits(skills.missing(teams)), short))
    return found
