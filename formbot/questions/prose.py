"""Requests in sentences: "Please put me with Ann". One is acted on only if it is wholly understood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from formbot.model.words import fold
from formbot.people.names import Directory, Match, email_key, name_words
from formbot.text import vocabulary

LONGEST = 1000  # characters
MOST_WORDS = 4  # in a name
_WORDS = vocabulary.table("prose")
_KINDS = {
    fold(word): kind
    for kind in ("filler", "placing", "oneself", "link", "same", "like", "together", "apart", "negative")
    for word in _WORDS[kind].phrases
}
_CONTRAST = "|".join(_WORDS["contrast"].phrases)
_REASON = "|".join(_WORDS["reason"].phrases)
_OPENER = "|".join(_WORDS["opener"].phrases).replace("'", "['’]?")
_CLAUSE = re.compile(
    rf"(?<!\b[A-Z])\.(?!\w)|[!?;\n()]|\s[-–—]\s|\b(?:{_REASON})\b|(?=\b(?:{_CONTRAST})\b)"
    rf"|(?:,|\band\b)(?=\s*(?:{_OPENER})\b)",
    re.I,
)


@dataclass(frozen=True)
class Mention:
    text: str
    match: Match
    wanted: bool | None  # None if the sentence does not plainly say


@dataclass(frozen=True)
class _Token:
    kind: str  # a kind of word, "name" or "unknown"
    text: str
    match: Match | None = None


def read_prose(cell: str, directory: Directory, *, about_teammates: bool) -> list[Mention]:
    """Whom an answer names. Unless it is `about_teammates`, "work with Ruby" may mean the language."""
    mentions: list[Mention] = []
    for clause in filter(fold, _CLAUSE.split(cell[:LONGEST])):
        is_contrast = _WORDS["contrast"].equals(clause.split()[0])
        tokens = list(_tokens(clause.split()[is_contrast:], directory))
        kinds = [token.kind for token in tokens]
        if "name" not in kinds:
            # "I can work with Ann, but would rather not", and "With Ann? Never."
            if is_contrast or ("negative" in kinds and kinds.count("unknown") < 2):
                mentions = [Mention(each.text, each.match, None) for each in mentions]
            continue
        wanted = _direction(kinds)
        if {*kinds} - {"filler"} == {"negative", "name"} and mentions and mentions[-1].wanted:
            wanted = False if kinds.count("negative") == 1 else None  # "With Ann, not Bob"
        if wanted and not (about_teammates or {"oneself", "placing"} & {*kinds}):
            wanted = None  # "Working with Ann" may be what went wrong
        is_sure = about_teammates or "placing" in kinds
        for token in tokens:
            if token.match and (token.match.exact or wanted is not None):
                is_word = len(token.text.split()) == 1 and not email_key(token.text)
                mentions.append(Mention(token.text, token.match, wanted if is_sure or not is_word else None))
    return mentions


def _direction(kinds: list[str]) -> bool | None:
    turns = kinds.count("negative") + kinds.count("apart")
    like = "link" if "same" in kinds else "unknown"  # "in the same team as Ann"
    meant = [like if kind == "like" else kind for kind in kinds if kind not in ("filler", "placing", "same")]
    first, last = meant.index("name"), len(meant) - 1 - meant[::-1].index("name")
    before, between, after = ({*part} for part in (meant[:first], meant[first:last], meant[last + 1 :]))
    if "unknown" in meant or turns > 1 or between - {"name", "link"}:
        return None
    # "Put me with Ann", "Keep me away from Ann", and "Ann and I would like to be together".
    follows = before & {"link", "apart"} and not after & {"negative", "apart", "link"}
    leads = "link" not in before | between and "oneself" in before | after and after & {"together", "apart"}
    return not turns if follows or leads else None


def _tokens(words: list[str], directory: Directory) -> Iterator[_Token]:
    words = [bare for word in words if (bare := word.strip('.,:"<>*“”&+/'))]
    found = []
    while words:
        token = _whole_name(words, directory) or _Token(
            _KINDS.get("".join(name_words(words[0])), "unknown"), words[0]
        )
        found.append(token)
        del words[: len(token.text.split())]
    for is_unknown, run in groupby(found, key=lambda token: token.kind == "unknown"):
        tokens = list(run)
        text = " ".join(token.text for token in tokens)
        is_capitalised = all(not token.text[0].islower() for token in tokens)
        # Part of a name, a short name or a slip is looked for only where it would complete a request.
        fits = (
            is_unknown
            and is_capitalised
            and len(tokens) <= 3
            and any(t.kind in ("link", "like", "apart", "together") for t in found)
        )
        match = directory.find(text) if fits else None
        yield from [_Token("name", text, match)] if match and match.candidates else tokens


def _whole_name(words: list[str], directory: Directory) -> _Token | None:
    if "@" in words[0] or any(map(str.isdigit, words[0])):
        windows = words[: len(words[0]) > 4]
    elif directory.is_in_a_name(words[0]):
        windows = [" ".join(words[:size]) for size in range(min(MOST_WORDS, len(words)), 1, -1)]
    else:
        return None
    found = ((text, directory.find_exactly(text)) for text in windows if " " not in text or "@" not in text)
    return next((_Token("name", text, match) for text, match in found if match), None)
