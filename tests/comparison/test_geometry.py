import numpy as np
import pytest
from sklearn import metrics
from sklearn.decomposition import PCA

from formbot.comparison import geometry
from formbot.comparison.scores import pairs_kept


@pytest.mark.parametrize("seed", range(8))
def test_measures_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 3, (25, 4)) / 2
    labels = rng.integers(0, 3 + 2 * seed, 25) * 7  # with gaps, and groups of one
    distances = geometry.euclidean(points)
    assert geometry.silhouette(distances, labels) == pytest.approx(metrics.silhouette_score(points, labels))
    assert geometry.davies_bouldin(points, labels) == pytest.approx(
        metrics.davies_bouldin_score(points, labels)
    )
    assert geometry.calinski_harabasz(points, labels) == pytest.approx(
        metrics.calinski_harabasz_score(points, labels)
    )
    assert geometry.spread(points, labels) == pytest.approx(
        np.mean([points[labels == label].std(0) for label in set(labels)])
    )


def test_components_agree_with_scikit_learn():
    points = np.random.default_rng(0).random((30, 6))
    ours, theirs = geometry.principal_components(points), PCA().fit(points)
    assert ours.shares == pytest.approx(theirs.explained_variance_ratio_)
    assert ours.loadings == pytest.approx(theirs.components_)
    assert ours.scores == pytest.approx(theirs.transform(points))


@pytest.mark.parametrize(
    ("points", "labels"),
    [(np.eye(4), [0, 0, 0, 0]), (np.eye(4), [0, 1, 2, 3]), (np.ones((4, 2)), [0, 0, 1, 1])],
)
def test_undefined_measures_are_unknown_rather_than_zero(points, labels):
    labels = np.array(labels)
    assert np.isnan(geometry.silhouette(geometry.euclidean(points), labels))
    assert np.isnan(geometry.davies_bouldin(points, labels))
    assert np.isnan(geometry.calinski_harabasz(points, labels))


def test_pairs_kept_ignores_team_numbers_and_newcomers():
    assert pairs_kept(np.array([0, 0, 0, 1, 1, 1]), np.array([5, 5, 2, 2, 2, -1])) == 0.5
