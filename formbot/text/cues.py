"""Finding words in a question or an answer."""

import re
from functools import cached_property, lru_cache

from formbot.model.words import fold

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
    def needles(self) -> tuple[str, ...]:
        def edge(phrase: str, end: str) -> str:
            return "" if end == "*" or UNSPACED.search(fold(phrase)) else " "

        needles = (edge(p, p[0]) + fold(p) + edge(p, p[-1]) for p in self.phrases)
        return tuple(sorted(needles, key=len, reverse=True))

    @cached_property
    def _whole(self) -> frozenset[str]:
        return frozenset(needle.strip() for needle in self.needles)

    def within(self, text: str) -> bool:
        return _holds(self, text)

    def equals(self, text: str) -> bool:
        return len(text) < 60 and fold(text) in self._whole

    def starts(self, text: str) -> list[int]:
        """Where each phrase first occurs in the folded text."""
        padded = f" {words_of(text)} "
        return [padded.index(needle) for needle in self.needles if needle in padded]

    def removed_from(self, text: str) -> str:
        padded = f" {words_of(text)} "
        for needle in self.needles:
            padded = padded.replace(needle, " ")
        return padded.strip()


@lru_cache(maxsize=1 << 16)
def _holds(cue: Cue, text: str) -> bool:
    return any(map(f" {words_of(text)} ".__contains__, cue.needles))
