"""Costs that belong to the search rather than to the teams: broken rules, moves and unusual sizes."""

from formbot.criteria.batch import Array, Batch, padded
from formbot.criteria.criterion import Cost, Level
from formbot.criteria.relations import APART, Relations
from formbot.model.arrays import Indices
from formbot.model.teams import UNPLACED


def apart(relations: Relations) -> list[Cost]:
    if not relations.present & APART:
        return []
    return [Cost(Level.RULES, lambda teams: relations.count(teams, APART))]


def moves(previous: Indices) -> Cost:
    before = padded(previous, UNPLACED)

    def moved(teams: Batch) -> Array:
        return sum(((was != teams.team) & (was != UNPLACED)).sum(0) for was in map(before.take, teams.parts))

    return Cost(Level.PLACEMENT, moved)


def usual_sizes(smallest: Indices, largest: Indices, level: Level) -> Cost:
    """How far teams are from the sizes that they would have if nothing were in the way."""

    def outside(teams: Batch) -> Array:
        size = teams.size
        return (size - size.clip(smallest[teams.team], largest[teams.team])) ** 2

    return Cost(level, outside)
