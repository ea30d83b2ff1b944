"""A small grammar of the sentence that asks for people, times or projects.

A sentence is spelt as a letter for each phrase: "Who would you prefer not to work with" is YWYLNG_.
What the patterns here do not cover is a doubt.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

# The entries under [grammar], which en.toml explains. A phrase in several takes the first. U is unknown.
LETTERS = (
    *(("turning", "X"), ("aside", "Z"), ("away", "A"), ("not", "N"), ("not_after", "P"), ("towards", "T")),
    *(("engaged", "E"), ("past", "H"), ("fact", "F"), ("liking", "L"), ("together", "G"), ("would", "W")),
    *(("because", "B"), ("if", "I"), ("but", "V"), ("and", "&"), ("pause", ","), ("beside", "R")),
    *(("setting", "S"), ("determiner", "D"), ("opening", "O"), ("to", "K"), ("you", "Y")),
)


class Unclear(StrEnum):
    BOTH_WAYS = "it can be read both ways"
    PAST = "it asks about the past, or about what is so"
    UNKNOWN = 'the word "{}" could turn its meaning'
    RETURNED = "it says to avoid them, while those named mostly name back"
    SILENT = "it does not say which way it runs"


@dataclass(frozen=True)
class Sense:
    way: bool | None = None  # how it leans: True for what is wanted
    doubt: Unclear | None = Unclear.SILENT
    is_firm: bool = False  # "Who do you want to work with?" is, and "Teammates" is not
    word: str = ""

    @property
    def sure(self) -> bool | None:
        return None if self.doubt else self.way


FOR, AGAINST = Sense(True, None, is_firm=True), Sense(False, None, is_firm=True)
BOTH_WAYS = Sense(None, Unclear.BOTH_WAYS, is_firm=True)
# A wish that is not yet complete, and so can still be turned: "would like to", but not "like to work with".
_OPEN = "[_G]*[_L]*"
_CLAUSES = (
    ("_*", Sense()),
    ("[_LGT]*T[_LGT]*|(?=.*L)(?=.*G)[_LG]*", FOR),  # "free", "like to work with"
    ("[_G]*", Sense(True, Unclear.SILENT)),  # "Partner 1", "When do you meet?"
    ("[_L]*", Sense(True, None)),  # "Preferences"
    ("[_E]*", Sense(False, None)),  # "Classes"
    (f"[_E]*{_OPEN}A[_LGE]*", AGAINST),  # "would like to avoid"
    (f"[_E]*{_OPEN}[NP]_*[LGT][_LGTE]*", AGAINST),  # "prefer not to work with"
    (f"{_OPEN}(?:L_?[NP]_*|N|P_?)", AGAINST),  # "times you cannot do", "Which days never?"
    ("[_LGT]*[LGT]_{0,3}P[_LG]*", AGAINST),  # "like to work with least"
)


def _of_clause(letters: str) -> Sense:
    # "Who did you like?" and "Whom do you know?" ask for no wish, but "Whom would you keep?" does.
    if ("H" in letters and "W" not in letters) or (re.search("[FH]", letters) and not {*letters} & {*"LAT"}):
        return Sense(None, Unclear.PAST, is_firm="H" in letters)
    if re.search("[AR][^S]*E", letters):  # "avoid" or "between your classes", unlike "clash with" them
        return BOTH_WAYS
    cues = re.sub("[^XANPTELG]", "_", re.sub("NS$", "NG", letters))  # "not with"
    # "No conflicts" means free, but "can't avoid" does not.
    cues = re.sub("(?<!L)(?<!L_)[NP]_{0,3}[AE]+|^_*[AE]_{0,2}P", "T", cues)
    return next((sense for pattern, sense in _CLAUSES if re.fullmatch(pattern, cues)), BOTH_WAYS)


def agreed(senses: Iterable[Sense]) -> Sense:
    said = [sense for sense in senses if sense != Sense()]
    if any(sense.is_firm for sense in said):  # "you have worked with, and would like to again"
        said = [sense for sense in said if sense.is_firm or sense.doubt is not Unclear.PAST]
    if doubtful := [sense for sense in said if sense.way is None]:
        return doubtful[0]
    firmest = max(said, key=lambda sense: (sense.is_firm, not sense.doubt), default=Sense())
    return firmest if len({sense.way for sense in said}) < 2 else BOTH_WAYS


def sense_of(letters: str) -> Sense:
    """Both sides of an "and" or "or" must agree. Beside a wish, "For meetings," says nothing."""
    letters = re.sub("(?<=[LGT])([^V]*)V[^LGTANP]*$", r"\1X", letters)  # "happy with anyone but"
    letters = re.sub("(N[^&,]+)&(?=[_K]*G|[LT])", r"\1_", letters)  # "not paired or grouped with"
    sides = [re.split("[,VI]", side) for side in letters.split("&")]
    wishes = [[clause for clause in side if re.search("[XANPTELH]", clause)] or side for side in sides]
    return agreed(agreed(map(_of_clause, clauses)) for clauses in wishes)


def could_turn(before: str, after: str, way: bool | None) -> bool:
    """Whether an unknown word between these letters could turn a sentence that seems to run that way."""
    lead, _, rest = (before + after).partition(",")
    leads_in = len(before) <= len(lead) and not re.search("[LTANPE]", lead) and re.search("[YD]", rest)
    if leads_in and sense_of(rest) in (FOR, AGAINST):
        return False  # "Thinking ahead, when are you free?"
    if re.search("SDU?$", before) and re.match("U?_", after):
        return False  # "for the robotics class"
    if way is False and re.search("D[_U]{0,2}$", before):
        is_subject = not re.search("[NPA]", before) and re.match("U?[YS].*[NPA]", after)
        if is_subject or ("A" in before and sense_of(before) == AGAINST):
            return False  # "a labmate you dislike", "uneasy sharing a bench"
    # Once it is all said, more words only add to it: "busy with rowing", "free to rehearse".
    ends = re.finditer(
        "[S&,]" if way is False else "(?:S|(?<=T))(?=D[_UG]{0,2}$)|(?:(?<=T)|(?<=T[Y_]))[KS](?=[_U]{0,2}$)",
        before,
    )
    said = [sense_of(before[: end.start()]) for end in ends]
    return not any(sense == FOR if way else sense.sure is False and way is False for sense in said)
