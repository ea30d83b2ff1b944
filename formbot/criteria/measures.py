"""What can be measured about a team. The search, the proof and the report all measure through here."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from formbot.criteria.batch import Array, Batch, padded
from formbot.model.arrays import Bools, Floats, Indices
from formbot.model.classroom import Availability, Classroom, Mode, Trait, Use, Wishes

# From students (..., a) and (..., b) to their likeness (..., a, b), which is NaN where unknown.
Likeness = Callable[[Indices, Indices], Array]

MIDDLE = 0.5 - 1e-9
FINEST_SCALE = 100


def weighted(classroom: Classroom, *uses: Use) -> list[Trait]:
    """The traits of these uses that count: a weight of 0 switches a question off."""
    return [trait for trait in classroom.traits_for(*uses) if trait.question.weight > 0]


def bit_sets(flags: Bools, empty: bool = False) -> Array:
    """Rows of flags as a `padded` table of 64-bit words."""
    rows = np.zeros((len(flags) + 1, -(-flags.shape[1] // 64) * 64), bool)
    rows[:-1, : flags.shape[1]] = flags
    rows[-1, : flags.shape[1]] = empty
    return np.ascontiguousarray(np.packbits(rows, axis=1).view(np.uint64).T)


def count_bits(words: Array) -> Array:
    counts = np.bitwise_count(words)
    return counts[0] if len(counts) == 1 else counts.sum(0, np.uint16)


class Meetings:
    """When, and whether, a team can meet."""

    def __init__(self, classroom: Classroom, students: Indices, a_week: int) -> None:
        times = classroom.availability
        self.timed = times is not None and len(times.meetings) > 0
        self.free = np.ones((len(students), 1), bool)
        days = np.zeros(1, np.intp)
        if times and self.timed:
            self.free, days = times.can_attend[students], times.meeting_days
        self.needed = min(a_week, len(np.unique(days)))
        self.days = days == np.unique(days)[:, None] if self.needed > 1 else np.ones((1, len(days)), bool)
        self.modes = (
            np.zeros(len(students), np.intp) if classroom.modes is None else classroom.modes[students]
        )
        self.can_clash = {Mode.IN_PERSON_ONLY, Mode.REMOTE_ONLY} <= set(self.modes.tolist())
        self._free = bit_sets(self.free, empty=True)
        self._days = bit_sets(self.days).T[:-1]
        self._busy = padded((~self.free).astype(np.uint8))
        self._modes = padded(self.modes.astype(np.uint8))
        self._one_mode = padded(
            (self.modes[:, None] == [Mode.IN_PERSON_ONLY, Mode.REMOTE_ONLY]).astype(np.uint8)
        )

    def common(self, teams: Batch) -> Array:
        """The meetings that all can attend, as bit sets."""
        return teams.fold(np.bitwise_and, self._free)

    def clash(self, teams: Batch) -> Array:
        return teams.fold(np.bitwise_or, self._modes) == Mode.IN_PERSON_ONLY | Mode.REMOTE_ONLY

    def cannot_meet(self, teams: Batch) -> Array:
        common = self.common(teams)
        if self.needed > 1:
            cannot = sum((common.T & day).T.any(0) for day in self._days) < np.intp(self.needed)
        else:
            cannot = ~common.any(0)
        return cannot | self.clash(teams) if self.can_clash else cannot

    def absences(self, teams: Batch) -> Array:
        """How many members would miss the team's best meetings, by their times or by their mode."""
        busy = teams.total(self._busy)
        if self.needed > 1:
            absent = np.sort([busy[day].min(0) for day in self.days], axis=0)[: self.needed].sum(0)
        else:
            absent = busy.min(0)
        return absent + teams.total(self._one_mode).min(0) if self.can_clash else absent


class Skills:
    """A scale is one skill, and each option of a choice or checkbox question is another."""

    def __init__(self, classroom: Classroom, students: Indices) -> None:
        traits = weighted(classroom, Use.SKILL)
        self.labels = [
            label
            for trait in traits
            for label in ((trait.question.label,) if trait.kind == "scale" else trait.options)
        ]
        self.levels, self.weights = side_by_side(traits, students)
        self.held = self.levels >= MIDDLE
        self._lacked = bit_sets(~self.held, empty=True)

    def missing(self, teams: Batch) -> Array:
        """The skills in which nobody reaches the middle of the scale, as bit sets."""
        return teams.fold(np.bitwise_and, self._lacked)

    def strength(self) -> Array:
        """Each student's mean level, NaN for one who rated nothing."""
        with np.errstate(invalid="ignore"):
            rated = (~np.isnan(self.levels) * self.weights).sum(1)
            return np.divide(np.nansum(self.levels * self.weights, axis=1), rated)


class Groups:
    """The groups in which nobody should be alone: each option, or each half of a scale."""

    def __init__(self, classroom: Classroom, students: Indices, smallest: int = 1) -> None:
        columns, labels = [np.zeros((len(students), 0), bool)], []
        for trait in weighted(classroom, Use.DONT_ISOLATE):
            values = trait.values[students]
            member = np.hstack([values < MIDDLE, values >= MIDDLE]) if trait.kind == "scale" else values > 0
            columns.append(member[:, member.sum(0) >= smallest])
            labels += [trait.question.label] * columns[-1].shape[1]
        self.labels = labels
        self.member = np.hstack(columns)
        self._member = padded(self.member.astype(np.int16))

    def alone(self, teams: Batch) -> Array:
        """Per group, whether the team has exactly one of it."""
        return teams.total(self._member) == 1


def side_by_side(traits: Sequence[Trait], students: Indices) -> tuple[Floats, Floats]:
    """The traits' columns, and a weight for each. The columns of a question share its weight."""
    widths = [trait.values.shape[1] for trait in traits]
    shares = [trait.question.weight / max(width, 1) for trait, width in zip(traits, widths, strict=True)]
    columns = [np.zeros((len(students), 0)), *(trait.values[students] for trait in traits)]
    return np.hstack(columns), np.repeat(np.array(shares), np.array(widths, np.intp))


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


def teammates(team_of: Indices) -> Indices:
    """Every two students who share a team, lower index first: (pair, 2)."""
    order = np.argsort(team_of, kind="stable")
    order = order[team_of[order] >= 0]
    pairs = [np.zeros((0, 2), np.intp)]
    for step in range(1, np.bincount(team_of[order]).max(initial=0)):
        same = team_of[order[step:]] == team_of[order[:-step]]
        pairs.append(np.column_stack([order[:-step][same], order[step:][same]]))
    return np.concatenate(pairs)


@lru_cache(maxsize=4)
def requests(pairs: tuple[tuple[int, int], ...]) -> Indices:
    """Who asked and about whom, once each and never about themselves: (request, 2)."""
    return np.array(sorted({pair for pair in pairs if pair[0] != pair[1]}), np.intp).reshape(-1, 2)
