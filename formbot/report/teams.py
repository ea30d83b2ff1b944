"""The Teams tab."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from formbot.intake.table import fold
from formbot.report.layout import BAND, GREY, WARN, width_for
from formbot.report.scores import Scores
from formbot.report.shared_table import Column, Row, SharedTable
from formbot.term.rows import COLUMNS, MAY_CHANGE, Rows
from formbot.term.state import Version
from formbot.workbook.base import free_title
from formbot.workbook.page import Cell, Page, Style

NOT_IN_CLASS = "Not in the class"


@dataclass(frozen=True)
class Placement:
    """A student's row."""

    key: str
    team: int
    cells: dict[str, str]  # by column
    pinned: bool


def placements(scores: Scores, version: Version) -> list[Placement]:
    """By team, then by name."""
    pinned, found = set(version.pinned), []
    for student, index in zip(
        scores.brief.classroom.students, scores.assignment.team_of.tolist(), strict=True
    ):
        team = scores.assignment.teams[index]
        cells = {
            "Team": team.name,
            "Name": student.name,
            "ID": student.label,
            "Email": student.email,
            "Section": student.section,
            "Project": team.project,
            "Meets": version.meets.get(student.key, scores.meets[index]),
        }
        found.append(Placement(student.key, index, cells, student.key in pinned))
    return sorted(found, key=lambda row: (row.team, fold(row.cells["Name"])))


def team_columns(
    placed: Sequence[Placement], rows: Rows, before: Mapping[str, str], *, final: bool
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


def teams_page(
    placed: Sequence[Placement],
    rows: Rows,
    columns: Mapping[str, str],
    written: Version | None,
    *,
    afresh: bool,
) -> Page:
    grid = rows.grid
    widths = {
        c: width_for([title, *(row.cells.get(c, "") for row in placed)], 90, 480)
        for c, title in columns.items()
    }
    table = SharedTable("Teams", grid, {name: Column(title, widths[name]) for name, title in columns.items()})
    ordered, by_team = _in_order(placed, rows, written, afresh)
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
    placed: Sequence[Placement], rows: Rows, written: Version | None, afresh: bool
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
