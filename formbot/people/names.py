"""Finding the student whom some text means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nicknames import NickNamer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from formbot.model.classroom import Student
from formbot.model.words import fold, plain
from formbot.text import vocabulary
from formbot.text.cues import UNSPACED
from formbot.text.table import EMAIL

CANDIDATES = 3
FULL_SEARCH = 1000  # in larger classes, a misspelt name must have one of its words right
LONGEST = 200
LONGEST_LIST = 2000  # characters
_AND = "|".join(vocabulary.BETWEEN_NAMES.phrases)
_SEPARATOR = re.compile(rf"[,;\n/&|，、；]|\s(?:{_AND}|\+)\s|(?<!\S)\d[.)]\s")
_NICKNAMES = NickNamer()


@dataclass(frozen=True)
class Match:
    """`index` is None when the text is unknown or ambiguous; `exact` then tells which."""

    index: int | None
    exact: bool
    candidates: tuple[int, ...] = ()


def is_placeholder(text: str) -> bool:
    """Whether text stands in for an identifier: "N/A", "none", "?" or "0000"."""
    if text == "Nan" or (len(text) == 2 and text.isupper() and text != "NA"):  # a name, or initials: "NO"
        return False
    bare = fold(text)
    return not bare.strip("0x ") or vocabulary.NO_ANSWER.equals(text) or vocabulary.NOTHING.equals(text)


def email_key(text: str) -> str:
    text = text[:LONGEST].casefold()
    found = EMAIL.search(re.sub(r" ?@ ?", "@", text))
    return found[0].strip("'") if found else ""


def id_key(text: str) -> str:
    """Spreadsheets add ".0" to a number, and people add spaces, dashes and "#"."""
    key = "".join(plain(text).split()).lstrip("#'").removesuffix(".0")
    return digits if (digits := key.replace("-", "")).isdigit() and len(digits) > 5 else key


def name_words(text: str) -> list[str]:
    text = fold(re.sub("['’]", "", text[:LONGEST]))
    return [text.replace(" ", "")] if UNSPACED.search(text) else text.split()


def name_key(text: str) -> str:
    return " ".join(sorted(name_words(text)))


def names_in(cell: str) -> list[str]:
    return [text for piece in _SEPARATOR.split(cell[:LONGEST_LIST]) if (text := piece.strip(" .!*•-"))]


def other_forms(word: str) -> set[str]:
    """What a given name is short for, and what is short for it."""
    return _NICKNAMES.canonicals_of(word) | _NICKNAMES.nicknames_of(word)


def is_same_name(one: str, other: str) -> bool:
    """Whether two name keys can be one person's. Bob Lee may be Robert Lee, but Ana Lee is not Ben Lee."""
    ours, theirs = set(one.split()), set(other.split())
    fewer, more = sorted((ours - theirs, theirs - ours), key=len)
    is_joined = len(fewer) != len(more) and sorted("".join(fewer)) == sorted("".join(more))  # "Xiao Ming"
    return is_joined or all(any(_is_same_word(word, each) for each in more) for word in fewer)


