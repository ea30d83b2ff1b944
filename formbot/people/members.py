"""The columns that give a student's team: its name, or its members."""

import re
from collections.abc import Sequence

from formbot.model.classroom import Student
from formbot.model.words import fold
from formbot.people.names import Directory, email_key, is_placeholder, name_key, names_in
from formbot.text import vocabulary
from formbot.text.columns import Column
from formbot.text.cues import Cue, words_of

LEADER = 0  # the seat before member 1
SAMPLE = 60  # rows, which are enough to judge a form by
LARGEST_GROUP, LARGEST_TEAM = 7, 12  # a usual size beyond which a "group", or even a "team", is a section
_WORDS = vocabulary.table("members")


def _set(*cues: Cue) -> frozenset[str]:
    return frozenset(fold(phrase) for cue in cues for phrase in cue.phrases)


def _any(*cues: Cue) -> str:
    return "|".join(sorted((re.escape(p) for cue in cues for p in cue.phrases), key=len, reverse=True))


_TEAM, _PEOPLE = _set(_WORDS["team"]), _set(_WORDS["member"], _WORDS["mate"])
_OF_TEAM = _TEAM | _set(_WORDS["around_team"])
_OF_MEMBERS = _OF_TEAM | _PEOPLE | _set(_WORDS["around_members"], _WORDS["leader"], _WORDS["several"])
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight")
_SPELT = {word: n for words in (_ORDINALS, _NUMBERS, "abcdefgh") for n, word in enumerate(words, 1)}
_PROJECT_TEAM = re.compile(rf"\b(?:{_any(_WORDS['project'])}) (?={_any(_WORDS['team'])})", re.I)
_PREFIX = rf"\b(?:(?:{_any(_WORDS['team'])})[ _]?)?"
_WHO = rf"{_PREFIX}(?:{_any(_WORDS['member'], _WORDS['mate'])})"
_SEATS = [
    re.compile(rf"(?:\bof (?:the )?)?{pattern}(?:['’]s)?", re.I)
    for pattern in (
        rf"{_WHO}[ _]*(?:#|no\.?|-)? ?(?P<seat>\d\d?)(?!\d| ?[-–=] ?\d)",
        rf"\b(?P<seat>\d(?:st|nd|rd|th)|{'|'.join(_ORDINALS)}) {_WHO}\b",
        rf"{_WHO} (?P<seat>{'|'.join(_NUMBERS)}|(?-i:[A-H]))\b",
        rf"{_PREFIX}(?P<seat>{_any(_WORDS['leader'])})\b",
        rf"{_PREFIX}(?P<seat>partner|teammate)\b",
    )
]
_IDENTITY = vocabulary.NAME | vocabulary.EMAIL | vocabulary.ID


def _asked(title: str) -> list[str]:
    """A title's words, without what is in brackets or after the question."""
    bare = _PROJECT_TEAM.sub("", re.sub(r"\([^()]*\)", " ", title))
    return words_of(re.split(r"[?.]\s", bare)[0]).split()


def _is_wish(title: str) -> bool:
    """Not for its aside to the others: "(leave blank if you want us to place you)"."""
    return _WORDS["wish"].within(re.sub(r"\b(?:blank|empty) if\b[^.)]*", "", title, flags=re.I))


def is_team_title(title: str) -> bool:
    words = _asked(title)
    is_plain = _OF_TEAM.issuperset(words) and not _TEAM.isdisjoint(words)
    is_yes_or_no = words[:2] in (["do", "you"], ["are", "you"])
    return is_plain and not is_yes_or_no and not _is_wish(title)


def asks_for_members(title: str) -> bool:
    """Whether a title asks who someone is, and nothing else. An unknown word might make it a wish."""
    seat = seat_of(title)
    words = [word for word in _asked(seat[1] if seat else title) if not word.isdigit()]
    is_plain = all(word in _OF_MEMBERS or _IDENTITY.within(word) for word in words)
    return is_plain and not _is_wish(title)


