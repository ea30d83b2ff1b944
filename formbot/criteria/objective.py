"""From a cohort's criteria to the costs that the search minimises."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from formbot.criteria import CRITERIA
from formbot.criteria.batch import Array, Batch, padded
from formbot.criteria.cohort import FLAT, Cohort
from formbot.criteria.criterion import Cost, Criterion, Evenness, Level, Likeness, PairScore
from formbot.criteria.likeness import among_teammates
from formbot.model.arrays import Indices
from formbot.model.errors import UsageError

WORTH_KEEPING = 1_000  # students, from which a pair matrix is passed on to the alternatives
CHUNK = 500_000  # cells of the pair matrix built at a time
OTHER_KEYS = ("students", "teams", "smallest", "largest", "proven_best", "random_teams", "projects")


@dataclass(frozen=True)
class _Priced:
    """A likeness of teammates, with its mean over random pairs and its price per unit."""

    likeness: Likeness
    mean: float
    price: float


def criteria_of(cohort: Cohort) -> list[Criterion]:
    """formbot's own, and then the caller's."""
    kinds = [*(resolve_name(f"formbot.criteria.{name}") for name in CRITERIA), *cohort.problem.criteria]
    found = [criterion for kind in kinds for criterion in kind.find(cohort)]
    ((key, uses),) = Counter([*OTHER_KEYS, *(each.metric.key for each in found)]).most_common(1)
    if uses > 1:
        raise UsageError(f'Two figures would have the key "{key}".', "Give your criterion's metric another.")
    return found


def costs_of(cohort: Cohort) -> list[Cost]:
    terms = [term for criterion in criteria_of(cohort) for term in criterion.terms()]
    pairs = _pair_cost(cohort, [term for term in terms if isinstance(term, PairScore)])
    evenness = _evenness_cost(cohort, [term for term in terms if isinstance(term, Evenness)])
    shared = [Cost(Level.PREFERENCES, cost) for cost in (pairs, evenness) if cost]
    return [*shared, *(term for term in terms if isinstance(term, Cost))]


def _pair_cost(cohort: Cohort, scores: Sequence[PairScore]) -> Callable[[Batch], Array] | None:
    priced, variance, sample = [], 0.0, cohort.students[cohort.random_teams.parts[0].T]
    for score in scores:
        values = among_teammates(score.likeness, sample).astype(np.float64)
        if score.weight and not np.isnan(values).all():
            mean = float(np.nanmean(values))
            if (spread := float(np.nansum(values - mean, axis=1).std())) > FLAT:
                priced.append(_Priced(score.likeness, mean, score.weight / spread))
                variance += score.weight**2
    if not priced:
        return None
    matrix = _kept_matrix(cohort, priced)
    if cohort.focus in ("schedule", "style"):
        return lambda teams: -teams.pairs(matrix)
    bend = 16 * variance

    def cost(teams: Batch) -> Array:
        # A gain to a team two deviations above random counts 0.55; two below, 1.45.
        score = teams.pairs(matrix)
        return np.sqrt(score * score + bend) - score

    return cost


def _kept_matrix(cohort: Cohort, priced: Sequence[_Priced]) -> Array:
    """Only a section's latest is kept: the largest class's takes 400 MB."""
    students, recipe = cohort.students, [(term.mean, term.price) for term in priced]
    if len(students) < WORTH_KEEPING:
        return _matrix(students, priced)
    kept: dict[bytes, tuple[object, Array]] = cohort.problem.once("pair matrices", dict)
    section = students.tobytes()
    if section not in kept or kept[section][0] != recipe:
        for other in [other for other in kept if np.isin(np.frombuffer(other, np.intp), students).any()]:
            del kept[other]
        kept[section] = recipe, _matrix(students, priced)
    return kept[section][1]


def _matrix(students: Indices, priced: Sequence[_Priced]) -> Array:
    count = len(students)
    matrix, step = np.zeros((count + 1, count + 1), np.float32), CHUNK // count
    for start in range(0, count, step):
        end = min(start + step, count)
        block = np.zeros((end - start, count - start), np.float32)
        for term in priced:
            values = term.likeness(students[start:end], students[start:])
            values -= term.mean
            values *= term.price
            values[np.isnan(values)] = 0
            block += values
        corner = np.triu(block[:, : end - start], 1)
        block[:, : end - start] = corner + corner.T
        matrix[start:end, start:count] = block
        matrix[start:count, start:end] = block.T
    return matrix


def _evenness_cost(cohort: Cohort, terms: Sequence[Evenness]) -> Callable[[Batch], Array] | None:
    tables = []
    for term in terms:
        means = np.nansum(term.values, axis=0) / (~np.isnan(term.values)).sum(0).clip(1)
        table = padded(np.nan_to_num(term.values - means))
        if (spread := (cohort.random_teams.total(table) ** 2).sum(0).std()) > FLAT:
            tables.append(table * np.sqrt(term.weight / spread))
    if not tables:
        return None
    stacked = np.vstack(tables).astype(np.float32)
    return lambda teams: np.square(teams.total(stacked)).sum(0)
