"""A row for each team, with the same few columns for every member, as a row for each member."""

from collections import Counter, defaultdict
from dataclasses import replace

from formbot.layouts.layout import Layout, read_as
from formbot.model.classroom import Use
from formbot.model.words import fold
from formbot.people.identity import own_columns, respondents_of
from formbot.people.members import (
    LEADER,
    are_members,
    asks_for_members,
    is_only_numbered,
    is_team_title,
    leaves_out_respondent,
    seat_of,
)
from formbot.people.names import email_key, id_key, is_placeholder, name_key
from formbot.text import vocabulary
from formbot.text.columns import Column, read_columns
from formbot.text.table import Table

TITLES = {
    Use.NAME: "Name",
    Use.FIRST_NAME: "First name",
    Use.LAST_NAME: "Last name",
    Use.EMAIL: "Email",
    Use.ID: "Student ID",
}
RESPONDENT = LEADER - 1
Seat = dict[str, Column]  # one member's columns, by the title that all members will share


def unfold(layout: Layout) -> Layout:
    """A form with a single column for each member needs no unfolding: those are "team members"."""
    table, columns = layout.table, read_columns(layout.table)
    seats = _seats(columns)
    if not seats or max(map(len, seats.values())) < 2:
        return layout
    seated = {column for seat in seats.values() for column in seat.values()}
    own = own_columns([column for column in columns if column not in seated], by_looks=False)
    titles = [seat[title].header for seat in seats.values() for title in TITLES.values() if title in seat]
    named = [[who for seat in seats.values() if (who := _who(seat, row))] for row in range(len(table.rows))]
    has_team = any(is_team_title(column.header) for column in columns)
    if not are_members(titles, named, respondents_of(own, len(table.rows)), has_team=has_team):
        return layout
    respondent = {TITLES[use]: column for column, use in reversed(own.items()) if use in TITLES}
    if respondent and ({"Name", "First name"} & respondent.keys() or leaves_out_respondent(titles)):
        seats[RESPONDENT] = respondent
    members = [
        (row, seat)
        for row in range(len(table.rows))
        for seat in _members([seats[n] for n in sorted(seats)], row)
    ]
    if len(members) == len({row for row, _ in members}):
        return layout
    shared = [column for column in columns if column not in seated and own.get(column) not in TITLES]
    stamps = {column: "Timestamp" for column, use in own.items() if use is Use.TIMESTAMP}
    unfolded = _table(table, members, {column: stamps.get(column, column.header) for column in shared})
    finding = read_as(table, "a form with a row for each team", "Took every member for a student.")
    serials = [layout.serials[row] for row, _ in members] if layout.serials else ()
    return replace(
        layout,
        table=unfolded,
        findings=(*layout.findings, finding),
        signed_in=False,
        serials=serials,
        unfolded=True,
    )


def _seats(columns: list[Column]) -> dict[int, Seat]:
    seats: dict[int, Seat] = defaultdict(dict)
    spellings: dict[str, str] = {}
    repeats, seen = Counter(fold(column.header) for column in columns), Counter[str]()
    # Forms lets each member's section ask for "Name" again.
    has_sections = any(vocabulary.NAME.within(title) and count > 1 for title, count in repeats.items())
    for column in columns:
        key = fold(column.header)
        seen[key] += 1
        found = (seen[key], column.header) if has_sections and repeats[key] > 1 else seat_of(column.header)
        if found:
            number, asked = found
            use = _identity(asked, column) if asks_for_members(column.header) else None
            title = TITLES[use] if use else spellings.setdefault(fold(asked), asked)
            seats[number].setdefault(title, column)
    has_names = any("Name" in seat for seat in seats.values())
    return {
        number: seat
        for number, seat in seats.items()
        if seat.keys() & TITLES.values()
        and ("Name" in seat or not has_names or not any(is_only_numbered(c.header) for c in seat.values()))
    }


def _identity(asked: str, column: Column) -> Use | None:
    if vocabulary.EMAIL.within(asked) or column.share(email_key) > 0.6:
        return Use.EMAIL
    if vocabulary.ID.within(asked) or (column.share(lambda answer: answer[-1].isdigit()) > 0.6):
        return Use.ID
    first, last = vocabulary.FIRST_NAME.within(asked), vocabulary.LAST_NAME.within(asked)
    if first != last and not vocabulary.FULL_NAME.within(asked):
        return Use.FIRST_NAME if first else Use.LAST_NAME
    return Use.NAME


def _cell(seat: Seat, title: str, row: int) -> str:
    if title == "Name" and title not in seat:
        return " ".join(filter(None, (_cell(seat, part, row) for part in ("First name", "Last name"))))
    cell = seat[title].cells[row] if title in seat else ""
    return "" if title in TITLES.values() and is_placeholder(cell) else cell


def _who(seat: Seat, row: int) -> str:
    return _cell(seat, "Name", row) or _cell(seat, "Email", row) or _cell(seat, "Student ID", row)


def _members(seats: list[Seat], row: int) -> list[Seat]:
    """Whoever sends the form, or leads the team, is often listed again as a member."""
    members: list[Seat] = []
    known: list[set[str]] = []
    for seat in seats:
        keys = {key(_cell(seat, title, row)) for title, key in (("Name", name_key), ("Email", email_key))} - {
            ""
        }
        keys = keys or {id_key(_cell(seat, "Student ID", row))} - {""}
        same = next(
            (n for n, others in enumerate(known) if _is_same(members[n], seat, row) and keys & others), None
        )
        if same is not None:
            members[same] = members[same] | {title: c for title, c in seat.items() if c.cells[row]}
        elif keys:
            members.append(seat)
            known.append(keys)
    return members


def _is_same(one: Seat, other: Seat, row: int) -> bool:
    """A team may give one email for all its members."""
    names = [set(name_key(_cell(seat, "Name", row)).split()) for seat in (one, other)]
    return names[0] <= names[1] or names[1] <= names[0]


def _table(table: Table, members: list[tuple[int, Seat]], shared: dict[Column, str]) -> Table:
    asked = {title: column for _, seat in reversed(members) for title, column in seat.items()}
    titles = [t for t in ("Name", "Email", "Student ID") if any(_cell(seat, t, row) for row, seat in members)]
    titles += [title for title in asked if title not in TITLES.values()]
    teams = defaultdict(list)
    for row, seat in members:
        teams[row].append(_who(seat, row))
    rows = [
        [
            *(_cell(seat, title, row) for title in titles),
            "; ".join(teams[row]),
            *(c.cells[row] for c in shared),
        ]
        for row, seat in members
    ]
    common = list(shared)

    def origin(member: int | None, index: int) -> tuple[int, int]:
        row, seat = (None, members[0][1]) if member is None else members[member]
        if index > len(titles):
            return table.locate(row, common[index - len(titles) - 1].index)
        first = min(seat.values(), key=lambda column: column.index)
        return table.locate(row, (seat.get(titles[index], first) if index < len(titles) else first).index)

    header, lines = [*titles, "Team members", *shared.values()], [table.lines[row] for row, _ in members]
    return Table(table.tab, header, rows, table.header_line, lines, origin)
