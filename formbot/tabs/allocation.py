"""The Allocation tab: who got which project, and why."""

from dataclasses import replace

import numpy as np

from formbot.capstone import kropko
from formbot.capstone.headlines import project_headlines
from formbot.capstone.results import ProjectResults
from formbot.model.words import counted, listed
from formbot.tabs.kind import TabKind
from formbot.tabs.layout import (
    CENTRED,
    HEADER,
    HINT,
    LEAD,
    TITLE,
    WRAPPED,
    Report,
    blank_page,
    number,
    width_for,
)
from formbot.tabs.results import Results
from formbot.workbook.base import Owner
from formbot.workbook.page import Cell, Page, Value

MOST_CHARTED = 30


def allocation_page(results: ProjectResults) -> Page:
    names = [project.name for project in results.projects]
    report = Report("Allocation", [width_for(names, 190, 260), width_for(names, 110, 200), 115, 70, 95, 360])
    report.say("Who got which project, and why", TITLE)
    for line in project_headlines(results):
        report.say(line.replace(" The Allocation tab says why.", ""), LEAD)
    _add_demand(report, results)
    _add_disappointed(report, results)
    return report.done()


def _add_demand(report: Report, results: ProjectResults) -> None:
    scale, overall = results.scale, kropko.project_means(results.scale, results.project_of).overall
    top = "whatever they rated highest" if scale.rating else "the one they ranked first"
    blanks = f" In the mean, a blank counts as {scale.points[-1]:g}." if scale.blank else ""
    report.heading("Demand for each project", f"Most wanted first. A student's top choice is {top}.{blanks}")
    order = np.lexsort((-overall if scale.rating else overall, -results.demand)).tolist()
    rows: list[list[Value | Cell]] = [
        [
            results.projects[n].name,
            *(int(each[n]) for each in (results.demand, results.loads, results.teams)),
            number(overall[n]),
            "" if results.teams[n] else Cell(results.why_closed(n), WRAPPED),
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
            *["Why it closed"] * bool(results.closed),
        ],
        rows,
    )
    shown = min(len(rows), MOST_CHARTED)
    placed = replace(placed, rows=placed.rows[: shown + 1])
    title = "Demand and places" + f": the {shown} most wanted projects" * (shown < len(rows))
    series = [placed.strip(1), placed.strip(2)]
    report.chart("bar", title, placed.strip(0), series, value_title="Students", height=140 + 26 * shown)


def _add_disappointed(report: Report, results: ProjectResults) -> None:
    students, missed = results.problem.classroom.students, results.disappointed.tolist()
    if not missed:
        report.heading("Nobody missed their top choice")
    else:
        hint = "Worst off first. This tab shows students' answers, so do not share it with them."
        report.heading(f"{counted(len(missed), 'student')} missed their top choice", hint)
        rows: list[list[Value | Cell]] = [
            [
                students[student].shown,
                results.projects[results.project_of[student]].name,
                Cell(results.scale.labels[results.got[student]], CENTRED),
                Cell(results.why_missed(student), WRAPPED, 3),
            ]
            for student in missed
        ]
        report.table(["Student", "Placed on", "Which was", Cell("Why", HEADER, 3)], rows)
    if silent := [students[n].shown for n in np.flatnonzero(~results.scale.answered)]:
        report.gap()
        report.say(f"Named no project, and took the places that were left: {listed(silent, 30)}.", HINT)


def _draw(results: Results) -> Page | None:
    if results.projects:
        return allocation_page(results.projects)
    if results.seen.marked("Allocation"):
        return blank_page("Allocation", "There is no allocation of projects to explain.")
    return None


TAB = TabKind("Allocation", Owner.FORMBOT, _draw, is_analysis=True)
