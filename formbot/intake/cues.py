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

    def starts(self, text: str) -> list[int]:
        """Where each phrase first occurs in the folded text."""
        padded = f" {words_of(text)} "
        return [padded.index(needle) for needle in self._needles if needle in padded]

    def removed_from(self, text: str) -> str:
        padded = f" {words_of(text)} "
        for needle in self._needles:
            padded = padded.replace(needle, " ")
        return padded.strip()


NOT = Cue("""
    not, no, non, never, cannot, cant, can t, dont, wont, n t, t, unable, without, except, nor, neither
    nicht, kein*, nie, ohne, außer, pas, jamais, aucun*, sans, sauf, nunca, sin, excepto, ningún*, não, sem
    nenhum*, senza, niet, geen, nooit, inte, ej, ikke, değil, tidak, không, не, нет, ні, кроме, ない, ません
    不, 没, 沒, 无法, 無法, 않, 없, 못, 안 되, 불가
""")
_IDLE_NOT = Cue("""
    no more than, not more than, no particular, no specific, or not, no need, no máximo
""")
_PORTUGUESE = Cue("você, quem, quais, horário*, gostaria, trabalh*, disponível")  # where "no" is "in the"
# Clauses that explain a question or reassure the student, and so say nothing of its direction.
_ASIDE = Cue("""
    blank, empty, unticked, unchecked, skip, otherwise, guarantee*, promis*, confidential*, shared, told
    tell, will try, do my best, do our best, required, optional, yourself, matter, worry, may not, might not
    leer, garant*, vertraulich, vide, blanco, vacío, branco, vuoto, leeg, пустым
""")
_CLAUSE = re.compile(
    r"[.?!:;()\[\]—–。？！（）]|\s-\s|\b(?:i\.e|e\.g|but|so that|because|due to|such as|wegen|à cause)\b"
)
_OR = re.compile(r"\b(?:or|oder|ou|eller)\b|/")
_NEUTRAL_TITLE = Cue("""
    availability, weekly availability, your availability, schedule, verfügbarkeit, disponibilité
    disponibilités, disponibilidad, disponibilidade, disponibilità, beschikbaarheid, teammate preferences
    team preferences, preferences, teammates, teammate requests
""")


def leaning(question: str, towards: Cue, away: Cue) -> bool | None:
    """Whether a question asks for what is wanted or what is not. None if it says neither, or both."""
    if _PORTUGUESE.within(question):
        question = re.sub(r"\bno\b", "", question, flags=re.I)
    found = {}
    for clause in _CLAUSE.split(question[:LONGEST_TEXT]):
        either, *rest = _OR.split(clause, maxsplit=1)
        for part in [clause] if NOT.within(either) or away.within(either) else [either, *rest]:
            if (way := _way(_IDLE_NOT.removed_from(part), towards, away)) is not None:
                found[part] = way
    for minor in (_ASIDE.within, _NEUTRAL_TITLE.equals):
        found = {clause: way for clause, way in found.items() if not minor(clause)} or found
    ways = set(found.values())
    return ways.pop() if len(ways) == 1 else None


def _way(clause: str, towards: Cue, away: Cue) -> bool | None:
    """A "not" turns the next cue or, if there is none, the one before it."""
    cues = sorted([(at, True) for at in towards.starts(clause)] + [(at, False) for at in away.starts(clause)])
    if not cues:
        return None
    # In scripts without spaces, a word for "unwanted" holds its own "not".
    nots = [at for at in NOT.starts(clause) if not (UNSPACED.search(clause) and away.within(clause))]
    if not nots:
        return all(way for _, way in cues)
    return not next((way for at, way in cues if at >= min(nots)), cues[-1][1])
