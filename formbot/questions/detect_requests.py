"""Which questions ask for classmates, and whether they are wanted or not."""

import re
from collections.abc import Sequence

from formbot.model.classroom import Use
from formbot.people.names import email_key, id_key, is_placeholder, name_words, names_in
from formbot.questions.levels import level
from formbot.questions.scales import number_in
from formbot.text import vocabulary
from formbot.text.columns import Column, Guess
from formbot.text.direction import PEOPLE, is_denial

_PICK = vocabulary.TEAMMATE_ALONE | vocabulary.PICK
_SMALL_NUMBERS = re.compile(r"\d{1,3}(?:\W+\d{1,3})*")
_RELATIVE = re.compile(r"\w (?:who|whom|that|you)\b", re.I)


class RequestDetector:
    """Knows a request by its answers naming the class or, when few have answered, by its wording."""

    def __init__(self, identity: Sequence[Column]) -> None:
        self._identity = identity
        self._known: set[str] = set()
        for answer in (answer for column in identity for answer in column.answers):
            self._known.update(() if "@" in answer else name_words(answer) if " " in answer else ())
            self._known.add(_handle(answer))

    def guess(self, column: Column) -> Guess | None:
        way = PEOPLE.of(column.header)
        if not (self._answers_name_the_class(column) or (way is not None and _asks_who(column))):
            return None
        if PEOPLE.is_silent(column.header) and not vocabulary.PAST.within(column.header):
            if is_denial(column.header):
                way = False
            elif _PICK.within(column.header) and not _RELATIVE.search(column.question):
                way = True  # "Partner 1", but not "Pick someone who distracts you"
        if way is None or (
            way and vocabulary.PAST.within(column.question) and not vocabulary.AGAIN.within(column.question)
        ):
            doubt = f'choose "{Use.WANTS}" or "{Use.AVOIDS}" under Use as'
            return Guess(Use.IGNORE, "names classmates, but does not say whether they are wanted", doubt)
        return Guess(Use.WANTS if way else Use.AVOIDS)

    def _answers_name_the_class(self, column: Column) -> bool:
        said = 1 - column.share(is_placeholder)
        named = column.share(lambda a: not is_placeholder(a) and any(map(self._is_known, names_in(a))))
        about_people = vocabulary.TEAMMATE.within(column.header)
        varied = len(column.answers) > min(10, column.answered / 2)
        if column.share(_SMALL_NUMBERS.fullmatch) > 0.5:
            # Small numbers are someone's id only if the question says so.
            return (
                about_people
                and varied
                and named > 0.8 * said
                and not vocabulary.QUALITIES.within(column.question)
            )
        if about_people:
            return named > 0 and named >= 0.25 * said
        return (
            named > 0.6 * said
            and varied
            and not vocabulary.PROJECT.within(column.header)
            and not self._is_own(column)
        )

    def _is_known(self, text: str) -> bool:
        parts = name_words(text)
        hits = sum(len(part) > 1 and part in self._known for part in parts)
        return _handle(text) in self._known or hits >= 2 or hits == len(parts) == 1

    def _is_own(self, column: Column) -> bool:
        """Whether students mostly give their own name again, as for a nickname or an account."""
        rows = [row for row, cell in enumerate(column.cells) if cell]
        own = ({word for c in self._identity for word in name_words(c.cells[row])} for row in rows)
        hits = sum(set(name_words(column.cells[r])) <= known for r, known in zip(rows, own, strict=True))
        return 2 * hits > len(rows)


def _handle(text: str) -> str:
    return (email_key(text) or id_key(text)).partition("@")[0]


def _asks_who(column: Column) -> bool:
    """Whether the wording asks for people, and no answer says otherwise."""

    def is_no_name(answer: str) -> bool:
        is_level = level(answer) is not None and not vocabulary.NOT.within(answer)
        is_number = number_in(answer) is not None and len(answer) < 4
        return not is_placeholder(answer) and (
            is_level or is_number or vocabulary.FIRST_PERSON.within(answer)
        )

    question = column.question
    for_people = vocabulary.TEAMMATE_ALONE.within(question) and len(question.split()) < 5
    for_people |= vocabulary.WHO.within(question) and vocabulary.TEAMMATE.within(question)
    commonest = max((n for answer, n in column.answers.items() if not is_placeholder(answer)), default=0)
    is_choice = commonest > max(3, len(column.cells) / 5)
    return for_people and not (
        vocabulary.QUALITIES.within(question) or is_choice or column.share(is_no_name) > 0.3
    )
