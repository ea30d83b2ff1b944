"""Choose a model, fit it, and try it on students who took no part in the choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from formbot.model.arrays import Bools, Floats, Indices
from formbot.risk.figures import Estimate, auc, log_loss
from formbot.risk.model import STRENGTHS, Model, Recipe, Scaler, Shape, log_losses, sigmoid, solve

PAPER_THRESHOLD = 0.4
FOLDS = 5
TRIM = 0.025  # so that one mistyped mark cannot bend a curve


class Split(NamedTuple):
    taught: Indices
    tested: Indices


class Lesson(NamedTuple):
    """A point on the learning curve: log loss on the students learnt from, and on others."""

    students: int
    seen: float
    unseen: float


@dataclass(frozen=True)
class Trial:
    """Predictions for unseen students, a row per repeat."""

    failed: Bools
    risk: Floats
    flagged: Bools

    @property
    def auc(self) -> Estimate:
        return auc(self.risk, self.failed)

    @property
    def log_loss(self) -> Estimate:
        return log_loss(self.risk, self.failed)


@dataclass(frozen=True)
class Trained:
    recipe: Recipe
    model: Model
    threshold: float
    trial: Trial
    ranking: Estimate  # AUC over all of last year's students, which says if the model beats chance
    losses: dict[Shape, Floats]  # of each shape tried, at each strength
    curve: list[Lesson]


def cross_validated(marks: Floats, failed: Bools, recall: float, rng: np.random.Generator) -> Trained:
    """Nested: each outer fold chooses its own shape, strength and threshold before it is tested."""
    # Repeats matter most in a small class, where they are also cheap.
    repeats = 2 if marks.size <= 3000 else 1
    risk, flagged = np.empty((repeats, len(failed))), np.empty((repeats, len(failed)), bool)
    for index, (taught, tested) in enumerate(folds(failed, repeats, rng)):
        inner = folds(failed[taught], 1, rng)
        recipe, threshold, _ = _choose(marks[taught], failed[taught], inner, recall)
        predicted = recipe.fit(marks[taught], failed[taught]).risk(marks[tested])
        risk[index // FOLDS, tested] = predicted
        flagged[index // FOLDS, tested] = predicted >= threshold

    splits = folds(failed, 2 * repeats, rng)
    recipe, threshold, losses = _choose(marks, failed, splits, recall)
    curve = _learning_curve(recipe, marks, failed, splits, rng)
    trial = Trial(failed, risk, flagged)
    return Trained(recipe, recipe.fit(marks, failed), threshold, trial, trial.auc, losses, curve)


def as_in_paper(marks: Floats, failed: Bools, rng: np.random.Generator) -> Trained:
    """60% of students teach the model, 20% choose its shape and then its strength, and 20% test it."""
    splits = folds(failed, 1, rng)
    checked, tested = splits[0].tested, splits[1].tested
    split = Split(np.setdiff1d(splits[0].taught, tested), checked)
    shapes = _shapes(Scaler.learn(marks[split.taught], failed[split.taught], 0), most_terms=250)
    losses = {
        shape: log_losses(risk, failed[checked]).mean(axis=1)
        for shape, risk in _predictions(marks, failed, [split], shapes, 0).items()
    }
    shape = min(losses, key=lambda shape: losses[shape][0])
    recipe = Recipe(shape, STRENGTHS[losses[shape].argmin()], 0)
    model = recipe.fit(marks[split.taught], failed[split.taught])
    risk = model.risk(marks[tested])[None]

    # A fifth of a class is too few to tell a fair model from chance, so that is judged on everyone.
    unseen = np.empty((1, len(failed)))
    for taught, others in splits:
        unseen[0, others] = recipe.fit(marks[taught], failed[taught]).risk(marks[others])
    trial = Trial(failed[tested], risk, risk >= PAPER_THRESHOLD)
    curve = _learning_curve(recipe, marks, failed, [split], rng)
    return Trained(recipe, model, PAPER_THRESHOLD, trial, auc(unseen, failed), losses, curve)


def folds(failed: Bools, repeats: int, rng: np.random.Generator) -> list[Split]:
    """Stratified: each fold has its share of those who failed."""
    splits = []
    for _ in range(repeats):
        fold = np.empty(len(failed), int)
        fold[np.lexsort((rng.random(len(failed)), failed))] = np.arange(len(failed)) % FOLDS
        splits += [Split(np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for n in range(FOLDS)]
    return splits


def _choose(
    marks: Floats, failed: Bools, splits: Sequence[Split], recall: float
) -> tuple[Recipe, float, dict[Shape, Floats]]:
    """The best recipe, the threshold at which it finds `recall` of the failures, and every loss."""
    shapes = _shapes(Scaler.learn(marks, failed, TRIM), most_terms=min(100, len(failed) // 3))
    risks = _predictions(marks, failed, splits, shapes, TRIM)
    truth = np.concatenate([failed[split.tested] for split in splits])
    losses = {shape: log_losses(risk, truth) for shape, risk in risks.items()}
    best = {shape: int(loss.mean(axis=1).argmin()) for shape, loss in losses.items()}
    chosen = Shape.LINEAR
    for shape in shapes[1:]:
        # A bendier shape must win by more than its standard error, or luck would often pick it.
        gain = losses[chosen][best[chosen]] - losses[shape][best[shape]]
        if gain.mean() > gain.std() / np.sqrt(len(failed)):
            chosen = shape
    threshold = float(np.quantile(risks[chosen][best[chosen], truth], 1 - recall, method="lower"))
    recipe = Recipe(chosen, STRENGTHS[best[chosen]], TRIM)
    return recipe, threshold, {shape: loss.mean(axis=1) for shape, loss in losses.items()}


def _shapes(scaler: Scaler, most_terms: int) -> list[Shape]:
    return [shape for shape in Shape if shape == Shape.LINEAR or scaler.size(shape) <= most_terms]


def _predictions(
    marks: Floats, failed: Bools, splits: Sequence[Split], shapes: Sequence[Shape], trim: float
) -> dict[Shape, Floats]:
    """For each shape, a row per strength and a column per student tested, split after split."""
    parts: dict[Shape, list[Floats]] = {shape: [] for shape in shapes}
    for taught, tested in splits:
        scaler = Scaler.learn(marks[taught], failed[taught], trim)
        for shape in shapes:
            terms = scaler.terms(marks, shape)
            parts[shape].append(sigmoid(solve(terms[taught], failed[taught], STRENGTHS) @ terms[tested].T))
    return {shape: np.hstack(part) for shape, part in parts.items()}


def _learning_curve(
    recipe: Recipe, marks: Floats, failed: Bools, splits: Sequence[Split], rng: np.random.Generator
) -> list[Lesson]:
    most = min(len(split.taught) for split in splits)
    sizes = np.unique(np.linspace(max(10, most // 8), most, 8).astype(int))
    losses = np.zeros((len(sizes), 2))
    for taught, tested in splits:
        # Both outcomes are spread evenly down the list, so that even the smallest sample has both.
        groups = [rng.permutation(taught[failed[taught] == outcome]) for outcome in (True, False)]
        depth = np.concatenate([np.arange(len(group)) / len(group) for group in groups])
        mixed = np.concatenate(groups)[np.argsort(depth, kind="stable")]
        for row, size in enumerate(sizes):
            model = recipe.fit(marks[mixed[:size]], failed[mixed[:size]])
            losses[row] += [
                log_losses(model.risk(marks[who]), failed[who]).mean() for who in (mixed[:size], tested)
            ]
    return [
        Lesson(size, *pair)
        for size, pair in zip(sizes.tolist(), (losses / len(splits)).tolist(), strict=True)
    ]
