"""The logistic models of Đambić, Krajcar and Bele (2016). Marks are a matrix, NaN where missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from formbot.model.arrays import Bools, Floats, Indices

STRENGTHS = (0.0, *(0.01 * 2**step for step in range(13)))
MOST_INPUTS = 80  # with the most telling ones kept, time stays bounded however wide the gradebook
WEAK_MARK = 0.1  # as a quantile


class Shape(StrEnum):
    LINEAR = "linear"
    SQUARED = "squared"
    QUADRATIC = "full quadratic"


@dataclass(frozen=True)
class Scaler:
    """Turns marks into z-scores, with an input of its own for "has no mark"."""

    low: Floats
    high: Floats
    fill: Floats
    kept: Indices
    mean: Floats
    spread: Floats
    graded: Bools  # inputs with more than two values; the square of any other says nothing new

    @classmethod
    def learn(cls, marks: Floats, failed: Bools, trim: float) -> "Scaler":
        """`trim` is the share of extreme marks at each end that are pulled in."""
        blank = np.isnan(marks)
        ordered = np.nan_to_num(np.sort(marks, axis=0))
        last = np.maximum((~blank).sum(axis=0) - 1, 0)
        least, low, weak, middle, high, most = (
            ordered[np.rint(last * share).astype(int), np.arange(len(last))]
            for share in (0, trim, WEAK_MARK, 0.5, 1 - trim, 1)
        )
        # Trimming must not erase something rare, such as the few who repeat the course.
        low, high = np.where(low < middle, low, least), np.where(high > middle, high, most)
        # A blank starts as a weak mark, so that it counts even if nobody missed that test last year.
        protects = (failed - failed.mean()) @ np.where(blank, 0, marks.clip(low, high) - middle) < 0
        fill = np.where(protects, weak, middle)

        inputs = _inputs(marks, low, high, fill)
        mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
        kept = np.flatnonzero(np.ptp(inputs, axis=0) > 0)
        scores = (inputs[:, kept] - mean[kept]) / spread[kept]
        repeats = np.triu(abs(scores.T @ scores) > len(marks) * (1 - 1e-9), 1).any(axis=0)
        telling = np.argsort(-abs(failed @ scores[:, ~repeats]), kind="stable")[:MOST_INPUTS]
        kept = kept[~repeats][np.sort(telling)]
        graded = ((inputs > inputs.min(axis=0)) & (inputs < inputs.max(axis=0))).any(axis=0)
        # A rare yes-or-no input would get a huge z-score, and so escape regularisation.
        spread = np.where(graded, spread, np.maximum(spread, 0.25))
        return cls(low, high, fill, kept, mean[kept], spread[kept], graded[kept])

    def terms(self, marks: Floats, shape: Shape) -> Floats:
        scores = (_inputs(marks, self.low, self.high, self.fill)[:, self.kept] - self.mean) / self.spread
        left, right = self.products(shape)
        return np.column_stack((np.ones(len(marks)), scores, scores[:, left] * scores[:, right]))

    def products(self, shape: Shape) -> tuple[Indices, Indices]:
        """The pairs of inputs that a shape multiplies."""
        pairs = np.diag(self.graded & (shape != Shape.LINEAR))
        if shape == Shape.QUADRATIC:
            pairs |= np.triu(np.ones_like(pairs), 1)
        left, right = pairs.nonzero()
        return left, right

    def size(self, shape: Shape) -> int:
        return len(self.kept) + len(self.products(shape)[0])


def _inputs(marks: Floats, low: Floats, high: Floats, fill: Floats) -> Floats:
    blank = np.isnan(marks)
    return np.hstack((np.where(blank, fill, marks.clip(low, high)), blank))


@dataclass(frozen=True)
class Model:
    scaler: Scaler
    shape: Shape
    weights: Floats

    def log_odds(self, marks: Floats) -> Floats:
        return self.scaler.terms(marks, self.shape) @ self.weights

    def risk(self, marks: Floats) -> Floats:
        return sigmoid(self.log_odds(marks))


@dataclass(frozen=True)
class Recipe:
    shape: Shape
    strength: float
    trim: float

    def fit(self, marks: Floats, failed: Bools) -> Model:
        scaler = Scaler.learn(marks, failed, self.trim)
        return Model(scaler, self.shape, solve(scaler.terms(marks, self.shape), failed, [self.strength])[0])


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def log_losses(risk: Floats, failed: Bools) -> Floats:
    return -np.log(np.maximum(np.where(failed, risk, 1 - risk), 1e-15))


def solve(terms: Floats, failed: Bools, strengths: Sequence[float]) -> Floats:
    """A row of weights for each strength, by Newton's method. The first term is the intercept.

    Nested cross-validation makes thousands of fits, so all strengths take each step together.
    """
    size = terms.shape[1]
    # The floor keeps the answer finite where the marks split the class perfectly.
    ridge = np.maximum(np.outer(strengths, np.arange(size) > 0), 1e-4)
    weights: Floats = np.zeros_like(ridge)
    sign = np.where(failed, -1.0, 1.0)

    def cost(trial: Floats, penalty: Floats) -> Floats:
        margin = trial @ terms.T * sign
        losses = np.maximum(margin, 0) + np.log1p(np.exp(-abs(margin)))
        return np.asarray(losses.sum(axis=1) + (penalty * trial**2).sum(axis=1) / 2)

    costs = cost(weights, ridge)
    live = np.arange(len(ridge))
    for _ in range(50):
        now, penalty = weights[live], ridge[live]
        risk = sigmoid(now @ terms.T)
        slope = (risk - failed) @ terms + penalty * now
        curvature = (terms.T * (risk * (1 - risk))[:, None, :]) @ terms
        curvature[:, range(size), range(size)] += penalty
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        for _ in range(30):
            reached = cost(now - step, penalty)
            overshot = reached > costs[live] + 1e-9
            if not overshot.any():
                break
            step[overshot] /= 2
        weights[live] = now - step
        moving = costs[live] - reached > 1e-2
        costs[live] = reached
        live = live[moving]
        if not len(live):
            break
    return weights
