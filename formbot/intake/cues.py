"""Finding words in a question or an answer."""

import re
from functools import cached_property, lru_cache

from formbot.intake.table import fold

# Scripts written without spaces, or with endings joined on: Thai, Hangul, kana and Han.
UNSPACED = re.compile("[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]")
_JOINS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-zA-Z])|(?<=[^\W\d_]{3})(?=\d)")
LONGEST_TEXT = 600  # what a question asks is plain by then


@lru_cache(maxsize=1 << 15)
def words_of(text: str) -> str:
    """Folded text, with `ExpProg` and `skill1` as two words each."""
    return fold(_JOINS.sub(" ", text[:LONGEST_TEXT]))


class Cue:
    """Phrases separated by commas or lines, in any case or accent. `*` stands for a word's start or end."""

    def __init__(self, phrases: str) -> None:
        self.phrases = [phrase.strip() for phrase in re.split("[,\n]", phrases) if phrase.strip()]

    def __or__(self, other: "Cue") -> "Cue":
        return Cue(",".join(self.phrases + other.phrases))

    @cached_property
    def _needles(self) -> tuple[str, ...]:
        def edge(phrase: str, end: str) -> str:
            return "" if end == "*" or UNSPACED.search(fold(phrase)) else " "

        needles = (edge(p, p[0]) + fold(p) + edge(p, p[-1]) for p in self.phrases)
        return tuple(sorted(needles, key=len, reverse=True))

    @cached_property
    def _whole(self) -> frozenset[str]:
        return frozenset(needle.strip() for needle in self._needles)

    def within(self, text: str) -> bool:
        padded = f" {words_of(text)} "
        return any(needle in padded for needle in self._needles)

    def equals(self, text: str) -> bool:
        return fold(text) in self._whole

    def removed_from(self, text: str) -> str:
        padded = f" {words_of(text)} "
        for needle in self._needles:
            if needle in padded:
                whole_words = rf"\w*{re.escape(needle)}\w*" if not UNSPACED.search(needle) else needle
                padded = re.sub(whole_words.replace(r"\w*\ ", " ").replace(r"\ \w*", " "), " ", padded)
        return padded.strip()


NOT = Cue("""
    not, no, non, never, cannot, cant, dont, wont, t, unable, without, except, nor, neither, impossible
    nicht, kein*, nie, ohne, außer, pas, jamais, aucun*, sans, sauf, nunca, sin, excepto, ningún*, não, sem
    nenhum*, mai, senza, niet, geen, nooit, inte, ej, ikke, nu, değil, tidak, không, не, нет, ні, кроме
    ない, ません, 不, 没, 沒, 无法, 無法, 않, 없, 못, 안 되, 불가
""")
# Clauses that explain a question or reassure the student, and so say nothing of its direction.
_ASIDE = Cue("""
    blank, empty, unticked, unchecked, skip, otherwise, guarantee*, promis*, confidential*, shared, told, tell
    will try, do my best, do our best, required, optional, yourself, more than, sure, know yet, matter, worry
    leer, garant*, vertraulich, vide, blanco, vacío, branco, vuoto, leeg, пустым
""")
_CLAUSE = re.compile(r"[.?!:;()\[\]—–。？！（）]|\s-\s|\b(?:i\.e|e\.g|but|so that|because)\b")
_NEUTRAL_TITLE = Cue("""
    availability, weekly availability, your availability, schedule, verfügbarkeit, disponibilité, disponibilités
    disponibilidad, disponibilidade, disponibilità, beschikbaarheid, teammate preferences, team preferences
    preferences, teammates, teammate requests
""")


def leaning(question: str, towards: Cue, away: Cue) -> bool | None:
    """Whether a question asks for what is wanted or what is not. None if it says neither, or both."""
    found = {}
    for clause in _CLAUSE.split(question[:LONGEST_TEXT]):
        if away.within(clause):
            found[clause] = NOT.within(away.removed_from(clause))
        elif towards.within(clause):
            found[clause] = not NOT.within(clause)
    for minor in (_ASIDE.within, _NEUTRAL_TITLE.equals):
        found = {clause: way for clause, way in found.items() if not minor(clause)} or found
    ways = set(found.values())
    return ways.pop() if len(ways) == 1 else None
