"""Students as points: their principal components, and how far apart groups of them stand."""

from dataclasses import dataclass
from math import nan
from typing import NamedTuple

import numpy as np

from formbot.comparison.features import Space
from formbot.criteria.criterion import mean
from formbot.criteria.likeness import gower
from formbot.model.arrays import Floats, Indices
from formbot.model.teams import UNPLACED, teammates

TINY = 1e-9
PAIRS_AT_ONCE = 5_000  # huge teams have millions


@dataclass(frozen=True, eq=False)
class Components:
    """Principal components, largest first."""

    shares: Floats  # of the variance
    loadings: Floats  # component by feature
    scores: Floats  # point by component

    def strongest(self, component: int, count: int) -> Indices:
        sizes = np.abs(self.loadings[component]).round(6)
        order: Indices = np.argsort(-sizes, kind="stable")[:count]
        return order[: np.count_nonzero(sizes)]


def principal_components(points: Floats) -> Components:
    """Only components with some variance are kept, each turned so that its largest loading is positive."""
    from sklearn.decomposition import PCA

    pca = PCA(svd_solver="full").fit(points)
    kept = pca.singular_values_ > TINY
    loadings = pca.components_[kept]
    # The options of a choice tie for the largest, and rounding errors must not choose between them.
    largest = np.abs(loadings).round(6).argmax(1)
    loadings = loadings * np.sign(loadings[np.arange(len(loadings)), largest])[:, None]
    return Components(pca.explained_variance_ratio_[kept], loadings, (points - pca.mean_) @ loadings.T)


class Separation(NamedTuple):
    """How well groups stand apart in one space. NaN where that is undefined, as for a single group."""

    silhouette: float = nan
    davies_bouldin: float = nan
    calinski_harabasz: float = nan
    gower_silhouette: float = nan


class Ruler:
    """Measures groupings of the same students in one space, leaving out those who did not answer."""

    def __init__(self, space: Space, students: Indices) -> None:
        self.space, self.students = space, space.answered(students)
        self.points = space.points[self.students]

    def separation(self, *groupings: Indices) -> Separation:
        """The mean over `groupings`."""
        from sklearn import config_context, metrics

        points = self.points
        splits = [grouping[self.students] for grouping in groupings]
        splits = [labels for labels in splits if 1 < len(np.unique(labels)) < len(labels)]
        if not splits or not np.ptp(points, axis=0).any():
            return Separation()
        gaps = _gower_distances(gower(self.space.traits)(self.students, self.students))
        gaps = np.nan_to_num(gaps, nan=mean(gaps.ravel()))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            rows = [
                (
                    metrics.silhouette_score(points, labels),
                    metrics.davies_bouldin_score(points, labels),
                    # Where the members of every group are identical, scikit-learn's 1 would read as poor.
                    metrics.calinski_harabasz_score(points, labels)
                    if _spread(points, labels) > TINY
                    else nan,
                    metrics.silhouette_score(gaps, labels, metric="precomputed"),
                )
                for labels in splits
            ]
        return Separation(*map(mean, zip(*rows, strict=True)))

    def spread(self, grouping: Indices) -> float:
        return _spread(self.points, grouping[self.students]) if self.points.size else nan


def _spread(points: Floats, labels: Indices) -> float:
    """The paper's "skill variance": the population standard deviation in a group, averaged."""
    return float(np.mean([points[labels == label].std(0) for label in np.unique(labels)]))


def _gower_distances(likeness: Floats) -> Floats:
    # The likeness is in single precision, so equal answers can miss 1 by a little.
    gaps = 1 - likeness.astype(np.float64)
    return np.where(gaps < 1e-5, 0, gaps)


def distances_within(space: Space, team_of: Indices, teams: int) -> tuple[Floats, Floats]:
    """Each team's mean Euclidean and Gower distances between members who answered."""
    one, other = teammates(np.where(space.known, team_of, UNPLACED)).T
    likeness = gower(space.traits)
    euclidean, by_gower = np.zeros((2, len(one)))
    for start in range(0, len(one), PAIRS_AT_ONCE):
        some = slice(start, start + PAIRS_AT_ONCE)
        euclidean[some] = np.linalg.norm(space.points[one[some]] - space.points[other[some]], axis=1)
        by_gower[some] = _gower_distances(likeness(one[some, None], other[some, None]).ravel())
    return team_means(euclidean, team_of[one], teams), team_means(by_gower, team_of[one], teams)


def team_means(values: Floats, team_of: Indices, teams: int) -> Floats:
    known = ~np.isnan(values) & (team_of != UNPLACED)
    with np.errstate(invalid="ignore"):
        return np.bincount(team_of[known], values[known], teams) / np.bincount(team_of[known], None, teams)
