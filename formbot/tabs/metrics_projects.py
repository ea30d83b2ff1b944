"""The part of Metrics that compares the project objectives."""

from collections.abc import Sequence

import numpy as np

from formbot.capstone import kropko
from formbot.capstone.results import ProjectResults
from formbot.capstone.satisfaction import Satisfaction
from formbot.model.arrays import Indices
from formbot.model.comparisons import ProjectComparison
from formbot.model.teams import UNPLACED
from formbot.model.words import listed
from formbot.tabs.layout import BAND, CENTRED, Report, Rows, marked, number
from formbot.workbook.page import Cell, Value

TITLES = {"fair": "Fair", "total": "Total", "first-choices": "First choices", "kropko": "Kropko"}
MOST_LEVELS = 12  # rows of a table; worse levels share the last


def add_objectives(report: Report, results: ProjectResults, stored: ProjectComparison | None) -> None:
    """The allocation in use beside each objective's and Kropko's, by his evaluation."""
    room, catalogue = results.problem.classroom, results.catalogue
    stored = stored or ProjectComparison([], [], [])
    rivals = stored.rivals
    scale, noun = results.scale, "rating" if results.scale.rating else "rank"
    titles = ["In use", *(TITLES[rival.name] for rival in rivals)]
    columns = [results.project_of, *(stored.project_of(rival, room, catalogue) for rival in rivals)]
    counts = [scale.counts(column) for column in columns]
    evaluations = [kropko.project_means(scale, column) for column in columns]
    hint = (
        "Fair has the fewest students at the worst level, then at the next. Total has the best sum. First "
        "choices has the most at the best level, then at the next. "
        + "All three first put as few as they can on a project they did not rank. " * scale.unranked
        + "To change, set Objective and form new teams."
    )
    report.heading("Projects: what students got under each objective", hint)
    rows: Rows = [[label, *(int(n) for n in row)] for label, row in _by_level(scale, counts)]
    totals = [scale.total(column) for column in columns]
    means = [total / each.sum() if each.any() else None for total, each in zip(totals, counts, strict=True)]
    pattern = "0" if all(total.is_integer() for total in totals) else "0.0"
    rows += [
        [f"Sum of {noun}s", *(number(total, pattern) for total in totals)],
        [f"Mean {noun}", *map(number, means)],
        ["Mean difference from the class", *(number(each.gain, "+0.00;-0.00") for each in evaluations)],
        ["Projects that run", *(len(set(column.tolist()) - {UNPLACED}) for column in columns)],
    ]
    report.table(["Students", *titles], [_first_marked(row) for row in rows])
    notes = [
        "Mean difference is Kropko's (2019) measure: how much better a project's own students like it than "
        "the whole class does, averaged over projects. Chance gives 0."
    ]
    if rivals and {student.key for student in room.students} != set(stored.students):
        notes.append("The class has changed: the other columns count only students who were there at first.")
    if unproven := [TITLES[each.name] for each in rivals if not each.proven and each.name != "kropko"]:
        notes.append(f"{listed(unproven)}: the best that was found, not proven best.")
    if not all(rival.lawful for rival in rivals):
        notes.append("Kropko's method takes no account of your limits, rules or sections, and breaks some.")
    report.hint(" ".join(notes))

    report.heading(f"Each project's mean {noun}", "From the whole class, and from the students placed on it.")
    overall = evaluations[0].overall
    rows = [
        [project.name, number(overall[n]), *(number(each.assigned[n]) for each in evaluations)]
        for n, project in enumerate(catalogue.projects)
        if any(np.isfinite(each.assigned[n]) for each in evaluations)
    ]
    report.table(["Project", "Whole class", *titles], rows)


def _first_marked(row: list[Value | Cell]) -> list[Value | Cell]:
    label, first, *rest = row
    cell = first if isinstance(first, Cell) else Cell(first, CENTRED)
    return [label, marked(cell, BAND), *rest]


def _by_level(scale: Satisfaction, counts: Sequence[Indices]) -> list[tuple[str, Indices]]:
    """A label and a count from each column, for the levels that are worth a row."""
    table = np.column_stack(counts)
    rows = list(zip(scale.labels, table, strict=True))
    if len(rows) > MOST_LEVELS:
        rows = [(label, row) for label, row in rows if row.any()]
    if len(rows) > MOST_LEVELS:
        rest = rows[MOST_LEVELS - 1 :]
        rows[MOST_LEVELS - 1 :] = [(f"{rest[0][0]} or worse", np.sum([row for _, row in rest], axis=0))]
    return rows
