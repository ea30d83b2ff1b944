"""Which way a question runs: free or busy, with or without. A wrong guess would do the opposite."""

import re
from dataclasses import dataclass

from formbot.model.words import fold
from formbot.text import vocabulary
from formbot.text.cues import LONGEST_TEXT, UNSPACED, Cue, words_of

FREE, WANT, AVOID = (
    vocabulary.FREE | vocabulary.FREE_HINTS,
    vocabulary.WANT | vocabulary.WANT_HINTS,
    vocabulary.AVOID | vocabulary.AVOID_HINTS,
)

_CLAUSE = re.compile(
    r"[.?!:;()\[\]—–。？！（）]|\s-\s"
    r"|\b(?:i\.e|e\.g|but|so that|even if|because|due to|such as|wegen|à cause)\b"
    r"|,(?= (?:who|which|when)\b)"
)
_OR = re.compile(r"\b(?:or|oder|ou|eller)\b|/")
_NOT = vocabulary.NOT | vocabulary.LEAST
NEAR = 6  # words from a cue to a later "not" that turns it: "kannst du gar nicht"


@dataclass(frozen=True)
class Direction:
    """Words for each way. Hints, such as "classes" for busy, give way to plain words."""

    towards: Cue
    towards_hints: Cue
    away: Cue
    away_hints: Cue
    mixed: bool | None  # what a clause with words for both ways means

    def of(self, question: str) -> bool | None:
        """True for what is wanted, False for what is not, and None if the question says neither or both."""
        found = {clause: way for clause in _clauses(question) if (way := self._of_clause(clause)) != ()}
        for is_minor in (vocabulary.ASIDE.within, vocabulary.NEUTRAL_TITLE.equals, self._only_hints):
            found = {clause: way for clause, way in found.items() if not is_minor(clause)} or found
        ways = {way for each in found.values() for way in each}
        return ways.pop() if len(ways) == 1 else None

    def is_silent(self, question: str) -> bool:
        return not any(map(self._of_clause, _clauses(question)))

    def _only_hints(self, clause: str) -> bool:
        return not (self.towards.within(clause) or self.away.within(clause) or _NOT.within(clause))

    def _of_clause(self, clause: str) -> tuple[bool, ...]:
        """No way, one, or both."""
        plain, hints = (
            sorted(
                [(at, True) for at in towards.starts(clause)] + [(at, False) for at in away.starts(clause)]
            )
            for towards, away in ((self.towards, self.away), (self.towards_hints, self.away_hints))
        )
        if not (cues := sorted(plain + hints)):
            return ()
        if UNSPACED.search(clause) and self.away.within(clause):
            return (False,)  # there, a word for "unwanted" holds its own "not" and its own "want"
        if nots := _NOT.starts(clause):
            # A "not" turns the next cue or, if there is none, the one just before it.
            if later := [way for at, way in cues if at >= min(nots)]:
                return (not later[0],)
            if not vocabulary.WITHOUT.within(clause):
                is_near = f" {words_of(clause)} "[cues[-1][0] : min(nots)].count(" ") <= NEAR
                return (not cues[-1][1],) if is_near else (True, False)
        ways = tuple({way for _, way in plain or hints})
        return (self.mixed,) if len(ways) > 1 and self.mixed is not None else ways


def _clauses(question: str) -> list[str]:
    if vocabulary.PORTUGUESE.within(question):  # where "no" is "in the"
        question = re.sub(r"\bno\b", "", question, flags=re.I)
    parts = []
    for clause in filter(fold, _CLAUSE.split(question[:LONGEST_TEXT])):
        # "Like to join or to avoid" asks two things, and "not free or able" asks one.
        either, *rest = _OR.split(clause, maxsplit=1)
        parts += [clause] if _NOT.within(either) or not rest else [either, *rest]
    return [vocabulary.IDLE.removed_from(part) for part in parts]


def is_denial(question: str) -> bool:
    """Whether a question of one clause is negative, whatever its verb: "Which days never?"."""
    clauses = _clauses(question)
    return (
        len(clauses) == 1 and len(_NOT.starts(clauses[0])) == 1 and not vocabulary.WITHOUT.within(clauses[0])
    )


TIMES = Direction(vocabulary.FREE, vocabulary.FREE_HINTS, vocabulary.BUSY, vocabulary.BUSY_HINTS, mixed=None)
PEOPLE = Direction(
    vocabulary.WANT, vocabulary.WANT_HINTS, vocabulary.AVOID, vocabulary.AVOID_HINTS, mixed=False
)  # "would like to avoid"
