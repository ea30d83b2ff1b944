"""How well predictions did on students that the model had not seen, with 95% intervals.

Predictions have a row per repeat of the cross-validation. Repeats steady a figure but add no
students, so they do not narrow its interval.
"""

from dataclasses import dataclass
from math import nan, sqrt
from typing import NamedTuple

import numpy as np

from formbot.model.arrays import Bools, Floats
from formbot.risk.model import log_losses

Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Cost:
    """What came of flagging some students."""

    flagged: Estimate
    recall: Estimate
    precision: Estimate
    error: Estimate

    @property
    def f1(self) -> float:
        precision, recall = self.precision.value, self.recall.value
        return 2 * precision * recall / (precision + recall) if recall else 0.0


def cost_of(flagged: Bools, failed: Bools) -> Cost:
    chosen = flagged.mean(axis=0)
    raised, found, failures = float(chosen.sum()), float(chosen[failed].sum()), int(failed.sum())
    return Cost(
        flagged=_share(raised, len(failed)),
        recall=_share(found, failures),
        precision=_share(found, raised),
        error=_share(max(0.0, raised + failures - 2 * found), len(failed)),
    )


def auc(risk: Floats, failed: Bools) -> Estimate:
    """How often a student who failed was ranked above one who passed, with DeLong's interval."""
    above = np.mean([_standing(row[failed], row[~failed]) for row in risk], axis=0)
    below = np.mean([_standing(row[~failed], row[failed]) for row in risk], axis=0)
    value, margin = float(above.mean()), Z * sqrt(above.var() / len(above) + below.var() / len(below))
    return Estimate(value, max(0.0, value - margin), min(1.0, value + margin))


def log_loss(risk: Floats, failed: Bools) -> Estimate:
    losses = log_losses(risk, failed).mean(axis=0)
    value, margin = float(losses.mean()), Z * sqrt(losses.var() / len(losses))
    return Estimate(value, max(0.0, value - margin), value + margin)


def _standing(values: Floats, among: Floats) -> Floats:
    """The share of `among` that is below each value; a tie counts half."""
    ordered = np.sort(among)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / (2 * len(among))


def _share(part: float, whole: float) -> Estimate:
    """With Wilson's interval."""
    if not whole:
        return Estimate(nan, nan, nan)
    centre = (part + Z**2 / 2) / (whole + Z**2)
    margin = Z * sqrt(part * (whole - part) / whole + Z**2 / 4) / (whole + Z**2)
    return Estimate(part / whole, max(0.0, centre - margin), min(1.0, centre + margin))
