"""The Teams tab: whose each row is, however it has been sorted or damaged, and its next rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from formbot.criteria.evaluation import Evaluation
from formbot.model.classroom import Classroom, Student
from formbot.model.errors import Finding, FormbotError, Severity, mistake
from formbot.model.state import KnownStudent, State, Version
from formbot.model.words import fold
from formbot.tabs.kind import TEXT, TabKind
from formbot.tabs.layout import CENTRED, GREY, WARN, width_for
from formbot.tabs.shared_table import Heading, Row, SharedTable, is_grouped
from formbot.text.grid import Grid, read_grid
from formbot.text.table import is_yes
from formbot.workbook.base import Owner, Tab, free_title
from formbot.workbook.page import CHECKBOX, Cell, Page, Style

if TYPE_CHECKING:
    from formbot.tabs.results import Results

COLUMNS = ("Team", "Name", "ID", "Email", "Section", "Project", "Meets", "Pinned", "Preview")
IDENTIFYING = ("ID", "Email", "Name")
MAY_CHANGE = "May change"
NOT_IN_CLASS = "Not in the class"
TEAM, LEFT = Style(bold=True, number="@"), Style(colour=GREY, number="@")
PREVIEW = Style(italic=True, fill=WARN)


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
    findings += [_unclear_pin(grid, line) for line in line_of.values() if _pin(grid, line) is None]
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
        "Placed them once. A spare row that anything of yours depends on is kept, without a team.",
    )


def _stranger(grid: Grid, line: int) -> Finding:
    return Finding(
        grid.tab.title,
        f'The row for "{_who(grid, line)}" matches nobody in the responses or the roster.',
        "Add them to the Roster tab, or have them answer the form; they then get the team in that row.",
        "Kept the row, and did not count it.",
    )


def _pin(grid: Grid, line: int) -> bool | None:
    return is_yes(grid.text(line, "Pinned") or "no")


def _unclear_pin(grid: Grid, line: int) -> Finding:
    return Finding(
        grid.tab.title,
        f'Pinned said "{grid.text(line, "Pinned")}" for {_who(grid, line)}, which is neither yes nor no.',
        "To pin them, tick the box or type yes.",
        "Did not pin them.",
    )


def passed_totals(rows: TeamsRows, placed: Sequence["Placement"]) -> list[Finding]:
    """Newcomers go at the end, where a total that was written for the rows above may not reach them."""
    last = max(rows.line_of.values(), default=len(rows.grid.tab.rows))
    under = [line for line in rows.strangers if line > last and not names_someone(rows.grid, line)]
    if not under or all(row.key in rows.line_of for row in placed):
        return []
    problem = f"Students were added, and you have something under the table, in row {under[0] + 1}."
    remedy = "If it is a total, check that it covers them."
    done = "Left it where it is, and gave them the first free rows."
    return [Finding(rows.grid.tab.title, problem, remedy, done, Severity.NOTE)]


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
    placed, rows, grid = results.placed, results.rows, results.rows.grid
    columns = {
        name: Heading(title, width_for([title, *(row.cells.get(name, "") for row in placed)], 90, 480))
        for name, title in results.state.columns.items()
    }
    keys = {row.key for row in placed}
    left = {line for key, line in rows.line_of.items() if key not in keys}
    # Doubles, and the rows of last term's class.
    spare = {*grid.lines()} - {*rows.line_of.values(), *rows.strangers}
    return SharedTable(
        grid,
        columns,
        [_row(row, rows.line_of.get(row.key)) for row in _in_order(placed, rows, results.before)],
        former=[_teamless(grid, line, NOT_IN_CLASS) for line in left],
        spare=[_teamless(grid, line, None) for line in spare],
        may_sort=results.afresh,
        banded_by="Team",
        has_filter=True,
    ).page("Teams")


def _row(placement: Placement, line: int | None) -> Row:
    cells = {
        name: Cell(text or None, TEAM if name == "Team" else TEXT) for name, text in placement.cells.items()
    }
    cells["Pinned"] = Cell(placement.pinned or None, CENTRED, choices=CHECKBOX)
    cells["Preview"] = Cell(MAY_CHANGE, PREVIEW)
    return Row(cells, line)


def _teamless(grid: Grid, line: int, remark: str | None) -> Row:
    cells = {name: Cell(grid.text(line, name) or None, LEFT) for name in (*IDENTIFYING, "Section")}
    cells |= {"Team": Cell(None, TEAM), "Project": Cell(None, TEXT), "Meets": Cell(remark, LEFT)}
    return Row(cells | {"Pinned": Cell(None, CENTRED, choices=CHECKBOX), "Preview": Cell()}, line)


def _in_order(placed: Sequence[Placement], rows: TeamsRows, written: Version | None) -> Sequence[Placement]:
    """The order to sort into: by team, unless the instructor has sorted by something else."""
    typed = [rows.grid.text(line, "Team") for line in rows.line_of.values()]
    as_written = [written.team_name(key) if written else "" for key in rows.line_of]
    if is_grouped(typed) or (written and is_grouped(as_written)):
        return placed
    return sorted(placed, key=lambda row: rows.line_of.get(row.key, len(rows.grid.tab.rows)))


def _edits(tab: Tab | None, state: State) -> object:
    """Sorting the rows is no edit, nor is deleting a row that was kept without a team."""
    grid = teams_grid(tab, state)
    known = {person.written.get("ID") for person in state.people.values()}
    rows = (
        [str(_pin(grid, line)) if c == "Pinned" else grid.text(line, c) for c in sorted(grid.columns)]
        for line in grid.lines()
        if names_someone(grid, line) and (grid.text(line, "Team") or grid.text(line, "ID") not in known)
    )
    return grid.shape, sorted(rows)


TAB = TabKind("Teams", Owner.BOTH, teams_page, _edits)
