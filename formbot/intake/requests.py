"""Whom students ask to work with, or to avoid."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from formbot.errors import Finding, Severity
from formbot.intake import words
from formbot.intake.classroom import Student, Use
from formbot.intake.columns import Column, Guess, Respondents, counted, listed, shorten
from formbot.intake.cues import NOT, Cue, leaning
from formbot.intake.levels import level
from formbot.intake.names import Directory, Match, email_key, id_key, is_placeholder, name_key, name_words
from formbot.intake.options import has_fixed_options
from formbot.intake.scales import number_in

LONGEST_LIST = 2000  # characters
_SEPARATOR = re.compile(r"[,;\n/&|+，、；]|\s(?:and|or|und|oder|et|ou|y|e|en|och|og|и)\s|(?<!\S)\d[.)]\s")
_BUT = Cue("but, except, other than, rather than, instead of, avoid")
_PAST = Cue("worked, have you, did you, previous*, last term, last semester, already know, do you know")
_PLAINLY_TEAMMATES = Cue("""
    teammate*, team mate*, team member*, group member*, groupmate*, partner*, classmate*, anyone, anybody, someone
    who would, who do, whom, students you, people you, student you, person you
""")


def _pieces(cell: str) -> list[str]:
    return [text for piece in _SEPARATOR.split(cell[:LONGEST_LIST]) if (text := piece.strip(" .!*•-"))]


class RequestDetector:
    """Knows a request by its answers naming the class, or else by its wording."""

    def __init__(self, identity: Sequence[Column]) -> None:
        self._identity = identity
        self._known: set[str] = set()
        for answer in (answer for column in identity for answer in column.answers):
            self._known.update(
                name_words(answer) if " " in answer else (), [id_key(answer).partition("@")[0]]
            )

    def _names_someone(self, answer: str) -> bool:
        def is_known(piece: str) -> bool:
            parts = name_words(piece)
            hits = sum(part in self._known for part in parts)
            handle = (email_key(piece) or id_key(piece)).partition("@")[0]
            return handle in self._known or (hits > 0 and 2 * hits >= len(parts) + (len(parts) == 2))

        return any(map(is_known, _pieces(answer)))

    def guess(self, column: Column) -> Guess | None:
        header = column.header
        said = 1 - column.share(is_placeholder)
        named = column.share(lambda answer: not is_placeholder(answer) and self._names_someone(answer))
        about_people = words.TEAMMATE.within(header)
        way = leaning(header, words.WANT, words.AVOID)
        if column.share(lambda answer: number_in(answer) is not None and len(answer) < 5) > 0.5:
            # Small numbers are someone's id only if the question says so.
            by_answers = (
                about_people and named > 0.8 * said and len(column.answers) > min(10, column.answered / 2)
            )
        else:
            by_answers = named > 0 and named >= (0.25 if about_people else 0.6) * said
            by_answers &= about_people or not (words.PROJECT.within(header) or self._is_own(column))
            by_answers &= about_people or len(column.answers) >= min(6, column.answered / 2)
        is_choice = column.answered > 3 and has_fixed_options(
            {answer: n for answer, n in column.answers.items() if not is_placeholder(answer)}
        )
        is_free_text = not (is_choice and said > 0.3) and not column.share(
            lambda a: (
                not is_placeholder(a) and (number_in(a) is not None or level(a) is not None or len(a) > 60)
            )
        )
        asks_plainly = _PLAINLY_TEAMMATES.within(header) or (about_people and not column.answers)
        if not by_answers and not (
            asks_plainly
            and way is not None
            and is_free_text
            and not words.HABIT.within(
                words.WANT.removed_from(words.AVOID.removed_from(header)).replace("working", "")
            )
        ):
            return None
        if (
            way is None
            and not _PAST.within(header)
            and _PLAINLY_TEAMMATES.within(header)
            and len(header) < 25
        ):
            way = not NOT.within(header)  # "Partner", "Teammate 1"
        if way is None or (
            way and _PAST.within(header.split("?")[0]) and not Cue("again, would").within(header)
        ):
            doubt = f'Choose "{Use.WANTS}" or "{Use.AVOIDS}" under Use as.'
            return Guess(Use.IGNORE, "names classmates, but does not say whether they are wanted", doubt)
        return Guess(Use.WANTS if way else Use.AVOIDS)

    def _is_own(self, column: Column) -> bool:
        """Whether students mostly give their own name again, as for a nickname or an account."""
        rows = [row for row, cell in enumerate(column.cells) if cell][:50]
        own = [{word for c in self._identity for word in name_words(c.cells[row])} for row in rows]
        hits = sum(set(name_words(column.cells[row])) <= known for row, known in zip(rows, own, strict=True))
        return 2 * hits > len(rows)


@dataclass(frozen=True)
class Requests:
    wants: tuple[tuple[int, int], ...]
    avoids: tuple[tuple[int, int], ...]
    findings: list[Finding]


def read_requests(
    columns: Sequence[tuple[Column, Use]],
    who: Respondents,
    students: Sequence[Student],
    absent: Sequence[Student],
) -> Requests:
    everyone = [*students, *absent]
    directory = Directory(everyone if columns else ())
    pairs: dict[Use, dict[tuple[int, int], str]] = {Use.WANTS: {}, Use.AVOIDS: {}}
    guessed: list[tuple[str, str]] = []
    doubtful: dict[Use, list[tuple[str, str]]] = {Use.WANTS: [], Use.AVOIDS: []}
    for column, use in columns:
        cells = who.cells(column)
        named = {cell: list(_named(cell, directory, use)) for cell in set(cells) if cell}
        for asker, cell in enumerate(cells):
            for text, match in named.get(cell, ()):
                place = who.place(asker, column)
                options = [index for index in match.candidates if index != asker]
                quoted = f'"{shorten(text)}" ({place.rpartition("!")[2]})'
                # Of two namesakes, one who names the name means the other.
                index = options[0] if match.exact and len(options) == 1 else match.index
                if index is None:
                    maybe = " or ".join(
                        everyone[option].shown + _tell_apart(everyone, option, options)
                        for option in options[:3]
                    )
                    doubtful[use].append((place, f"{quoted}, perhaps {maybe}" if maybe else quoted))
                elif index != asker and index < len(students):
                    pairs[use].setdefault((asker, index), place)
                    if not match.exact:
                        guessed.append((place, f"{quoted} as {students[index].shown}"))
    both = [
        (place, students[pair[0]].shown)
        for pair, place in pairs[Use.WANTS].items()
        if pair in pairs[Use.AVOIDS]
    ]
    correct = "Type the classmate's ID in the response, or add a rule."
    findings = [
        *_grouped(doubtful[Use.AVOIDS], "Unclear whom to avoid, in {}", correct, "Not acted on."),
        *_grouped(doubtful[Use.WANTS], "Unclear who is wanted, in {}", correct, "Not acted on."),
        *_grouped(both, "The same classmate is both wanted and avoided, in {}", "", "Kept them apart."),
        *_grouped(guessed, "Matched a partial or misspelt name in {}", "", "Acted on.", Severity.NOTE),
    ]
    wants = sorted((pair for pair in pairs[Use.WANTS] if pair not in pairs[Use.AVOIDS]), key=lambda p: p[0])
    return Requests(tuple(wants), tuple(sorted(pairs[Use.AVOIDS])), findings)


def _tell_apart(everyone: Sequence[Student], option: int, options: Sequence[int]) -> str:
    namesakes = sum(name_key(everyone[other].name) == name_key(everyone[option].name) for other in options)
    return f" ({everyone[option].label})" if namesakes > 1 and everyone[option].name else ""


def _grouped(
    cases: list[tuple[str, str]], problem: str, remedy: str, done: str, severity: Severity = Severity.CHECK
) -> list[Finding]:
    if not cases:
        return []
    text = f"{problem.format(counted(len(cases), 'request'))}: {listed([text for _, text in cases], 30)}."
    return [Finding(cases[0][0], text, remedy, done, severity)]


def _named(cell: str, directory: Directory, use: Use) -> Iterator[tuple[str, Match]]:
    """Each name in an answer, with whom it means."""
    if len(cell.split()) < 5 and cell.count("@") < 2 and (whole := directory.find_exactly(cell)):
        if "@" not in cell or len(_pieces(cell)) == 1:
            yield cell, whole
            return
    if is_placeholder(cell):
        return
    pieces = _pieces(cell)
    # "Anyone but Ann" must not become a request for Ann.
    negated = False
    while pieces:
        piece = pieces.pop(0)
        exact = directory.find_exactly(piece) if piece.count("@") < 2 else None
        if not exact and pieces and not directory.find_exactly(pieces[0]):
            joined = f"{piece}, {pieces[0]}"  # "Lee, Ann"
            is_one_name = 1 in (len(piece.split()), len(pieces[0].split()))
            if is_one_name and not negated and (match := directory.find(joined)).index is not None:
                pieces.pop(0)
                yield joined, match
                continue
        if not exact and is_placeholder(piece):
            continue
        plain_name = exact is not None and "@" not in piece
        turned = not plain_name and use is Use.WANTS and (NOT.within(piece) or _BUT.within(piece))
        match = exact or directory.find(piece)
        found = [(piece, match)]
        if match.index is None and not match.exact:
            found = list(_within_sentence(piece, directory)) or found
        negated |= turned and (match.index is None or match.exact)
        for text, match in found:
            if match.candidates or not (NOT.within(piece) or words.NOTHING.within(piece)):
                yield (piece, Match(None, False)) if negated else (text, match)


def _within_sentence(text: str, directory: Directory) -> Iterator[tuple[str, Match]]:
    """Whole names, emails and ids among other words, or with nothing but spaces between them."""
    tokens = [token for word in text.split()[:60] if (token := word.strip('().:!?"<>'))]
    start = 0
    while start < len(tokens):
        for size in (1,) if any("@" in token for token in tokens[start : start + 1]) else (4, 3, 2, 1):
            window = " ".join(tokens[start : start + size])
            could_be_a_word = size == 1 and len(window) < 4 and not window.isupper()
            if ("@" in window and size > 1) or could_be_a_word or start + size > len(tokens):
                continue
            if match := directory.find_exactly(window):
                yield window, match
                start += size - 1
                break
        start += 1
