"""A question that formbot cannot read is asked where nobody can miss it, and settled in one step."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest

import formbot as package
from tests.course import LocalCourse, formbot, write_csv
from tests.questions.helpers import NAMES
from tests.term.conftest import both_kinds

WEEK = "Your week"
DAYS = [f"{WEEK} [{day}]" for day in ("Monday", "Tuesday")]
AVOID = "Anyone you would rather not work with?"
ROWS = [
    ["Name", "Python skill", *DAYS, AVOID],
    *(
        [name, str(n % 5 + 1), ["Morning", "Evening"][n % 2], "Evening", ", ".join(NAMES[n + 1 : 3])]
        for n, name in enumerate(NAMES[:8])
    ),
]
ASKED = f'Open question: "{WEEK}" holds days or times'
BUSY = "availability (busy)"


def chosen(course):
    return {row["Question"]: row["Use as"] for row in course.records("Questions") if row["Use as"]}


def test_it_leads_everywhere_and_withholds_the_proof(enrol):
    course = enrol(ROWS)
    result = course.do("run")
    (question,) = result["open_questions"]
    assert (question["titles"], question["choices"]) == (DAYS, ["availability (free)", BUSY])
    leads = (course.text("Summary"), course.setting("Status"), course.records("Checks")[0]["Problem"])
    assert all(text.startswith(ASKED) for text in (*leads, result["summary"][0]))
    assert not result["metrics"]["proven_best"]
    assert "proven best" not in course.text("Summary")
    assert not any("--" in course.text(tab) for tab in ("Summary", "Checks", "Questions"))
    for command in ("run", "check"):
        assert formbot(command, course.source).stdout.startswith(ASKED)
    assert course.do("rerun", "--use", "week=busy")["metrics"]["proven_best"]


def test_no_allocation_is_called_the_best_over_an_open_question():
    rows = [
        [*row, project]
        for row, project in zip(ROWS, ["Project choice", *["Rover", "Kiosk"] * 4], strict=True)
    ]
    course = LocalCourse(rows)
    assert not course.do("run")["metrics"]["projects"]["optimal"]
    assert "no allocation is better" not in course.text("Summary")
    assert course.do("rerun", "--use", "week=ignore")["metrics"]["projects"]["optimal"]


def test_summary_and_the_terminal_say_how_each_directed_question_was_read(enrol):
    course = enrol(ROWS)
    lines = [f'Avoid: "{AVOID}", 3 requests from 2 students.', f'Busy: "{WEEK}", 16 times from 8 students.']
    printed = formbot("run", course.source, "--use", "week=busy").stdout
    again = formbot("run", course.source).stdout
    assert all(line in text for line in lines for text in (printed, again, course.text("Summary")))
    assert course.do("check")["directions"] == lines


@both_kinds
def test_one_dropdown_settles_a_grid_and_final_teams_wait_for_a_rerun(enrol):
    course = enrol(ROWS)
    course.do("run")
    before = course.team_of()
    course.edit(DAYS[1], "Use as", BUSY, "Questions")
    assert course.do("run")["open_questions"] == []
    assert (chosen(course), course.team_of()) == (dict.fromkeys(DAYS, BUSY), before)
    assert "waiting for a rerun: the Questions tab" in course.text("Summary")
    assert 'choose the Action "form new teams"' in course.text("Summary")
    assert not course.do("run")["written"]
    assert course.do("rerun")["metrics"]["teams_that_can_meet"] == 2
    assert "waiting for a rerun" not in course.text("Summary")


def test_choosing_to_ignore_it_needs_no_new_teams(enrol):
    course = enrol(ROWS)
    course.do("run")
    course.edit(DAYS[0], "Use as", "ignore", "Questions")
    assert course.do("run")["open_questions"] == []
    assert "waiting for a rerun" not in course.text("Summary")


@both_kinds
def test_use_is_saved_and_is_then_no_news(enrol):
    course, options = enrol(ROWS), ("--use", "your WEEK=busy", "--use", "python=balance")
    assert course.do("run", *options)["open_questions"] == []
    assert chosen(course) == dict.fromkeys(DAYS, BUSY) | {"Python skill": "balance"}
    assert "waiting for a rerun" not in course.text("Summary")
    assert not course.do("run", *options)["written"]
    assert course.do("run", "--use", "python=skill")["written"]
    assert chosen(course)["Python skill"] == "skill"


def test_check_tries_a_use_and_saves_nothing():
    course = LocalCourse(ROWS)
    assert course.do("check", "--use", "week=free")["open_questions"] == []
    assert not course.mark()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("week", "names no use"),
        ("week=bussy", "is not a use"),
        ("holidays=skill", "is in no question"),
        ("=skill", "is in no question"),
        ("you=ignore", "is in several questions"),
    ],
)
def test_a_wrong_use_is_refused(typed, message):
    assert message in LocalCourse(ROWS).refused("run", "--use", typed, code=2)


def test_the_hint_in_the_terminal_works_as_printed():
    course = LocalCourse(ROWS)
    hint = formbot("check", course.source).stdout.split('--use "')[1].partition('"')[0]
    assert course.do("check", "--use", hint)["open_questions"] == []


def test_publish_names_it_and_quiet_gives_only_its_place():
    course = LocalCourse(ROWS)
    assert formbot("run", course.source, "--quiet").stdout.startswith("1 open question, at class.csv!C1.")
    assert formbot("publish", course.source, "--to", "students.csv").stdout.startswith(ASKED)
    assert course.setting("Status").startswith(ASKED)


def test_from_python():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    assert [question.wording for question in package.form_teams(frame).open_questions] == [WEEK]
    assert package.form_teams(frame, use={"week": "busy"}).open_questions == ()
    assert package.run(write_csv("class.csv", ROWS), use={"week": "busy"}).open_questions == ()


def at_a_terminal(keys, *options, stdin=None):
    """What `run` prints, with a real terminal for its input and output."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "formbot", "run", LocalCourse.source, *options]
    process = subprocess.Popen(command, stdin=stdin or theirs, stdout=theirs, stderr=subprocess.DEVNULL)
    os.close(theirs)
    # The end of input after the keys, so that a question too many fails and does not hang.
    os.write(ours, keys.encode() + b"\x04")
    printed = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):  # how Linux says that it closed
        while chunk := terminal.read(4096):
            printed += chunk
    assert process.wait() == 0, printed
    return printed.decode()


