"""The Rules tab."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class RuleRow:
    """A rule as typed, before its names are matched to students."""

    kind: str
    names: tuple[str, ...]
    value: str
    place: str


@dataclass(frozen=True)
class Rule:
    """`apart` parts every two of its students. A `pin` names a team or a project, never both."""

    kind: Literal["together", "apart", "pin"]
    students: tuple[int, ...]
    place: str = ""
    team: str = ""
    project: str = ""
