"""The Teams tab: whose each row is, however it has been sorted or damaged, and its next rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING

from formbot.criteria.evaluation import Evaluation
from formbot.model.classroom import Classroom, Student
from formbot.model.errors import Finding, FormbotError, mistake
from formbot.model.state import KnownStudent, State, Version
from formbot.model.words import fold
from formbot.tabs.kind import TabKind
from formbot.tabs.layout import BAND, GREY, WARN, width_for
from formbot.tabs.shared_table import Heading, Row, SharedTable
from formbot.text.grid import Grid, read_grid
from formbot.text.table import is_yes
from formbot.workbook.base import Owner, Tab, free_title
from formbot.workbook.page import Cell, Page, Style

if TYPE_CHECKING:
    from formbot.tabs.results import Results

COLUMNS = ("Team", "Name", "ID", "Email", "Section", "Project", "Meets", "Pinned", "Preview")
IDENTIFYING = ("ID", "Email", "Name")
MAY_CHANGE = "May change"
NOT_IN_CLASS = "Not in the class"


@dataclass(frozen=True)
class TeamsRows:
    grid: Grid
    line_of: dict[str, int] = field(default_factory=dict)  # each person's row, from the top down
    doubles: list[int] = field(default_factory=list)
    strangers: list[int] = field(default_factory=list)  # rows that are nobody's
    findings: list[Finding] = field(default_factory=list)


def teams_grid(tab: Tab | None, state: State) -> Grid:
    teams = state.current.teams if state.current else []
    usual = {
        column: {person.written.get(column, "") for person in state.people.values()} for column in COLUMNS
    }
    usual |= {
        "Team": {team.name for team in teams},
        "Project": {team.project for team in teams},
        "Pinned": {"TRUE", "FALSE"},
        "Preview": {MAY_CHANGE},
    }
    return read_grid(tab, state.columns or {column: column for column in COLUMNS}, usual)


def surviving_columns(tab: Tab | None, classroom: Classroom) -> dict[str, str]:
    """For when History is lost. A column that this class has no use for is the instructor's."""
    used = {
        "Email": any(student.email for student in classroom.students),
        "Section": any(student.section for student in classroom.students),
        "Project": bool(classroom.wishes),
        "Meets": classroom.availability is not None,
    }
    second = {column: free_title(column, [column]) for column in COLUMNS}
    titles = {column: column for column in COLUMNS if used.get(column, True)}
    titles |= {column: second[column] for column in read_grid(tab, second).columns}
    return {column: titles[column] for column in read_grid(tab, titles).columns}


def names_someone(grid: Grid, line: int) -> bool:
    """False for a row of totals, whose figures change by themselves."""
    has_name = any(letter.isalpha() for column in ("Name", "Email") for letter in grid.text(line, column))
    return has_name or bool(grid.text(line, "ID"))


def read_rows(
    grid: Grid, people: Mapping[str, KnownStudent], students: Sequence[Student], version: Version | None
) -> TeamsRows:
    index = _index(people, students)
    placed = version.team_of if version else {}
    present = {student.key for student in students}
    lines: dict[str, list[int]] = defaultdict(list)
    strangers, findings, mixed = [], [], []
    for line in grid.lines():
        claims = []
        for column in IDENTIFYING:
            text = grid.text(line, column)
            keys = index.get((column, text)) or index.get((column, _loosely(text)), set())
            claims.append(keys & placed.keys() or keys & present or keys)
        sure = next((keys for keys in claims if len(keys) == 1), None)
        if sure is None:
            strangers.append(line)
        elif any(keys & placed.keys() and not sure & keys for keys in claims) and sure & placed.keys():
            mixed.append(line)
        else:
            lines[next(iter(sure))].append(line)
    if mixed:
        raise FormbotError(_mixed_up(grid, line) for line in mixed[:10])
    line_of, doubles = {}, []
    for key, own in lines.items():
        line_of[key] = _main_line(grid, own, version.team_name(key) if version else "")
        doubles += [line for line in own if line != line_of[key]]
        if len(own) > 1:
            findings.append(_doubled(grid, own, line_of[key]))
    findings += [_stranger(grid, line) for line in strangers if names_someone(grid, line)]
    return TeamsRows(
        grid, dict(sorted(line_of.items(), key=lambda item: item[1])), doubles, strangers, findings
    )


