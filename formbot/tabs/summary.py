"""The Summary tab: the conclusion in plain words, then a row per team, weakest first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

from formbot.criteria.facts import TeamFacts
from formbot.model.classroom import Use
from formbot.model.state import KnownStudent, Version
from formbot.model.words import listed
from formbot.tabs.layout import BAD, GOOD, HINT, LEAD, TITLE, WARN, WRAPPED, Report, filled, number
from formbot.tabs.misses import misses
from formbot.tabs.scores import Scores
from formbot.term.moves import JOINED, LEFT
from formbot.term.recognition import as_student
from formbot.workbook.page import Cell, Page, Strip, Style, Value

CHARTED_TEAMS = 25
MEMBERS_SHOWN = 12
NEXT_STEPS = (
    "To move a student, change their Team cell in Teams. That pins them there.",
    "To keep students together or apart, add a row to Rules, with a semicolon between the names.",
    "To tell the students, use publish. Anyone who can open this workbook can read all of it.",
)


@dataclass(frozen=True)
class _Measure:
    title: str
    meaning: str
    cell: Callable[[TeamFacts], Value | Cell]


def summary_page(
    scores: Scores,
    notices: Sequence[str],
    headlines: Sequence[str],
    version: Version,
    people: Mapping[str, KnownStudent],
) -> Page:
    measures = _measures(scores)
    report = Report("Summary", [130, 360, 170, *[80] * max(1, len(measures))])
    for notice in notices:
        report.say(notice, filled(LEAD, WARN))
    report.say(scores.title(), TITLE)
    for line in headlines:
        report.say(line, LEAD)
    if version.moves:
        _changes(report, scores, version, people)
    _teams(report, scores, measures)
    report.heading("What next")
    for step in NEXT_STEPS:
        report.say(step, HINT)
    return report.done()


def _measures(scores: Scores) -> list[_Measure]:
    room = scores.problem.classroom
    measures = [_Measure("Size", "", lambda team: team.size)]
    if room.availability is not None:
        measures += [
            _Measure("Common times", "times on the form when all are free", lambda team: len(team.common)),
            _Measure(
                "Schedule overlap",
                "the share of two teammates' free times that they have in common",
                lambda team: number(team.overlap, "0%"),
            ),
        ]
    if room.traits_for(Use.SKILL):
        meaning = "the members' own ratings, from the bottom of the scale (0%) to its top"
        measures.append(_Measure("Average skill", meaning, lambda team: number(team.strength, "0%")))
    if room.traits_for(Use.SIMILAR):
        meaning = "how alike their work habits are (100% is identical)"
        measures.append(_Measure("Similar habits", meaning, lambda team: number(team.style, "0%")))
    if room.wants:
        measures.append(
            _Measure("Requests granted", "teammates who were asked for", lambda team: team.granted)
        )
    return measures


def _teams(report: Report, scores: Scores, measures: Sequence[_Measure]) -> None:
    students, members, facts = scores.problem.classroom.students, scores.assignment.members(), scores.facts

    def weakness(team: int) -> tuple[float, ...]:
        f = facts[team]
        counts = (len(f.avoided), not f.can_meet, len(f.repeats), len(f.isolated), len(f.missing_skills))
        return (*(-count for count in counts), len(f.common), 0 if isnan(f.overlap) else f.overlap)

    rows: list[list[Value | Cell]] = []
    for index in sorted(range(len(facts)), key=weakness):
        team = scores.assignment.teams[index]
        serious = list(dict.fromkeys(words for words, _ in misses(scores, index)))
        lacks = [f"lacks {listed(facts[index].missing_skills, 3)}"] if facts[index].missing_skills else []
        concern = "; ".join(serious + lacks) or "meets every goal"
        who = listed([students[member].shown for member in members[index]], MEMBERS_SHOWN)
        rows.append(
            [
                Cell(team.name, Style(bold=True, wrap=True)),
                f"{team.project}: {who}" if team.project else who,
                Cell(
                    concern[0].upper() + concern[1:],
                    filled(WRAPPED, BAD if serious else WARN if lacks else GOOD),
                ),
                *(measure.cell(facts[index]) for measure in measures),
            ]
        )
    report.heading("The teams, weakest first", " ".join(f"{m.title}: {m.meaning}." for m in measures[1:]))
    table = report.long_table(["Team", "Members", "Goals", *(measure.title for measure in measures)], rows)
    shown = table.rows[: CHARTED_TEAMS + 1]
    which = "each team" if len(rows) <= CHARTED_TEAMS else f"the {CHARTED_TEAMS} weakest teams"
    titles = {
        "Common times": f"Times when all are free, for {which}",
        "Average skill": f"Average skill of {which}",
    }
    for column, measure in enumerate(measures, 3):
        if measure.title in titles:
            report.chart("column", titles[measure.title], Strip(0, shown), [Strip(column, shown)], height=260)


def _changes(report: Report, scores: Scores, version: Version, people: Mapping[str, KnownStudent]) -> None:
    rows = []
    for key, old, new, why in version.moves:
        what = f"Joined {new}" if why == JOINED else f"Left {old}" if why == LEFT else f"From {old} to {new}"
        rows.append(
            [as_student(key, people[key]).shown, what if why in (JOINED, LEFT) else f"{what} ({why})"]
        )
    report.heading("The latest changes", "Everyone else kept their team.")
    report.long_table(["Student", "Change"], rows)
    touched = {name for _, old, new, _ in version.moves for name in (old, new)}
    students = scores.problem.classroom.students
    report.heading("Whom to tell")
    report.long_table(
        ["Team", "Members now"],
        [
            [
                team.name,
                ", ".join(students[member].email or students[member].shown for member in members[:300]),
            ]
            for team, members in zip(scores.assignment.teams, scores.assignment.members(), strict=True)
            if team.name in touched
        ],
    )
