"""The logistic models of Đambić, Krajcar and Bele (2016). Marks are a matrix, NaN where missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from formbot.model.arrays import Bools, Floats, Indices

MOST_INPUTS = 80  # with the most telling ones kept, time stays bounded however wide the gradebook
WEAK_MARK = 0.1  # as a quantile


class Polynomial(StrEnum):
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

    def terms(self, marks: Floats, polynomial: Polynomial) -> Floats:
        scores = (_inputs(marks, self.low, self.high, self.fill)[:, self.kept] - self.mean) / self.spread
        left, right = self.products(polynomial)
        return np.column_stack((np.ones(len(marks)), scores, scores[:, left] * scores[:, right]))

    def products(self, polynomial: Polynomial) -> tuple[Indices, Indices]:
        """The pairs of inputs that a polynomial multiplies."""
        pairs = np.diag(self.graded & (polynomial != Polynomial.LINEAR))
        if polynomial == Polynomial.QUADRATIC:
            pairs |= np.triu(np.ones_like(pairs), 1)
        left, right = pairs.nonzero()
        return left, right

    def size(self, polynomial: Polynomial) -> int:
        return len(self.kept) + len(self.products(polynomial)[0])


def _inputs(marks: Floats, low: Floats, high: Floats, fill: Floats) -> Floats:
    blank = np.isnan(marks)
    return np.hstack((np.where(blank, fill, marks.clip(low, high)), blank))


@dataclass(frozen=True)
class RiskModel:
    scaler: Scaler
    polynomial: Polynomial
    strength: float  # of regularisation
    weights: Floats

    def log_odds(self, marks: Floats) -> Floats:
        return self.scaler.terms(marks, self.polynomial) @ self.weights

    def risk(self, marks: Floats) -> Floats:
        return np.asarray(expit(self.log_odds(marks)))


def fit(marks: Floats, failed: Bools, polynomial: Polynomial, strength: float, trim: float) -> RiskModel:
    scaler = Scaler.learn(marks, failed, trim)
    (weights,) = weights_along(scaler.terms(marks, polynomial), failed, [strength])
    return RiskModel(scaler, polynomial, strength, weights)


def weights_along(terms: Floats, failed: Bools, strengths: Sequence[float]) -> Floats:
    """A row of weights for each strength. Each fit starts from the last, so a step or two is enough."""
    regression = LogisticRegression(solver="newton-cholesky", warm_start=True, tol=1e-3)
    weights = np.empty((len(strengths), terms.shape[1]))
    for row in np.argsort(strengths)[::-1]:
        # The floor keeps the answer finite where the marks split the class perfectly.
        regression.C = 1 / max(strengths[row], 1e-4)
        weights[row] = regression.fit(terms, failed).coef_[0]
        weights[row, 0] += regression.intercept_[0]  # the first term is 1
    return weights
