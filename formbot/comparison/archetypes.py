"""Skill archetypes, described in the form's own words."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from formbot.comparison.geometry import team_means
from formbot.criteria.skills import Skills
from formbot.model.arrays import Floats
from formbot.model.classroom import Classroom
from formbot.model.comparisons import Comparisons
from formbot.model.teams import UNPLACED
from formbot.model.words import listed

NOTICEABLE = 0.125  # half a step of a five-point scale


@dataclass(frozen=True)
class Archetype:
    label: int  # as stored
    name: str
    size: int
    words: str
    levels: list[tuple[str, float]]  # the mean rating in each skill, from 0 to 1


def describe_archetypes(classroom: Classroom, comparisons: Comparisons) -> list[Archetype]:
    """From their members' answers as they are today, largest first."""
    labels = comparisons.labels(comparisons.archetypes, classroom)
    skills = Skills(classroom, np.arange(len(labels)))
    if not skills.labels:
        return []
    present, sizes = np.unique(labels[labels != UNPLACED], return_counts=True)
    found = []
    for letter, index in zip(ascii_uppercase, np.argsort(-sizes, kind="stable"), strict=False):
        side = np.where(labels == UNPLACED, UNPLACED, labels == present[index])
        rest, own = np.column_stack([team_means(ratings, side, 2) for ratings in skills.levels.T])
        levels = list(zip(skills.labels, own.tolist(), strict=True))
        words = _in_words(skills.labels, own - rest)
        found.append(Archetype(int(present[index]), f"Type {letter}", int(sizes[index]), words, levels))
    return found


def _in_words(skills: list[str], leads: Floats) -> str:
    parts = []
    for word, lead in (("stronger", leads), ("less confident", -leads)):
        named = [
            f"“{skills[skill]}”"
            for skill in np.argsort(-lead.round(6), kind="stable")
            if lead[skill] >= NOTICEABLE
        ]
        if named:
            parts.append(f"{word} in {'every skill' if len(named) == len(skills) > 1 else listed(named, 4)}")
    return ", but ".join(parts) or "close to the average in every skill"
