"""Which questions ask about projects, and whether they rate or rank them."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from formbot.model.classroom import Use
from formbot.model.words import fold
from formbot.questions.levels import level
from formbot.questions.ordinals import place_in, rank_asked
from formbot.questions.scales import Scale, high_is_more, number_in, numbers_in
from formbot.text import vocabulary
from formbot.text.columns import Column, Guess, grids, shared_ends
from formbot.text.cues import words_of
from formbot.text.direction import AVOID, WANT
from formbot.text.options import has_fixed_options, pieces

RANKS = Guess(Use.PROJECT_RANK, "ranks, where 1 is best")
RATINGS = Guess(Use.PROJECT_RATING, "ratings, where high is best")
UNCLEAR = Guess(
    Use.IGNORE,
    "numbers for projects, but it does not say which end is best",
    f'choose "{Use.PROJECT_RANK}" if 1 is best, or "{Use.PROJECT_RATING}" if high is best',
)
UNORDERED = Guess(
    Use.IGNORE,
    "words for projects, but their order is unclear",
    f'list the options from the worst to the best under Options in order, and choose "{Use.PROJECT_RATING}"',
)
# Things that get ranked or rated, and are not projects.
_OTHER_THINGS = vocabulary.SKILL | vocabulary.ROLE | vocabulary.NOT_PROJECTS
# Here the project is the setting, and the question is about something else.
_AS_SETTING = re.compile(
    r"\b(?:group|team|a|the|this|your) project\b(?! (?:choice|pref|you|that|topic))|project team"
)
_TO_WORK_ON = vocabulary.PROJECT | vocabulary.TO_WORK_ON
_KEENNESS = vocabulary.INTEREST | vocabulary.WOULD_WORK_ON
_UNWANTED = AVOID | vocabulary.NOT | vocabulary.LEAST_WANTED


class _Listed:
    """The names in the Projects tab."""

    def __init__(self, projects: Sequence[str]) -> None:
        self._names = {fold(name) for name in projects}

    def is_one(self, text: str) -> bool:
        return fold(text) in self._names

    def in_answers(self, column: Column) -> bool:
        is_scale = not column.share(lambda answer: number_in(answer) is None)
        return not is_scale and column.share(lambda a: any(map(self.is_one, [a, *pieces(a)]))) > 0.6

    def in_header(self, text: str) -> bool:
        padded = f" {fold(text)} "
        return self.is_one(text) or any(len(name) > 3 and f" {name} " in padded for name in self._names)


def detect_wishes(
    columns: Sequence[Column], scales: Mapping[int, Scale], projects: Sequence[str], *, titled: bool
) -> dict[int, Guess]:
    """`titled` says that the sheet's first header mentions projects, as "Student \\ Project" does."""
    listed = _Listed(projects)
    choices = [column for column in columns if _is_choice(column, listed)]
    is_named = any(
        vocabulary.PROJECT.within(column.header) or listed.in_answers(column) for column in choices
    )
    if is_named or len({rank_asked(column) for column in choices}) > 1:
        return {column.index: Guess(Use.PROJECT_RANK, f"choice {rank_asked(column)}") for column in choices}
    found: dict[int, Guess] = {}
    for group in _groups(columns, scales, listed):
        if _are_projects(group, listed, titled) and (guess := _ratings_or_ranks(group)):
            found |= {column.index: guess for column in group}
    for column in columns:
        if not found and (guess := _one_question(column, listed)):
            found[column.index] = guess
    return found


def _is_choice(column: Column, listed: _Listed) -> bool:
    """Whether this is a "1st choice" column whose answers are projects."""
    if rank_asked(column) is None or _UNWANTED.within(column.row or column.question):
        return False
    if listed.in_answers(column):
        return True
    if vocabulary.REASONS.within(column.row or column.question):
        return False
    is_numbered_project = column.row and number_in(column.row) and not vocabulary.CHOICE.within(column.row)
    if _holds_places(column) or (is_numbered_project and numbers_in(column)):
        return False
    holds_levels = column.share(lambda answer: len(answer) < 30 and level(answer) is not None) > 0.8
    return not (
        holds_levels or _OTHER_THINGS.within(column.question) or column.share(vocabulary.ROLE.within) > 0.3
    )


def _holds_places(column: Column) -> bool:
    return column.share(lambda a: len(a) < 30 and number_in(a) is None and place_in(a, bare=True)) > 0.5


def _groups(columns: Sequence[Column], scales: Mapping[int, Scale], listed: _Listed) -> list[list[Column]]:
    """Grids, and runs of questions that differ only in the project that they name."""

    def opening(column: Column) -> str | None:
        if column.row or not (column.index in scales or not column.answers or _holds_places(column)):
            return None
        if listed.in_header(column.header):
            return "listed"
        first, *rest = [*re.sub(r"\d", "", words_of(column.header)).split(), ""]
        return first if vocabulary.PROJECT.within(first) else " ".join([first, *rest[:1]])

    runs = [list(run) for start, run in groupby(columns, key=opening) if start is not None]
    return [group for group in grids(c for c in columns if c.row) + runs if len(group) > 1]


