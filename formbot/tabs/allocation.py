"""Capstones: the Projects template, the Allocation tab, and the comparison in Metrics."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from formbot.capstone import kropko
from formbot.capstone.allocating import is_optimal
from formbot.capstone.results import ProjectResults
from formbot.capstone.satisfaction import Satisfaction
from formbot.comparison.objectives import recall
from formbot.model.arrays import Indices
from formbot.model.problem import Problem
from formbot.model.projects import Catalogue
from formbot.model.teams import UNPLACED, Assignment
from formbot.model.words import counted, listed
from formbot.tabs.layout import BAND, HEADER, HINT, LEAD, TITLE, WRAPPED, Report, filled, number, width_for
from formbot.workbook.page import Cell, Page, Style, Value

Row = list[Value | Cell]

TITLES = {"fair": "Fair", "total": "Total", "first-choices": "First choices", "kropko": "Kropko"}
AIMS = {
    "fair": "the worst-off",
    "total": "the total",
    "first-choices": "first choices",
}
MOST_LEVELS = 12  # rows of a table; worse levels share the last
MOST_CHARTED = 30
CENTRED = Style(align="center")


def figures(problem: Problem, catalogue: Catalogue, assignment: Assignment) -> dict[str, Any]:
    outcome = ProjectResults(problem, catalogue, assignment)
    scale, gain = outcome.scale, kropko.evaluate(outcome.scale, outcome.project_of).gain
    return {
        "kind": "rating" if scale.rating else "rank",
        "objective": "kropko" if problem.settings.model == "kropko" else problem.settings.objective,
        "optimal": bool(is_optimal(assignment)),
        "counts": dict(zip(scale.labels, scale.counts(outcome.project_of).tolist(), strict=True)),
        "total": scale.total(outcome.project_of),
        "mean_difference": None if np.isnan(gain) else round(gain, 4),
        "unanswered": int((~scale.answered).sum()),
        "closed": _closed(outcome),
    }


def _closed(outcome: ProjectResults) -> list[str]:
    return [project.name for project, teams in zip(outcome.projects, outcome.teams, strict=True) if not teams]


def headlines(problem: Problem, catalogue: Catalogue, assignment: Assignment) -> list[str]:
    return _headlines(ProjectResults(problem, catalogue, assignment))


def _headlines(outcome: ProjectResults) -> list[str]:
    scale, counts = outcome.scale, outcome.scale.counts(outcome.project_of)
    if not counts.any():
        return ["Nobody has said which projects they want."]
    used = np.flatnonzero(counts)
    who = counted(int(counts.sum()), "student") + " who answered" * (not scale.answered.all())
    best, worst = _got(scale, used[0]), _got(scale, used[-1])
    if len(used) == 1:
        lines = [f"{'All ' * int(counts.sum() > 1)}{who} got {best}."]
    elif scale.blank and used[-1] == scale.levels - 1:
        lines = [f"{counts[used[0]]:,} of {who} got {best}, and {counts[used[-1]]:,} got {worst}."]
    else:
        lines = [f"{counts[used[0]]:,} of {who} got {best}, and nobody did worse than {worst}."]
    if is_optimal(outcome.assignment):
        settings, given = outcome.problem.settings, ["sizes", "limits", "rules"]
        given += ["team goals"] * settings.goals_first
        given += ["students' lists"] * (scale.unranked and settings.objective != "fair")
        lines.append(f"Within the {listed(given)}, no allocation is better for {AIMS[settings.objective]}.")
    if closed := _closed(outcome):
        total = counted(len(outcome.projects), "project")
        names = f": {listed(closed)}" if len(closed) <= 3 else ""
        lines.append(f"{len(closed):,} of {total} did not run{names}. The Allocation tab says why.")
    return lines


def _got(scale: Satisfaction, level: int) -> str:
    if scale.blank and level == scale.levels - 1:
        return f"a project they did not {'rate' if scale.rating else 'rank'}"
    return f"a project they rated {scale.points[level]:g}" if scale.rating else f"their {scale.labels[level]}"


def add_comparison(
    report: Report, problem: Problem, catalogue: Catalogue, assignment: Assignment, stored: dict[str, Any]
) -> None:
    """The allocation in use beside each objective's and Kropko's, by his evaluation."""
    outcome, rivals = ProjectResults(problem, catalogue, assignment), recall(problem, catalogue, stored)
    scale, noun = outcome.scale, "rating" if outcome.scale.rating else "rank"
    titles = ["In use", *(TITLES[rival.name] for rival in rivals)]
    columns = [outcome.project_of, *(rival.project_of for rival in rivals)]
    counts = [scale.counts(column) for column in columns]
    evaluations = [kropko.evaluate(scale, column) for column in columns]
    hint = (
        "Fair has the fewest students at the worst level, then at the next. Total has the best sum. First "
        "choices has the most at the best level, then at the next. "
        + "All three first put as few as they can on a project they did not rank. " * scale.unranked
        + "To change, set Objective and rerun."
    )
    report.heading("Projects: what students got under each objective", hint)
    rows: list[Row] = [[label, *(int(n) for n in row)] for label, row in _by_level(scale, counts)]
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
    if rivals and {student.key for student in problem.classroom.students} != set(stored["students"]):
        notes.append("The class has changed: the other columns count only students who were there at first.")
    if unproven := [TITLES[each.name] for each in rivals if not each.proven and each.name != "kropko"]:
        notes.append(f"{listed(unproven)}: the best that was found, not proven best.")
    if not all(rival.lawful for rival in rivals):
        notes.append("Kropko's method takes no account of your limits, rules or sections, and breaks some.")
    report.say(" ".join(notes), HINT)

    report.heading(f"Each project's mean {noun}", "From the whole class, and from the students placed on it.")
    overall = evaluations[0].overall
    rows = [
        [project.name, number(overall[n]), *(number(each.assigned[n]) for each in evaluations)]
        for n, project in enumerate(catalogue.projects)
        if any(np.isfinite(each.assigned[n]) for each in evaluations)
    ]
    report.table(["Project", "Whole class", *titles], rows)


def _first_marked(row: Row) -> Row:
    label, first, *rest = row
    cell = first if isinstance(first, Cell) else Cell(first, CENTRED)
    return [label, Cell(cell.value, filled(cell.style, BAND)), *rest]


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


def allocation_page(problem: Problem, catalogue: Catalogue, assignment: Assignment) -> Page:
    outcome = ProjectResults(problem, catalogue, assignment)
    names = [project.name for project in catalogue.projects]
    report = Report("Allocation", [width_for(names, 190, 260), width_for(names, 110, 200), 115, 70, 95, 360])
    report.say("Who got which project, and why", TITLE)
    for line in _headlines(outcome):
        report.say(line.replace(" The Allocation tab says why.", ""), LEAD)
    _add_demand(report, outcome)
    _add_disappointed(report, outcome)
    return report.done()


def _add_demand(report: Report, outcome: ProjectResults) -> None:
    scale, overall = outcome.scale, kropko.evaluate(outcome.scale, outcome.project_of).overall
    top = "whatever they rated highest" if scale.rating else "the one they ranked first"
    blanks = f" In the mean, a blank counts as {scale.points[-1]:g}." if scale.blank else ""
    report.heading("Demand for each project", f"Most wanted first. A student's top choice is {top}.{blanks}")
    order = np.lexsort((-overall if scale.rating else overall, -outcome.demand)).tolist()
    rows: list[Row] = [
        [
            outcome.projects[n].name,
            *(int(each[n]) for each in (outcome.demand, outcome.loads, outcome.teams)),
            number(overall[n]),
            "" if outcome.teams[n] else Cell(outcome.why_closed(n), WRAPPED),
        ]
        for n in order
    ]
    mean = "Mean rating" if scale.rating else "Mean rank"
    placed = report.table(
        [
            "Project",
            "Top choice of",
            "Students placed",
            "Teams",
            mean,
            *["Why it closed"] * bool(_closed(outcome)),
        ],
        rows,
    )
    shown = min(len(rows), MOST_CHARTED)
    placed = replace(placed, rows=placed.rows[: shown + 1])
    title = "Demand and places" + f": the {shown} most wanted projects" * (shown < len(rows))
    series = [placed.strip(1), placed.strip(2)]
    report.chart("bar", title, placed.strip(0), series, value_title="Students", height=140 + 26 * shown)


def _add_disappointed(report: Report, outcome: ProjectResults) -> None:
    students, missed = outcome.problem.classroom.students, outcome.disappointed.tolist()
    if not missed:
        report.heading("Nobody missed their top choice")
    else:
        hint = "Worst off first. This tab shows students' answers, so do not share it with them."
        report.heading(f"{counted(len(missed), 'student')} missed their top choice", hint)
        rows: list[Row] = [
            [
                students[student].shown,
                outcome.projects[outcome.project_of[student]].name,
                Cell(outcome.scale.labels[outcome.got[student]], CENTRED),
                Cell(outcome.why_missed(student), WRAPPED, 3),
            ]
            for student in missed
        ]
        report.table(["Student", "Placed on", "Which was", Cell("Why", HEADER, 3)], rows)
    if silent := [students[n].shown for n in np.flatnonzero(~outcome.scale.answered)]:
        report.gap()
        report.say(f"Named no project, and took the places that were left: {listed(silent, 30)}.", HINT)
