"""When2meet, Doodle and other polls: people along one edge, times along the other, and ticks between."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

from formbot.layouts.layout import Layout, read_as
from formbot.model.errors import Finding, FormbotError
from formbot.model.words import listed
from formbot.people.names import email_key
from formbot.text import vocabulary
from formbot.text.table import HEADER_SEARCH, Table, is_yes, parse_number, trimmed
from formbot.text.timestamps import parse_timestamp, read_timestamps
from formbot.workbook.base import Tab

FEWEST_TIMES = 3
MOST_TIMES = 7 * 24 * 4  # a week of quarter hours
EDGE = 12  # the most rows or columns before the ticks, with any titles
QUESTION = "When are you free?"
_WORDS = vocabulary.table("polls")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|[a-z]*day)?\b", re.I)
_HALF = r"\s*[ap]\.?m\b\.?"
# Polls offer round times, whereas a response is stamped with any.
_POINT = rf"\d\d?(?::\d[05](?::00)?(?![\d:])(?:{_HALF})?|{_HALF})"
_CLOCK = re.compile(
    rf"(?<![\d:/+-])(?:\d\d?\s*[-–]\s*(?=\d\d?{_HALF}))?{_POINT}(?:\s*[-–—]\s*{_POINT})?", re.I
)
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\d[/-]\d", re.I)
Cells = Sequence[Sequence[str]]


@dataclass(frozen=True)
class _Poll:
    """Where things are once people are rows."""

    times: int  # the last row of the header
    slots: list[int]
    people: list[int]
    name: int


def read_poll(tab: Tab) -> Layout | None:
    lines = [line for line, row in enumerate(tab.rows) if any(row)]
    corner = [trimmed(tab.rows[line][:HEADER_SEARCH]) for line in lines[:HEADER_SEARCH]]
    if any(vocabulary.TIMESTAMP.equals(cell) for row in corner[:EDGE] for cell in row[:EDGE]):
        return None
    for turned in (False, True):
        if _time_row(_turned(corner) if turned else corner) is not None:
            rows = [trimmed(tab.rows[line]) for line in lines]
            cells = _turned(rows) if turned else _turned(_turned(rows))
            if poll := _find(cells, turned):
                return _as_layout(tab, lines, cells, poll, turned)
    return None


def _turned(rows: Cells) -> Cells:
    return list(zip_longest(*rows, fillvalue=""))


def _is_time(cell: str) -> bool:
    return len(cell) < 70 and bool(_CLOCK.search(cell) or (_DAY.match(cell) and len(cell.split()) < 5))


def _time_row(cells: Cells) -> int | None:
    found = (n for n, row in enumerate(cells[:EDGE]) if sum(map(_is_time, row)) >= FEWEST_TIMES)
    return max(found, default=None)


def _is_free(cell: str) -> bool | None:
    """ "If need be" is free. None if the cell is no tick."""
    if not cell or cell in "-–?✗❌×" or _WORDS["busy"].equals(cell):
        return False
    if (number := parse_number(cell)) is not None:
        return {0.0: False, 1.0: True}.get(number)
    return True if cell in "✅~" or _WORDS["free"].equals(cell) else is_yes(cell)


def _find(cells: Cells, turned: bool) -> _Poll | None:
    if (times := _time_row(cells)) is None:
        return None
    header = cells[times]
    slots = [n for n, cell in enumerate(header) if _is_time(cell)]
    if not 0 < slots[0] <= EDGE or 2 * len(slots) < sum(map(bool, header[slots[0] :])):
        return None
    # A survey with other questions is no poll, and is read question by question.
    others = [cell for cell in header if cell and not _is_time(cell) and not turned and header[0]]
    if not all(_WORDS["edge"].equals(cell) or _WORDS["total"].equals(cell) for cell in others):
        return None
    body = range(times + 1, len(cells))
    name = max(
        range(slots[0]), key=lambda n: len({cells[r][n] for r in body if "@" not in cells[r][n]} - {""})
    )
    if not any(cells[row][name] for row in body):
        name = next((n for n in range(slots[0]) if any(cells[row][n] for row in body)), 0)
    people = []
    for row in body:
        who = cells[row][name]
        if _WORDS["end"].equals(who):
            break
        if who and not (_WORDS["total"].equals(who) or _WORDS["edge"].equals(who)):
            people.append(row)
    ticks = Counter(cells[row][n] for row in people for n in slots)
    odd = sum(count for tick, count in ticks.items() if _is_free(tick) is None)
    if (
        not ticks.keys() - {""}
        or odd > ticks.total() / 10
        or any(cells[r][name].endswith("?") for r in people)
    ):
        return None
    return _Poll(times, slots, people, name)


def _as_layout(tab: Tab, lines: list[int], cells: Cells, poll: _Poll, turned: bool) -> Layout:
    if len(poll.slots) > 4 * MOST_TIMES:
        raise FormbotError(f"The poll has {len(poll.slots):,} times.", "Keep one week of them.", tab.title)
    edge = range(poll.slots[0])
    emails = [n for n in edge if n != poll.name and any(email_key(cells[r][n]) for r in poll.people)][:1]
    columns = [poll.name, *emails, *poll.slots]
    ticks = {cells[row][n] for row in poll.people for n in poll.slots}
    # Words such as "Busy" speak for themselves, but a mark means what the title says.
    titles = [cell for row in cells[: poll.times + 1] for cell in row[: poll.slots[0]]]
    is_marked = not any(map(_WORDS["busy"].equals, ticks))
    question = next((t for t in titles if is_marked and _WORDS["busy_title"].within(t)), QUESTION)
    answers = {tick: {True: "Yes", False: "No", None: tick}[_is_free(tick)] for tick in ticks}
    header = [
        "Name",
        *["Email"] * len(emails),
        *(f"{question} [{time}]" for time in _times(tab, cells, poll)),
    ]
    rows = [
        [cells[row][n] if n < poll.slots[0] else answers[cells[row][n]] for n in columns]
        for row in poll.people
    ]

    def origin(row: int | None, column: int) -> tuple[int, int]:
        across, along = poll.times if row is None else poll.people[row], columns[column]
        return (lines[along], across) if turned else (lines[across], along)

    table = Table(tab, header, rows, origin(None, 0)[0], poll.people, origin)
    done = 'Took a tick or "if need be" for free, and each date for its weekday.' * (question == QUESTION)
    what = f"a poll of times, with a {'column' if turned else 'row'} for each student"
    findings = [read_as(table, what, done)]
    titled = enumerate(cells[poll.times][poll.slots[0] :], poll.slots[0])
    if skipped := [n for n, cell in titled if cell and not (_is_time(cell) or _WORDS["total"].equals(cell))]:
        places = [
            tab.place(lines[n], poll.times) if turned else tab.place(lines[poll.times], n) for n in skipped
        ]
        problem = f"These titles in the poll give no time: {listed(places)}."
        findings.append(Finding(places[0], problem, 'Write a time such as "Monday 9:00".', "Skipped them."))
    return Layout(table, tuple(findings), signed_in=False)


def _times(tab: Tab, cells: Cells, poll: _Poll) -> list[str]:
    """Each slot's weekday and time. A month or a day is written only above its first time."""
    above = [""] * poll.times
    clocks, dates = [], []
    for slot in poll.slots:
        above = [cells[row][slot] or earlier for row, earlier in enumerate(above)]
        text = re.sub(r"(?<=\d)T(?=\d)", " ", cells[poll.times][slot])
        clock = _CLOCK.search(text)
        clocks.append(re.sub(r"(?<=:\d\d):00", "", clock[0]) if clock else _DAY.sub("", text, 1).strip())
        dates.append([*above, text[: clock.start()] if clock else text])
    days = [next((part.strip(" ,") for part in reversed(date) if part.strip(" ,")), "") for date in dates]
    known = read_timestamps(day for day in days if not day.isdigit())
    weekdays = [_weekday(tab, day, date, known) for day, date in zip(days, dates, strict=True)]
    if 1 < len(set(weekdays)) < 3 and any(0 < len(day) < 4 for day in weekdays):
        problem = f'"{weekdays[0]}" and one other day are too few to tell their language by.'
        raise FormbotError(problem, "Write the days of the week in full.", tab.title)
    return [f"{day} {clock}".strip() for day, clock in zip(weekdays, clocks, strict=True)]


def _weekday(tab: Tab, day: str, date: list[str], known: dict[str, datetime]) -> str:
    """`date` has every part that the header gives, the widest first: "March 2026", "Tue 3"."""
    whole = " ".join(reversed(date))
    if named := _DAY.search(whole):
        return next(name for name in _DAYS if name.lower().startswith(named[1].lower()))
    numbered = re.search(r"\b\d\d?\.? +[A-Z][a-z]{2,} 20\d\d", whole)
    if when := known.get(day) or (numbered and _MONTH.search(whole) and parse_timestamp(numbered[0])):
        return _DAYS[when.weekday()]
    if _MONTH.search(day) or day.isdigit():
        problem = f'The poll gives the date "{day}" with neither a year nor a weekday.'
        raise FormbotError(problem, "Add one of them to each date.", tab.title)
    return re.sub(r"[\d.]", "", day).strip()  # a day in another language
