import json

import pytest

from formbot.survey.demo import simulate
from tests.course import formbot, write_csv

USES = {
    "timestamp", "email", "name", "availability (free)", "meeting mode", "skill", "similar", "mix", "GPA",
    "wants to work with", "wants to avoid",
}  # fmt: skip


@pytest.mark.parametrize("students", [5, 30, 120])
@pytest.mark.parametrize("capstone", [False, True])
def test_answers_to_the_survey_are_understood_with_no_doubt(students, capstone):
    extras = {"projects": ("Robot arm", "Data analysis, live", "Clinic app"), "sections": ("Mon", "Wed")}
    rows = simulate(students, seed=students, **extras if capstone else {})
    result = json.loads(formbot("check", write_csv("class.csv", rows), "--json").stdout)
    answered = [q for q in result["questions"] if any(row[q["column"]] for row in rows[1:])]
    uses = {question["use"] for question in answered}
    expected = USES | ({"project rating", "section"} if capstone else set())
    assert uses == expected if students > 5 else uses <= expected
    assert result["checks"] == []


def test_the_script_keeps_the_instructors_words_as_strings():
    title = 'My "class"\n}); evil(); //'
    script = formbot(
        "form", "--title", title, "--project", "A", "--project", "B\\", "--share-with", "bot@x.example"
    ).stdout
    assert f"FormApp.create({json.dumps(title)});" in script
    assert '.setRows(["A", "B\\\\"])' in script
    assert 'responses.addEditor("bot@x.example");' in script


def test_the_script_shares_with_the_keys_address(google):
    assert f'addEditor("{google.key()["client_email"]}")' in formbot("form").stdout


def test_the_script_titles_the_form_and_gives_the_spreadsheet_its_authors_zone():
    script = formbot("form", "--title", "CS 101").stdout
    assert 'form.setTitle("CS 101");' in script
    assert "responses.setSpreadsheetTimeZone(Session.getScriptTimeZone());" in script