def _stem(group: Sequence[Column]) -> str:
    """The wording that a group's questions share."""
    if group[0].row:
        return group[0].stem
    start, end = shared_ends([column.header for column in group])
    parts = group[0].header.split()
    return " ".join(parts[:start] + parts[len(parts) - end :])


def _are_projects(group: Sequence[Column], listed: _Listed, titled: bool) -> bool:
    names, stem = [column.row or column.header for column in group], _stem(group)
    question = group[0].question if group[0].row else stem
    are_listed = 2 * sum(map(listed.in_header, names)) > len(names)
    if _OTHER_THINGS.within(question) or _UNWANTED.within(re.split(r"[,\d]| from ", question)[0]):
        return are_listed and vocabulary.INTEREST.within(question) and not vocabulary.SKILL.within(question)
    if are_listed:
        return True
    short = [name for name in names if len(name.split()) < 3]
    if 2 * sum(vocabulary.CRAFT.within(name) or vocabulary.ROLE.within(name) for name in short) >= len(names):
        return False
    if all(map(vocabulary.PROJECT.within, names)):
        return not all(map(vocabulary.FIRST_PERSON.within, names))
    if titled and all(number_in(name) is not None for name in names):
        return True
    if vocabulary.RANK.within(stem) or any(map(_holds_places, group)):
        return not (vocabulary.IN_GENERAL.within(question) and not vocabulary.PROJECT.within(question))
    is_setting = _AS_SETTING.search(fold(question)) and not _KEENNESS.within(question)
    return _TO_WORK_ON.within(question) and not (vocabulary.IN_GENERAL.within(question) or is_setting)


def _ratings_or_ranks(group: Sequence[Column]) -> Guess | None:
    answered = [column for column in group if column.answers]
    if not answered:
        return None
    if 2 * sum(map(_holds_places, answered)) > len(answered):
        return RANKS
    numbers = [numbers_in(column) for column in answered]
    if 2 * sum(map(bool, numbers)) < len(numbers):
        worded = sum(column.share(lambda answer: level(answer) is not None) for column in answered)
        return Guess(Use.PROJECT_RATING, "ratings in words") if worded >= 0.8 * len(answered) else UNORDERED
    stem = _stem(group)
    if (rising := high_is_more(answered[0])) is not None:
        return RATINGS if rising else RANKS
    untied = _share_untied(answered, numbers)
    if vocabulary.RANK.within(stem):
        # People say "rank" for ratings too, and then 5 may be the best.
        return RANKS if untied >= 0.5 and not vocabulary.RATE.within(stem) else UNCLEAR
    rates = vocabulary.RATE.within(stem) or vocabulary.INTEREST.within(stem)
    by_chance = rates and answered[0].answered < 5
    return RATINGS if untied < 0.9 or by_chance else UNCLEAR


def _share_untied(group: Sequence[Column], numbers: Sequence[Mapping[str, float]]) -> float:
    """The share of students whose numbers run 1, 2, 3 and on, as ranks do."""
    rows = zip(*(column.cells for column in group), strict=True)
    given = (sorted(n[cell] for cell, n in zip(row, numbers, strict=True) if cell in n) for row in rows)
    untied = [row == list(range(1, len(row) + 1)) for row in given if len(row) > 1]
    return sum(untied) / max(1, len(untied))


def _one_question(column: Column, listed: _Listed) -> Guess | None:
    """One question for all projects: a pick, a list in order, or ticks."""
    question = column.question
    if column.row or not column.answers or _UNWANTED.within(question) or _OTHER_THINGS.within(question):
        return None
    ranks = vocabulary.RANK.within(column.header)
    if not listed.in_answers(column):
        wishes = WANT.within(question) or vocabulary.INTEREST.within(question)
        asks = ranks or vocabulary.CHOICE.within(question) or (vocabulary.SELECTS.within(question) and wishes)
        is_casual = (vocabulary.TOPIC.within(question) and not ranks) or _AS_SETTING.search(fold(question))
        if (
            not (asks and vocabulary.PROJECT.within(question))
            or is_casual
            or vocabulary.IN_GENERAL.within(question)
        ):
            return None
        if column.share(lambda answer: level(answer) is not None) > 0.5 or not has_fixed_options(
            column.answers
        ):
            return None
    if ranks or column.share(lambda answer: listed.is_one(answer) or len(pieces(answer)) == 1) > 0.8:
        return Guess(Use.PROJECT_RANK, "projects, the best first")
    return Guess(Use.PROJECT_RATING, "the ticked projects are wanted")
