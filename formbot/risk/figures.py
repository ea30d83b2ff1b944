"""How well predictions did on students that the model had not seen, with 95% intervals.

Predictions have a row per repeat of the cross-validation. Repeats steady a figure but add no
students, so they do not narrow its interval.
"""

from math import nan, sqrt

import numpy as np
from scipy.stats import percentileofscore, sem

from formbot.model.arrays import Bools, Floats
from formbot.risk.results import Estimate, FlagRates

Z = 1.96


def flag_rates(flagged: Bools, failed: Bools) -> FlagRates:
    chosen = flagged.mean(axis=0)
    raised, found, failures = float(chosen.sum()), float(chosen[failed].sum()), int(failed.sum())
    return FlagRates(
        recall=_share(found, failures),
        precision=_share(found, raised),
        error=_share(max(0.0, raised + failures - 2 * found), len(failed)),
        f1=2 * found / (raised + failures),
    )


def auc(risk: Floats, failed: Bools) -> Estimate:
    """How often a student who failed was ranked above one who passed, with DeLong's interval."""
    above, below = (
        np.mean([percentileofscore(row[~group], row[group], "mean") for row in risk], axis=0) / 100
        for group in (failed, ~failed)
    )
    value, margin = float(above.mean()), Z * float(np.hypot(sem(above, ddof=0), sem(below, ddof=0)))
    return Estimate(value, max(0.0, value - margin), min(1.0, value + margin))


def log_losses(risk: Floats, failed: Bools) -> Floats:
    """Each student's, which scikit-learn's average would not give."""
    return -np.log(np.maximum(np.where(failed, risk, 1 - risk), 1e-15))


def log_loss(risk: Floats, failed: Bools) -> Estimate:
    losses = log_losses(risk, failed).mean(axis=0)
    value, margin = float(losses.mean()), Z * float(sem(losses, ddof=0))
    return Estimate(value, max(0.0, value - margin), value + margin)


def _share(part: float, whole: float) -> Estimate:
    """With Wilson's interval."""
    if not whole:
        return Estimate(nan, nan, nan)
    centre = (part + Z**2 / 2) / (whole + Z**2)
    margin = Z * sqrt(part * (whole - part) / whole + Z**2 / 4) / (whole + Z**2)
    return Estimate(part / whole, max(0.0, centre - margin), min(1.0, centre + margin))
