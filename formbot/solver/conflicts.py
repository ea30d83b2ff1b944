"""Which few of many demands cannot hold together, and that in the instructor's words."""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

import numpy as np

from formbot.model.classroom import Student
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem, Subproblem
from formbot.model.rules import Rule
from formbot.model.words import counted, listed, sizes_in_words
from formbot.solver.feasibility import UndecidedError, contradictory, seat

T = TypeVar("T")
MOST_NAMED = 40


class ConflictError(FormbotError):
    """Rules that cannot all hold."""

    keys: frozenset[str] = frozenset()  # of the students whom they name


def in_section(section: str) -> str:
    return f" in section {section}" if section else ""


def rule_in_words(rule: Rule, students: Sequence[Student]) -> str:
    names = listed([students[student].shown for student in rule.students], len(rule.students))
    how = f"pinned to {rule.project or rule.team}" if rule.project or rule.team else rule.kind
    return with_place(f"{names} {how}", rule.place)


def with_place(words: str, place: str) -> str:
    return f"{words} ({place})" if place else words


def cannot_hold(noun: str, demands: Sequence[str], given: str, otherwise: str = "") -> tuple[str, str]:
    """A conflict and its remedy. `given` is what was taken as fixed, and `otherwise` is another way out."""
    named = "; ".join(demands[:MOST_NAMED])
    if len(demands) > MOST_NAMED:
        named += f"; and {len(demands) - MOST_NAMED} more, up to {demands[-1]}"
    if len(demands) == 1:
        return f"This {noun} cannot hold{given}: {named}.", f"Remove or change it{otherwise}."
    return f"These {noun}s cannot all hold{given}: {named}.", f"Remove or change one of them{otherwise}."


def conflict_error(
    students: Sequence[Student], rules: Sequence[Rule], given: str = "", otherwise: str = ""
) -> ConflictError:
    place = next((rule.place for rule in rules if rule.place), "Rules")
    demands = [rule_in_words(rule, students) for rule in rules]
    error = ConflictError(*cannot_hold("rule", demands, given, otherwise), place)
    error.keys = frozenset(students[student].key for rule in rules for student in rule.students)
    return error


def rules_error(problem: Problem, subproblem: Subproblem, section: str, kept: bool = False) -> ConflictError:
    """Names a minimal conflict in a problem that has no solution, and says what would solve it."""
    subproblem = replace(subproblem, previous=None)
    students = [problem.classroom.students[student] for student in subproblem.students]
    if contradictory(subproblem):
        rules = minimal_conflict(
            subproblem.rules, lambda some: contradictory(replace(subproblem, rules=tuple(some)))
        )
        return conflict_error(students, rules)

    rules = minimal_conflict(subproblem.rules, lambda some: _impossible(subproblem, some))
    largest, again = int(subproblem.largest.max()), ' (in Settings, with the Action "form new teams")' * kept
    sizes = sizes_in_words(int(subproblem.smallest.min()), largest)
    given = f" with {counted(subproblem.teams, 'team')} of {sizes}{in_section(section)}"
    needed = max(largest, int(replace(subproblem, rules=tuple(rules)).ruled.sum()))
    if _impossible(_resized(subproblem, 0, needed), rules):
        more = bisect(
            range(needed), False, key=lambda more: not _impossible(_resized(subproblem, more, needed), rules)
        )
        remedy = f"form at least {subproblem.teams + more} teams"
    else:
        size = next(size for size in count(largest) if not _impossible(_resized(subproblem, 0, size), rules))
        remedy = "allow teams of " + (
            f"up to {size}" if size > largest else f"fewer than {subproblem.smallest.min()}"
        )
    return conflict_error(students, rules, given, f", or {remedy}{again}")


def _resized(subproblem: Subproblem, more_teams: int, largest: int) -> Subproblem:
    """The same students, in more or larger teams with no minimum."""
    teams = subproblem.teams + more_teams
    names = (*subproblem.names, *[""] * more_teams)
    most = np.full(teams, max(largest, -(-subproblem.count // teams)))
    return replace(subproblem, names=names, smallest=np.zeros(teams, np.intp), largest=most)


def _impossible(subproblem: Subproblem, rules: Sequence[Rule]) -> bool:
    try:
        return seat(replace(subproblem, rules=tuple(rules)), patience=0.05) is None
    except UndecidedError:
        return False


def minimal_conflict(demands: Sequence[T], impossible: Callable[[list[T]], bool]) -> list[T]:
    """A conflict from which nothing can be left out, by Junker's (2004) QuickXplain.

    All of `demands` together must be impossible. `impossible` answers True only on proof, so that the
    result is always a real conflict. Earlier demands are preferred, and the order is kept.
    """

    def needed(held: list[T], grown: bool, rest: list[T]) -> list[T]:
        if grown and impossible(held):
            return []
        if len(rest) <= 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        second = needed(held + first, True, second)
        return needed(held + second, bool(second), first) + second

    return needed([], True, list(demands))
