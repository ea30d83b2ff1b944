"""What goes into forming teams, and what comes out."""

from dataclasses import dataclass

import numpy as np

from formbot.arrays import Indices
from formbot.errors import Finding
from formbot.intake.classroom import Classroom
from formbot.intake.rules import Rule
from formbot.intake.settings import Settings

UNPLACED = -1


@dataclass(frozen=True)
class Team:
    name: str
    smallest: int  # the sizes that it was formed for
    largest: int
    section: str = ""  # empty where teams may cross sections
    project: str = ""


@dataclass(frozen=True, eq=False)
class Assignment:
    teams: tuple[Team, ...]
    team_of: Indices  # per student, an index into `teams`, or UNPLACED
    proven: bool = False  # no other assignment is better
    findings: tuple[Finding, ...] = ()

    def members(self) -> list[Indices]:
        order = np.argsort(self.team_of, kind="stable")
        starts = np.searchsorted(self.team_of[order], np.arange(len(self.teams) + 1))
        return [order[starts[team] : starts[team + 1]] for team in range(len(self.teams))]


@dataclass(frozen=True, eq=False)
class Brief:
    """Everything that decides the teams."""

    classroom: Classroom
    settings: Settings
    rules: tuple[Rule, ...] = ()
    # Each earlier round's team per student, UNPLACED for those who were not there.
    past_rounds: tuple[Indices, ...] = ()
    # What the instructor calls a team, by the name that formbot would give it: {"Team 2": "Owls"}.
    renamed: tuple[tuple[str, str], ...] = ()