def _index(
    people: Mapping[str, KnownStudent], students: Sequence[Student]
) -> dict[tuple[str, str], set[str]]:
    """Who a cell may be: people as formbot wrote them, and newcomers as they would be written."""
    cells = {s.key: {"ID": s.label, "Email": s.email, "Name": s.name} for s in students}
    cells |= {key: person.written for key, person in people.items() if person.written}
    index: dict[tuple[str, str], set[str]] = defaultdict(set)
    for key, written in cells.items():
        for column in IDENTIFYING:
            text = written.get(column, "")
            for spelling in filter(None, (text, _loosely(text))):
                index[column, spelling].add(key)
    return index


def _loosely(text: str) -> str:
    """Without case or accents, or the zeros that a spreadsheet drops from an id."""
    return fold(text).lstrip("0")


def _main_line(grid: Grid, lines: list[int], team: str) -> int:
    """Of a student's rows, one with a new team is the edit: they were copied there."""
    edited = [line for line in lines if grid.text(line, "Team") not in ("", team)]
    unedited = [line for line in lines if grid.text(line, "Team") == team]
    if len({grid.text(line, "Team") for line in edited}) == 1:
        return edited[0]
    return (unedited or lines)[0]


def _who(grid: Grid, line: int) -> str:
    return next(filter(None, (grid.text(line, column) for column in ("Name", "ID", "Email"))))


def _mixed_up(grid: Grid, line: int) -> Finding:
    cells = ", ".join(f'{c} "{grid.text(line, c)}"' for c in IDENTIFYING if grid.text(line, c))
    return mistake(
        grid.place(line, "Name"),
        f"This row mixes different students: {cells}. Perhaps only some columns were sorted.",
        "Undo that change in the spreadsheet. To move a student, change their Team cell.",
    )


def _doubled(grid: Grid, lines: list[int], main: int) -> Finding:
    teams = " and ".join(grid.text(line, "Team") or "no team" for line in lines)
    return Finding(
        grid.tab.title,
        f"{_who(grid, main)} had {len(lines)} rows, with {teams}.",
        "Check their team, and delete any spare row.",
        "Placed them once. A spare row with cells of your own is kept at the bottom, without a team.",
    )


def _stranger(grid: Grid, line: int) -> Finding:
    return Finding(
        grid.tab.title,
        f'The row for "{_who(grid, line)}" matches nobody in the responses or the roster.',
        "Add them to the Roster tab, or have them answer the form; they then get the team in that row.",
        "Kept the row at the bottom, and did not count it.",
    )


@dataclass(frozen=True)
class Placement:
    """A student's row."""

    key: str
    team: int
    cells: dict[str, str]  # by column
    pinned: bool


def placements(evaluation: Evaluation, version: Version) -> list[Placement]:
    """By team, then by name."""
    room, assignment, pinned, found = (
        evaluation.problem.classroom,
        evaluation.assignment,
        set(version.pinned),
        [],
    )
    for student, index in zip(room.students, assignment.team_of.tolist(), strict=True):
        team = version.teams[index]
        cells = {
            "Team": team.name,
            "Name": student.name,
            "ID": student.label,
            "Email": student.email,
            "Section": student.section,
            "Project": team.project,
            "Meets": version.meets.get(student.key, team.meets),
        }
        found.append(Placement(student.key, index, cells, student.key in pinned))
    return sorted(found, key=lambda row: (row.team, fold(row.cells["Name"])))


