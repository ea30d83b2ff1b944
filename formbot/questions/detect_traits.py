"""Which questions are about skills, habits, roles or ways of meeting."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from formbot.model.classroom import Mode, Use
from formbot.questions.scales import Scale, anchors, high_is_more
from formbot.questions.traits import mode_in
from formbot.text import vocabulary
from formbot.text.columns import Column, Guess
from formbot.text.direction import AVOID, FREE, TIMES
from formbot.text.options import has_fixed_options, pieces

SENSITIVE = Guess(Use.IGNORE, "personal, so unused unless you choose a use")
# With yes or no for an answer, "able to", "know" and "comfortable" are often about these.
# What the ends mean says nothing of what is asked: "1 = uncomfortable", "from weak to strong".
_ENDS = re.compile(r"\b\d+ ?(?:[=:]|[-–] ?(?=[^\d ])|being|means|is|for|the)[^\d,;]*|\bfrom \D+ to \D+")


def detect_traits(columns: Sequence[Column], scales: Mapping[int, Scale]) -> dict[int, Guess]:
    crafts = _crafts(columns, scales)
    mode = next(filter(_is_mode, columns), None)
    found = {}
    for column in columns:
        question = column.question
        if not column.answers:
            guess = Guess(Use.IGNORE, "no answers")
        elif column is mode:
            guess = Guess(Use.MEETING_MODE)
        elif _is_year(column):
            guess = Guess(Use.IGNORE, "year of study")
        elif (
            vocabulary.NICKNAME.within(question)
            or vocabulary.ASIDES.within(question)
            or (
                vocabulary.NOT_FOR_TEAMS.within(question)
                and not (vocabulary.HABIT.within(question) or _asks_skill(question))
            )
        ):
            guess = Guess(Use.IGNORE, "not about teams")
        elif not (scale := scales.get(column.index)):
            guess = _of_options(column)
        else:
            guess = _of_quantity(column) if scale.is_quantity else _of_scale(column, column.index in crafts)
        found[column.index] = guess
    return found


def _is_year(column: Column) -> bool:
    question = column.question
    is_grade = (
        question.lower() == "grade" and column.share(re.compile(r"(?:\d|1[0-3])(?:th)?").fullmatch) > 0.8
    )
    return is_grade or vocabulary.YEAR.within(question) or vocabulary.YEAR_ALONE.equals(question)


def _is_mode(column: Column) -> bool:
    """Not a choice among ways to keep in touch, of which "In person" is one."""
    if len(column.answers) > 12 or "you live" in column.question:
        return False
    if column.share(vocabulary.is_yes_or_no) > 0.8:
        return bool(mode_in(column.question)) and TIMES.towards.within(column.question)
    named = {mode_in(answer) for answer in column.answers} - {None}
    others = [answer for answer, n in column.answers.items() if mode_in(answer) is None and n > 1]
    if not named or len(others) > 2 or any(map(vocabulary.CHANNELS.within, others)):
        return False
    both_asked = vocabulary.IN_PERSON.within(column.header) and vocabulary.REMOTE.within(column.header)
    return both_asked or {Mode.IN_PERSON_ONLY, Mode.REMOTE_ONLY} <= named or FREE.within(column.question)


def _crafts(columns: Sequence[Column], scales: Mapping[int, Scale]) -> set[int]:
    """Scales headed only by a subject, in a run of which some are plainly skills."""

    def run_of(column: Column) -> str | None:
        if column.index not in scales or scales[column.index].is_quantity:
            return None
        text = column.row or column.question
        is_subject = "?" not in text and len(text.split()) <= 6 and not vocabulary.FIRST_PERSON.within(text)
        return (column.stem if column.row else "") if is_subject else None

    runs = [list(run) for key, run in groupby(columns, key=run_of) if key is not None]
    plain = [
        run for run in runs if 4 * sum(vocabulary.CRAFT.within(c.row or c.header) for c in run) >= len(run)
    ]
    return {column.index for run in plain for column in run}


def _asks_skill(question: str) -> bool:
    """A "level" is one of skill unless it is of interest or of effort."""
    is_other_level = vocabulary.INTEREST.within(question) or vocabulary.HABIT.within(question)
    asks_level = vocabulary.LEVEL.within(question) or question.lower().startswith("can you ")
    return vocabulary.SKILL.within(question) or (asks_level and not is_other_level)


def _of_quantity(column: Column) -> Guess:
    question = column.question
    if vocabulary.HOURS.within(question):
        return Guess(Use.SIMILAR)
    if vocabulary.HABIT.within(question) and not (
        vocabulary.SKILL.within(question) or vocabulary.PAST_WORK.within(question)
    ):
        return Guess(Use.SIMILAR)
    merits = (vocabulary.SKILL, vocabulary.CRAFT, vocabulary.GRADE, vocabulary.LEVEL, vocabulary.PAST_WORK)
    return Guess(Use.BALANCE) if any(cue.within(question) for cue in merits) else _unclear("numbers")


def _of_scale(column: Column, is_craft: bool) -> Guess:
    # Under "How far do you agree?", each row is the real question.
    is_statement = vocabulary.FIRST_PERSON.within(column.row)
    question = column.row if is_statement else column.question
    interested = vocabulary.INTEREST.within(question) or vocabulary.LIKES.within(question)
    is_about_craft = vocabulary.CRAFT.within(question) and not (
        interested or vocabulary.HABIT.within(question)
    )
    ends = anchors(column).values()
    has_skill_levels = column.share(vocabulary.SKILL_LEVELS.within) > 0.3 or any(
        map(vocabulary.SKILL_LEVELS.within, ends)
    )
    is_yes_or_no = column.share(vocabulary.is_yes_or_no) > 0.5
    skilled = _asks_skill(question) or is_about_craft or has_skill_levels
    skilled &= not (
        is_yes_or_no and vocabulary.ARRANGEMENTS.within(question) and not vocabulary.CRAFT.within(question)
    )
    denied = (
        skilled and vocabulary.NOT.within(question.split(",")[0]) and vocabulary.FIRST_PERSON.within(question)
    )
    is_ranked = vocabulary.ORDERED.within(question) and high_is_more(column) is None
    if vocabulary.WEAKNESS.within(_ENDS.sub(" ", question)) or denied or (skilled and is_ranked):
        return Guess(Use.IGNORE, "a scale on which more may mean less skill")
    if vocabulary.HOURS.within(question):
        return Guess(Use.SIMILAR)
    if skilled and not vocabulary.SOCIAL.within(question):
        return Guess(Use.SKILL)
    if is_craft and not interested and not (column.row and vocabulary.HABIT.within(question)):
        return Guess(Use.SKILL)
    if vocabulary.ROLE.within(column.header[:150]) or vocabulary.ROLE.within(column.row):
        return Guess(Use.MIX)
    # A fact about a person may be a private one, on which like must not be put with like.
    is_fact = is_yes_or_no or vocabulary.FACT.within(question)
    if is_fact and not (
        vocabulary.FIRST_PERSON.within(question) and (interested or vocabulary.HABIT.within(question))
    ):
        return Guess(Use.IGNORE, "a fact whose bearing on teams is unclear")
    if (
        interested
        or skilled
        or vocabulary.HABIT.within(column.header)
        or vocabulary.FIRST_PERSON.within(question)
    ):
        return Guess(Use.SIMILAR)
    return _unclear("a scale")


def _of_options(column: Column) -> Guess:
    question = column.question
    if not has_fixed_options(column.answers) or (
        vocabulary.OTHER_ACCOUNT.within(question) and column.is_distinct
    ):
        return Guess(Use.IGNORE, "free text")
    if column.share(vocabulary.SENSITIVE.within) > 0.2 and not vocabulary.TOPIC.within(question):
        return SENSITIVE
    is_habit = vocabulary.HABIT.within(question)
    if vocabulary.WEAKNESS.within(question) or (AVOID.within(question) and not is_habit):
        return Guess(Use.IGNORE, "difficulties, which do not say who suits whom")
    if is_habit and vocabulary.STRUCTURE.within(question):
        return Guess(Use.SIMILAR)  # how a team is led must be agreed, unlike who leads it
    if (
        vocabulary.ROLE.within(question)
        or vocabulary.MAJOR.within(question)
        or column.share(vocabulary.ROLE.within) > 0.15
    ):
        return Guess(Use.MIX)
    if _asks_skill(question) and not vocabulary.SOCIAL.within(question):
        if (
            column.share(
                lambda answer: len(pieces(answer)) > 1 and not vocabulary.FIRST_PERSON.within(answer)
            )
            > 0.3
        ):
            return Guess(Use.SKILL)
        if vocabulary.WHICH.within(question) and not column.share(vocabulary.FIRST_PERSON.within):
            return Guess(Use.MIX)
        doubt = (
            f'list its options from the least to the most under Options in order, and choose "{Use.SKILL}"'
        )
        return Guess(Use.IGNORE, "a skill, but the order of its options is unclear", doubt)
    if is_habit or vocabulary.INTEREST.within(question) or vocabulary.TOPIC.within(question):
        return Guess(Use.SIMILAR)
    if (
        column.share(
            lambda a: vocabulary.FIRST_PERSON.within(a) and not vocabulary.YES.equals(a.split(",")[0])
        )
        > 0.6
    ):
        return Guess(Use.SIMILAR) if len(column.answers) > 1 else Guess(Use.IGNORE, "everyone agrees")
    if " or " in question and column.share(vocabulary.CRAFT.within) > 0.8:
        return Guess(Use.MIX)  # "Front end or back end?"
    return Guess(Use.IGNORE, "a choice whose purpose is unclear")


def _unclear(shape: str) -> Guess:
    doubt = f'choose "{Use.SKILL}", "{Use.SIMILAR}" or another use under Use as, if it should count'
    return Guess(Use.IGNORE, f"{shape} whose purpose is unclear", doubt)
