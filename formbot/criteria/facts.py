"""What is true of each team, for the report."""

from dataclasses import dataclass

import numpy as np

from formbot.criteria import measures
from formbot.criteria.batch import Array, Batch
from formbot.model.arrays import Floats, Indices
from formbot.model.classroom import Use
from formbot.model.problem import Problem
from formbot.model.teams import UNPLACED, Assignment

Pairs = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class TeamFacts:
    size: int
    common: tuple[int, ...]  # indices into Availability.meetings when all are free
    can_meet: bool  # as often as Settings asks, and with no clash of modes
    mode_clash: bool
    overlap: float  # mean Jaccard index of availability; NaN if no pair is known
    pairs: int  # the known pairs behind `overlap`
    avoided: Pairs  # who asked to avoid whom
    repeats: Pairs  # teammates in an earlier round
    isolated: tuple[tuple[int, str], ...]  # a student, and the question's label
    missing_skills: tuple[str, ...]
    style: float  # mean Gower similarity of work habits; NaN if unknown
    strength: float  # mean skill, from 0 to 1; NaN if unknown
    granted: int  # requests for a teammate
    askers_granted: int


def describe(problem: Problem, team_of: Indices, teams: int = 0) -> list[TeamFacts]:
    """A row per team index, and at least `teams` rows."""
    room, everyone = problem.classroom, np.arange(len(team_of))
    sizes = np.bincount(team_of[team_of != UNPLACED], minlength=teams)
    meetings = measures.Meetings(room, everyone, problem.settings.meetings)
    skills, groups = measures.Skills(room, everyone), measures.Groups(room, everyone)
    habits = measures.weighted(room, Use.SIMILAR)
    overlap = measures.jaccard(room.availability) if room.availability else None
    style = measures.gower(habits) if habits else None
    strength = skills.strength()
    avoided = _inside(measures.requests(room.avoids), team_of, len(sizes))
    granted = _inside(measures.requests(room.wants), team_of, len(sizes))
    repeats = _inside(_repeats(problem, team_of), team_of, len(sizes))

    facts = {}
    by_team = np.argsort(team_of, kind="stable")
    for size in np.unique(sizes).tolist():
        alike = np.flatnonzero(sizes == size)
        members = by_team[np.isin(team_of[by_team], alike)].reshape(len(alike), size)
        batch = Batch(np.vstack([members.T, np.full(len(alike), len(team_of))]), empty=len(team_of))
        common, missing = _flags(meetings.common(batch)), _flags(skills.missing(batch))
        cannot_meet, clash, alone = meetings.cannot_meet(batch), meetings.clash(batch), groups.alone(batch)
        unknown = np.zeros((len(alike), 0))
        overlaps, pairs = _means(measures.among_teammates(overlap, members) if overlap else unknown)
        styles, _ = _means(measures.among_teammates(style, members) if style else unknown)
        strengths, _ = _means(strength[members])
        for row, team in enumerate(alike.tolist()):
            seats, lone = np.nonzero(groups.member[members[row]] & alone[:, row])
            isolated = zip(
                members[row, seats].tolist(), (groups.labels[group] for group in lone), strict=True
            )
            facts[team] = TeamFacts(
                size=size,
                common=tuple(np.flatnonzero(common[row]).tolist()) if meetings.timed else (),
                can_meet=not cannot_meet[row],
                mode_clash=bool(clash[row]),
                overlap=float(overlaps[row]),
                pairs=int(pairs[row]),
                avoided=avoided[team],
                repeats=repeats[team],
                isolated=tuple(dict.fromkeys(isolated)),
                missing_skills=tuple(skills.labels[skill] for skill in np.flatnonzero(missing[row])),
                style=float(styles[row]),
                strength=float(strengths[row]),
                granted=len(granted[team]),
                askers_granted=len({asker for asker, _ in granted[team]}),
            )
    return [facts[team] for team in range(len(sizes))]


def random_teams(assignment: Assignment, seed: int) -> Indices:
    """The same sizes and sections, filled by chance."""
    rng = np.random.default_rng(abs(seed))
    team_of = assignment.team_of.copy()
    placed = np.flatnonzero(team_of != UNPLACED)
    _, section_of = np.unique([team.section for team in assignment.teams], return_inverse=True)
    section = section_of[team_of[placed]]
    shuffled = placed[np.lexsort((rng.random(len(placed)), section))]
    team_of[placed[np.argsort(section, kind="stable")]] = team_of[shuffled]
    return team_of


def _repeats(problem: Problem, team_of: Indices) -> Indices:
    pairs = [np.zeros((0, 2), np.intp)]
    for past in problem.past_rounds:
        both = (past != UNPLACED) & (team_of != UNPLACED)
        _, shared = np.unique(past * (team_of.max(initial=0) + 1) + team_of, return_inverse=True)
        pairs.append(measures.teammates(np.where(both, shared, UNPLACED)))
    return np.unique(np.concatenate(pairs), axis=0)


def _inside(pairs: Indices, team_of: Indices, teams: int) -> list[Pairs]:
    """Per team, the pairs that have both students in it."""
    found: list[list[tuple[int, int]]] = [[] for _ in range(teams)]
    first, second = team_of[pairs].T
    for one, other in pairs[(first == second) & (first != UNPLACED)].tolist():
        found[team_of[one]].append((one, other))
    return [tuple(inside) for inside in found]


def _flags(words: Array) -> Array:
    return np.unpackbits(np.ascontiguousarray(words.T).view(np.uint8), axis=1)


def _means(values: Array) -> tuple[Floats, Indices]:
    """Each row's mean of what is known, and how many values that is."""
    known = (~np.isnan(values)).sum(1)
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=1, dtype=np.float64) / known, known
