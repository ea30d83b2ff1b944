"""Why a student is at risk: which of their marks would lower it most, were it a usual one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from formbot.model.arrays import Bools, Floats
from formbot.risk.columns import Feature
from formbot.risk.model import RiskModel
from formbot.risk.results import Influence

WORTH_SAYING = 0.15  # in log odds
MOST_REASONS = 3


def explain(
    model: RiskModel, features: Sequence[Feature], failed: Bools, flagged: Bools
) -> tuple[list[str], list[Influence]]:
    """Each student's reasons, and each column's influence, greatest first."""
    before, after = zip(*(feature.matrices() for feature in features), strict=True)
    marks = np.hstack(after)
    edges = np.cumsum([0, *(block.shape[1] for block in after)])
    actual = model.log_odds(marks)
    worrying = flagged | (model.risk(marks) > failed.mean())
    gains = np.empty((len(features), len(marks)))
    usual_rows = [_usual_row(feature, failed) for feature in features]
    influences, sayable = [], np.ones_like(gains, bool)
    for index, (feature, past, now) in enumerate(zip(features, before, after, strict=True)):
        usual = past[usual_rows[index]]
        changed = marks.copy()
        changed[:, edges[index] : edges[index + 1]] = usual
        gains[index] = actual - model.log_odds(changed)
        sign = "certain entries"
        if feature.past.written_as != "text":
            sign, direction = _warning_sign(feature, past[:, 0], failed)
            # Overlapping marks can give one a backward weight; a good mark is never offered as a reason.
            sayable[index] = ~feature.now.excused & ~((now[:, 0] - usual[0]) * direction <= 0)
        influences.append(Influence(feature.name, feature.past.title, float(abs(gains[index]).mean()), sign))

    whys = []
    for row, own in enumerate(np.where(sayable & worrying, gains, 0).T):
        chief = [
            index for index in np.argsort(-own, kind="stable")[:MOST_REASONS] if own[index] >= WORTH_SAYING
        ]
        reasons = "; ".join(_reason(features[index], row, usual_rows[index]) for index in chief)
        whys.append(reasons or ("No one mark stands out" if flagged[row] else ""))
    total = sum(influence.share for influence in influences) or 1
    shares = [influence._replace(share=influence.share / total) for influence in influences]
    return whys, sorted(shares, key=lambda influence: -influence.share)


def _usual_row(feature: Feature, failed: Bools) -> int:
    """Someone who passed last year with the middle mark, or with the commonest entry."""
    past = feature.past
    if past.written_as == "text":
        counts = Counter(sorted(cell for cell, fail in zip(past.cells, failed, strict=True) if not fail))
        return past.cells.index(counts.most_common(1)[0][0])
    rows = np.flatnonzero(~failed & ~np.isnan(past.values))
    if len(rows) < (~failed).sum() / 2:
        return int(np.flatnonzero(np.isnan(past.values))[0])
    return int(rows[np.argsort(past.values[rows], kind="stable")[len(rows) // 2]])


def _warning_sign(feature: Feature, marks: Floats, failed: Bools) -> tuple[str, int]:
    """In words, and as 1 if those who failed had higher values or -1 if lower."""
    blank = np.isnan(marks)
    lean = (failed[~blank] - failed[~blank].mean()) @ marks[~blank]
    signs = []
    if abs(lean) > 1e-9:
        higher, lower = ("yes", "no") if feature.past.written_as == "yes or no" else ("higher", "lower")
        signs.append(higher if lean > 0 else lower)
    if blank.any() and failed[blank].mean() > failed[~blank].mean():
        signs.append("missing")
    return ", or ".join(signs), 1 if lean > 0 else -1


def _reason(feature: Feature, row: int, usual_row: int) -> str:
    past, now = feature.past, feature.now
    if not now.filled[row]:
        return f"{feature.name}: missing"
    own, usual = now.cells[row], past.cells[usual_row]
    if now.written_as == "numbers":
        own = _figure(now.values[row]) + (f" of {now.out_of:g}" if now.out_of else "")
        usual = _figure(past.values[usual_row])
    return f"{feature.name}: {own} (usually {usual if past.filled[usual_row] else 'blank'})"


def _figure(value: float) -> str:
    return f"{round(value, 1 if abs(value) >= 1 else 2):g}"
