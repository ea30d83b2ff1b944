"""Uses that count only some answers: dealing out a rare one, and "don't isolate" for those chosen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from formbot.model.classroom import Question, Trait, Use
from formbot.model.errors import Finding
from formbot.model.words import listed
from formbot.text import vocabulary
from formbot.text.columns import Column, Respondents, shorten
from formbot.text.direction import PEOPLE
from formbot.text.options import option_counts, spelling, split_options

RARE = 1 / 3  # of the class, at most
_ROLE = vocabulary.table("rare")["role"]
_PAST_OR_SKILL = PEOPLE.words["past"] | PEOPLE.words["fact"] | vocabulary.SKILL
_PAST_OR_SKILL |= vocabulary.NOT | vocabulary.table("rare")["needs_one"]


def holds_a_rare_role(column: Column) -> bool:
    """Whether a few say that they are a tutor or the like, and all the others give one other answer."""
    if not 0 < len(column.answers) <= 2 or column.row or _PAST_OR_SKILL.within(column.question):
        return False
    answer, count = list(column.answers.items())[-1]
    is_role = _ROLE.equals(answer) or (vocabulary.YES.equals(answer) and _ROLE.within(column.question))
    return is_role and 2 <= count <= RARE * len(column.cells)


def chosen_trait(
    question: Question, column: Column, who: Respondents, chosen: Sequence[str], place: str
) -> tuple[Trait, list[Finding]]:
    """A column for each chosen answer. With none chosen it is "yes", or else the rarest."""
    cells = who.cells(column)
    split = split_options(column.answers)
    counts = option_counts(Counter(cells), split)
    given = {answer: {*map(spelling, (answer, *options))} for answer, options in split.items()}
    spelt = {spelling(answer): answer for answer in (*split, *counts)}
    rarest = sorted(counts, key=lambda option: (not vocabulary.YES.equals(option), counts[option], option))
    wanted = list(dict.fromkeys(map(spelling, chosen or [o for o in rarest if counts[o]][:1])))
    keys = [key for key in wanted if key in spelt]
    values = np.array([[key in given.get(cell, ()) for key in keys] for cell in cells], np.float64)
    options = tuple(spelt[key] for key in keys)
    names = listed([f'"{shorten(option, 30)}"' for option in options])
    how = "dealt out over the teams" if question.use is Use.DEAL_OUT else "never left alone"
    reading = f"{names}: {how}" if options else "nobody gave the chosen answers"
    trait = Trait(
        replace(question, reading=reading), "checkboxes", values.reshape(len(cells), len(keys)), options
    )
    if unknown := [f'"{shorten(answer)}"' for answer in chosen if spelling(answer) not in spelt]:
        problem = f'Nobody answered {listed(unknown)} to "{column.label}".'
        remedy = f'Spell it as students did, with ";" between answers: {listed([*map(shorten, counts)], 6)}.'
        return trait, [Finding(place, problem, remedy, "Passed over it.")]
    return trait, []
