import numpy as np
import pytest
from sklearn.decomposition import PCA

from formbot.comparison import features, geometry
from formbot.comparison.alternatives import pairs_kept
from formbot.comparison.geometry import Ruler
from formbot.model.classroom import Use
from tests.comparison.classes import trait


def ruler(points):
    traits = [trait(f"Skill {n}", Use.SKILL, column) for n, column in enumerate(points.T)]
    return Ruler(features.encode(traits, len(points)), np.arange(len(points)))


def test_separation_of_two_pairs_on_a_line():
    line, labels = ruler(np.array([[0], [0.2], [0.8], [1]])), np.array([7, 7, 0, 0])
    width = ((0.9 - 0.2) / 0.9 + (0.7 - 0.2) / 0.7) / 2
    assert line.separation(labels) == pytest.approx((width, 0.2 / 0.8, 0.64 / 0.02, width), rel=1e-5)
    assert line.spread(labels) == pytest.approx(0.1)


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
    assert np.isnan(ruler(points).separation(np.array(labels))).all()


def test_pairs_kept_ignores_team_numbers_and_newcomers():
    assert pairs_kept(np.array([0, 0, 0, 1, 1, 1]), np.array([5, 5, 2, 2, 2, -1])) == 0.5
