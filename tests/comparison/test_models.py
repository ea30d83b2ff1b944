from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from formbot.comparison import clustering, features, models
from formbot.comparison.clustering import grouping
from formbot.model.classroom import Use
from formbot.model.comparisons import MODEL_TITLES, SURE
from formbot.model.errors import FormbotError
from formbot.model.rules import Rule
from tests.comparison.classes import changed, form, made_up, trait

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("model", models.SIMILARITY_MODELS.values())
def test_similarity_models_find_planted_groups(model):
    planted = np.arange(24) % 6
    points = np.eye(6)[planted] + np.random.default_rng(0).normal(0, 0.05, (24, 6))
    assert adjusted_rand_score(model(points, 6), planted) == 1


def test_hungarian_evens_out_what_kmeans_leaves_uneven():
    points = np.repeat([0.0, 1.0], [9, 3])[:, None] + np.linspace(0, 0.1, 12)[:, None]
    assert sorted(np.bincount(models.kmeans(points, 2))) == [3, 9]
    assert sorted(np.bincount(models.hungarian(points, 2))) == [6, 6]


def test_bic_finds_the_planted_archetypes():
    planted = np.arange(45) % 3
    points = np.eye(3)[planted] + np.random.default_rng(0).normal(0, 0.1, (45, 3))
    assert adjusted_rand_score(models.archetypes(points, points).labels, planted) == 1


def test_the_flag_fires_on_classes_of_thirty_where_the_published_model_is_always_sure():
    classes = [features.skills(made_up(30, seed).classroom).points for seed in range(4)]
    ours = [(models.archetypes(points, points).membership.max(1) < SURE).sum() for points in classes]
    assert sum(count > 0 for count in ours) >= 2
    assert max(ours) < 10
    assert all(models.gmm(points).membership.max(1).min() >= SURE for points in classes)


def test_blanks_take_the_median_and_scales_stretch_to_the_answers():
    space = features.encode([trait("Hours", Use.SIMILAR, [0.25, 0.75, 0.75, 0.5, np.nan])], 5)
    assert space.points[:, 0].tolist() == [0, 1, 1, 0.5, 0.75]
    assert space.known.tolist() == [True, True, True, True, False]


def test_a_question_that_the_instructor_chose_to_mix_is_never_clustered_on():
    room = made_up(8).classroom
    role = trait("Role", Use.MIX, np.eye(2)[np.arange(8) % 2], ("Lead", "Follow"))
    gender = replace(role, question=replace(role.question, label="Gender", detected=Use.IGNORE))
    names = features.combined(replace(room, traits=(*room.traits, role, gender))).names
    assert "Role: Lead" in names
    assert not any("Gender" in name or "GPA" in name for name in names)


@pytest.mark.parametrize("model", MODEL_TITLES)
def test_groups_stay_within_sections_and_hold_those_who_never_answered(model):
    labels = grouping(made_up(30, silent=7, sections="AB", model=model))
    assert labels.min() == 0
    assert set(labels[0::2]).isdisjoint(labels[1::2])
    assert len(set(labels)) == 8


@pytest.mark.parametrize("model", MODEL_TITLES)
def test_an_adopted_model_keeps_sizes_and_rules(model):
    problem = replace(made_up(14, model=model), rules=(Rule("together", (0, 9)), Rule("apart", (1, 2, 3))))
    team_of = form(problem).team_of
    assert sorted(np.bincount(team_of)) == [3, 3, 4, 4]
    assert team_of[0] == team_of[9]
    assert len(set(team_of[1:4])) == 3


def test_gmm_deals_each_archetype_across_the_teams():
    problem = made_up(31, model="gmm")
    kinds, _ = clustering.archetypes(problem)
    team_of = form(problem).team_of
    assert len(set(kinds)) > 1
    assert all(np.ptp(np.bincount(team_of[kinds == kind], minlength=8)) <= 1 for kind in set(kinds))


def test_a_class_too_large_for_one_model_is_split_among_like_students():
    problem = made_up(2_100, model="hungarian")
    labels = grouping(problem)
    assert set(np.bincount(labels)) == {4}
    points = features.compatibility(problem.classroom).points[np.argsort(labels, kind="stable")]
    assert points.reshape(-1, 4, points.shape[1]).var(1).sum(1).mean() < points.var(0).sum() / 4


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (made_up(8, without=["skills"], model="gmm"), "skills, and there are none"),
        (made_up(8, without=["times", "habits"], model="ward"), "work habits, and there are none"),
        (made_up(8, identical=True, model="kmeans"), "everyone's are the same"),
        (made_up(8, silent=6, model="gmm"), "at least three"),
    ],
)
def test_a_model_without_its_answers_says_what_is_missing(problem, cause):
    with pytest.raises(FormbotError, match=cause):
        grouping(problem)


@pytest.mark.parametrize("seed", [-100, 2**70])
def test_any_seed_is_taken_and_repeats(seed):
    problem = changed(made_up(12, model="kmeans"), seed=seed)
    assert grouping(problem).tolist() == grouping(problem).tolist()