def seat_of(title: str) -> tuple[int, str] | None:
    """Which member a column is about, and what it asks: (2, "Email") for "Email of member 2"."""
    found = next(filter(None, (pattern.search(title[:200]) for pattern in _SEATS)), None)
    if bare := None if found else re.fullmatch(r"(\D{2,30}?)[ _#(]*(\d)\)?", title):
        is_personal = _IDENTITY.within(bare[1]) and not vocabulary.OTHER_NAME.within(bare[1])
        return (int(bare[2]), bare[1]) if is_personal else None
    if not found:
        return None
    seat, rest = found["seat"].lower(), f"{title[: found.start()]} {title[found.end() :]}"
    if digits := re.match(r"\d+", seat) or re.search(r"(?<= )\d$", rest):
        number = int(digits[0])
        rest = rest if seat[0].isdigit() else rest[: digits.start()]
    else:
        number = _SPELT.get(seat, 2 if _WORDS["mate"].equals(seat) else LEADER)
    rest = re.sub(r"\(\s*\)|\[\s*\]", "", re.sub(r"(?<=[(\[])[\s:–-]+", "", rest))
    rest = " ".join(rest.split()).strip(" :–-_,")
    return number, rest[1:-1] if rest[:1] + rest[-1:] in ("()", "[]") else rest


def is_only_numbered(title: str) -> bool:
    """Such as "Email 2", which may as well be the respondent's second address."""
    return bool(seat_of(title)) and not any(pattern.search(title[:200]) for pattern in _SEATS)


def leaves_out_respondent(titles: Sequence[str]) -> bool:
    """Whether the members are those besides whoever answers: "Teammates", or a list that starts at 2."""
    seats = [seat[0] for title in titles if (seat := seat_of(title))]
    is_said = any(_WORDS[entry].within(title) for entry in ("mate", "leaves_out") for title in titles)
    return is_said or min(seats, default=1) > 1


def looks_like_person(text: str) -> bool:
    """An email, an id, or a few words that start and end with a capital."""
    words = text.replace(",", " ").split()
    if email_key(text) or (len(words) == 1 and len(text) > 3 and any(map(str.isdigit, text))):
        return True
    ends = (word[0].isalpha() and not word[0].islower() for word in words[:1] + words[-1:])
    return 0 < len(words) < 6 and all(ends) and not vocabulary.is_yes_or_no(text)


def members_in(column: Column, row: int) -> list[str]:
    cell = column.cells[row]
    if seat_of(column.header) and ";" not in cell and "\n" not in cell and cell.count(",") < 2:
        found = [cell]
    elif ";" in cell or (cell.count("\n") and all(line.count(",") < 2 for line in cell.splitlines())):
        found = re.split(r"[;\n]", cell)  # which leaves "Lee, Ann" whole
    else:
        found = names_in(re.sub(r"\([^()]*\)", lambda aside: aside[0].replace(",", " "), cell))
    found = [re.sub(r"^\s*(?:\d\d?[.)]|and\b)", "", text).strip(" .,*•-") for text in found]
    return [
        text
        for text in found
        if not (is_placeholder(text) or vocabulary.NO_ONE_ELSE.equals(text) or says_no_team(text))
    ]


def says_no_team(text: str) -> bool:
    return is_placeholder(text) or _WORDS["no_team"].within(text)


def member_columns(columns: Sequence[Column]) -> list[Column]:
    """Those that may hold members, by their titles and by the look of their answers."""

    def may_be_a_name(answer: str) -> bool:
        is_short = len(answer.split()) < 7 and (len(answer) > 3 or not answer.isdigit())
        return says_no_team(answer) or (is_short and not vocabulary.is_yes_or_no(answer))

    def lists_several(answer: str) -> bool:
        names = names_in(answer)
        return len(names) > 2 or (len(names) == 2 and all(" " in name for name in names))

    def is_about_members(column: Column) -> bool:
        title, words = column.header, set(_asked(column.header))
        if is_only_numbered(title):
            return numbered > 1 and column.share(lambda answer: " " not in answer) < 0.5
        is_plural = any(word.endswith(("s", "er")) for word in words & _PEOPLE - {"member"})
        if seat_of(title) or is_plural or (words & _TEAM and words & _PEOPLE):
            return True
        is_of_team = bool(words & _TEAM) and not is_team_title(title)
        return _WORDS["several"].within(title) and (is_of_team or column.share(lists_several) > 0.5)

    numbered = sum(is_only_numbered(c.header) and vocabulary.NAME.within(c.header) for c in columns)
    found = [
        column
        for column in columns
        if asks_for_members(column.header)
        and is_about_members(column)
        and (not column.answers or column.share(lambda a: all(map(may_be_a_name, names_in(a)))) > 0.7)
    ]
    return found if any((seat_of(column.header) or (1,))[0] != LEADER for column in found) else []


