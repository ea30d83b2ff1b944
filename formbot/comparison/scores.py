"""How a way of grouping the class scores, in plain terms and on the paper's metrics."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from math import nan

import numpy as np

from formbot.comparison import geometry
from formbot.comparison.features import Space
from formbot.criteria import measures
from formbot.criteria.facts import describe, random_teams
from formbot.model.arrays import Floats, Indices
from formbot.model.classroom import Trait, Use
from formbot.model.problem import Problem
from formbot.model.teams import UNPLACED, Assignment


@dataclass(frozen=True)
class Score:
    """Counts are floats so that the scores of random teams can be averaged. NaN means unknown."""

    teams: float
    smallest: float
    largest: float
    can_meet: float
    overlap: float  # the paper's schedule overlap
    style: float
    skilled: float  # teams that lack no skill
    coverage: float  # the paper's skill coverage
    strength_gap: float
    granted: float
    askers_granted: float
    avoided: float
    repeats: float
    isolated: float
    gpa_gap: float
    spread: float = nan  # the paper's skill variance, which takes a Ruler


@dataclass(frozen=True)
class Separation:
    """How well groups stand apart in one space."""

    silhouette: float
    davies_bouldin: float
    calinski_harabasz: float
    gower_silhouette: float


def score(problem: Problem, team_of: Indices) -> Score:
    room = problem.classroom
    facts = [team for team in describe(problem, team_of) if team.size]
    skills = len(measures.Skills(room, np.arange(0)).labels)
    grades, _ = measures.side_by_side(graded(problem)[:1], np.arange(len(team_of)))
    return Score(
        teams=len(facts),
        smallest=min(team.size for team in facts),
        largest=max(team.size for team in facts),
        can_meet=sum(team.can_meet for team in facts),
        overlap=mean([team.overlap for team in facts], [team.pairs for team in facts]),
        style=mean([team.style for team in facts]),
        skilled=sum(not team.missing_skills for team in facts),
        coverage=mean([skills - len(team.missing_skills) for team in facts]) if skills else nan,
        strength_gap=_gap([team.strength for team in facts]),
        granted=sum(team.granted for team in facts),
        askers_granted=sum(team.askers_granted for team in facts),
        avoided=sum(len(team.avoided) for team in facts),
        repeats=sum(len(team.repeats) for team in facts),
        isolated=sum(len({student for student, _ in team.isolated}) for team in facts),
        gpa_gap=_gap(team_means(grades[:, 0], team_of, team_of.max() + 1)) if grades.size else nan,
    )


def average(scores: Sequence[Score]) -> Score:
    return Score(*map(mean, zip(*map(astuple, scores), strict=True)))


@lru_cache(maxsize=1)  # Summary and Metrics both ask
def by_chance(problem: Problem, assignment: Assignment) -> Score:
    return average([score(problem, team_of) for team_of in draws(assignment)])


def draws(assignment: Assignment) -> list[Indices]:
    """Random teams: many in a small class, where one shuffle says little."""
    placed = int((assignment.team_of != UNPLACED).sum())
    return [random_teams(assignment, seed) for seed in range(max(2, min(20, 2_000 // max(placed, 1))))]


def graded(problem: Problem) -> list[Trait]:
    """The GPA questions that are in use."""
    asked = measures.weighted(problem.classroom, Use.GPA) if problem.settings.gpa else []
    return [trait for trait in asked if not np.isnan(trait.values).all()]


class Ruler:
    """Measures groupings of the same students in one space, leaving out those who did not answer."""

    def __init__(self, space: Space, students: Indices) -> None:
        self.students = space.answered(students)
        self.points = space.points[self.students]
        self.euclidean = geometry.euclidean(self.points)
        self.gower = np.zeros_like(self.euclidean)
        if len(self.students):
            gaps = gower_distances(measures.gower(space.traits)(self.students, self.students))
            self.gower = np.nan_to_num(gaps, nan=mean(gaps.ravel()))

    def separation(self, *groupings: Indices) -> Separation:
        """The mean over `groupings`."""
        rows = [
            (
                geometry.silhouette(self.euclidean, labels),
                geometry.davies_bouldin(self.points, labels),
                geometry.calinski_harabasz(self.points, labels),
                geometry.silhouette(self.gower, labels),
            )
            for labels in (grouping[self.students] for grouping in groupings)
        ]
        return Separation(*map(mean, zip(*rows, strict=True)))

    def spread(self, *groupings: Indices) -> float:
        return mean([geometry.spread(self.points, grouping[self.students]) for grouping in groupings])


def gower_distances(likeness: Floats) -> Floats:
    # The likeness is in single precision, so equal answers can miss 1 by a little.
    gaps = 1 - likeness.astype(np.float64)
    return np.where(gaps < 1e-5, 0, gaps)


def distances_within(space: Space, team_of: Indices, teams: int) -> tuple[Floats, Floats]:
    """Each team's mean Euclidean and Gower distances between members who answered."""
    one, other = measures.teammates(np.where(space.known, team_of, UNPLACED)).T
    likeness = measures.gower(space.traits)
    euclidean, gower = np.zeros((2, len(one)))
    for start in range(0, len(one), 5_000):  # huge teams have millions of pairs
        some = slice(start, start + 5_000)
        euclidean[some] = np.linalg.norm(space.points[one[some]] - space.points[other[some]], axis=1)
        gower[some] = gower_distances(likeness(one[some, None], other[some, None]).ravel())
    return team_means(euclidean, team_of[one], teams), team_means(gower, team_of[one], teams)


def pairs_kept(team_of: Indices, other: Indices) -> float:
    """The share of the pairs of teammates in `team_of` who are together in `other` too."""
    one, two = measures.teammates(np.where(other == UNPLACED, UNPLACED, team_of)).T
    return mean(other[one] == other[two])


def team_means(values: Floats, team_of: Indices, teams: int) -> Floats:
    known = ~np.isnan(values) & (team_of != UNPLACED)
    with np.errstate(invalid="ignore"):
        return np.bincount(team_of[known], values[known], teams) / np.bincount(team_of[known], None, teams)


def mean(values: Sequence[float] | Floats, weights: Sequence[float] | None = None) -> float:
    """Of the values that are known."""
    figures = np.asarray(values, np.float64)
    counts = np.where(np.isnan(figures), 0, 1 if weights is None else weights)
    return float(np.nansum(figures * counts) / counts.sum()) if counts.any() else nan


def _gap(values: Sequence[float] | Floats) -> float:
    known = np.asarray(values)[~np.isnan(values)]
    return float(np.ptp(known)) if len(known) > 1 else nan
