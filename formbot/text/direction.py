"""Which way a question runs: free or busy, with or without. A wrong guess would do the opposite."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from formbot.model.classroom import Use
from formbot.text import vocabulary
from formbot.text.columns import Guess
from formbot.text.cues import LONGEST_TEXT, Cue, Lexicon
from formbot.text.grammar import BOTH_WAYS, FOR, LETTERS, Sense, Unclear, agreed, could_turn, sense_of

_BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
_SENTENCE_END = re.compile(r"[.?!:;()\[\]—–。？！：|]|\s[-/]+\s|\bso (?!that|we |I |far|long)")
_APART = re.compile("O.*(?:[GS].*A|A.*G)")
_MARKS = {",": ["pause"], "，": ["pause"], "、": ["pause"], "/": ["and"], "&": ["and"]}


@dataclass(frozen=True, eq=False)
class _Passage:
    """A sentence, or a piece of one."""

    role: str  # "main", "brackets", "background" (a leading "If ...," or "We ...") or "aside"
    letters: str
    words: list[str]
    asks: bool

    @cached_property
    def sense(self) -> Sense:
        return BOTH_WAYS if self.is_option else sense_of(self.letters)

    @property
    def is_option(self) -> bool:
        """As in "Times you can (or cannot) meet"."""
        return self.role == "brackets" and bool(re.fullmatch("[NP]|&.*[LGTANP].*", self.letters))

    @property
    def is_title(self) -> bool:
        """As in "Conflicts: tick all that apply", and not "Scheduling is hard!"."""
        is_short = len(self.letters) < 6 and not {"is", "are"} & {*self.words}
        return bool(re.search("[AE]", self.letters)) and (is_short or "Y" in self.letters)

    def unknown(self, way: bool | None) -> Iterator[str]:
        for at, letter in enumerate(self.letters):
            if letter == "U" and could_turn(self.letters[:at], self.letters[at + 1 :], way):
                yield self.words[at]


class Direction:
    """Reads questions on one subject, whose words are under its heading and under [grammar]."""

    def __init__(self, subject: str) -> None:
        languages = vocabulary.languages_with("grammar")
        self._lexicons = [Lexicon(vocabulary.table("grammar", subject, language=each)) for each in languages]
        self.words = vocabulary.table("grammar", subject)

    @cached_property
    def towards(self) -> Cue:
        return self.words["liking"] | self.words["together"] | self.words["towards"]

    def of(self, text: str) -> bool | None:
        """How a text leans, whatever its unknown words."""
        return self.read(text).way

    def read(self, text: str) -> Sense:
        text = re.sub(r"(?<=\w)\(\w{1,2}\)|(?<=\w)[:*/·]in(?:nen)?\b", "", text[:LONGEST_TEXT])  # "name(s)"
        text = re.sub(r"\b([a-z])\.([a-z])\b\.?", r"\1\2", text, flags=re.I)  # "e.g."
        pieces = [("main", _BRACKETS.sub(" ", text)), *(("brackets", t) for t in _BRACKETS.findall(text))]
        sentences = [(role, sentence) for role, piece in pieces for sentence in _SENTENCE_END.split(piece)]
        return _of_parts([part for role, sentence in sentences for part in self._parts(role, sentence)])

    def _parts(self, role: str, sentence: str) -> Iterator[_Passage]:
        """In the language that knows most of its words."""
        lexicons = self._lexicons[:1] if vocabulary.ENGLISH.within(sentence) else self._lexicons
        letters, words = _spelt(lexicons[0], sentence)
        for lexicon in (each for each in lexicons[1:] if "U" in letters):
            letters, words = min((letters, words), _spelt(lexicon, sentence), key=lambda s: s[0].count("U"))
        roles = [role] * len(letters)
        if opening := re.match("[OIB][^,V]*", letters):
            roles[: opening.end()] = ["background"] * opening.end()
        # An instruction or a reassurance runs to the next comma, and a reason or "If ..., we" to the end.
        for found in re.finditer("^I[^,]*,(?:O|[^,&]*Z).*|[^,&V]*Z[^,V]*|(?<=.)B.*", letters):
            roles[found.start() : found.end()] = ["aside"] * len(found[0])
        for each in dict.fromkeys(roles):
            kept = [at for at, its_role in enumerate(roles) if its_role == each]
            its_letters, its_words = "".join(letters[at] for at in kept), [words[at] for at in kept]
            yield _Passage(each, its_letters, its_words, vocabulary.ASKING.within(" ".join(its_words)))


def _spelt(lexicon: Lexicon, sentence: str) -> tuple[str, list[str]]:
    pieces = re.split("([,，、/&])", sentence)
    phrases = [
        p for piece in pieces for p in ([(piece, _MARKS[piece])] if piece in _MARKS else lexicon.read(piece))
    ]
    letters = (
        next(
            (letter for kind, letter in LETTERS if kind in kinds), "_" if kinds or not word.isalpha() else "U"
        )
        for word, kinds in phrases
    )
    return "".join(letters), [word for word, _ in phrases]


def _of_parts(parts: list[_Passage]) -> Sense:
    """A firm question decides. Anything less must be borne out by all the rest."""
    main, said = [p for p in parts if p.role == "main"], [p for p in parts if p.role != "aside"]
    asking = [part for part in main if part.asks and part.sense.is_firm]
    deciding = (
        asking
        or [part for part in main if part.sense.is_firm]
        or [part for part in main if part.sense != Sense()]
        or [part for part in said if part.asks or part.sense.way or re.match("I.*A", part.letters)]
    )
    sense = agreed(part.sense for part in deciding)
    # Beside a firm question, only a statement such as "They will be placed in other teams" counts.
    others = [p for p in parts if p.role in ("main", "brackets") or not asking or _APART.match(p.letters)]
    if any(_opposes(p, sense.way, deciding, is_asked=bool(asking)) for p in others if p not in deciding):
        return BOTH_WAYS
    if not sense.is_firm and any(part.sense.doubt is Unclear.PAST for part in said):
        return Sense(None, Unclear.PAST)
    if sense.way is False:  # "Conflicts: tick what survives"
        turning = [part for part in main if part.asks and not asking]
    else:  # "Drop: which times would you pick to meet?" turns on its title
        turning = [part for part in main if part.asks or part is main[0]] if asking else said
    word = next((word for part in (*deciding, *turning) for word in part.unknown(sense.way)), "")
    is_unread = word and sense.doubt in (None, Unclear.SILENT)
    return replace(sense, doubt=Unclear.UNKNOWN, word=word) if is_unread else sense


def _opposes(part: _Passage, way: bool | None, deciding: list[_Passage], *, is_asked: bool) -> bool:
    letters, sense = part.letters, part.sense
    if part.role == "aside":
        return way is not False and bool(re.search("[AENPT]" if part.asks else "[AE]", letters))
    if way is not False:
        is_negative = re.search("[AX]|[NP].*[LGT]|^I?[NP]$", letters) or (sense.way is False and part.asks)
        return sense != FOR and bool(is_negative)
    if part.role != "main":
        return part.is_option or (sense == FOR and not is_asked)
    if sense == FOR or "X" in letters:
        return True
    # "Availability: when are you busy?" is plain. "Rooms are busy, so tick your slots" is not.
    is_title = any(each.role != "main" or each.is_title for each in deciding)
    return not is_asked and bool(sense.way or (part.asks and not is_title))


def asking(what: str, sense: Sense, *choices: Use) -> Guess:
    """The open question that a doubt leaves."""
    return Guess(Use.IGNORE, f"{what}, but {(sense.doubt or '').format(sense.word)}", choices=choices)


PEOPLE, TIMES, PROJECTS = Direction("people"), Direction("times"), Direction("projects")
WANT, AVOID = PEOPLE.towards, PEOPLE.words["away"]
