"""Answers as numbers: skills, habits, GPA and meeting mode."""

import re
from collections import Counter

import numpy as np

from formbot.model.arrays import Indices
from formbot.model.classroom import Mode, Question, Trait
from formbot.questions.scales import Scale
from formbot.text import vocabulary
from formbot.text.columns import Column, Respondents
from formbot.text.direction import TIMES
from formbot.text.options import option_counts, split_options

MOST_OPTIONS = 60  # the commonest; beyond them it is free text


def scale_trait(question: Question, column: Column, who: Respondents, scale: Scale) -> Trait:
    values = np.array([scale.positions.get(cell, np.nan) for cell in who.cells(column)], dtype=np.float64)
    return Trait(question, "scale", values.reshape(-1, 1), scale.levels)


def option_trait(question: Question, column: Column, who: Respondents) -> Trait:
    cells = who.cells(column)
    split = split_options(column.answers)
    given = Counter(cell for cell in cells if cell in split)
    counts = option_counts(given, {answer: split[answer] for answer in given})
    several = sum(n for answer, n in given.items() if len(split[answer]) > 1)
    # A rare comma is in someone's "Other" text, not between two ticks.
    is_choice = several <= 0.1 * sum(given.values())
    if is_choice:
        split = {answer: (", ".join(split[answer]),) for answer in given}
        counts = option_counts(given, split)
    options = sorted(counts, key=lambda option: (-counts[option], option))[:MOST_OPTIONS]
    if not is_choice:
        options = [
            o for o in options if not vocabulary.NOTHING.equals(o) and (counts[o] > 1 or len(cells) < 20)
        ] or options
    options.sort(key=str.casefold)
    rows = {answer: [float(option in split[answer]) for option in options] for answer in given}
    if is_choice:
        rows = {answer: row for answer, row in rows.items() if any(row)}
    values = np.array([rows.get(cell, [np.nan] * len(options)) for cell in cells], dtype=np.float64)

    return Trait(
        question,
        "choice" if is_choice else "checkboxes",
        values.reshape(len(cells), len(options)),
        tuple(options),
    )


def mode_in(answer: str) -> Mode | None:
    """The way of meeting that an answer names alone."""
    answer = re.sub(r"^No[,:] ", "", answer)
    remote = vocabulary.REMOTE.within(answer)
    in_person = vocabulary.IN_PERSON.within(
        vocabulary.REMOTE.removed_from(answer)
    )  # Korean's "remote" holds it
    if in_person == remote:
        return Mode.EITHER if in_person else None
    return Mode.IN_PERSON_ONLY if in_person != vocabulary.NOT.within(answer) else Mode.REMOTE_ONLY


def holds_modes(column: Column) -> bool:
    """Not a choice among ways to keep in touch or places to meet, of which "In person" is one."""
    if column.share(vocabulary.is_yes_or_no) > 0.8:
        return bool(mode_in(column.question))
    named = {mode_in(answer) for answer in column.sample.answers} - {None}
    others = [answer for answer in column.sample.answers if mode_in(answer) is None]
    if len(named) < 2:  # in a small class, the rest may all say "either"
        is_asked = named or (others and vocabulary.MEETING.within(column.question))
        return bool(is_asked) and all(map(vocabulary.EITHER.within, others))
    repeated = [answer for answer in others if column.answers[answer] > 1]
    return len(others) <= 8 and len(repeated) <= 2 and not any(map(vocabulary.CHANNELS.within, repeated))


def read_modes(column: Column, who: Respondents) -> Indices:
    """A liking is no limit: someone who would "prefer" to meet online can do either."""
    limits = {
        answer: Mode.EITHER
        if vocabulary.LIKING.within(answer) and not vocabulary.ONLY.within(answer)
        else mode
        for answer in column.answers
        if (mode := mode_in(answer))
    }
    if offered := mode_in(column.question):  # "Can you meet in person?"
        other = Mode.REMOTE_ONLY if offered is Mode.IN_PERSON_ONLY else Mode.IN_PERSON_ONLY
        # "Will you be remote?" states a limit, where "Can you meet remotely?" offers one more way.
        is_fact = offered is Mode.REMOTE_ONLY and not TIMES.of(column.question)
        only = is_fact or vocabulary.ONLY.within(column.question)
        limits |= {
            a: offered if only else other
            for a in column.answers
            if (vocabulary.YES if only else vocabulary.NO).equals(a)
        }
    return np.array([limits.get(cell, Mode.EITHER) for cell in who.cells(column)], dtype=np.intp)
