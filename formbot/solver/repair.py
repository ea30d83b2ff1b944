"""Changing teams as little as possible: for late adds, drops and new rules, or from a clustering."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from formbot.criteria.criterion import Level
from formbot.model.arrays import Indices
from formbot.model.problem import Problem, Subproblem, team_rules
from formbot.model.rules import Rule, rules_among
from formbot.model.teams import UNPLACED, Assignment, Team, stretched, team_key
from formbot.solver import costs
from formbot.solver.conflicts import in_section, rules_error
from formbot.solver.feasibility import UndecidedError, seat
from formbot.solver.improving import improve
from formbot.solver.names import check_pins, new_names
from formbot.solver.planning import plan
from formbot.solver.sections import Homes, follow_rules, natural_order, seat_sections
from formbot.solver.sizes import DEFAULT_SIZE, even_sizes, possible_counts

ADOPTING_MODEL = 10_000  # variables: a clustering breaks many rules at once, which makes the model hard
NEW = -1  # in place of the index of a team that does not exist yet


@dataclass(frozen=True)
class _Room:
    """A team, with the fewest and most members that it may have for now."""

    index: int
    team: Team
    fewest: int
    most: int


def _room(index: int, team: Team, settled: int) -> _Room:
    return _Room(index, team, *stretched(team.smallest, team.largest, settled))


def keep(problem: Problem, current: Assignment, settled: Sequence[int]) -> Assignment:
    """The fewest moves that place everyone and keep the rules, and the best teams among those.

    `settled` is each team's size as the instructor last left it: a size made by hand is never corrected.
    """
    rules = team_rules(problem)
    check_pins(rules, [team.name for team in current.teams])
    team_sections, own = _sections(problem, current)
    section_of = dict(zip((team_key(team.name) for team in current.teams), team_sections, strict=True))
    homes = follow_rules(problem, rules, own, section_of)
    rooms: dict[str, list[_Room]] = {
        home: [] for home in natural_order(filter(None, homes)) + [""] * ("" in homes)
    }
    for index, (team, section) in enumerate(zip(current.teams, team_sections, strict=True)):
        rooms.setdefault(section, []).append(_room(index, team, settled[index]))

    def crowding(section: str, count: int) -> tuple[float, ...]:
        here = rooms[section]
        return (
            (count > sum(room.fewest for room in here)) + (count > sum(room.most for room in here)),
            count > sum(room.team.largest for room in here),
        )

    def seat_section(section: str, members: Mapping[str, Indices]) -> tuple[list[_Room], Subproblem, Indices]:
        return _seat(problem, current, rules, section, members[section], rooms[section])

    seated = seat_sections(problem, rules, homes, list(rooms) or [""], crowding, seat_section)
    teams, team_of, names = list(current.teams), current.team_of.copy(), new_names(problem, current.teams)
    for here, subproblem, found in seated.values():
        if (found != subproblem.previous).any():
            smallest, largest = np.array([(room.team.smallest, room.team.largest) for room in here]).T
            found, _ = improve(
                problem, subproblem, found, [costs.usual_sizes(smallest, largest, Level.SIZES)], effort=0.5
            )
        indices = []
        for room in here:
            indices.append(len(teams) if room.index == NEW else room.index)
            teams += [replace(room.team, name=next(names))] if room.index == NEW else []
        team_of[subproblem.students] = np.array(indices)[found]
    used, renumbered = np.unique(team_of, return_inverse=True)
    return Assignment(tuple(teams[team] for team in used), renumbered)


def _sections(problem: Problem, current: Assignment) -> tuple[list[str], Homes]:
    """The section of each team, and of each student before pins are counted."""
    students = problem.classroom.students
    sections = [team.section for team in current.teams]
    if not any(sections):
        return sections, [""] * len(students)
    own: Homes = [student.section or None for student in students]
    for team, members in enumerate(current.members()):
        # A team made by hand has no section of its own, and is home to whoever is in it.
        open_to_all = not sections[team]
        sections[team] = sections[team] or next(filter(None, (own[member] for member in members)), "")
        for member in members:
            if open_to_all or own[member] is None:
                own[member] = sections[team]
    return sections, own


def _seat(
    problem: Problem,
    current: Assignment,
    rules: Sequence[Rule],
    section: str,
    students: Indices,
    rooms: list[_Room],
) -> tuple[list[_Room], Subproblem, Indices]:
    local, was = rules_among(students, rules), current.team_of[students]
    pinned = {team_key(rule.team) for rule in local if rule.kind == "pin"}
    subproblems = []
    for here in _choices_of_teams(problem, current, section, was, rooms, pinned):
        # Whoever comes from a team that is not among these has to move, wherever they go.
        number = np.full(len(current.teams) + 1, len(here))
        number[[room.index for room in here]] = np.arange(len(here))
        number[UNPLACED] = UNPLACED
        fewest, most = np.array([(room.fewest, room.most) for room in here]).T
        subproblems.append(
            Subproblem(students, tuple(room.team.name for room in here), fewest, most, local, number[was])
        )
        try:
            if (found := seat(subproblems[-1])) is not None:
                return here, subproblems[-1], found
        except UndecidedError:
            raise UndecidedError(f"rules{in_section(section)}") from None
    raise rules_error(problem, subproblems[0], section, kept=True)


def _choices_of_teams(
    problem: Problem, current: Assignment, section: str, was: Indices, rooms: list[_Room], pinned: set[str]
) -> Iterator[list[_Room]]:
    """The section's teams, more or fewer if its students do not fit; then one more, and one fewer."""
    count, members = len(was), np.bincount(was[was != UNPLACED], minlength=len(current.teams))
    here = [room for room in rooms if members[room.index] or team_key(room.team.name) in pinned]
    emptied = [room for room in rooms if not members[room.index] and team_key(room.team.name) not in pinned]
    spare = sorted(
        (room for room in here if team_key(room.team.name) not in pinned),
        key=lambda room: (-members[room.index], room.index),
    )
    while len(here) > 1 and spare and sum(room.fewest for room in here) > count:
        here.remove(spare.pop())

    sizes = problem.settings.team_size or (DEFAULT_SIZE, DEFAULT_SIZE)
    if usual := rooms[0].team if rooms else next(iter(current.teams), None):
        sizes = usual.smallest, usual.largest

    def added(number: int) -> list[_Room]:
        return [*emptied, *[_room(NEW, Team("", *sizes, section), sizes[0])] * number][:number]

    if not here:
        # A new section is formed like any other, in the sizes of the teams that exist.
        asked = replace(problem.settings, team_size=problem.settings.team_size or (sizes[1], sizes[1]))
        number = (possible_counts(count, asked) or [-(-count // sizes[1])])[0]
        sizes = even_sizes(count, number)
        here = added(number)
    elif (excess := count - sum(room.most for room in here)) > 0:
        # Enough teams to hold everyone, and more if that brings sizes back to usual and moves nobody.
        newcomers = count - sum(max(members[room.index], room.fewest) for room in here)
        ideal = -(-(count - sum(max(members[room.index], room.team.largest) for room in here)) // sizes[1])
        here += added(max(-(-excess // (sizes[1] + 1)), min(ideal, newcomers // sizes[0])))
    while sum(room.fewest for room in here) > count:
        # Too few are left for the teams that must stay.
        least = min(
            (room for room in here if room.fewest > 0), key=lambda room: members[room.index] - room.fewest
        )
        here[here.index(least)] = replace(least, fewest=least.fewest - 1)
    yield here
    if (was == UNPLACED).any():
        yield [*here, _room(NEW, Team("", *sizes, section), sizes[0])]
    if len(here) > 1 and spare and any(members[room.index] < room.fewest for room in here):
        yield [room for room in here if room.index != spare[-1].index]


def adopt(problem: Problem, grouping: Indices) -> Assignment:
    """The teams and sizes that `form` would use, filled with the fewest moves from any grouping."""
    from scipy.optimize import linear_sum_assignment

    planned, filled = plan(problem), []
    for section in planned.sections:
        subproblem = section.subproblem
        labels, group = np.unique(grouping[subproblem.students], return_inverse=True)
        # Each group becomes the team in which most of it can stay.
        unpinned = np.bincount(group, subproblem.pinned == UNPLACED)
        pinned = np.zeros((len(labels), subproblem.teams + 1), np.float32)
        np.add.at(pinned, (group, subproblem.pinned), 1)
        pinned = pinned[:, :-1]
        staying = pinned + np.minimum(unpinned[:, None], subproblem.largest - pinned.sum(0))
        groups, becomes = linear_sum_assignment(staying, maximize=True)
        team = np.full(len(labels), subproblem.teams)
        team[groups] = becomes
        subproblem = replace(subproblem, previous=team[group])
        found = seat(subproblem, largest_model=ADOPTING_MODEL)
        assert found is not None
        filled.append(improve(problem, subproblem, found, effort=0.1)[0])
    return planned.assignment(filled)
