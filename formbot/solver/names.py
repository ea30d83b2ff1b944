"""The names of teams, and the pins that use them."""

from collections.abc import Iterator, Sequence
from itertools import count as numbers

from formbot.model.errors import FormbotError, mistake
from formbot.model.problem import Problem
from formbot.model.rules import Rule
from formbot.model.teams import Team, team_key
from formbot.model.words import listed


def team_names(problem: Problem, count: int) -> list[str]:
    """Team 1, Team 2 and so on, as the instructor has renamed them."""
    renamed = {team_key(old): new for old, new in problem.renamed}
    plain = [f"Team {number + 1}" for number in range(count)]
    taken = {team_key(renamed[team_key(name)]) for name in plain if team_key(name) in renamed}
    spare = _unused(count + 1, taken)
    return [
        renamed.get(team_key(name)) or (next(spare) if team_key(name) in taken else name) for name in plain
    ]


def new_names(problem: Problem, teams: Sequence[Team]) -> Iterator[str]:
    """For teams that join those there are."""
    taken = {team_key(team.name) for team in teams} | {team_key(old) for old, _ in problem.renamed}
    return _unused(len(teams) + 1, taken | set(map(team_key, problem.retired)))


def _unused(first: int, taken: set[str]) -> Iterator[str]:
    return (name for number in numbers(first) if team_key(name := f"Team {number}") not in taken)


def check_pins(rules: Sequence[Rule], names: Sequence[str], projects: Sequence[str] = ()) -> None:
    """Refuses pins to a team that has none of these `names`. It may be a misspelt project."""
    keys = set(map(team_key, names))
    if unknown := [rule for rule in rules if rule.team and team_key(rule.team) not in keys]:
        what, project = "team", ""
        if projects:
            what, project = "team or project", f"a project ({listed(projects, 4)}) or to "
        remedy = f"Pin to {project}a team such as {names[0] if names else 'Team 1'}, or form new teams."
        raise FormbotError(
            mistake(rule.place, f'There is no {what} called "{rule.team}".', remedy) for rule in unknown
        )
