"""Costs that belong to the search rather than to the teams: broken rules, moves and unusual sizes."""

from formbot.criteria.batch import Array, Batch, Criterion, Level, padded
from formbot.criteria.relations import APART, Relations
from formbot.model.arrays import Indices
from formbot.model.teams import UNPLACED


def apart(relations: Relations) -> list[Criterion]:
    if not relations.present & APART:
        return []
    return [Criterion("apart", Level.RULES, lambda teams: relations.count(teams, APART))]


def moves(previous: Indices) -> Criterion:
    before = padded(previous, UNPLACED)

    def moved(teams: Batch) -> Array:
        return sum(((was != teams.team) & (was != UNPLACED)).sum(0) for was in map(before.take, teams.parts))

    return Criterion("moves", Level.PLACEMENT, moved)


def usual_sizes(smallest: Indices, largest: Indices, level: Level) -> Criterion:
    """How far teams are from the sizes that they would have if nothing were in the way."""

    def outside(teams: Batch) -> Array:
        size = teams.size
        return (size - size.clip(smallest[teams.team], largest[teams.team])) ** 2

    return Criterion("sizes", level, outside)