def team_columns(
    placed: Sequence[Placement], rows: TeamsRows, before: Mapping[str, str], *, final: bool
) -> dict[str, str]:
    """formbot's columns and their titles, which give way to any that the instructor has taken."""
    grid = rows.grid
    header = grid.tab.rows[grid.header_line] if grid.header_line >= 0 else []
    theirs = [title for column, title in enumerate(header) if column not in grid.columns.values()]
    needed = {"Team", "Name", "ID", "Pinned", *grid.columns}
    needed |= {name for row in placed for name, text in row.cells.items() if text}
    needed = needed - {"Preview"} if final else needed | {"Preview"}
    return {
        name: before.get(name, name) if name in grid.columns else free_title(name, theirs)
        for name in COLUMNS
        if name in needed
    }


def teams_page(results: "Results") -> Page:
    placed, rows, columns, grid = results.placed, results.rows, results.state.columns, results.rows.grid
    widths = {
        c: width_for([title, *(row.cells.get(c, "") for row in placed)], 90, 480)
        for c, title in columns.items()
    }
    table = SharedTable(
        "Teams", grid, {name: Heading(title, widths[name]) for name, title in columns.items()}
    )
    ordered, by_team = _in_order(placed, rows, results.before, results.afresh)
    body = []
    for band, (_, team) in enumerate(groupby(ordered, lambda row: row.team)):
        fill = BAND if by_team and band % 2 else None
        plain, bold = Style(fill=fill, number="@"), Style(bold=True, fill=fill, number="@")
        for row in team:
            cells = {
                name: Cell(text or None, bold if name == "Team" else plain)
                for name, text in row.cells.items()
            }
            cells["Pinned"] = Cell(row.pinned or None, Style(fill=fill, align="center"))
            cells["Preview"] = Cell(MAY_CHANGE, Style(italic=True, fill=WARN))
            body.append(Row(cells, rows.line_of.get(row.key)))
    # Those who left keep their row for as long as it holds anything of the instructor's.
    keys = {row.key for row in placed}
    gone = [line for key, line in rows.line_of.items() if key not in keys]
    teamless = dict.fromkeys(("Team", "Project", "Meets", "Pinned", "Preview"), Cell())
    left = teamless | {"Meets": Cell(NOT_IN_CLASS, Style(italic=True, colour=GREY))}
    spare = [Row(left, line) for line in gone if grid.has_additions(line)]
    spare += [Row(teamless, line) for line in rows.doubles if grid.has_additions(line)]
    spare += [Row({}, line) for line in rows.strangers]
    table.page.checkboxes = [table.strip("Pinned", range(len(body)))]
    return table.fill(body, spare)


def _in_order(
    placed: Sequence[Placement], rows: TeamsRows, written: Version | None, afresh: bool
) -> tuple[list[Placement], bool]:
    """Rows that were sorted by team are so again; any other order is the instructor's, and stays."""
    keys = {row.key for row in placed}
    seen = {key: line for key, line in rows.line_of.items() if key in keys}
    typed = [rows.grid.text(line, "Team") for line in seen.values()]
    as_written = [name for key in seen if written and (name := written.team_name(key))]
    grouped = next((names for names in (as_written, typed) if _is_grouped(names)), None)
    last = len(rows.grid.tab.rows)
    if grouped is None:
        return sorted(placed, key=lambda row: seen.get(row.key, last)), False
    names = list(dict.fromkeys(grouped))
    usual = [team.name for team in written.teams if team.name in names] if written else names
    rank = {} if names == usual else {name: index for index, name in enumerate(names)}

    def position(row: Placement) -> tuple[int, int, int]:
        return rank.get(row.cells["Team"], len(rank)), row.team, 0 if afresh else seen.get(row.key, last)

    return sorted(placed, key=position), True


def _is_grouped(names: Sequence[str]) -> bool:
    return len(list(groupby(names))) == len(set(names))


def _edits(tab: Tab | None, state: State) -> object:
    """Sorting the rows is no edit."""
    grid = teams_grid(tab, state)
    rows = (
        [
            bool(is_yes(grid.text(line, c))) if c == "Pinned" else grid.text(line, c)
            for c in sorted(grid.columns)
        ]
        for line in grid.lines()
        if names_someone(grid, line)
    )
    return grid.shape, sorted(rows)


TAB = TabKind("Teams", Owner.BOTH, teams_page, _edits)