def _is_same_word(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if long.startswith(short) and (len(short) == 1 or 3 <= len(short) <= len(long) - 2):
        return True
    # One letter tells Dan from Don and, at the end, Maria from Mario.
    if short[:-1] == long[: len(short) - 1] and len(long) - len(short) < 2:
        return len(short) < len(long) and long[-1] not in "aeo"
    is_slip = OSA.distance(one, other) == 1 and (len(long) > 4 or sorted(one) == sorted(other))
    return is_slip or other in other_forms(one)


def described(student: Student) -> str:
    """The name, with the label that tells namesakes apart."""
    return student.label if student.name in student.label else f"{student.name} ({student.label})"


class Directory:
    def __init__(self, students: Sequence[Student], *, by_serial: bool = False) -> None:
        """`by_serial` is for rules, which may be from when Teams showed an export's own number as the ID."""
        self._labels = {student.label: index for index, student in enumerate(students)}
        self._serials = {
            alias: index for index, s in enumerate(students) for alias in s.response_aliases if by_serial
        }
        self._handles: defaultdict[str, set[int]] = defaultdict(set)
        self._loose_handles: defaultdict[str, set[int]] = defaultdict(set)
        self._names: defaultdict[str, set[int]] = defaultdict(set)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._words = [name_words(student.name) for student in students]
        self._given = ["".join(name_words(s.name.rpartition(",")[2])[:1]) for s in students]
        self._addresses = [email_key(student.email) or id_key(student.id) for student in students]
        self._found: dict[str, Match] = {}
        for index, student in enumerate(students):
            aliases = [alias.partition(":") for alias in student.aliases]
            handles = {value for kind, _, value in aliases if kind in ("email", "id")}
            handles |= {email_key(student.email), id_key(student.id)}
            if student.label != student.name:
                handles.add(id_key(student.label))
            for handle in handles - {""}:
                self._handles[handle].add(index)
                self._loose_handles[loose_key(handle)].add(index)
            names = {value for kind, _, value in aliases if kind == "name"}
            for name in (names | {" ".join(sorted(self._words[index]))}) - {""}:
                self._names[name].add(index)
            for word in self._words[index] or re.findall(r"[^\W\d_]{3,}", self._mailbox(index)):
                self._by_word[word].add(index)

    def find(self, text: str) -> Match:
        """By label, id, email or name. Only names may be misspelt: an id one digit off is someone else's."""
        if text not in self._found:
            self._found[text] = self.find_exactly(text) or self._guess(text.strip()[:LONGEST])
        return self._found[text]

    def find_exactly(self, text: str) -> Match | None:
        text = text.strip()
        if len(text) > LONGEST:
            return None
        if text in self._labels:
            return _match([self._labels[text]], exact=True)
        found = self._handles.get(id_key(text)) or self._handles.get(email_key(text))
        found = found or self._names.get(name_key(text))
        if not found and (serial := f"id:{id_key(text)}") in self._serials:
            found = {self._serials[serial]}
        return _match(found, exact=True) if found else None

    def is_in_a_name(self, word: str) -> bool:
        return any(part in self._by_word for part in name_words(word))

    def is_handle(self, text: str) -> bool:
        """Whether the text is an id, an email or the start of one, and no part of a name."""
        return loose_key(email_key(text) or id_key(text)) in self._loose_handles and (
            fold(text) not in self._by_word
        )

    def _mailbox(self, index: int) -> str:
        return self._addresses[index].partition("@")[0]

    def _guess(self, text: str) -> Match:
        handle = email_key(text) or id_key(text)
        if found := self._loose_handles.get(loose_key(handle)):
            return _match(found, exact=False)
        typed = name_words(text)
        if "@" in text or not typed or any(map(str.isdigit, text)):
            return Match(None, False, self._similar_handles(handle))
        pool = set().union(*(self._by_word.get(word, ()) for word in typed if len(word) > 1))
        if partial := {index for index in pool if _is_part_of(typed, self._words_of(index))}:
            return _match(partial, exact=False)
        if familiar := self._by_short_name(typed):
            return _match(familiar, exact=False)
        if len(self._words) <= FULL_SEARCH:
            pool = set(range(len(self._words)))
        return self._misspelt(typed, sorted(pool))

    def _by_short_name(self, typed: list[str]) -> set[int]:
        """Nick Rossi for Nicholas Rossi, or the other way round."""
        found = set()
        for at, word in enumerate(typed[:4]):
            forms = other_forms(word) if typed[1:] else _NICKNAMES.canonicals_of(word)
            for form in forms & self._by_word.keys():
                spelt = [*typed[:at], form, *typed[at + 1 :]]
                # A lone short name stands for a given name, and not for a surname such as Thomas.
                holders = (n for n in self._by_word[form] if typed[1:] or self._given[n] == form)
                found |= {index for index in holders if _is_part_of(spelt, self._words_of(index))}
        return found

    def _words_of(self, index: int) -> list[str]:
        return self._words[index] or re.findall(r"[^\W\d_]+", self._mailbox(index))

    def _misspelt(self, typed: list[str], pool: list[int]) -> Match:
        forms = {}
        for index in pool:
            name = self._words_of(index)
            orders = (name, name[-1:] + name[:-1], name[1:] + name[:1], name[:1] + name[1:][-1:])
            for n, form in enumerate(orders):
                forms[index, n] = "".join(form)
        text = "".join(typed)
        near = process.extract(text, forms, scorer=OSA.distance, score_cutoff=len(text) * 2 // 5, limit=16)
        distances: dict[int, float] = {}
        for _, distance, (index, _) in near:
            distances.setdefault(index, distance)
        best, runner_up, *_ = (*distances.values(), LONGEST, LONGEST)
        allowed = 2 if len(text) >= 12 else 1 if len(text) >= 6 else 0
        likeliest = tuple(distances)[:CANDIDATES]
        if best <= allowed and runner_up > best + (best > 0):
            return Match(likeliest[0], False, likeliest[:1])
        sharing = sorted(self._by_word.get(typed[-1], ())) if len(typed) <= 3 else []
        return Match(None, False, likeliest or tuple(sharing[:CANDIDATES]))

    def _similar_handles(self, handle: str) -> tuple[int, ...]:
        if len(handle) < 5 or len(self._addresses) > FULL_SEARCH:
            return ()
        near = process.extract(handle, self._addresses, scorer=OSA.distance, score_cutoff=2, limit=CANDIDATES)
        return tuple(index for _, _, index in near)


def loose_key(handle: str) -> str:
    """An id without the zeros that spreadsheets drop or the commas they add; an email without its domain."""
    if re.fullmatch(r"\d{1,3}(?:[,.]\d{3})+", handle):
        return re.sub(r"\D", "", handle).lstrip("0")
    return handle.partition("@")[0].lstrip("0") or handle


def _is_part_of(typed: list[str], name: list[str]) -> bool:
    """Whether one is the other short of some words, or with an initial for a word."""
    if len(name) > 1 and len(typed) == len(name) + 1 and (typed[0], typed[-1]) == (name[0], name[-1]):
        return True
    rest = [word for word in name if word not in typed]
    return all(word in name or (len(word) == 1 and any(r[0] == word for r in rest)) for word in typed)


def _match(found: Iterable[int], *, exact: bool) -> Match:
    indices = tuple(sorted(found))
    return Match(indices[0] if len(indices) == 1 else None, exact, indices[: 2 * CANDIDATES])