def test_a_person_at_the_terminal_is_asked_before_teams_are_formed():
    levels = ["Tadpole", "Frog", "Spawn"]
    rows = [[*row, level] for row, level in zip(ROWS, ["Rate your Java", *levels * 3], strict=False)]
    course = LocalCourse(rows)
    printed = at_a_terminal("9\n2\n2 3 1\n")
    assert printed.count("Type the number of its use") == 2
    assert "Open question" not in printed
    assert chosen(course) == dict.fromkeys(DAYS, BUSY) | {"Rate your Java": "skill"}
    assert course.records("Questions")[-1]["Options in order"].split("\n") == ["Spawn", "Tadpole", "Frog"]
    assert "waiting for a rerun" not in course.text("Summary")


def test_enter_leaves_it_open():
    LocalCourse(ROWS)
    assert ASKED in at_a_terminal("\n", "--dry-run")


@pytest.mark.parametrize("option", ["--json", "--quiet", "--dry-run"])
def test_nobody_is_asked_under_json_quiet_or_cron(option):
    LocalCourse(ROWS)
    printed = at_a_terminal("", option, stdin=subprocess.DEVNULL if option == "--dry-run" else None)
    assert "Type the number" not in printed
    assert (
        json.loads(printed[printed.index("{") :])["open_questions"]
        if option == "--json"
        else "question" in printed
    )
