"""A box such as "If yes, who?", which means nothing without the question before it."""

from dataclasses import replace

from formbot.model.words import fold
from formbot.text import vocabulary
from formbot.text.table import Table

_WORDS = vocabulary.table("exports")
_BARE = frozenset(map(fold, _WORDS["follow_up"].phrases))


def with_follow_ups(table: Table) -> Table:
    """Such a box takes that question into its title."""
    header = list(table.header)
    for index in range(1, len(header)):
        question, title = table.header[index - 1], table.header[index]
        is_bare = all(w in _BARE or vocabulary.ID.within(w) for w in fold(title).split())
        is_repeat = fold(title) in map(fold, table.header[:index])
        if title and (is_bare or is_repeat) and vocabulary.OTHERS.within(question) and _follows(table, index):
            header[index] = f"{question} ({title})"
    return replace(table, header=header)


def _follows(table: Table, index: int) -> bool:
    """Whether it is filled in by those who said yes, and not by those who said no."""
    said = [(row[index - 1], row[index]) for row in table.rows if row[index - 1]]
    if not all(vocabulary.is_yes_or_no(answer) for answer, _ in said):
        return False
    named = [
        a
        for a, who in said
        if who and not (vocabulary.NO_ANSWER.equals(who) or vocabulary.NOTHING.equals(who))
    ]
    return bool(named) and sum(map(vocabulary.YES.equals, named)) >= 0.9 * len(named)
