"""What both the terminal and the Risk model tab say. It names nobody."""

from math import isnan

from formbot.model.words import counted
from formbot.risk.results import Assessment


def plain_words(assessment: Assessment) -> list[str]:
    """How many are flagged and what that costs."""
    rates, students = assessment.rates, len(assessment.forecasts)
    lines = [f"Flagged: {assessment.flagged:,} of {counted(students, 'student')}."]
    if not isnan(rates.precision.value):
        lines.append(f"Of 10 flagged, {_in_ten(1 - rates.precision.value)} would have passed anyway.")
    lines.append(
        f"Of 10 who go on to fail, {_in_ten(rates.recall.value)} would be flagged, if this year is like last."
    )
    if assessment.options.capacity is None and assessment.flagged > max(10, students / 3):
        lines.append("If you cannot help so many, start from the top of the list, or give --capacity.")
    return lines


def learnt_from(assessment: Assessment) -> str:
    failed = assessment.failed
    return (
        f"Learnt from {counted(len(failed), 'student')} in {assessment.past_title}, of whom {failed.sum():,}"
        f" ({failed.mean():.0%}) failed: {assessment.failing}."
    )


def _in_ten(share: float) -> str:
    return "fewer than 1" if share < 0.05 else "nearly all" if share >= 0.95 else f"about {share * 10:.0f}"
