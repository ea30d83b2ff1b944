"""The Summary tab: the conclusion in plain words, then a row per team, weakest first."""

from collections.abc import Mapping

import numpy as np

from formbot.criteria.criterion import TeamColumn
from formbot.criteria.evaluation import Evaluation
from formbot.criteria.meeting import CommonTimes, ScheduleOverlap
from formbot.model.arrays import Floats
from formbot.model.words import listed
from formbot.tabs.kind import TabKind
from formbot.tabs.layout import BAD, GOOD, HINT, LEAD, TITLE, WARN, WRAPPED, Report, filled, number
from formbot.tabs.results import Results
from formbot.workbook.base import Owner
from formbot.workbook.page import Cell, Page, Style, Value

CHARTED_TEAMS = 25
MEMBERS_SHOWN = 12
NEXT_STEPS = (
    "To move a student, change their Team cell in Teams. That pins them there.",
    "To keep students together or apart, add a row to Rules, with a semicolon between the names.",
    'To tell the students, choose the Action "publish" or, for a class in a file, run `formbot publish`. '
    "Whoever can open this workbook can read it all.",
)


def summary_page(results: Results) -> Page:
    evaluation = results.evaluation
    columns = {
        c.column: figures
        for c, figures in evaluation.of_teams.items()
        if c.column and np.isfinite(figures).any()
    }
    report = Report("Summary", [130, 360, 170, *[80] * (1 + len(columns))])
    room = evaluation.problem.classroom
    for notice in (*map(str, room.open_questions), *results.notices):
        report.say(notice, filled(LEAD, WARN))
    report.say(results.title, TITLE)
    for line in results.headlines:
        report.say(line, LEAD)
    for line in room.directions:
        report.say(line)
    if results.version.moves or results.version.retimed:
        _changes(report, results)
    _teams(report, evaluation, columns)
    report.heading("What next")
    for step in NEXT_STEPS:
        report.say(step, HINT)
    return report.done()


def _teams(report: Report, evaluation: Evaluation, columns: Mapping[TeamColumn, Floats]) -> None:
    students, teams = evaluation.problem.classroom.students, evaluation.assignment.teams
    rows: list[list[Value | Cell]] = []
    for index in _weakest_first(evaluation):
        team, members, misses = teams[index], evaluation.members[index], evaluation.misses(index)
        concern = "; ".join(dict.fromkeys(miss.words for miss in misses)) or "meets every goal"
        fill = GOOD if not misses else BAD if misses[0].sentence else WARN
        who = listed([students[member].shown for member in members], MEMBERS_SHOWN)
        rows.append(
            [
                Cell(team.name, Style(bold=True, wrap=True)),
                f"{team.project}: {who}" if team.project else who,
                Cell(concern[0].upper() + concern[1:], filled(WRAPPED, fill)),
                len(members),
                *(number(figures[index], column.pattern) for column, figures in columns.items()),
            ]
        )
    report.heading("The teams, weakest first", " ".join(f"{c.label}: {c.meaning}." for c in columns))
    table = report.long_table(["Team", "Members", "Goals", "Size", *(c.label for c in columns)], rows)
    shown = table[: CHARTED_TEAMS + 1]
    which = "each team" if len(rows) <= CHARTED_TEAMS else f"the {CHARTED_TEAMS} weakest teams"
    for at, column in enumerate(columns, 4):
        if column.chart:
            report.chart("column", column.chart.format(which), shown, [at], height=260)


def _weakest_first(evaluation: Evaluation) -> list[int]:
    """By the goals that they miss, and then by how hard it is to meet."""
    times = [each for each in evaluation.measured if isinstance(each, CommonTimes | ScheduleOverlap)]
    keys = [-evaluation.of_teams[goal] for goal in evaluation.goals] + [evaluation.of_teams[t] for t in times]
    return sorted(range(len(evaluation.members)), key=lambda team: [np.nan_to_num(key[team]) for key in keys])


def _changes(report: Report, results: Results) -> None:
    moves, evaluation, rows = results.version.moves, results.evaluation, []
    for key, old, new, why in moves:
        what = f"From {old} to {new} ({why})" if old and new else f"{why.title()} {old or new}"
        rows.append([results.state.people[key].as_student(key).shown, what])
    retimed = [team for team in results.version.teams if team.name in results.version.retimed]
    rows += [[team.name, f"New times to meet: {team.meets}"] for team in retimed]
    report.heading("The latest changes", "Everyone else kept their team, and their times.")
    report.long_table(["Who", "Change"], rows)
    touched = {name for move in moves for name in (move.old, move.new)} | {team.name for team in retimed}
    contacts = [student.email or student.shown for student in evaluation.problem.classroom.students]
    report.heading("Whom to tell")
    report.long_table(
        ["Team", "Members now"],
        [
            [team.name, ", ".join(contacts[member] for member in members[:300])]
            for team, members in zip(evaluation.assignment.teams, evaluation.members, strict=True)
            if team.name in touched
        ],
    )


TAB = TabKind("Summary", Owner.FORMBOT, summary_page)
