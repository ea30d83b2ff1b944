import pytest

from formbot.model.errors import FormbotError
from formbot.tabs.responses import find_responses, looks_like_responses
from formbot.text.table import parse_number, read_table
from formbot.workbook.base import Snapshot, Tab
from tests.questions.helpers import tab

BODY = "Name | Email | Skill\n\nAnn | a@example.edu\nBob | b@example.edu | 2 | |"


@pytest.mark.parametrize(
    "above", ["", "sep=;\n", "Team survey\n\n", "Team survey\nCourse: | CS 101\n", "Exported | 2026-01-01\n"]
)
def test_titles_above_the_header_are_passed_over(above):
    table = read_table(tab(above + BODY))
    assert table.header == ["Name", "Email", "Skill"]
    assert table.rows == [["Ann", "a@example.edu", ""], ["Bob", "b@example.edu", "2"]]
    assert table.place(1, 2) == f"Responses!C{above.count(chr(10)) + 4}"


def test_a_header_with_gaps_is_still_the_header():
    assert read_table(tab("Timestamp | Name\n2026-01-01 9:00 | Ann | 1 | 2 | 3")).header[0] == "Timestamp"


def test_expected_names_find_the_header_of_a_small_tab():
    assert read_table(tab("Our list\nproject\nRover | a note | another"), ["Project"]).header_line == 1
    assert read_table(tab("Project\nProject | Min\nRover | 1"), ["Project", "Min"]).header_line == 1


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[
            ("3,5", 3.5),
            (" −2 ", -2),
            ("85 %", 85),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1 234", 1234),
        ],
        *[("1,234,567", 1234567), ("3.141", 3.141), ("４", 4)],
        *[(text, None) for text in ("", "nan", "inf", "1e999", "3-5", "1,2,3", "1_000")],
    ],
)
def test_numbers(text, number):
    assert parse_number(text) == number


FORM = tab("Zeitstempel | Name\n01.02.2026 10:00:00 | Ann", "Antworten")
NOTES = tab("Week | Topic\n1 | Loops", "Plan")
ROSTER = tab("Timestamp | Name\n2026-01-01 | Ann", "roster")


def find(*tabs, wanted=""):
    return find_responses(Snapshot("Class", tabs, tabs), wanted)


def test_the_forms_tab_is_found_among_others():
    assert find(NOTES, ROSTER, FORM, tab("Timestamp | Name", "Form Responses 2")) is FORM
    assert find(NOTES, ROSTER, Tab("Sheet1", [])) is NOTES
    assert find(NOTES, FORM, wanted="PLAN ") is NOTES


@pytest.mark.parametrize(
    ("tabs", "wanted", "message"),
    [
        ((FORM, Tab("Copy", FORM.rows), NOTES), "", 'Several.*"Antworten", "Copy"'),
        ((FORM, NOTES), "Answers", 'No tab is called "Answers".*"Antworten", "Plan"'),
        ((ROSTER,), "", "No tab holds responses"),
    ],
)
def test_an_unknown_or_ambiguous_tab_lists_the_tabs(tabs, wanted, message):
    with pytest.raises(FormbotError, match=message):
        find(*tabs, wanted=wanted)


def test_only_a_forms_tab_looks_like_responses():
    assert looks_like_responses(FORM)
    assert looks_like_responses(tab("Timestamp | Name"))
    assert not any(
        map(looks_like_responses, (NOTES, ROSTER, Tab("Empty", []), tab("Timestamp | Cost\nsoon | 1")))
    )
