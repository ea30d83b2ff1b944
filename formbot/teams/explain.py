"""Conflicts between rules, in the instructor's words."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from formbot.errors import FormbotError
from formbot.intake.classroom import Student
from formbot.intake.rules import Rule
from formbot.teams.brief import Brief
from formbot.teams.conflicts import minimal_conflict
from formbot.teams.problem import Problem
from formbot.teams.seating import UndecidedError, contradictory, seat
from formbot.words import counted, listed

MOST_NAMED = 40
REMOVE = "Remove or change one of them"


class ConflictError(FormbotError):
    """Rules that cannot all hold."""

    keys: frozenset[str] = frozenset()  # of the students whom they name


def sizes_in_words(smallest: int, largest: int) -> str:
    return str(largest) if smallest == largest else f"{smallest} to {largest}"


def in_section(section: str) -> str:
    return f" in section {section}" if section else ""


def conflict_error(
    students: Sequence[Student], rules: Sequence[Rule], given: str, remedy: str
) -> ConflictError:
    def in_words(rule: Rule) -> str:
        names = listed([students[student].shown for student in rule.students], len(rule.students))
        words = f"{names} pinned to {rule.team}" if rule.kind == "pin" else f"{names} {rule.kind}"
        return f"{words} ({rule.place})" if rule.place else words

    named = "; ".join(map(in_words, rules[:MOST_NAMED]))
    if len(rules) > MOST_NAMED:
        named += f"; and {len(rules) - MOST_NAMED} more, up to {rules[-1].place}"
    opening = "This rule cannot hold" if len(rules) == 1 else "These rules cannot all hold"
    remedy = remedy.replace("one of them", "it") if len(rules) == 1 else remedy
    place = next((rule.place for rule in rules if rule.place), "Rules")
    error = ConflictError(f"{opening}{given}: {named}.", f"{remedy}.", place)
    error.keys = frozenset(students[student].key for rule in rules for student in rule.students)
    return error


def undecided_error(section: str) -> FormbotError:
    return FormbotError(
        f"formbot could not decide whether the rules{in_section(section)} can all hold: it found no teams "
        "that keep them, and no proof that there are none.",
        "Remove a few rules, or allow a wider range of team sizes.",
        "Rules",
    )


def explain(brief: Brief, problem: Problem, section: str, kept: bool = False) -> ConflictError:
    """Names a minimal conflict in a problem that has no solution, and says what would solve it."""
    problem = replace(problem, previous=None)
    students = [brief.classroom.students[student] for student in problem.students]
    if contradictory(problem):
        rules = minimal_conflict(
            problem.rules, lambda some: contradictory(replace(problem, rules=tuple(some)))
        )
        return conflict_error(students, rules, "", REMOVE)

    rules = minimal_conflict(problem.rules, lambda some: _impossible(problem, some))
    largest, again = int(problem.largest.max()), " and run `formbot rerun`" * kept
    sizes = sizes_in_words(int(problem.smallest.min()), largest)
    given = f" with {counted(problem.teams, 'team')} of {sizes}{in_section(section)}"
    needed = max(largest, int(replace(problem, rules=tuple(rules)).ruled.sum()))
    if _impossible(_resized(problem, 0, needed), rules):
        more = bisect(
            range(needed), False, key=lambda more: not _impossible(_resized(problem, more, needed), rules)
        )
        remedy = f"form at least {problem.teams + more} teams"
    else:
        size = next(size for size in count(largest) if not _impossible(_resized(problem, 0, size), rules))
        remedy = "allow teams of " + (
            f"up to {size}" if size > largest else f"fewer than {problem.smallest.min()}"
        )
    return conflict_error(students, rules, given, f"{REMOVE}, or {remedy}{again}")


def _resized(problem: Problem, more_teams: int, largest: int) -> Problem:
    """The same students, in more or larger teams with no minimum."""
    teams = problem.teams + more_teams
    names = (*problem.names, *[""] * more_teams)
    most = np.full(teams, max(largest, -(-problem.count // teams)))
    return replace(problem, names=names, smallest=np.zeros(teams, np.intp), largest=most)


def _impossible(problem: Problem, rules: Sequence[Rule]) -> bool:
    try:
        return seat(replace(problem, rules=tuple(rules)), patience=0.05) is None
    except UndecidedError:
        return False
