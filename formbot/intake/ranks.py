"""Which questions ask about projects, and whether they rate or rank them."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from formbot.intake import words
from formbot.intake.classroom import Use
from formbot.intake.columns import Column, Guess, grids
from formbot.intake.cues import NOT, Cue, words_of
from formbot.intake.levels import level
from formbot.intake.options import has_fixed_options, pieces
from formbot.intake.scales import Scale, high_is_more, number_in, numbers_in
from formbot.intake.table import fold

_ORDINALS = tuple(
    Cue(names)
    for names in (
        """first, top, favourite, favorite, erst*, premi*, primer*, primeir*, prima, eerste, första*, pierwsz*
        birinci, pertama, перв*, 第一""",
        "second*, zweit*, deuxième, segund*, tweede, andra*, drug*, ikinci, kedua, втор*, 第二, backup",
        "third, dritt*, troisième, tercer*, terceir*, terz*, derde, tredje*, trzec*, üçüncü, ketiga, трет*, 第三",
        "fourth, viert*, quatrième, cuart*, quart*, vierde, fjärde*, czwart*, четверт*, 第四",
        "fifth, fünft*, cinquième, quint*, vijfde, femte*, piąt*, пят*, 第五",
        *("sixth", "seventh", "eighth", "ninth", "tenth"),
    )
)
_NUMBERED = re.compile(r"(?<![\d])(\d{1,3})(?!\d)")
_ORDINAL_END = re.compile(r"\d(?:st|nd|rd|th|er|ere|re|e|eme|o|a)\b")
# Things that get ranked or rated, and are not projects.
_OTHER_THINGS = (
    words.ROLE
    | words.SECTION
    | Cue("""
    skill*, experience*, proficien*, abilit*, familiar*, confiden*, comfort*, knowledge, expertise, competen*
    how well, how good, teammate*, team member*, partner*, language*, tool*, task*, aspect*, factor*, qualities
    important, importance, agree*, often, statement*, time, times, day, days, communicat*, method*, value*
    management, previous, past, *kenntnis*, *erfahrung*, niveau, habilidad*, nivel, conocimiento*, conhecimento*
    wichtig*, スキル, 経験
    """)
)
_CASUAL = words.TOPIC | Cue("interests")
_SELECTS = Cue("select, choose, pick, tick, check, which, welche*, quel*, qué, cuál*, qual*")
_UNWANTED = words.AVOID | NOT


def place_in(text: str, *, bare: bool = False) -> int | None:
    """The rank that "2nd choice", "Choice 2" or "Zweitwunsch" names. With `bare`, "2" will do."""
    folded = words_of(text)
    is_choice = words.CHOICE.within(text) or words.RANK.within(text)
    numbers = _NUMBERED.findall(folded)
    if len(numbers) == 1 and (is_choice or _ORDINAL_END.search(folded) or (bare and number_in(text))):
        return int(numbers[0]) or None
    if is_choice or (bare and len(folded.split()) <= 2):
        named = [rank for rank, cue in enumerate(_ORDINALS, 1) if cue.within(text)]
        return named[-1] if named else None
    return None


def rank_asked(column: Column) -> int | None:
    """The rank that a column asks for, if it is one of the "1st choice" kind."""
    if column.row:
        return place_in(column.row, bare=True) if len(column.row) < 40 else None
    parts = [part for part in re.split(r"[?(:.]\s|\s[-–—(]", column.header) if len(part) < 120]
    return next(filter(None, map(place_in, parts)), None)


def detect_wishes(
    columns: Sequence[Column], scales: Mapping[int, Scale], projects: Sequence[str], *, titled: bool
) -> dict[int, Guess]:
    """`titled` says that the sheet's first header mentions projects, as "Student \\ Project" does."""
    known = {fold(name) for name in projects}
    choices = [column for column in columns if _is_choice(column, known)]
    named = any(words.PROJECT.within(column.header) for column in choices)
    if len({rank_asked(column) for column in choices}) > 1 or named or (choices and known):
        return {column.index: Guess(Use.PROJECT_RANK, f"choice {rank_asked(column)}") for column in choices}
    found: dict[int, Guess] = {}
    for group in _groups(columns, scales, known):
        if guess := _per_project(group, known, titled):
            found |= {column.index: guess for column in group}
    if not any(guess.use is not Use.IGNORE for guess in found.values()):
        found |= next(({c.index: g} for c in columns if c.index not in found and (g := _list(c, known))), {})
    return found


def _is_choice(column: Column, known: set[str]) -> bool:
    if rank_asked(column) is None or _UNWANTED.within(
        column.row or column.header.split("(")[0].split("?")[0]
    ):
        return False
    if known and column.share(lambda answer: fold(answer) in known) > 0.5:
        return True
    if column.share(lambda answer: len(answer) < 30 and level(answer) is not None) > 0.8:
        return False
    is_project_row = column.row and number_in(column.row) and not words.CHOICE.within(column.row)
    if is_project_row and column.share(lambda answer: number_in(answer) is not None) > 0.8:
        return False
    return not _about_other_things(column.header) and column.share(words.ROLE.within) < 0.3


def _about_other_things(stem: str) -> bool:
    return _OTHER_THINGS.within(re.split(r"[?.(]", stem)[0])


def _groups(columns: Sequence[Column], scales: Mapping[int, Scale], known: set[str]) -> list[list[Column]]:
    """Grids, and runs of questions that differ only in the project that they name."""
    loose = [c for c in columns if not c.row and (c.index in scales or not c.answers or _holds_places(c))]

    def pattern(column: Column) -> str:
        folded = words_of(column.header)
        if any(name == folded or (len(name) > 3 and name in folded) for name in known):
            return "known"
        return "" if number_in(column.header) is not None else " ".join(_NUMBERED.sub("", folded).split()[:1])

    runs = [list(run) for _, run in groupby(loose, key=pattern)]
    return [group for group in grids(c for c in columns if c.row) + runs if len(group) > 1]


