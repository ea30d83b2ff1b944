"""Places in a ranking: "1st choice", "Choice 2", "Drittwunsch"."""

import re

from formbot.questions.scales import number_in
from formbot.text import vocabulary
from formbot.text.columns import Column
from formbot.text.cues import words_of

_ORDINALS = (
    *(vocabulary.FIRST, vocabulary.SECOND, vocabulary.THIRD, vocabulary.FOURTH, vocabulary.FIFTH),
    *(vocabulary.SIXTH, vocabulary.SEVENTH, vocabulary.EIGHTH, vocabulary.NINTH, vocabulary.TENTH),
)
_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_ORDINAL_END = re.compile(r"\d(?:st|nd|rd|th|er|ere|re|e|eme|o|a)\b")
_SEVERAL = re.compile(r"\btop (?:\d+|two|three|four|five)\b|\b(?:up to|at least) ")


def place_in(text: str, *, bare: bool = False) -> int | None:
    """The rank that the text names. With `bare`, "2" or "second" will do."""
    folded = words_of(text)
    if _SEVERAL.search(folded) or len(folded) > 120:
        return None
    is_choice = vocabulary.CHOICE.within(text) or vocabulary.RANK.within(text)
    numbers = _NUMBER.findall(folded)
    if len(numbers) == 1 and (is_choice or _ORDINAL_END.search(folded) or (bare and number_in(text))):
        return int(numbers[0]) or None
    if is_choice or (bare and len(folded.split()) <= 2):
        named = [rank for rank, cue in enumerate(_ORDINALS, 1) if cue.within(text)]
        return named[-1] if named else None
    return None


def rank_asked(column: Column) -> int | None:
    """The rank that a column asks for, if it is one of the "1st choice" kind."""
    if column.row:
        return place_in(column.row, bare=True) if len(column.row) < 40 else None
    parts = re.split(r"[?:]\s|(?<!\d)\.\s|\s[-–—(]", column.header)
    return next(filter(None, map(place_in, [*parts, column.header])), None)
