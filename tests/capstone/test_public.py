"""Real classes, read from their files."""

import csv
from collections import Counter, defaultdict

import numpy as np
import pytest

from formbot.capstone.allocating import best_allocation
from formbot.capstone.task import fresh_task
from formbot.model.problem import Problem
from formbot.model.rules import Rule
from formbot.model.settings import Settings
from formbot.questions.reading import read_classroom
from formbot.tabs.projects import project_names, read_catalogue
from formbot.workbook.base import Tab
from formbot.workbook.files import read_file


def allocated(responses, tab, objective, roster=None, rules=()):
    classroom = read_classroom(
        read_file(responses)[0], Settings(), roster=roster, projects=project_names(tab)
    )
    task = fresh_task(Problem(classroom, Settings(), rules), read_catalogue(tab, classroom))
    return best_allocation(task, objective)


@pytest.mark.parametrize(
    ("name", "students", "total"),
    [("brown-econ1750-2025", 82, 99), ("wpi-2017", 928, 906.5), ("glasgow-2013", 51, 111)],
)
def test_the_best_known_totals(shared_data, name, students, total):
    folder = shared_data / "projects" / name
    roster = read_file(folder / "roster.csv")[0] if (folder / "roster.csv").exists() else None
    task, found = allocated(folder / "responses.csv", read_file(folder / "projects.csv")[0], "total", roster)
    assert (len(found.team_of), task.scale.total(found.project_of), found.proven) == (students, total, True)


def test_sdu_keeps_its_minimums_and_eligibility_with_groups(shared_data):
    folder, topics = shared_data / "projects" / "sdu-2016", defaultdict(list)
    for topic, _, *limits in csv.reader(
        (folder / "projects.txt").read_text("utf-8").splitlines(), delimiter=";"
    ):
        topics[topic].append(limits)
    open_to = {"alle": "alle | farmaci", "farmaci": "farmaci", "natbidat": "alle"}
    rows = [
        [topic, *same[0][:2], str(len(same)), f"type = {open_to[same[0][2]]}"]
        for topic, same in topics.items()
    ]
    tab = Tab("Projects", [["Project", "Min", "Max", "Teams", "Eligible"], *rows])
    # Every group in this year's file has one member, so some larger ones are added.
    groups = tuple(Rule("together", (n, n + 1, n + 2)) for n in range(0, 60, 3))
    task, found = allocated(folder / "rankings_wide.csv", tab, "fair", rules=groups)
    names = [task.catalogue.projects[place.project].name for place in found.places]
    for name, size in zip(names, np.bincount(found.team_of), strict=True):
        assert int(topics[name][0][0]) <= size <= int(topics[name][0][1])
    assert all(teams <= len(topics[name]) for name, teams in Counter(names).items())
    for student, team in zip(task.problem.classroom.students, found.team_of, strict=True):
        assert student.answers[2] in open_to[topics[names[team]][0][2]]
    assert all(len({*found.team_of[list(rule.students)]}) == 1 for rule in groups)
    assert found.proven
