import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, log_loss, precision_score, recall_score, roc_auc_score

from formbot.risk import figures
from formbot.risk.model import Polynomial, Scaler, fit, weights_along
from formbot.risk.training import STRENGTHS, as_in_paper, cross_validated
from tests.risk.books import EARLY, make_class


def early_marks(group):
    return np.column_stack([group.marks[title] for title in EARLY])


def test_the_strengths_are_the_papers():
    assert len(STRENGTHS) == 14
    assert (*STRENGTHS[:3], STRENGTHS[-1]) == (0, 0.01, 0.02, 40.96)


def test_quick_fits_along_the_strengths_agree_with_thorough_ones():
    group = make_class(1)
    marks = early_marks(group)
    terms = Scaler.learn(marks, group.failed, 0).terms(marks, Polynomial.SQUARED)
    strengths = STRENGTHS[5:]
    for strength, weights in zip(strengths, weights_along(terms, group.failed, strengths), strict=True):
        plain = LogisticRegression(C=1 / strength, tol=1e-9, max_iter=5000).fit(terms[:, 1:], group.failed)
        assert expit(terms @ weights) == pytest.approx(plain.predict_proba(terms[:, 1:])[:, 1], abs=2e-3)


def test_the_three_polynomials_have_the_papers_terms():
    marks = np.random.default_rng(0).normal(size=(50, 5))
    scaler = Scaler.learn(marks, marks[:, 0] > 0, 0)
    assert [scaler.terms(marks, kind).shape[1] for kind in Polynomial] == [6, 11, 21]
    assert scaler.terms(marks, Polynomial.LINEAR)[:, 1:] == pytest.approx(
        (marks - marks.mean(0)) / marks.std(0)
    )


def test_a_perfect_split_gives_finite_weights():
    marks = np.arange(40.0)[:, None]
    risk = fit(marks, marks[:, 0] < 15, Polynomial.SQUARED, 0, 0).risk(marks)
    assert ((risk > 0.5) == (marks[:, 0] < 15)).all()


@pytest.mark.parametrize("absentees_fail", [True, False])
def test_did_not_sit_is_kept_apart_from_zero(absentees_fail):
    marks = np.array([np.nan] * 20 + [0.0] * 20 + [5, 6, 7, 8] * 15)[:, None]
    failed = np.array([absentees_fail] * 20 + [not absentees_fail] * 20 + [False] * 60)
    absent, zero = fit(marks, failed, Polynomial.LINEAR, 0.64, 0.025).risk(np.array([[np.nan], [0]]))
    assert (absent - zero if absentees_fail else zero - absent) > 0.6


def test_a_rare_warning_sign_survives_trimming():
    repeating = (np.arange(400) < 8).astype(float)[:, None]
    failed = (np.arange(400) < 8) | (np.arange(400) % 5 == 0)
    first_time, again = fit(repeating, failed, Polynomial.LINEAR, 0.64, 0.025).risk(np.array([[0], [1.0]]))
    assert first_time < 0.25 < 0.6 < again


def test_marks_that_never_vary_give_everyone_the_usual_risk():
    marks = np.ones((20, 2))
    risk = fit(marks, np.arange(20) < 5, Polynomial.QUADRATIC, 0, 0).risk(marks)
    assert risk == pytest.approx(0.25, abs=1e-3)


def test_the_seed_alone_decides_the_folds():
    group = make_class(1, 60)
    marks = group.marks["Midterm"][:, None]
    first, again, other = (
        cross_validated(marks, group.failed, 0.9, np.random.default_rng(seed)) for seed in (2**40, 2**40, 1)
    )
    assert (first.losses, first.threshold, first.curve) == (again.losses, again.threshold, again.curve)
    assert (first.held_out.risk == again.held_out.risk).all()
    assert first.losses != other.losses


def test_figures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.06, 0.94, 200).round(1)
    failed, flagged = rng.random(200) < risk, risk >= 0.4
    rates = figures.flag_rates(flagged[None], failed)
    assert figures.auc(risk[None], failed).value == pytest.approx(roc_auc_score(failed, risk))
    assert figures.log_loss(risk[None], failed).value == pytest.approx(log_loss(failed, risk))
    assert [rates.recall.value, rates.precision.value, rates.f1, rates.error.value] == pytest.approx(
        [
            *(score(failed, flagged) for score in (recall_score, precision_score, f1_score)),
            np.mean(failed != flagged),
        ]
    )


def test_the_auc_interval_covers_the_truth_19_times_in_20():
    rng, failed = np.random.default_rng(0), np.arange(150) < 45
    truth = 0.7602  # of two unit normals, one apart
    found = [figures.auc((rng.normal(size=150) + failed)[None], failed) for _ in range(400)]
    assert 0.91 < np.mean([low <= truth <= high for _, low, high in found]) < 0.98


def test_figures_come_from_students_who_took_no_part_in_the_choice():
    rng = np.random.default_rng(0)
    noise, failed = rng.normal(size=(100, 40)), np.arange(100) < 40
    trained = cross_validated(noise, failed, 0.9, rng)
    assert roc_auc_score(failed, trained.model.risk(noise)) > 0.75
    assert trained.ranking.low < 0.5


def test_a_curve_is_chosen_when_both_extremes_fail():
    rng = np.random.default_rng(0)
    marks = rng.normal(size=(200, 1))
    failed = rng.random(200) < expit(2 * marks[:, 0] ** 2 - 2)
    assert cross_validated(marks, failed, 0.9, rng).model.polynomial == Polynomial.SQUARED


def test_the_papers_method_splits_181_students_as_the_paper_does():
    group = make_class(2, 181)
    trained = as_in_paper(early_marks(group), group.failed, np.random.default_rng(0))
    assert (trained.curve[-1].students, len(trained.held_out.failed)) == (108, 36)
    assert trained.threshold == 0.4
    assert list(trained.losses) == list(Polynomial)


def test_the_default_beats_the_papers_method_and_finds_about_the_share_asked_for():
    later = make_class(99, 3000)
    scores = []
    for seed in range(5):
        group, rng = make_class(seed, 181), np.random.default_rng(seed)
        marks = early_marks(group)
        for trained in (
            cross_validated(marks, group.failed, 0.9, rng),
            as_in_paper(marks, group.failed, rng),
        ):
            risk = trained.model.risk(early_marks(later))
            found = np.mean(risk[later.failed] >= trained.threshold)
            scores.append((roc_auc_score(later.failed, risk), -log_loss(later.failed, risk), found))
    default, paper = np.mean(scores[::2], axis=0), np.mean(scores[1::2], axis=0)
    assert (default > paper).all()
    assert default[2] == pytest.approx(0.9, abs=0.04)
