"""What early warning is asked and what it finds, as plain data that is quick to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import Literal, NamedTuple

from formbot.model.arrays import Bools
from formbot.model.errors import UsageError
from formbot.model.words import counted


@dataclass(frozen=True)
class RiskOptions:
    outcome: str
    fail: Sequence[str] = ()
    pass_mark: float | None = None
    features: Sequence[str] = ()
    ignore: Sequence[str] = ()
    method: Literal["default", "paper"] = "default"
    recall: float | None = None
    capacity: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.recall is not None:
            if not 0 < self.recall <= 1:
                raise UsageError(f"--recall {self.recall:g} is not a share.", "For 90%, write --recall 0.9.")
            if self.capacity is not None:
                raise UsageError("--recall and --capacity both decide how many are flagged.", "Give one.")
            if self.method == "paper":
                raise UsageError("--method paper flags at a risk of 0.4.", "Leave out --recall.")


class Forecast(NamedTuple):
    name: str
    id: str
    risk: float
    flagged: bool
    why: str


class Influence(NamedTuple):
    name: str
    past_title: str
    share: float  # of all that moves this year's risks
    warning_sign: str


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


class FlagRates(NamedTuple):
    """What came of flagging some of last year's students, unseen by the model."""

    recall: Estimate
    precision: Estimate
    error: Estimate
    f1: float


class LearningPoint(NamedTuple):
    """A point on the learning curve: log loss on the students learnt from, and on others."""

    students: int
    seen: float
    unseen: float


@dataclass(frozen=True)
class Validation:
    """Which model was chosen, and how it did on students who took no part in the choice."""

    polynomial: str
    strength: float
    losses: dict[str, dict[float, float]]  # of each polynomial tried, at each strength
    failed: Bools  # of the students tested
    auc: Estimate
    log_loss: Estimate
    log_loss_without_marks: float
    rates_by_threshold: dict[float, FlagRates]
    curve: list[LearningPoint]


@dataclass(frozen=True)
class Assessment:
    options: RiskOptions
    forecasts: list[Forecast]  # highest risk first
    threshold: float
    rates: FlagRates  # of flagging this way
    validation: Validation
    past_title: str
    failed: Bools  # last year
    failing: str  # what counted as failing
    influences: list[Influence]
    left_out: dict[str, list[str]]  # titles, by reason
    cautions: list[str]  # they name no student

    @property
    def flagged(self) -> int:
        return sum(forecast.flagged for forecast in self.forecasts)

    def plain_words(self) -> list[str]:
        """How many are flagged and what that costs. It names nobody, so the terminal may show it."""
        rates, students = self.rates, len(self.forecasts)
        lines = [f"Flagged: {self.flagged:,} of {counted(students, 'student')}."]
        if not isnan(rates.precision.value):
            lines.append(f"Of 10 flagged, {_in_ten(1 - rates.precision.value)} would have passed anyway.")
        found = _in_ten(rates.recall.value)
        lines.append(f"Of 10 who go on to fail, {found} would be flagged, if this year is like last.")
        if self.options.capacity is None and self.flagged > max(10, students / 3):
            lines.append("If you cannot help so many, start with the highest risks, or give --capacity.")
        return lines

    def learnt_from(self) -> str:
        failed = self.failed
        return (
            f"Learnt from {counted(len(failed), 'student')} in {self.past_title}, of whom {failed.sum():,}"
            f" ({failed.mean():.0%}) failed: {self.failing}."
        )


def _in_ten(share: float) -> str:
    return "fewer than 1" if share < 0.05 else "nearly all" if share >= 0.95 else f"about {share * 10:.0f}"
