"""Dealing out a rare answer, and "don't isolate" for chosen answers."""

from collections import Counter

import pytest

from formbot.model.classroom import Use
from formbot.tabs.kind import digest
from formbot.tabs.questions import choices_digest
from tests.questions.helpers import NAMES, chosen, use_of


def class_of(question, answers):
    rows = (
        [name, answer, "5" if n < 3 else "1"]
        for n, (name, answer) in enumerate(zip(NAMES, answers, strict=True))
    )
    return [["Name", question, "How many hours a week can you spend?"], *rows]


def per_team(course, names):
    counts = Counter(course.team_of()[name] for name in names)
    return sorted(counts[team] for team in course.teams())


def test_leaders_are_dealt_out_unasked(enrol):
    course = enrol(class_of("Would you volunteer as team captain?", ["Yes"] * 3 + ["No"] * 9))
    result = course.do("run")
    assert per_team(course, NAMES[:3]) == [1, 1, 1]
    assert result["metrics"]["teams_without_dealt_answer"] == 0


@pytest.mark.parametrize("question", ["Do you need a tutor?", "Have you ever been a team leader?"])
def test_other_questions_about_tutors_are_not(question):
    assert use_of(question, "Yes", "No", "No", "No") is not Use.DEAL_OUT


@pytest.mark.parametrize(("drivers", "expected"), [(2, [0, 1, 1]), (3, [1, 1, 1]), (6, [2, 2, 2])])
def test_any_answer_can_be_dealt_out(enrol, drivers, expected):
    course = enrol(class_of("Transport", ["Car"] * drivers + ["Bus"] * (11 - drivers) + ["Bike"]))
    course.do("run")
    course.edit("Transport", "Use as", "deal out", "Questions")
    course.edit("Transport", "Only these answers", "car", "Questions")
    course.do("rerun")
    assert per_team(course, NAMES[:drivers]) == expected


def test_only_the_chosen_answers_are_never_alone(enrol):
    course = enrol(
        class_of("Gender", ["Woman", "Man", "Woman", *["Man"] * 5, "Woman", "Other", "Man", "Man"])
    )
    course.do("run")
    course.edit("Gender", "Use as", "don't isolate", "Questions")
    course.edit("Gender", "Only these answers", "Woman; Wizard", "Questions")
    course.do("run")
    assert "waiting for a rerun" in course.text("Summary")
    result = course.do("rerun")
    assert per_team(course, [NAMES[0], NAMES[2], NAMES[8]]) == [0, 0, 3]
    assert result["metrics"]["students_isolated"] == 0
    assert 'Nobody answered "Wizard"' in course.text("Checks")
    assert "Woman; Wizard" in course.text("Questions")


def test_choices_made_before_there_was_such_a_column_keep_their_digest():
    assert choices_digest(chosen(["Gender", "mix", "2", ""])) == digest([["Gender", "mix", "2", ""]])
