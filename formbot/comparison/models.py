"""The paper's four models, from points to labels. Importing this loads scikit-learn."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from threadpoolctl import ThreadpoolController

from formbot.model.arrays import Floats, Indices

PAPERS_SEED = 42
MOST_GROUPS = 8  # where the paper's sweeps end
# A self-rating is taken to be good to about half a step of a five-point scale.
RATING_NOISE = 0.125**2

_THREADS = ThreadpoolController()


@dataclass(frozen=True, eq=False)
class Mixture:
    """The Gaussian mixture with the lowest BIC."""

    membership: Floats  # point by component
    bics: dict[int, float]  # by number of components

    @property
    def labels(self) -> Indices:
        labels: Indices = self.membership.argmax(1)
        return labels


def kmeans(points: Floats, groups: int, seed: int = 0) -> Indices:
    return np.asarray(_kmeans(points, groups, seed).labels_, np.intp)


def ward_tree(points: Floats) -> Floats:
    tree: Floats = linkage(_untied(points), "ward")
    return tree


def ward(points: Floats, groups: int, seed: int = 0) -> Indices:
    return np.asarray(fcluster(ward_tree(points), groups, "maxclust") - 1, np.intp)


def hungarian(points: Floats, groups: int, seed: int = 0) -> Indices:
    """Equal numbers go to each K-Means centre; those left over, the last rows, go to their nearest."""
    costs = cdist(_untied(points), _kmeans(points, groups, seed).cluster_centers_)
    labels: Indices = costs.argmin(1)
    seats = np.arange(len(points) // groups * groups) % groups
    seated, seat = linear_sum_assignment(costs[: len(seats), seats])
    labels[seated] = seats[seat]
    return labels


def gmm(points: Floats, seed: int = 0) -> Mixture:
    """As published. Full covariances fit a small class so tightly that no membership is in doubt."""
    return _mixture(points, points, seed, _restarts(points, 5), covariance_type="full")


def archetypes(points: Floats, sample: Floats, seed: int = 0) -> Mixture:
    """A mixture whose memberships mean something in a small class, fitted to `sample`.

    Spherical components have one variance each, and the floor under it stops a component from
    collapsing onto a few students who gave the same ratings.
    """
    return _mixture(
        points, sample, seed, _restarts(sample, 2), covariance_type="spherical", reg_covar=RATING_NOISE
    )


SIMILARITY_MODELS = {"kmeans": kmeans, "ward": ward, "hungarian": hungarian}


def group_counts(points: Floats) -> range:
    """The numbers of groups worth trying."""
    return range(2, min(MOST_GROUPS, len(points) - 1, len(np.unique(points, axis=0))) + 1)


@contextmanager
def _fitting() -> Iterator[None]:
    # Threads would add up in an order that depends on the machine, and gain nothing at these sizes.
    with (
        _THREADS.limit(limits=1),
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield


def _kmeans(points: Floats, groups: int, seed: int) -> KMeans:
    with _fitting():
        model = KMeans(groups, n_init=_restarts(points, 10), random_state=_state(seed))
        # Either of two neighbours is as good a first centre as the other, unless their weights differ.
        return model.fit(_untied(points), sample_weight=_untied(np.ones(len(points))))


def _mixture(points: Floats, sample: Floats, seed: int, restarts: int, **shape: str | float) -> Mixture:
    counts, sample = group_counts(sample), _untied(sample)
    with _fitting():
        fits = {
            count: GaussianMixture(count, n_init=restarts, random_state=_state(seed), **shape).fit(sample)
            for count in counts
        }
        bics = {count: float(fit.bic(sample)) for count, fit in fits.items()}
        return Mixture(fits[min(bics, key=bics.__getitem__)].predict_proba(points), bics)


def _restarts(points: Floats, most: int) -> int:
    """All of them for a class like the paper's, and fewer as each one costs more."""
    return max(1, min(most, most * 60 // len(points)))


def _state(seed: int) -> int:
    return (PAPERS_SEED + seed) % 2**32


def _untied(points: Floats) -> Floats:
    """Survey answers tie often, and rounding errors, which vary by processor, must not settle ties."""
    return points + np.random.default_rng(0).uniform(-1e-6, 1e-6, points.shape)
