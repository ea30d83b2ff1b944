"""Whom students ask to work with, or to avoid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from formbot.model.classroom import Student, Use
from formbot.model.errors import Finding, Severity
from formbot.model.words import counted, listed
from formbot.people.names import Directory, Match, described, is_placeholder
from formbot.text import vocabulary
from formbot.text.columns import Column, Respondents, shorten
from formbot.text.direction import PEOPLE

LONGEST_LIST = 2000  # characters
_AND = "|".join(vocabulary.BETWEEN_NAMES.phrases)
_SEPARATOR = re.compile(rf"[,;\n/&|，、；]|\s(?:{_AND}|\+)\s|(?<!\S)\d[.)]\s")
_BUT = vocabulary.NOT | vocabulary.BUT
_NO_ONE_ELSE = vocabulary.YES | vocabulary.NO_ONE_ELSE
Cases = list[tuple[str, str]]  # each with its cell


@dataclass(frozen=True)
class Requests:
    wants: tuple[tuple[int, int], ...]
    avoids: tuple[tuple[int, int], ...]
    findings: list[Finding]


def names_in(cell: str) -> list[str]:
    return [text for piece in _SEPARATOR.split(cell[:LONGEST_LIST]) if (text := piece.strip(" .!*•-"))]


def read_requests(
    columns: Sequence[tuple[Column, Use]],
    who: Respondents,
    students: Sequence[Student],
    absent: Sequence[Student],
) -> Requests:
    everyone = [*students, *absent]
    directory = Directory(everyone if columns else ())
    pairs: dict[Use, dict[tuple[int, int], str]] = {Use.WANTS: {}, Use.AVOIDS: {}}
    doubtful: dict[Use, Cases] = {Use.WANTS: [], Use.AVOIDS: []}
    guessed: Cases = []
    for column, use in columns:
        cells = who.cells(column)
        named = {cell: list(_named(cell, directory, use)) for cell in set(cells) if cell}
        for asker, cell in enumerate(cells):
            for text, match in named.get(cell, ()):
                place, quoted = who.place(asker, column), f'"{shorten(text)}"'
                others = [index for index in match.candidates if index != asker]
                # Of two namesakes, one who gives the name means the other.
                index = others[0] if match.exact and len(others) == 1 else match.index
                if index is None:
                    maybe = " or ".join(described(everyone[other]) for other in others[:3])
                    doubtful[use].append((place, f"{quoted} (perhaps {maybe})" if maybe else quoted))
                elif index != asker and index < len(students):
                    pairs[use].setdefault((asker, index), place)
                    if not match.exact:
                        guessed.append((place, f"{quoted} as {students[index].shown}"))
    wants, avoids = pairs[Use.WANTS], pairs[Use.AVOIDS]
    both = [(wants.pop(pair), students[pair[1]].shown) for pair in avoids if pair in wants]
    remedy = "Type the classmate's ID in the response, or add a rule."
    findings = [
        *_grouped(doubtful[Use.AVOIDS], "It is unclear whom to avoid", remedy, "Not acted on."),
        *_grouped(doubtful[Use.WANTS], "It is unclear who is wanted", remedy, "Not acted on."),
        *_grouped(both, "A classmate is both wanted and avoided", "", "Kept them apart."),
        *_grouped(
            guessed, "A name is partial or misspelt", "", "Acted on the one close match.", Severity.NOTE
        ),
    ]
    return Requests(
        tuple(sorted(wants, key=lambda pair: pair[0])),
        tuple(sorted(avoids, key=lambda pair: pair[0])),
        findings,
    )


def _grouped(
    cases: Cases, problem: str, remedy: str, done: str, severity: Severity = Severity.CHECK
) -> list[Finding]:
    if not cases:
        return []
    examples = listed([f"{text} in {place.rpartition('!')[2]}" for place, text in cases], 30)
    return [
        Finding(
            cases[0][0], f"{problem} in {counted(len(cases), 'request')}: {examples}.", remedy, done, severity
        )
    ]


def _named(cell: str, directory: Directory, use: Use) -> Iterator[tuple[str, Match]]:
    """Each name in an answer, with whom it means."""
    if "@" not in cell and (whole := directory.find_exactly(cell)):
        yield cell, whole
        return
    pieces = [] if is_placeholder(cell) else names_in(cell)
    turned = False  # "anyone but Ann" must not become a request for Ann
    while pieces:
        piece = pieces.pop(0)
        if len(handles := piece.split()) > 1 and all(map(directory.is_handle, handles)):
            piece, pieces = handles[0], handles[1:] + pieces
        match = directory.find(piece)
        if not match.exact and pieces and (both := _last_and_first(piece, pieces[0], directory)):
            piece, match = f"{piece}, {pieces.pop(0)}", both
        is_one_name = match.exact and piece.count("@") < 2
        if not is_one_name and (is_placeholder(piece) or _NO_ONE_ELSE.equals(piece)):
            continue
        found = [(piece, match)]
        if not is_one_name and (match.index is None or piece.count("@") > 1):
            found = list(_within_sentence(piece, directory)) or found
        turned |= use is Use.WANTS and _BUT.within(piece) and not _is_named(piece, directory)
        # Nor must "nobody, and I would love to work with Ann" become a request to avoid her.
        is_praise = use is Use.AVOIDS and _is_wish(piece, found)
        for text, match in found:
            if match.candidates or not (vocabulary.NOT.within(piece) or vocabulary.NOTHING.within(piece)):
                yield (piece, Match(None, False)) if turned or is_praise else (text, match)


def _is_wish(sentence: str, found: Sequence[tuple[str, Match]]) -> bool:
    for name, _ in found:  # who may be called Hope
        sentence = sentence.replace(name, "")
    return PEOPLE.towards.within(sentence) and PEOPLE.of(sentence) is True


def _is_capitalised(word: str) -> bool:
    return len(word) > 1 and word[0].isupper()


def _is_named(piece: str, directory: Directory) -> bool:
    """Whether a word such as "No" or "Sin" is part of the name itself."""
    return "@" not in piece and directory.find_exactly(piece) is not None


def _last_and_first(last: str, first: str, directory: Directory) -> Match | None:
    """The match for "Lee, Ann", unless that is two people."""
    if directory.find_exactly(first) or 1 not in (len(last.split()), len(first.split())):
        return None
    match = directory.find(f"{first} {last}")
    return match if match.exact or match.index is not None else None


def _within_sentence(text: str, directory: Directory) -> Iterator[tuple[str, Match]]:
    """Whole names, emails and ids among other words, or with nothing but spaces between them."""
    tokens = [token for word in text.split()[:60] if (token := word.strip('().:!?"<>'))]
    while tokens:
        for size in range(min(4, len(tokens)), 0, -1):
            window = " ".join(tokens[:size])
            could_be_a_word = size == 1 and len(window) < 4 and not (window.isupper() and len(window) > 1)
            if could_be_a_word or ("@" in window and size > 1):
                continue
            # Just two capitalised words may be a misspelt name.
            looks_like_a_name = size == len(list(takewhile(_is_capitalised, tokens))) == 2
            match = directory.find(window) if looks_like_a_name else directory.find_exactly(window)
            if match and (match.exact or match.index is not None):
                yield window, match
                break
        del tokens[:size]
