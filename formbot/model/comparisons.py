"""What is costly to compare. It is worked out when teams are formed, and kept in the workbook."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from formbot.model.arrays import Indices
from formbot.model.classroom import Classroom
from formbot.model.teams import UNPLACED, Team

# A group per student, in the order of `Comparisons.students`. Those past its end are in none.
Grouping = list[int]

MODEL_TITLES = {"kmeans": "K-Means", "ward": "Ward", "hungarian": "Hungarian", "gmm": "GMM"}
WITH_GPA, WITHOUT_GPA = "With GPA", "Without GPA"
SAMPLE = 1_000  # larger classes are sampled
SURE = 0.60  # the paper's least membership of an archetype that needs no second look


def team_title(team: Team) -> str:
    return f"{team.name}: {team.project}" if team.project not in ("", team.name) else team.name


@dataclass(frozen=True)
class Alternative:
    """The teams that formbot forms under other settings."""

    title: str
    model: str
    focus: str
    graded: bool  # whether GPA was in use
    names: list[str]
    teams: Grouping


@dataclass(frozen=True)
class Doubt:
    """A student who lies between two archetypes."""

    student: int
    membership: float
    runner_up: int


@dataclass(frozen=True)
class GpaTrial:
    """Adjusted Rand indices against one grouping: of that without GPA, and of those from other seeds."""

    method: str
    changed: float
    reseeded: list[float]


@dataclass
class Comparisons:
    """The field names are those of the stored JSON, where any field may be absent."""

    students: list[str] = field(default_factory=list)  # keys, with the sample first
    alternatives: list[Alternative] = field(default_factory=list)
    trials: list[GpaTrial] = field(default_factory=list)
    models: dict[str, Grouping] = field(default_factory=dict)  # of the sample, as published
    archetypes: Grouping = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # By number of groups, from 2 up.
    silhouettes: list[float] = field(default_factory=list)
    published_bics: list[float] = field(default_factory=list)
    archetype_bics: list[float] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # why an alternative is absent

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        records = {"alternatives": Alternative, "trials": GpaTrial, "doubts": Doubt}
        lists = {name: [kind(**item) for item in stored.get(name, [])] for name, kind in records.items()}
        fields: dict[str, Any] = stored | lists
        return cls(**fields)

    def labels(self, grouping: Sequence[int], classroom: Classroom) -> Indices:
        """A stored grouping for today's class, where students who came since are UNPLACED."""
        group_of = dict(zip(self.students, grouping, strict=False))
        return np.array([group_of.get(student.key, UNPLACED) for student in classroom.students], np.intp)
