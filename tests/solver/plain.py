"""Slow, plain definitions against which the array code is checked."""

from collections import Counter
from itertools import combinations

import numpy as np

from formbot.model.classroom import Mode, Use
from formbot.model.problem import Problem
from formbot.model.rules import Rule
from formbot.model.settings import Settings


def problem_for(classroom, *rules, past_rounds=(), renamed=(), **settings):
    placed = tuple(
        Rule(rule.kind, rule.students, f"Rules!A{row}", rule.team) for row, rule in enumerate(rules, start=2)
    )
    return Problem(classroom, Settings(**settings), placed, past_rounds, renamed)


def together(*students):
    return Rule("together", students)


def apart(*students):
    return Rule("apart", students)


def pin(student, team):
    return Rule("pin", (student,), team=team)


def partitions(students, teams, smallest, largest):
    """Every way to split the students into that many unnamed teams."""
    if not students or not teams:
        yield from [[]] if not students and not teams else []
        return
    for size in range(smallest, largest + 1):
        for others in combinations(students[1:], size - 1):
            rest = [student for student in students[1:] if student not in others]
            for split in partitions(rest, teams - 1, smallest, largest):
                yield [(students[0], *others), *split]


def keeps_rules(rules, team_of, names=()):
    for rule in rules:
        teams = [team_of[student] for student in rule.students]
        if rule.kind == "pin":
            if any(names[team].casefold() != rule.team.casefold() for team in teams):
                return False
        elif len(set(teams)) != (1 if rule.kind == "together" else len(teams)):
            return False
    return True


def holds(problem, assignment):
    names = [team.name for team in assignment.teams]
    return assignment.team_of.min() >= 0 and keeps_rules(problem.rules, assignment.team_of, names)


def sizes(assignment):
    return sorted(np.bincount(assignment.team_of, minlength=len(assignment.teams)).tolist())


def misses(problem, team):
    """A team's avoid requests broken, inability to meet, repeats, isolated members and missing skills."""
    room, team = problem.classroom, list(team)
    times = room.availability
    days = {
        day
        for slot, day in enumerate(times.meeting_days)
        if all(times.can_attend[each, slot] for each in team)
    }
    clash = {Mode.IN_PERSON_ONLY, Mode.REMOTE_ONLY} <= {room.modes[each] for each in team}
    groups = Counter(
        (trait.question.label, option)
        for trait in room.traits_for(Use.DONT_ISOLATE)
        for each in team
        for option in np.flatnonzero(trait.values[each] == 1)
    )
    return (
        sum(asker in team and other in team for asker, other in room.avoids),
        int(clash or len(days) < problem.settings.meetings),
        sum(any(past[a] == past[b] >= 0 for past in problem.past_rounds) for a, b in combinations(team, 2)),
        sum(count == 1 for count in groups.values()),
        sum(not any(skill.values[each, 0] >= 0.5 for each in team) for skill in room.traits_for(Use.SKILL)),
    )


def total_misses(problem, teams):
    return tuple(map(sum, zip(*(misses(problem, team) for team in teams), strict=True)))
