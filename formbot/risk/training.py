"""Choose a model, fit it, and try it on students who took no part in the choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit
from sklearn.model_selection import RepeatedStratifiedKFold

from formbot.model.arrays import Bools, Floats, Indices
from formbot.risk.figures import auc, log_losses
from formbot.risk.model import Polynomial, RiskModel, Scaler, fit, weights_along
from formbot.risk.results import Estimate, LearningPoint

STRENGTHS = (0.0, *(0.01 * 2**step for step in range(13)))
FEWER_STRENGTHS = STRENGTHS[5::2]  # for the outer folds, which only measure and would make most of the fits
PAPER_THRESHOLD = 0.4
FOLDS = 5
TRIM = 0.025  # so that one mistyped mark cannot bend a curve

Split = tuple[Indices, Indices]  # the students learnt from, and those tested
Losses = dict[str, dict[float, float]]  # of each polynomial, at each strength


@dataclass(frozen=True)
class HeldOut:
    """Predictions for unseen students, a row per repeat."""

    failed: Bools
    risk: Floats
    flagged: Bools


@dataclass(frozen=True)
class TrainedModel:
    model: RiskModel
    threshold: float
    held_out: HeldOut
    ranking: Estimate  # AUC over all of last year's students, which says if the model beats chance
    losses: Losses
    curve: list[LearningPoint]


def cross_validated(marks: Floats, failed: Bools, recall: float, rng: np.random.Generator) -> TrainedModel:
    """Nested: each outer fold chooses its own polynomial, strength and threshold before it is tested."""
    # Repeats matter most in a small class, where they are also cheap.
    repeats = 2 if marks.size <= 3000 else 1
    risk, flagged = np.empty((repeats, len(failed))), np.empty((repeats, len(failed)), bool)
    for index, (taught, tested) in enumerate(_folds(failed, repeats, rng)):
        inner = _folds(failed[taught], 1, rng)
        model, threshold, _ = _choose(marks[taught], failed[taught], inner, FEWER_STRENGTHS, recall)
        predicted = model.risk(marks[tested])
        risk[index // FOLDS, tested] = predicted
        flagged[index // FOLDS, tested] = predicted >= threshold

    splits = _folds(failed, 2 * repeats, rng)
    model, threshold, losses = _choose(marks, failed, splits, STRENGTHS, recall)
    refit = partial(fit, polynomial=model.polynomial, strength=model.strength, trim=TRIM)
    curve = _learning_curve(refit, marks, failed, splits[: 2 * FOLDS], rng)
    return TrainedModel(model, threshold, HeldOut(failed, risk, flagged), auc(risk, failed), losses, curve)


def as_in_paper(marks: Floats, failed: Bools, rng: np.random.Generator) -> TrainedModel:
    """60% of students teach the model, 20% choose its polynomial and then its strength, and 20% test it."""
    splits = _folds(failed, 1, rng)
    (rest, checked), (_, tested) = splits[:2]
    taught = np.setdiff1d(rest, tested)
    polynomials = _polynomials(Scaler.learn(marks[taught], failed[taught], 0), most_terms=250)
    risks = _predictions(marks, failed, [(taught, checked)], polynomials, STRENGTHS, 0)
    losses = _mean_losses(risks, failed[checked], STRENGTHS)
    polynomial = min(polynomials, key=lambda polynomial: losses[polynomial][0])
    strength = min(STRENGTHS, key=lambda strength: losses[polynomial][strength])
    refit = partial(fit, polynomial=polynomial, strength=strength, trim=0)
    model = refit(marks[taught], failed[taught])
    risk = model.risk(marks[tested])[None]
    held_out = HeldOut(failed[tested], risk, risk >= PAPER_THRESHOLD)
    curve = _learning_curve(refit, marks, failed, [(taught, checked)], rng)

    # A fifth of a class is too few to tell a fair model from chance, so that is judged on everyone.
    unseen = np.empty((1, len(failed)))
    for most, others in splits:
        unseen[0, others] = refit(marks[most], failed[most]).risk(marks[others])
    return TrainedModel(model, PAPER_THRESHOLD, held_out, auc(unseen, failed), losses, curve)


def _folds(failed: Bools, repeats: int, rng: np.random.Generator) -> list[Split]:
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=rng.integers(2**32))
    return list(folds.split(failed, failed))


def _choose(
    marks: Floats, failed: Bools, splits: Sequence[Split], strengths: Sequence[float], recall: float
) -> tuple[RiskModel, float, Losses]:
    """The best model, the threshold at which it finds `recall` of the failures, and every loss."""
    polynomials = _polynomials(Scaler.learn(marks, failed, TRIM), most_terms=min(100, len(failed) // 3))
    risks = _predictions(marks, failed, splits, polynomials, strengths, TRIM)
    truth = np.concatenate([failed[tested] for _, tested in splits])
    losses = {polynomial: log_losses(risk, truth) for polynomial, risk in risks.items()}
    best = {polynomial: int(loss.mean(axis=1).argmin()) for polynomial, loss in losses.items()}
    chosen = Polynomial.LINEAR
    for polynomial in polynomials[1:]:
        # A bendier one must win by more than its standard error, or luck would often pick it.
        gain = losses[chosen][best[chosen]] - losses[polynomial][best[polynomial]]
        if gain.mean() > gain.std() / np.sqrt(len(failed)):
            chosen = polynomial
    threshold = float(np.quantile(risks[chosen][best[chosen], truth], 1 - recall, method="lower"))
    model = fit(marks, failed, chosen, strengths[best[chosen]], TRIM)
    return model, threshold, _mean_losses(risks, truth, strengths)


def _polynomials(scaler: Scaler, most_terms: int) -> list[Polynomial]:
    return [kind for kind in Polynomial if kind == Polynomial.LINEAR or scaler.size(kind) <= most_terms]


def _predictions(
    marks: Floats,
    failed: Bools,
    splits: Sequence[Split],
    polynomials: Sequence[Polynomial],
    strengths: Sequence[float],
    trim: float,
) -> dict[Polynomial, Floats]:
    """For each polynomial, a row per strength and a column per student tested, split after split."""
    parts: dict[Polynomial, list[Floats]] = {polynomial: [] for polynomial in polynomials}
    for taught, tested in splits:
        scaler = Scaler.learn(marks[taught], failed[taught], trim)
        for polynomial in polynomials:
            terms = scaler.terms(marks, polynomial)
            weights = weights_along(terms[taught], failed[taught], strengths)
            parts[polynomial].append(expit(weights @ terms[tested].T))
    return {polynomial: np.hstack(part) for polynomial, part in parts.items()}


def _mean_losses(risks: dict[Polynomial, Floats], failed: Bools, strengths: Sequence[float]) -> Losses:
    return {
        polynomial: dict(zip(strengths, log_losses(risk, failed).mean(axis=1).tolist(), strict=True))
        for polynomial, risk in risks.items()
    }


def _learning_curve(
    refit: Callable[[Floats, Bools], RiskModel],
    marks: Floats,
    failed: Bools,
    splits: Sequence[Split],
    rng: np.random.Generator,
) -> list[LearningPoint]:
    most = min(len(taught) for taught, _ in splits)
    sizes = np.unique(np.linspace(max(10, most // 8), most, 8).astype(int))
    losses = np.zeros((len(sizes), 2))
    for taught, tested in splits:
        # Both outcomes are spread evenly down the list, so that even the smallest sample has both.
        groups = [rng.permutation(taught[failed[taught] == outcome]) for outcome in (True, False)]
        depth = np.concatenate([np.arange(len(group)) / len(group) for group in groups])
        mixed = np.concatenate(groups)[np.argsort(depth, kind="stable")]
        for row, size in enumerate(sizes):
            model = refit(marks[mixed[:size]], failed[mixed[:size]])
            losses[row] += [
                log_losses(model.risk(marks[who]), failed[who]).mean() for who in (mixed[:size], tested)
            ]
    return [
        LearningPoint(size, *pair)
        for size, pair in zip(sizes.tolist(), (losses / len(splits)).tolist(), strict=True)
    ]
