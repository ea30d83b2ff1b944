"""Teams afresh, before any search: their sections, sizes and names, and members that keep the rules."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from formbot.model.arrays import Indices
from formbot.model.errors import Finding, FormbotError
from formbot.model.problem import Problem, Subproblem, team_rules
from formbot.model.rules import Rule, rules_among
from formbot.model.teams import Assignment, Team, team_key
from formbot.model.words import counted, listed
from formbot.solver.conflicts import in_section, rules_error
from formbot.solver.feasibility import UndecidedError, seat
from formbot.solver.names import team_names
from formbot.solver.sections import Homes, follow_rules, given_sections, house, natural_order, seat_sections
from formbot.solver.sizes import even_sizes, possible_counts, size_range, team_counts

OTHER_COUNTS = 4  # numbers of teams tried near the natural one, when rules need it


@dataclass(frozen=True, eq=False)
class SectionPlan:
    subproblem: Subproblem
    team_of: Indices
    teams: tuple[Team, ...]

    @property
    def uneven(self) -> bool:
        """Whether the rules needed the slack in a range of sizes."""
        slack = int(self.subproblem.largest[0] - self.subproblem.smallest[0])
        return slack > (self.subproblem.count % len(self.teams) > 0)


@dataclass(frozen=True, eq=False)
class TeamPlan:
    sections: tuple[SectionPlan, ...]
    findings: tuple[Finding, ...]
    guessed: bool  # some students' sections were chosen for them

    def assignment(self, filled: Sequence[Indices], proven: bool = False) -> Assignment:
        """`filled` has each section's team per student."""
        teams: list[Team] = []
        team_of = np.empty(sum(map(len, filled)), np.intp)
        for section, found in zip(self.sections, filled, strict=True):
            team_of[section.subproblem.students] = len(teams) + found
            teams += section.teams
        return Assignment(tuple(teams), team_of, proven, self.findings)


def plan(problem: Problem) -> TeamPlan:
    settings, rules = problem.settings, team_rules(problem)
    sections, own = given_sections(problem)

    @cache
    def crowding(_: str, count: int) -> tuple[float, ...]:
        before, after = (possible_counts(max(each, 1), settings)[:1] for each in (count - 1, count))
        return bool(before) - bool(after), before != after

    pinned = _pinned_teams(problem, rules, house(problem, rules, own, sections, crowding))
    homes = follow_rules(problem, rules, own, {team_key(name): section for name, section in pinned.items()})

    def seat_section(section: str, members: Mapping[str, Indices]) -> tuple[Subproblem, Indices]:
        teams = team_counts({name: len(inside) for name, inside in members.items()}, settings)[section]
        names = [name for name, home in pinned.items() if home == section]
        return _seat(problem, section, members[section], rules, names, teams)

    seated = seat_sections(problem, rules, homes, sections, crowding, seat_section)
    names = _names(problem, {section: subproblem.names for section, (subproblem, _) in seated.items()})
    plans = []
    for section, (subproblem, team_of) in seated.items():
        sizes = size_range(settings) or even_sizes(subproblem.count, subproblem.teams)
        teams = tuple(Team(name, *sizes, section) for name in names[section])
        # Pinned teams go to the places of their names, and the others keep their order.
        keys = [team_key(team.name) for team in teams]
        taken = [keys.index(team_key(name)) for name in subproblem.names if name]
        place = np.array([*taken, *np.setdiff1d(np.arange(len(teams)), taken)], np.intp)
        plans.append(SectionPlan(replace(subproblem, names=tuple(names[section])), place[team_of], teams))
    return TeamPlan(tuple(plans), tuple(_findings(problem, own, seated)), len(sections) > 1 and None in homes)


def _numbered(problem: Problem, counts: Mapping[str, int]) -> dict[str, list[str]]:
    """Teams are numbered through the sections."""
    names = iter(team_names(problem, sum(counts.values())))
    return {section: [next(names) for _ in range(counts[section])] for section in natural_order(counts)}


def _pinned_teams(problem: Problem, rules: Sequence[Rule], homes: Sequence[str]) -> dict[str, str]:
    """The section of each team that a pin names. A new name belongs where its first student does."""
    pins = [rule for rule in rules if rule.kind == "pin"]
    if not pins:
        return {}
    settings = problem.settings
    counts = {
        section: (possible_counts(count, settings) or [1])[0] for section, count in Counter(homes).items()
    }
    if settings.teams:
        counts = team_counts(Counter(homes), settings)
    known = {
        team_key(name): (name, section)
        for section, names in _numbered(problem, counts).items()
        for name in names
    }
    return dict(known.setdefault(team_key(pin.team), (pin.team, homes[pin.students[0]])) for pin in pins)


def _names(problem: Problem, pinned: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Every team's name. `pinned` has an entry per team, which is empty unless a pin names it."""
    names = _numbered(problem, {section: len(teams) for section, teams in pinned.items()})
    for section, teams in pinned.items():
        wanted, here = {team_key(name) for name in teams}, names[section]
        for name in filter(None, teams):
            if team_key(name) not in map(team_key, here):
                last = max(team for team, other in enumerate(here) if team_key(other) not in wanted)
                for others in names.values():
                    others[:] = [
                        here[last] if team_key(other) == team_key(name) else other for other in others
                    ]
                here[last] = name
    return names


def _seat(
    problem: Problem, section: str, students: Indices, rules: Sequence[Rule], pinned: list[str], teams: int
) -> tuple[Subproblem, Indices]:
    """Even sizes if the rules allow; otherwise whatever a range of sizes leaves room for."""
    counts, slack = [teams], size_range(problem.settings)
    if slack and problem.settings.teams is None:
        options = possible_counts(len(students), problem.settings)
        counts = list(dict.fromkeys([*options[: OTHER_COUNTS + 1], min(options), max(options)]))
    if len(pinned) > max(counts):
        raise FormbotError(
            f"Students are pinned to {len(pinned)} teams ({listed(pinned)}), but there will be only "
            f"{counted(max(counts), 'team')}{in_section(section)}.",
            f"Unpin the students of {counted(len(pinned) - max(counts), 'team')}, or form more teams.",
            "Rules",
        )
    local, refuted, undecided = rules_among(students, rules), [], False
    for count in (count for count in counts if count >= len(pinned)):
        names = (*pinned, *[""] * (count - len(pinned)))
        for smallest, largest in dict.fromkeys(filter(None, [even_sizes(len(students), count), slack])):
            subproblem = Subproblem(students, names, np.full(count, smallest), np.full(count, largest), local)
            try:
                if (team_of := seat(subproblem)) is not None:
                    return subproblem, team_of
            except UndecidedError:
                undecided = True
        refuted.append(subproblem)
    if undecided:
        raise UndecidedError(f"rules{in_section(section)}")
    raise rules_error(problem, max(refuted, key=lambda each: each.teams), section)


def _findings(
    problem: Problem, own: Homes, seated: Mapping[str, tuple[Subproblem, Indices]]
) -> Iterator[Finding]:
    for section, (subproblem, _) in seated.items():
        for index in subproblem.students.tolist():
            student = problem.classroom.students[index]
            if own[index] not in (None, section):
                trouble = f"{student.shown} is in section {own[index]}, but is pinned to a team in {section}."
                yield Finding(student.place, trouble, "Unpin them if that is not meant.", "The pin was kept.")
            elif subproblem.count == 1 and len(seated) > 1:
                trouble = f"{student.shown} is the only student in section {section}."
                remedy = "Correct the section, or pin them to a team."
                yield Finding(student.place, trouble, remedy, "They are a team of one.")