def _holds_places(column: Column) -> bool:
    return (
        column.share(
            lambda answer: len(answer) < 30 and number_in(answer) is None and place_in(answer, bare=True)
        )
        > 0.5
    )


def _per_project(group: Sequence[Column], known: set[str], titled: bool) -> Guess | None:
    names = [column.row or column.header for column in group]
    stem = group[0].stem if group[0].row else shared_words(names)
    listed = sum(any(name == fold(n) or (len(name) > 3 and name in fold(n)) for name in known) for n in names)
    is_listed = 2 * listed > len(group)
    is_named = words.PROJECT.within(stem) or all(words.PROJECT.within(name) for name in names)
    is_named |= titled and all(number_in(name) is not None for name in names)
    ranks = words.RANK.within(stem)
    places = sum(map(_holds_places, group)) > sum(bool(column.answers) for column in group) / 2
    other = _about_other_things(stem) or 2 * sum(map(words.ROLE.within, names)) >= len(names)
    if other and not (is_listed and words.INTEREST.within(stem) and not words.SKILL.within(stem)):
        return None
    if not is_listed and not is_named:
        crafts = 2 * sum(words.CRAFT.within(name) and len(name.split()) < 3 for name in names) >= len(names)
        if (
            crafts
            or not (ranks or places)
            or _CASUAL.within(stem)
            and words.INTEREST.within(stem)
            and not ranks
        ):
            return None
    elif not is_listed and _CASUAL.within(stem) and Cue("kind*, type*, sort*, area*, general").within(stem):
        return None
    if places:
        return Guess(Use.PROJECT_RANK, "ranks, 1 is best")
    answered = [column for column in group if column.answers]
    numbers = [numbers_in(column) for column in answered]
    if not answered or not all(numbers):
        worded = all(column.share(lambda answer: level(answer) is not None) >= 0.8 for column in answered)
        return Guess(Use.PROJECT_RATING, "ratings in words") if answered and worded else None
    rising = high_is_more(answered[0])
    if rising is None and re.search(r"\b1\b\W+(?:\w+\W+){0,3}(?:first|1st|pref)", stem.lower()):
        rising = False
    if rising is None:
        untied = _share_untied(answered, numbers)
        rates = words.RATE.within(stem) or (words.INTEREST.within(stem) and not ranks)
        if ranks and not rates and untied >= 0.5:
            rising = False
        elif not ranks and (untied < 0.9 or (rates and (len(group) < 4 or answered[0].answered < 5))):
            rising = True
    if rising is None:
        doubt = f'Choose "{Use.PROJECT_RANK}" if 1 is best, or "{Use.PROJECT_RATING}" if high is best.'
        return Guess(Use.IGNORE, "numbers for projects, but it does not say which end is best", doubt)
    return (
        Guess(Use.PROJECT_RATING, "ratings, high is best")
        if rising
        else Guess(Use.PROJECT_RANK, "ranks, 1 is best")
    )


def _share_untied(group: Sequence[Column], numbers: Sequence[Mapping[str, float]]) -> float:
    """The share of students whose numbers run 1, 2, 3 and on, as ranks do."""
    rows = set(zip(*(column.cells for column in group), strict=True))
    given = [
        sorted(known[cell] for cell, known in zip(row, numbers, strict=True) if cell in known) for row in rows
    ]
    given = [row for row in given if len(row) > 1]
    return sum(row == list(range(1, len(row) + 1)) for row in given) / max(1, len(given))


def _list(column: Column, known: set[str]) -> Guess | None:
    """One question for all projects: a pick, a list in order, or ticks."""
    header = column.header
    if (
        column.row
        or not column.answers
        or _UNWANTED.within(header.split("?")[0])
        or _about_other_things(header)
    ):
        return None
    if not (known and column.share(lambda a: any(fold(p) in known for p in [a, *pieces(a)])) > 0.6):
        asks = words.CHOICE.within(header) or words.RANK.within(header)
        asks |= _SELECTS.within(header) and (words.WANT.within(header) or words.INTEREST.within(header))
        names_projects = (
            re.search(
                r"projec?ts? (?:work|team|group|meeting)|(?:group|a|the|this|your) project\b(?! (?:choice|pref))",
                header.lower(),
            )
            is None
        )
        is_scale = column.share(lambda answer: level(answer) is not None) > 0.5
        if (
            not (asks and words.PROJECT.within(header) and names_projects)
            or _CASUAL.within(header)
            or is_scale
        ):
            return None
        if not has_fixed_options(column.answers):
            return None
    if (
        words.RANK.within(header)
        or column.share(lambda answer: fold(answer) in known or len(pieces(answer)) == 1) > 0.8
    ):
        return Guess(Use.PROJECT_RANK, "projects, best first")
    return Guess(Use.PROJECT_RATING, "ticked projects are wanted")


def shared_words(texts: Sequence[str]) -> str:
    """The words with which all the texts start, and those with which they end."""
    start, end = shared_ends(texts)
    parts = texts[0].split()
    return " ".join(parts[:start] + parts[len(parts) - end :])


def shared_ends(texts: Sequence[str]) -> tuple[int, int]:
    split = [text.split() for text in texts]
    room = min(map(len, split)) - 1
    start = next((n for n in range(room) if len({parts[n] for parts in split}) > 1), max(room, 0))
    room -= start
    return start, next((n for n in range(room) if len({parts[-1 - n] for parts in split}) > 1), max(room, 0))
