"""Measures of grouped points. They are redone on every run, so they avoid scikit-learn's slow import.

Each is NaN where it is undefined, such as for one group, or for a group per point.
"""

from dataclasses import dataclass
from math import nan

import numpy as np

from formbot.model.arrays import Floats, Indices

TINY = 1e-9


def euclidean(points: Floats) -> Floats:
    squares = (points**2).sum(1)
    squared = squares[:, None] + squares - 2 * points @ points.T
    return np.sqrt(np.where(squared > TINY, squared, 0))


def silhouette(distances: Floats, labels: Indices) -> float:
    """Rousseeuw (1987): from -1 to 1, how much nearer points are to their own group than to the next."""
    labels, sizes = _numbered(labels)
    if not 1 < len(sizes) < len(labels) or not distances.any():
        return nan
    everyone, totals = np.arange(len(labels)), _totals(distances, labels)
    own = totals[labels, everyone] / np.maximum(sizes[labels] - 1, 1)
    totals[labels, everyone] = np.inf
    next_best = (totals / sizes[:, None]).min(0)
    widths = (next_best - own) / np.maximum(np.maximum(own, next_best), TINY)
    return float(np.where(sizes[labels] > 1, widths, 0).mean())


def davies_bouldin(points: Floats, labels: Indices) -> float:
    """Davies and Bouldin (1979): each group's spread against the gap to its nearest rival."""
    labels, sizes = _numbered(labels)
    if not 1 < len(sizes) < len(labels):
        return nan
    centres = _totals(points, labels) / sizes[:, None]
    spreads = np.bincount(labels, np.linalg.norm(points - centres[labels], axis=1)) / sizes
    gaps = euclidean(centres)
    if not gaps.any():
        return nan
    return float(((spreads[:, None] + spreads) / np.where(gaps > 0, gaps, np.inf)).max(1).mean())


def calinski_harabasz(points: Floats, labels: Indices) -> float:
    """Caliński and Harabasz (1974): the variance between groups over that within them."""
    labels, sizes = _numbered(labels)
    if not 1 < len(sizes) < len(labels):
        return nan
    centres = (_totals(points, labels) / sizes[:, None])[labels]
    between, within = ((centres - points.mean(0)) ** 2).sum(), ((points - centres) ** 2).sum()
    return float(between * (len(labels) - len(sizes)) / (within * (len(sizes) - 1))) if within > TINY else nan


def spread(points: Floats, labels: Indices) -> float:
    """The paper's "skill variance": the population standard deviation in a group, averaged."""
    if not points.size:
        return nan
    labels, sizes = _numbered(labels)
    centres = _totals(points, labels) / sizes[:, None]
    return float(np.sqrt(_totals((points - centres[labels]) ** 2, labels) / sizes[:, None]).mean())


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
    centred = points - points.mean(0)
    _, lengths, loadings = np.linalg.svd(centred, full_matrices=False)
    lengths, loadings = lengths[lengths > TINY], loadings[lengths > TINY]
    largest = np.abs(loadings).round(6).argmax(1)
    loadings = loadings * np.sign(loadings[np.arange(len(loadings)), largest])[:, None]
    return Components(lengths**2 / (lengths**2).sum(), loadings, centred @ loadings.T)


def _numbered(labels: Indices) -> tuple[Indices, Indices]:
    _, numbers, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return numbers, sizes


def _totals(rows: Floats, labels: Indices) -> Floats:
    """The sum of each group's rows."""
    order = np.argsort(labels, kind="stable")
    return np.add.reduceat(rows[order], np.flatnonzero(np.diff(labels[order], prepend=-1)))
