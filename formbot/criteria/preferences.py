"""The weighted preferences. Each is divided by its spread among random teams, to give one scale."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from formbot.criteria import measures
from formbot.criteria.batch import Array, Batch, Criterion, Level, padded
from formbot.criteria.relations import Relations
from formbot.model.arrays import Floats
from formbot.model.classroom import Classroom, Trait, Use
from formbot.model.problem import Problem, Subproblem
from formbot.model.settings import FOCUSES, Settings

# What a question of weight 1 brings. Style and skills each come to 1, and schedule to half as much again.
OVERLAP, COMMON_TIMES = 1.0, 0.5
STYLE = 1.0
STRENGTH = COMPLEMENT = MIX = 1 / 3
BALANCE = 1.0
GPA = 0.25
INTERESTS = 1.0
# Requests and silence are too rare in random teams to be scaled by them, so they have prices.
FIRST_REQUEST, LATER_REQUEST = 2.0, 0.7
SILENT_PAIR = 6.0
OUT_OF_FOCUS = 0.02  # what is left of the other preferences under a focus

# GPA is left out: when it is switched off, not even its weight may have an effect.
PREFERRED = (Use.FREE, Use.BUSY, Use.SIMILAR, Use.SKILL, Use.MIX, Use.BALANCE, Use.WANTS)

SAMPLE = 1_000  # random teams
FLAT = 1e-5
WORTH_KEEPING = 1_000  # students
CHUNK = 500_000  # cells of the pair matrix built at a time

# A class's latest pair matrix for each section, with the weights that made it.
_matrices: WeakKeyDictionary[Classroom, dict[bytes, tuple[object, Array]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class _Pairs:
    """A likeness of teammates, with its mean over random pairs and its price per unit."""

    likeness: measures.Likeness
    mean: float
    price: float


def focuses(classroom: Classroom, settings: Settings) -> tuple[str, ...]:
    """The focuses that this form gives a meaning to, "balanced" first."""
    applies = {
        "balanced": True,
        "schedule": classroom.availability is not None and _weight(classroom, Use.FREE, Use.BUSY) > 0,
        "style": measures.weighted(classroom, Use.SIMILAR),
        "skills": measures.weighted(classroom, Use.SKILL, Use.MIX),
        "requests": classroom.wants and _weight(classroom, Use.WANTS) > 0,
        "gpa": settings.gpa and measures.weighted(classroom, Use.GPA),
    }
    return tuple(focus for focus in FOCUSES if applies[focus])


def preferences(problem: Problem, subproblem: Subproblem, relations: Relations) -> list[Criterion]:
    scales = _Scales(problem, subproblem)
    found = {
        "likeness": scales.likeness(),
        "common times": scales.common_times(),
        "balance": scales.balance(),
        "complement": scales.complement(),
        "requests": scales.requests(relations),
        "silence": scales.silence(),
    }
    return [Criterion(name, Level.PREFERENCES, cost) for name, cost in found.items() if cost]


def _weight(classroom: Classroom, *uses: Use) -> float:
    """Questions that make one measure between them give it their mean weight."""
    return float(np.mean([each.weight for each in classroom.questions if each.use in uses] or [1]))


def _mean_weight(traits: list[Trait]) -> float:
    return float(np.mean([trait.question.weight for trait in traits]))


Cost = Callable[[Batch], Array]


class _Scales:
    """Builds each preference's cost, or None where it cannot tell teams apart."""

    def __init__(self, problem: Problem, subproblem: Subproblem) -> None:
        self.problem, self.room, self.students = problem, problem.classroom, subproblem.students
        focus = problem.settings.focus
        self.focus = focus if focus in focuses(self.room, problem.settings) else "balanced"
        self.size = min(subproblem.count, max(2, round(subproblem.count / subproblem.teams)))
        rng, teams = np.random.default_rng(0), subproblem.count // self.size
        orders = rng.permuted(np.tile(np.arange(subproblem.count), (-(-SAMPLE // teams), 1)), axis=1)
        sample = orders[:, : teams * self.size].reshape(-1, self.size)
        self.sample = sample[: max(20, 100 * SAMPLE // self.size**2)]
        self.random = Batch(self.sample.T, empty=subproblem.count)
        self.heaviest = (
            max((each.weight for each in self.room.questions if each.use in PREFERRED), default=1) or 1
        )
        self.skills = measures.Skills(self.room, self.students)

    def weight(self, usual: float, focus: str = "", focused: float = 2.0) -> float:
        """Only ratios matter, so the heaviest question counts as 1, for which the search's heat is set."""
        if focus == self.focus and usual:
            return focused
        return usual / self.heaviest * (1 if self.focus == "balanced" else OUT_OF_FOCUS)

    def likeness(self) -> Cost | None:
        """Every measure of pairs, folded into one matrix."""
        room, wanted = self.room, []
        if room.availability:
            weight = self.weight(OVERLAP * _weight(room, Use.FREE, Use.BUSY), "schedule")
            wanted.append((measures.jaccard(room.availability), weight))
        if habits := measures.weighted(room, Use.SIMILAR):
            wanted.append((measures.gower(habits), self.weight(STYLE * _mean_weight(habits), "style")))
        for role in measures.weighted(room, Use.MIX):
            weight = role.question.weight / len(measures.weighted(room, Use.MIX)) ** 0.5
            wanted.append(
                (measures.gower([role]), -self.weight(MIX * weight, "skills", weight / self.heaviest))
            )
        if room.wishes and room.wishes.projects:
            wanted.append((measures.like_interests(room.wishes), self.weight(INTERESTS)))

        terms, variance = [], 0.0
        for likeness, weight in wanted:
            values = measures.among_teammates(likeness, self.students[self.sample]).astype(np.float64)
            if weight and not np.isnan(values).all():
                mean = float(np.nanmean(values))
                if (spread := float(np.nansum(values - mean, axis=1).std())) > FLAT:
                    terms.append(_Pairs(likeness, mean, weight / spread))
                    variance += weight**2
        if not terms:
            return None
        matrix = self._matrix(terms)
        if self.focus in ("schedule", "style"):
            return lambda teams: -teams.pairs(matrix)
        bend = 16 * variance

        def cost(teams: Batch) -> Array:
            # A gain to a team two deviations above random counts 0.55; two below, 1.45.
            score = teams.pairs(matrix)
            return np.sqrt(score * score + bend) - score

        return cost

    def _matrix(self, terms: list[_Pairs]) -> Array:
        count, recipe = len(self.students), [(term.mean, term.price) for term in terms]
        kept = _matrices.setdefault(self.room, {}) if count >= WORTH_KEEPING else {}
        section = self.students.tobytes()
        if section in kept and kept[section][0] == recipe:
            return kept[section][1]
        for other in [other for other in kept if np.isin(np.frombuffer(other, np.intp), self.students).any()]:
            del kept[other]
        matrix = np.zeros((count + 1, count + 1), np.float32)
        step = CHUNK // count
        for start in range(0, count, step):
            end = min(start + step, count)
            block = np.zeros((end - start, count - start), np.float32)
            for term in terms:
                values = term.likeness(self.students[start:end], self.students[start:])
                values -= term.mean
                values *= term.price
                values[np.isnan(values)] = 0
                block += values
            corner = np.triu(block[:, : end - start], 1)
            block[:, : end - start] = corner + corner.T
            matrix[start:end, start:count] = block
            matrix[start:count, start:end] = block.T
        kept[section] = recipe, matrix
        return matrix

    def common_times(self) -> Cost | None:
        meetings = measures.Meetings(self.room, self.students, a_week=1)

        def times(teams: Batch) -> Array:
            return np.sqrt(measures.count_bits(meetings.common(teams)), dtype=np.float32)

        weight = self.weight(COMMON_TIMES * _weight(self.room, Use.FREE, Use.BUSY))
        if meetings.free.all() or not weight:
            return None
        # Where few random teams can meet at all, their spread says little about the scale.
        price = -weight / max(0.5, float(times(self.random).std()))
        return lambda teams: price * times(teams)

    def balance(self) -> Cost | None:
        """How far a team is from the class's mean in strength, GPA and the questions to balance."""
        wanted = [
            (trait.values[self.students], self.weight(BALANCE * trait.question.weight))
            for trait in measures.weighted(self.room, Use.BALANCE)
        ]
        if skills := measures.weighted(self.room, Use.SKILL):
            weight = self.weight(STRENGTH * _mean_weight(skills), "skills", 1.0)
            wanted.append((self.skills.strength()[:, None], weight))
        if self.problem.settings.gpa:
            wanted += [
                (trait.values[self.students], self.weight(GPA * trait.question.weight, "gpa"))
                for trait in measures.weighted(self.room, Use.GPA)
            ]
        tables = []
        for values, weight in wanted:
            table = padded(_centred(values))
            if (spread := (self.random.total(table) ** 2).sum(0).std()) > FLAT:
                tables.append(table * np.sqrt(weight / spread))
        if not tables:
            return None
        stacked = np.vstack(tables).astype(np.float32)
        return lambda teams: np.square(teams.total(stacked)).sum(0)

    def complement(self) -> Cost | None:
        """How good a team's best member is at each skill, with diminishing returns."""
        if not (skills := measures.weighted(self.room, Use.SKILL)):
            return None
        best = padded((np.sqrt(np.nan_to_num(self.skills.levels)) * self.skills.weights).astype(np.float32))
        if (spread := float(self.random.fold(np.maximum, best).sum(0).std())) <= FLAT:
            return None
        best *= -self.weight(COMPLEMENT * _mean_weight(skills), "skills", 1.0) / spread
        return lambda teams: teams.fold(np.minimum, best).sum(0)

    def requests(self, relations: Relations) -> Cost | None:
        weight = _weight(self.room, Use.WANTS)
        if not len(relations.wants) or not weight:
            return None
        each = np.float32(-self.weight(LATER_REQUEST * weight, "requests", 1.0))
        first = np.float32(-self.weight((FIRST_REQUEST - LATER_REQUEST) * weight))

        def cost(teams: Batch) -> Array:
            granted, askers = relations.granted(teams)
            return each * granted + first * askers

        return cost

    def silence(self) -> Cost | None:
        """Pairs of teammates who never answered. No focus weakens this."""
        silent = np.array([not self.room.students[student].answers for student in self.students])
        if silent.sum() < 2 or silent.all():
            return None
        table = padded(silent.astype(np.float32))

        def cost(teams: Batch) -> Array:
            count = teams.total(table)
            return count * (count - 1) * (SILENT_PAIR / 2)

        return cost


def _centred(values: Floats) -> Array:
    """Distances from each column's mean. A student who did not answer counts as average."""
    means = np.nansum(values, axis=0) / (~np.isnan(values)).sum(0).clip(1)
    return np.nan_to_num(values - means)
