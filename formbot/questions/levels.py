"""Where a worded answer lies on its scale, from 0 to 1, with 0.5 as the middle."""

from functools import lru_cache

from formbot.text import vocabulary

# Phrases that do not mean what their words do.
_IDIOMS = ((vocabulary.NOT_BAD, 0.5), (vocabulary.QUITE_A_BIT, 0.65))


@lru_cache(maxsize=4096)
def level(answer: str) -> float | None:
    if vocabulary.YES.equals(answer) and not vocabulary.MIDDLE.equals(answer):
        return 1.0
    if vocabulary.NO.equals(answer):
        return 0.0
    if idiom := next((at for cue, at in _IDIOMS if cue.within(answer)), None):
        return idiom
    strongly, very, fairly = (
        cue.within(answer) for cue in (vocabulary.STRONGLY, vocabulary.VERY, vocabulary.FAIRLY)
    )
    somewhat = fairly or vocabulary.SOMEWHAT.within(answer)
    middle, much, negated = (
        vocabulary.MIDDLE.within(answer),
        vocabulary.MUCH.within(answer),
        vocabulary.NOT.within(answer),
    )
    if vocabulary.NONE.within(answer):
        return 0.0
    if vocabulary.LITTLE.within(answer):
        return 0.1 if very or strongly else 0.35 if middle or much else 0.3 if somewhat else 0.25
    if middle and not much:
        return 0.5
    if vocabulary.BOTTOM.within(answer):
        return 0.0
    if vocabulary.NEGATIVE.within(answer):
        return 0.0 if strongly or very else 0.375 if somewhat else 0.25
    if negated and any(cue.within(answer) for cue in (vocabulary.POSITIVE, vocabulary.MUCH, vocabulary.TOP)):
        return 0.0 if strongly else 0.3 if very or somewhat else 0.2
    if vocabulary.TOP.within(answer):
        return 1.0
    if vocabulary.SOME.within(answer):
        return 0.4
    if negated:
        return None
    if strongly or very:
        return 1.0 if strongly else 0.9
    if not (much or vocabulary.POSITIVE.within(answer)):
        return 0.55 if fairly else 0.5 if somewhat else None
    return 0.65 if fairly or middle else 0.6 if somewhat else 0.75 if much else 0.7
