"""Tables with a row per way of grouping the class and a column per measure, each explained in a line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from operator import attrgetter

import numpy as np

from formbot.comparison.scores import Score, graded
from formbot.criteria.measures import requests, weighted
from formbot.model.classroom import Use
from formbot.model.problem import Problem
from formbot.tabs.layout import GOOD, HEADER, HINT, WRAPPED, Placed, Report, filled, number, number_style
from formbot.workbook.page import Cell

IN_USE, RANDOM = "Teams in use", "Random teams"
ARROWS = {1: "\N{NO-BREAK SPACE}↑", -1: "\N{NO-BREAK SPACE}↓", 0: ""}
WAYS = {1: " Higher is better.", -1: " Lower is better.", 0: ""}


@dataclass(frozen=True)
class Measure:
    title: str
    value: Callable[[Score], float]
    better: int  # 1 if higher is, -1 if lower is, 0 if it depends
    meaning: str
    digits: int = 0

    def merit(self, score: Score) -> float:
        """Higher is better, and figures that look equal are equal."""
        return self.better * round(self.value(score), self.digits or 1)

    def shown(self, score: Score) -> str:
        return f"{self.value(score):,.{self._digits(score)}f}"

    def cell(self, score: Score) -> Cell:
        return number(self.value(score), f"{0:.{self._digits(score)}f}")

    def _digits(self, score: Score) -> int:
        # A count averaged over random teams is not whole.
        return self.digits or int(self.value(score) % 1 != 0)


def plain_measures(problem: Problem, in_use: Score) -> dict[str, Measure]:
    """Those that this form allows, by the name of their field in `Score`."""
    room = problem.classroom
    timed = room.availability is not None and room.availability.known.any()
    rated = any(not np.isnan(trait.values).all() for trait in weighted(room, Use.SKILL))
    wants, avoids = len(requests(room.wants)), len(requests(room.avoids))
    # fmt: off
    offered = [
        ("can_meet", timed or room.modes is not None, "Teams that can meet", 1, 0,
         "teams with a time when all are free, and no in-person-only student with a remote-only one."),
        ("avoided", avoids, "Avoid requests broken", -1, 0,
         f"students placed with someone they asked to avoid, of {avoids:,} such requests."),
        ("repeats", problem.past_rounds, "Repeat teammates", -1, 0,
         "pairs who were together in an earlier round."),
        ("isolated", room.traits_for(Use.DONT_ISOLATE), "Students isolated", -1, 0,
         "students who are the only one of their group in a team, on the questions that you chose."),
        ("skilled", rated, "Teams with every skill", 1, 0,
         "teams where, in each skill, someone is at or above the middle of the scale."),
        ("granted", wants, "Requests granted", 1, 0,
         f"requests for a teammate that are met, of the {wants:,} made in the class."),
        ("overlap", True, "Schedule overlap", 1, 2,
         "the share of their free times that two teammates have in common, from 0 to 1 (Jaccard index)."),
        ("style", True, "Similar habits", 1, 2,
         "how alike two teammates' work habits are, from 0 to 1 (Gower similarity)."),
        ("strength_gap", True, "Skill gap", -1, 2,
         "between the strongest team's average rating and the weakest's, where 1 is the whole scale."),
        ("gpa_gap", graded(problem), "GPA gap", -1, 2,
         "between the highest team average and the lowest, where 1 is the whole scale."),
    ]
    # fmt: on
    return {
        field: Measure(title, attrgetter(field), better, meaning, digits)
        for field, asked, title, better, digits, meaning in offered
        if asked and isfinite(getattr(in_use, field))
    }


def scorecard(
    report: Report, scores: Mapping[str, Score], measures: Sequence[Measure], *, mark_best: bool
) -> Placed:
    """The measures start in column 3."""
    merits = [set(filter(isfinite, map(measure.merit, scores.values()))) for measure in measures]
    best = [max(column) if mark_best and len(column) > 1 else None for column in merits]
    rows: list[list[Cell]] = []
    for title, score in scores.items():
        sizes = " to ".join(dict.fromkeys(f"{size:,.0f}" for size in (score.smallest, score.largest)))
        rows.append([row_title(title), number(score.teams, "0"), Cell(sizes, number_style("@"))])
        for measure, top in zip(measures, best, strict=True):
            cell = measure.cell(score)
            won = measure.merit(score) == top
            rows[-1].append(cell._replace(style=filled(cell.style, GOOD)) if won else cell)
    return report.table(["Grouping", "Teams", "Sizes", *(m.title + ARROWS[m.better] for m in measures)], rows)


def explain(report: Report, title: str, meaning: str, better: int = 0) -> None:
    report.say(f"{title}: {meaning}{WAYS[better]}", HINT)


def row_title(title: str) -> Cell:
    return Cell(title, replace(WRAPPED, bold=title == IN_USE))


def wide(text: str, span: int, *, header: bool = False) -> Cell:
    """The last cell of a row, across several columns."""
    return Cell(text, HEADER if header else WRAPPED, span)
