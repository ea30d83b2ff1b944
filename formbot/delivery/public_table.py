"""What students may see: by default, teams, names, projects and meeting times."""

import re
from collections.abc import Mapping, Sequence

from formbot.delivery.public_names import public_name
from formbot.model.errors import FormbotError
from formbot.model.words import fold, listed
from formbot.tabs.results import Results
from formbot.tabs.teams_rows import IDENTIFYING

ALWAYS_SAFE = ("Team", "Name", "Project", "Meets")


def public_table(results: Results) -> list[list[str]]:
    """Header first: the columns that the instructor chose, or else those that are always safe."""
    problem = results.evaluation.problem
    students = {student.key: student for student in problem.classroom.students}
    cells = [row.cells | {"Name": public_name(students[row.key])} for row in results.placed]
    theirs = _instructors_columns(results) if problem.settings.columns else {}
    columns = _chosen(problem.settings.columns, [*cells[0], *theirs])
    for title in (title for title in columns if title in theirs):
        for row, text in zip(cells, _beside_each_student(results, title, theirs[title]), strict=True):
            row[title] = text
    _check_named(cells, [column for column in IDENTIFYING if column in columns])
    columns = [column for column in columns if any(row[column] for row in cells)]
    return [columns, *([row[column] for column in columns] for row in cells)]


def _instructors_columns(results: Results) -> dict[str, int]:
    """By title. One may be called Project, say, in a class for which formbot writes no such column."""
    spellings = {fold(column): column for column in results.placed[0].cells}
    titles = {spellings.get(fold(title), title): at for title, at in results.rows.their_columns.items()}
    return {title: at for title, at in titles.items() if title not in results.state.columns}


def _chosen(typed: str, offered: Sequence[str]) -> list[str]:
    """Team comes first, whether or not it was named."""
    titles = {fold(title): title for title in offered}
    wanted = [title.strip() for title in re.split("[,;]", typed) if title.strip()] or list(ALWAYS_SAFE)
    if unknown := [f'"{title}"' for title in wanted if fold(title) not in titles]:
        remedy = f'In "Publish columns", choose from: {", ".join(titles.values())}.'
        raise FormbotError(f"Teams has no column {listed(unknown)}.", remedy, "Settings")
    return list(dict.fromkeys(["Team", *(titles[fold(title)] for title in wanted)]))


def _beside_each_student(results: Results, title: str, column: int) -> list[str]:
    """Stops if the column may be for other teams than these, as a room looked up by team would be."""
    grid, line_of = results.rows.grid, results.rows.line_of
    changed = [
        row.cells["Name"] or row.cells["ID"]
        for row in results.placed
        if row.key not in line_of or grid.text(line_of[row.key], "Team") != row.cells["Team"]
    ]
    if changed:
        raise FormbotError(
            f'Teams did not yet show the team of {listed(changed)}, so "{title}" may be wrong for them.',
            "Check that column after a run without publishing, and then publish.",
            grid.tab.title,
        )
    corners = {place: (merge.top, merge.left) for merge in grid.tab.merges for place in merge.places()}
    places = [corners.get(at, at) for at in ((line_of[row.key], column) for row in results.placed)]
    if not grid.tab.stale.isdisjoint(places):
        raise FormbotError(
            f'The formulas under "{title}" have not been worked out since formbot changed this tab.',
            "Open the workbook, save it, and publish again.",
            grid.tab.title,
        )
    return [grid.at(*place) for place in places]


def _check_named(cells: Sequence[Mapping[str, str]], known_by: Sequence[str]) -> None:
    nameless = [row["ID"] for row in cells if not any(row[column] for column in known_by)]
    if nameless and known_by:
        who = "the students" if len(nameless) == len(cells) else listed(nameless)
        raise FormbotError(
            f"There is no name for {who}, and an id or an address made from one is not published unasked.",
            "Add a roster with their names, or type the names into Teams. Or, in Settings, name Email or ID "
            'under "Publish columns".',
        )
