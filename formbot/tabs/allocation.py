"""The Allocation tab: who got which project, and why."""

import numpy as np

from formbot.capstone import kropko
from formbot.capstone.headlines import project_headlines
from formbot.capstone.results import ProjectResults
from formbot.model.words import counted, listed
from formbot.tabs.kind import TabKind
from formbot.tabs.layout import CENTRED, LEAD, TITLE, Report, Rows, blank_page, number, wide, width_for
from formbot.tabs.results import Results
from formbot.workbook.base import Owner
from formbot.workbook.page import Cell, Page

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
    rows: Rows = [
        [
            results.projects[n].name,
            *(int(each[n]) for each in (results.demand, results.loads, results.teams)),
            number(overall[n]),
            "" if results.teams[n] else results.why_closed(n),
        ]
        for n in order
    ]
    mean = "Mean rating" if scale.rating else "Mean rank"
    header = ["Project", "Top choice of", "Students placed", "Teams", mean]
    table = report.table([*header, "Why it closed"] if results.closed else header, rows)
    shown = min(len(rows), MOST_CHARTED)
    title = "Demand and places" + f": the {shown} most wanted projects" * (shown < len(rows))
    report.chart("bar", title, table[: shown + 1], [1, 2], axes=("", "Students"), height=140 + 26 * shown)


def _add_disappointed(report: Report, results: ProjectResults) -> None:
    students, missed = results.problem.classroom.students, results.disappointed.tolist()
    if not missed:
        report.heading("Nobody missed their top choice")
    else:
        hint = "Worst off first. This tab shows students' answers, so do not share it with them."
        report.heading(f"{counted(len(missed), 'student')} missed their top choice", hint)
        rows: Rows = [
            [
                students[student].shown,
                results.projects[results.project_of[student]].name,
                Cell(results.scale.labels[results.got[student]], CENTRED),
                wide(results.why_missed(student), 3),
            ]
            for student in missed
        ]
        report.table(["Student", "Placed on", "Which was", "Why"], rows)
    if silent := [students[n].shown for n in np.flatnonzero(~results.scale.answered)]:
        report.gap()
        report.hint(f"Named no project, and took the places that were left: {listed(silent, 30)}.")


def _draw(results: Results) -> Page | None:
    if results.projects:
        return allocation_page(results.projects)
    if results.seen.marked("Allocation"):
        return blank_page("Allocation", "There is no allocation of projects to explain.")
    return None


TAB = TabKind("Allocation", Owner.FORMBOT, _draw, is_analysis=True)