def are_members(
    titles: Sequence[str], named: Sequence[Sequence[str]], respondents: Sequence[Student], *, has_team: bool
) -> bool:
    """Whether those whom each row names are its team, and not classmates whom it would like.

    A wish is for others who answer too, and seldom adds up to teams on which all agree.
    """
    rows = [row for row, names in enumerate(named) if names]
    if not rows or not any(student.label for student in respondents):
        return bool(rows)
    is_fact = has_team or all(_states_a_fact(title) for title in titles)
    by_label = {student.label: student for student in respondents}
    labels, directory = list(by_label), Directory(list(by_label.values()))
    row_of = {student.label: row for row, student in enumerate(respondents)}

    def found(row: int) -> list[str | None]:
        matches = (directory.find(text) for text in named[row])
        return [None if match.index is None else labels[match.index] for match in matches]

    rows.sort(key=lambda row: (respondents[row].label, named[row]))
    sample = {row: found(row) for row in rows[:: len(rows) // SAMPLE + 1]}
    others = [(row, who) for row, whom in sample.items() for who in whom if who != respondents[row].label]
    known = [(row, row_of[who]) for row, who in others if who is not None]
    if 4 * len(known) >= len(others):
        agreed = [respondents[row].label in found(other) for row, other in known if named[other]]
        is_own_list = all(respondents[row].label in whom for row, whom in sample.items())
        return is_fact and (is_own_list or 4 * sum(agreed) >= 3 * len(agreed))
    texts = [text for row in rows for text in named[row]]
    if any(s.name for s in respondents) or all(email_key(t) or t[-1].isdigit() for t in texts):
        return is_fact or (len(rows) >= max(4, 0.6 * len(named)) and 10 * len(known) <= len(others))
    # Respondents known by their emails may be among those named. If they are, names come up again and again.
    return is_fact and len(set(map(name_key, texts))) >= 0.75 * len(texts)


def _states_a_fact(title: str) -> bool:
    """A "member" is in the team already, whereas a "partner" may only be hoped for."""
    return not _WORDS["mate"].within(title) or _WORDS["member"].within(title.replace("tudent", ""))


def teams_in(column: Column) -> dict[str, int]:
    """How many give each name. A 0 means no team, unless the teams are numbered from it."""
    teams = {answer: n for answer, n in column.answers.items() if not says_no_team(answer)}
    is_number = "1" in teams and 1 < column.answers.get("0", 0) <= max(teams.values()) + 1
    return teams | {"0": column.answers["0"]} if is_number else teams


def holds_teams(column: Column, *, has_members: bool, is_list: bool) -> bool:
    """Whether a column gives the name of each row's team. A table that `is_list` has no other question."""
    if column.row or not is_team_title(column.header) or column.share(vocabulary.is_yes_or_no) > 0.5:
        return False
    sizes = sorted(teams_in(column).values())
    if has_members or not sizes:
        return has_members
    is_plain = is_list or not {"team", "name"}.isdisjoint(_asked(column.header))
    largest = LARGEST_TEAM if is_plain else LARGEST_GROUP
    is_small = sizes[len(sizes) // 2] <= largest and sum(sizes) < (largest + 1) * len(sizes)
    return (is_plain or len(sizes) > 2) and is_small and sizes[-1] > 1
