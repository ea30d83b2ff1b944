"""Preferences about pairs of teammates, and the measures of likeness behind them."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from formbot.criteria.batch import Array, Batch
from formbot.criteria.cohort import Cohort
from formbot.criteria.criterion import Criterion, Likeness, Metric, PairScore, TeamColumn, Term
from formbot.model.arrays import Indices
from formbot.model.classroom import Availability, Trait, Use, Wishes

# What a question of weight 1 brings. Mixed answers are a third of what is called skills.
STYLE, MIX, INTERESTS = 1.0, 1 / 3, 1.0
FINEST_SCALE = 100


class PairCriterion(Criterion):
    """A team's figure is the mean likeness of its members."""

    in_headlines = False

    def __init__(self, cohort: Cohort, likeness: Likeness, weight: float) -> None:
        super().__init__(cohort)
        self.likeness, self.weight = likeness, weight

    def measure(self, teams: Batch) -> Array:
        pairs = among_teammates(self.likeness, self.students[teams.parts[0].T])
        with np.errstate(invalid="ignore"):
            return np.nansum(pairs, axis=1, dtype=np.float64) / (~np.isnan(pairs)).sum(1)

    def terms(self) -> Iterator[Term]:
        yield PairScore(self.likeness, self.weight)


class SimilarHabits(PairCriterion):
    metric = Metric(
        "similar_habits",
        "Similar habits",
        "how alike two teammates' work habits are, from 0 to 1 (Gower similarity).",
        better=1,
    )
    column = TeamColumn("Similar habits", "how alike their work habits are (100% is identical)", "0%")

    @classmethod
    def find(cls, cohort: Cohort) -> Sequence[Self]:
        if not (habits := cohort.room.traits_for(Use.SIMILAR)):
            return []
        return [cls(cohort, gower(habits), cohort.weight(STYLE * mean_weight(habits), "style"))]


class MixedAnswers(PairCriterion):
    def __init__(self, cohort: Cohort, trait: Trait, weight: float) -> None:
        unlike = -cohort.weight(MIX * weight, "skills", cohort.relative(weight))
        super().__init__(cohort, gower([trait]), unlike)
        title, label = trait.question.title, trait.question.label
        meaning = "how much two teammates' answers differ, from 0 to 1."
        self.metric = Metric(f"mix: {title}", f"Mix of “{label}”", meaning, better=1)

    @classmethod
    def find(cls, cohort: Cohort) -> Sequence[Self]:
        traits = cohort.room.traits_for(Use.MIX)
        return [cls(cohort, trait, trait.question.weight / len(traits) ** 0.5) for trait in traits]

    def measure(self, teams: Batch) -> Array:
        return 1 - super().measure(teams)


class SharedInterests(PairCriterion):
    metric = Metric(
        "shared_interests",
        "Shared interests",
        "how far two teammates agree about the projects, from -1 to 1 (correlation).",
        better=1,
    )

    @classmethod
    def find(cls, cohort: Cohort) -> Sequence[Self]:
        if not (wishes := cohort.room.wishes) or not wishes.projects:
            return []
        return [cls(cohort, like_interests(wishes), cohort.weight(INTERESTS))]


def mean_weight(traits: Sequence[Trait]) -> float:
    return float(np.mean([trait.question.weight for trait in traits]))


def _products(left: Array, right: Array, one: Indices, other: Indices) -> Array:
    return left[one] @ right[other].swapaxes(-1, -2)


def jaccard(times: Availability) -> Likeness:
    """The share of two students' free times that both have, over the options as they were asked."""
    free = times.asked.astype(np.float32)
    counts = np.where(times.known, free.sum(1), np.nan).astype(np.float32)

    def likeness(one: Indices, other: Indices) -> Array:
        both = _products(free, free, one, other)
        either = counts[one][..., :, None] + counts[other][..., None, :]
        either -= both
        both /= np.maximum(either, 1, out=either)
        return both

    return likeness


def gower(traits: Sequence[Trait]) -> Likeness:
    """Gower's (1971) similarity over the questions that both answered, as two matrix products."""
    codes, shares = [], []
    answered = np.column_stack([~np.isnan(trait.values).all(1) for trait in traits]).astype(np.float32)
    for trait in traits:
        values, share = trait.values, np.ones(trait.values.shape[1])
        if trait.kind == "scale":
            # 1 - |a - b| is the length of the scale on which a and b lie to the same side.
            if len(np.unique(values)) > FINEST_SCALE:
                values = np.round(values * FINEST_SCALE) / FINEST_SCALE
            cuts = np.union1d(values[~np.isnan(values)], [0, 1])
            code, share = np.hstack([values > cuts[:-1], values <= cuts[:-1]]), np.tile(np.diff(cuts), 2)
        elif trait.kind == "checkboxes":
            code, share = np.hstack([values == 1, values == 0]), np.tile(share / len(share), 2)
        else:
            code = values == 1
        codes.append(code)
        shares.append(share * trait.question.weight)
    coded = np.hstack(codes).astype(np.float32)
    scaled = coded * np.concatenate(shares).astype(np.float32)
    weights = answered * np.array([trait.question.weight for trait in traits], np.float32)

    def likeness(one: Indices, other: Indices) -> Array:
        agreed = _products(scaled, coded, one, other)
        with np.errstate(invalid="ignore"):
            agreed /= _products(weights, answered, one, other)
        return agreed

    return likeness


def like_interests(wishes: Wishes) -> Likeness:
    """The correlation between two students' views of the projects. What was not named counts as worst."""
    liking = wishes.values if wishes.kind == "rating" else -wishes.values
    liking = np.nan_to_num(liking, nan=np.nanmin(liking, initial=np.inf).clip(max=1e9) - 1)
    liking -= liking.mean(1, keepdims=True)
    length = np.linalg.norm(liking, axis=1, keepdims=True)
    unit = (liking / np.where(length > 1e-6, length, np.nan)).astype(np.float32)
    return lambda one, other: _products(unit, unit, one, other)


def among_teammates(likeness: Likeness, teams: Indices) -> Array:
    """The likeness of every pair in each full team: (team, seat) gives (team, pair)."""
    first, second = np.triu_indices(teams.shape[1], 1)
    return likeness(teams, teams)[:, first, second]
