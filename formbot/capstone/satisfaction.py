"""How much each student likes each project, and the objectives that are built on that."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from formbot.model.arrays import Bools, Floats, Indices
from formbot.model.classroom import Classroom
from formbot.model.projects import Catalogue
from formbot.model.teams import UNPLACED, Assignment

FINEST = 1_000  # ratings are compared to three decimals


@dataclass(frozen=True, eq=False)
class Satisfaction:
    """Levels run from 0, the best. A student who did not answer has one more, the last, for everything."""

    rating: bool  # or else a ranking
    level: NDArray[np.int32]  # student by project
    labels: tuple[str, ...]  # per level: "1st choice", "Rated 5"
    points: Floats  # per level: the rating or the rank
    blank: bool  # whether the worst level is "not ranked" or "not rated"

    @property
    def levels(self) -> int:
        return len(self.labels)

    @property
    def unranked(self) -> bool:
        """Whether the worst level is outside students' lists. Every objective first keeps them inside."""
        return self.blank and not self.rating

    @property
    def answered(self) -> Bools:
        answered: Bools = self.level[:, 0] < self.levels
        return answered

    def got(self, project_of: Indices) -> Indices:
        """Each student's level. One who has no project counts as not having answered."""
        got = self.level[np.arange(len(project_of)), project_of]
        return np.where(project_of == UNPLACED, self.levels, got).astype(np.intp)

    def counts(self, project_of: Indices) -> Indices:
        return np.bincount(self.got(project_of), minlength=self.levels + 1)[:-1]

    def total(self, project_of: Indices) -> float:
        return round(float(self.counts(project_of) @ self.points), 6)

    def stages(self, objective: str) -> list[Floats]:
        """Costs per level, in whole numbers. Each sum is minimised without worsening those before it."""
        level = np.arange(self.levels + 1)
        if objective == "fair":
            return [(level == worst).astype(float) for worst in range(self.levels - 1, 0, -1)]
        first = [(level == self.levels - 1).astype(float)] * self.unranked
        if objective == "first-choices":
            better = range(self.levels - 1 - self.unranked)
            return first + [((best < level) & (level < self.levels)).astype(float) for best in better]
        loss = np.round(abs(self.points - self.points[:1]) * FINEST).astype(np.int64)
        return [*first, np.append(loss / max(np.gcd.reduce(loss), 1), 0)]

    def score(self, objective: str, project_of: Indices) -> list[float]:
        """Lower is better."""
        got = self.got(project_of)
        return [float(cost[got].sum()) for cost in self.stages(objective)]

    def steep(self, objective: str) -> Floats:
        """One cost per level that roughly follows the objective, for a first guess."""
        level = np.arange(self.levels)
        if objective == "fair":
            return np.append(3.0 ** np.minimum(level, 7) * np.maximum(level - 6, 1) - 1, 0)
        cost = self.stages("total")[-1]
        if objective == "first-choices":
            cost = np.append(81 - 3.0 ** np.maximum(4 - level, 0) + level, 0)
        cost[self.levels - 1] *= 10 if self.unranked else 1
        return cost


def satisfaction_of(classroom: Classroom, catalogue: Catalogue) -> Satisfaction:
    """What a student left blank is worse than anything they filled in.

    In a total, it counts as the lowest rating given, or as one place below the last rank.
    """
    wishes = classroom.wishes
    assert wishes is not None
    rating, given = wishes.kind == "rating", ~np.isnan(wishes.values)
    sign = -1 if rating else 1
    ordered = np.unique(np.round(sign * wishes.values[given], 3))
    points = sign * ordered
    labels = [f"Rated {point + 0:g}" if rating else f"{ordinal(point)} choice" for point in points]
    level = np.full((len(given), len(catalogue.projects)), len(points), np.int32)
    for number, project in enumerate(catalogue.projects):
        if project.column is not None:
            level[:, number] = np.searchsorted(ordered, np.round(sign * wishes.values[:, project.column], 3))
    answered = given.any(1)
    if blank := bool((level[answered] == len(points)).any()):
        labels.append("Not rated" if rating else "Not ranked")
        points = np.append(points, points[-1] + (not rating))
    level[~answered] = len(points)
    return Satisfaction(rating, level, tuple(labels), points, blank)


def ordinal(rank: float) -> str:
    endings = {} if rank % 100 in (11, 12, 13) else {1.0: "st", 2.0: "nd", 3.0: "rd"}
    return f"{rank:g}{endings.get(rank % 10, 'th')}"


def projects_of(catalogue: Catalogue, assignment: Assignment) -> tuple[Indices, Indices]:
    """Each team's project and each student's, or UNPLACED."""
    found = catalogue.numbers([team.project for team in assignment.teams])
    of_team = np.array([*found, UNPLACED], np.intp)
    return of_team[:-1], of_team[assignment.team_of]
