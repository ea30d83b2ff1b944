"""The goals, and the rules that the search may break on its way: criteria that count misses."""

import numpy as np

from formbot.criteria.batch import Criterion, Level
from formbot.criteria.measures import Groups, Meetings, Skills, count_bits
from formbot.criteria.relations import AVOIDS, REPEAT, Relations
from formbot.model.problem import Problem, Subproblem


def goals(problem: Problem, subproblem: Subproblem, relations: Relations) -> list[Criterion]:
    """Those that this section could miss, most important first."""
    room, students = problem.classroom, subproblem.students
    found = []
    if relations.present & AVOIDS:
        bound = int(np.equal(*subproblem.bond[relations.avoids].T).sum())
        found.append(Criterion("avoid", Level.AVOID, relations.avoided, bound))

    meetings = Meetings(room, students, problem.settings.meetings)
    if meetings.can_clash or not meetings.free.all():
        # A student who is never free along with enough others stops a team from meeting.
        usable = meetings.free & (meetings.free.sum(0) >= subproblem.smallest.min())
        stuck = int(((usable @ meetings.days.T).sum(1) < meetings.needed).sum())
        found.append(
            Criterion(
                "meet",
                Level.MEET,
                meetings.cannot_meet,
                floor=-(-stuck // int(subproblem.largest.max())),
                hint=lambda teams: np.sqrt(np.maximum(meetings.absences(teams), 1), dtype=np.float32) - 1,
            )
        )

    if relations.present & REPEAT:
        found.append(Criterion("repeats", Level.REPEATS, lambda teams: relations.count(teams, REPEAT)))

    groups = Groups(room, students, smallest=2)  # a group of one is alone wherever it is
    if groups.labels:
        found.append(
            Criterion("isolation", Level.ISOLATION, lambda teams: groups.alone(teams).sum(0, np.int16))
        )

    skills = Skills(room, students)
    if not skills.held.all():
        short = int((subproblem.teams - skills.held.sum(0)).clip(0).sum())
        found.append(Criterion("cover", Level.SKILLS, lambda teams: count_bits(skills.missing(teams)), short))
    return found
