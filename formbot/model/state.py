"""What formbot remembers about a class. It lives in the History tab, so any machine can take over."""

from dataclasses import dataclass, field, replace
from typing import Any

from formbot.model.teams import Team

UNDO_STEPS = 10


@dataclass(frozen=True)
class KnownStudent:
    """Someone who is, or was, in the class."""

    aliases: list[str]
    written: dict[str, str]  # their cells in Teams, by column
    # Cells that the instructor corrected, by column: what they typed, and the answer that it replaced.
    corrected: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Version:
    """One set of teams, with all that `undo` brings back. Students go by their keys."""

    teams: list[Team]
    team_of: dict[str, int]
    settings: dict[str, str] = field(default_factory=dict)  # those that shaped these teams
    questions: str = ""  # a digest of the instructor's choices in Questions, at that time
    pinned: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)  # by the name that formbot gave
    meets: dict[str, str] = field(default_factory=dict)  # times that the instructor typed
    excused: list[list[str]] = field(default_factory=list)  # rules broken by hand: kind, who moved, other
    rounds: int = 0  # how many came before
    formed_for: int = 0  # the size of the class, at that time
    proven: bool = False
    moves: list[list[str]] = field(default_factory=list)  # the latest change: key, old team, new team, why

    def team_name(self, key: str) -> str:
        return self.teams[self.team_of[key]].name if key in self.team_of else ""


@dataclass(frozen=True)
class State:
    revision: int = 0
    fingerprint: str = ""
    runs: list[str] = field(default_factory=list)  # the last few, so that none is applied twice
    final: bool = False
    stopped: bool = False  # the service could not use these inputs, and has said so in the sheet
    waiting: bool = False  # first seen without responses, so a preview until told otherwise
    responses_tab: str = ""
    open_to: str = ""
    settings: dict[str, str] = field(default_factory=dict)  # as last written
    columns: dict[str, str] = field(default_factory=dict)  # formbot's columns in Teams, with their titles
    people: dict[str, KnownStudent] = field(default_factory=dict)
    enrolled: list[str] = field(default_factory=list)  # the aliases of all who were ever on a roster
    current: Version | None = None
    earlier: list[Version] = field(default_factory=list)
    rounds: list[dict[str, int]] = field(default_factory=list)
    given_names: dict[str, str] = field(default_factory=dict)  # by every name that a team has had since
    imports: dict[str, str] = field(default_factory=dict)  # a digest of each tab as it was filled
    comparisons: dict[str, Any] = field(default_factory=dict)

    def remembering(self, version: Version) -> "State":
        return replace(self, earlier=[*self.earlier, version][-UNDO_STEPS:])
