from dataclasses import replace

import pytest

from formbot.model.errors import FormbotError
from formbot.questions.conditions import eligible
from formbot.tabs.projects import project_names, projects_template, read_catalogue
from formbot.workbook.base import Tab
from tests.capstone.classes import room, tab


def asking(*names):
    classroom = room([[1] * len(names)] * 2, python=[1, 0])
    return replace(classroom, wishes=replace(classroom.wishes, projects=names))


def limits(catalogue):
    return [
        (each.name, each.column, each.smallest, each.largest, each.most_teams) for each in catalogue.projects
    ]


def test_the_template_reads_back_as_the_form():
    classroom = asking("007", "=SUM(A1)", "C++", "C#", "Solar, wind")
    from_form = read_catalogue(None, classroom)
    rows = [[cell.value or "" for cell in row] for row in projects_template(from_form).rows]
    again = read_catalogue(Tab("Projects", rows, "Projects"), classroom)
    assert (limits(again), again.findings) == (limits(from_form), ())


def test_other_headers_a_title_and_empty_rows_are_read():
    typed = tab("Projects", "", " ProjectID ,CAPACITY,min", "2,8.0,", "", "1,24,0", "Total,32,")
    assert project_names(typed) == ["2", "1"]
    assert limits(read_catalogue(typed, asking("1", "2"))) == [("2", 1, None, 8, 1), ("1", 0, 0, 24, 1)]


def test_names_are_matched_forgivingly_but_numbered_ones_are_not_confused():
    classroom = asking("Café robot", "Solar: panels on campus", "Water qualty", "Mars rover 1", "Project 7")
    catalogue = read_catalogue(
        tab("Project", "cafe Robot", "Solar", "Water quality", "Mars rover 2", "7"), classroom
    )
    assert [project.column for project in catalogue.projects] == [0, 1, 2, None, 4]
    doubts = " ".join(finding.problem for finding in catalogue.findings)
    assert all(name in doubts for name in ("Water qualty", "Mars rover 1", "Mars rover 2"))
    assert "robot" not in doubts


def test_a_project_first_named_in_a_late_answer_joins_an_untouched_template():
    classroom = asking("Solar", "Wind")
    assert len(read_catalogue(tab("Project,Max", "Solar,", role="Projects"), classroom).projects) == 2
    assert len(read_catalogue(tab("Project,Max", "Solar,4", role="Projects"), classroom).projects) == 1


def test_all_mistakes_are_reported_together_with_their_cells():
    lines = (
        "Project,Min,Max,Must run,Supervisor,Supervisor max,Needs,Eligible",
        "A,5,3,maybe,Kim,4,,",
        "B,,three,,kim,5,Cobol,",
        "a,,,,,,,",
        ",2,,,,,,",
        "C,-1,2.5,,,3,,Visa = yes",
    )
    with pytest.raises(FormbotError) as caught:
        read_catalogue(tab(*lines), asking("A", "B", "C"))
    cells = {finding.place.removeprefix("Projects!") for finding in caught.value.findings}
    assert cells == {"B2", "D2", "C3", "F3", "G3", "A4", "A5", "B6", "C6", "E6", "H6"}


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Thing,Max", "Other,3"], "no Project column"),
        (["Project", "Other"], "None of these"),
        (["Project", *(f"P{n}" for n in range(1001))], "more than 1,000"),
    ],
)
def test_a_tab_that_cannot_be_meant_is_refused(lines, words):
    with pytest.raises(FormbotError, match=words):
        read_catalogue(tab(*lines), asking("A"))


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("NDA", [1, 0, 0]),
        ("nda = YES | blank", [1, 0, 1]),
        ("NDA != yes", [0, 1, 0]),
        ("Programme = Maths | C++", [0, 1, 1]),
        ("Credits >= 90", [1, 1, 0]),
        ("Credits > 90; NDA = no", [0, 1, 0]),
        ("all", [1, 1, 1]),
    ],
)
def test_eligible_tests_answers_and_the_roster(condition, expected):
    classroom = room([[1]] * 3)
    given = [(("Yes, gladly", ""), "C", "90"), (("No", ""), "Physics, Maths", "120"), ((), "c++", "")]
    students = tuple(
        replace(student, answers=answers, roster={"Programme": programme, "Credits": credits})
        for student, (answers, programme, credits) in zip(classroom.students, given, strict=True)
    )
    assert eligible(condition, replace(classroom, students=students)).tolist() == expected


@pytest.mark.parametrize(
    "lines",
    [
        ("Project,Team size", "A,3-5", "B,4"),
        ("Project,Size", "A,3 to 5", "B,4 – 4"),
        ("Project,Minimum group size,Max. number of students", "A,3,5", "B,4,4"),
    ],
)
def test_sizes_are_read_under_their_usual_titles_and_as_ranges(lines):
    assert limits(read_catalogue(tab(*lines), asking("A", "B"))) == [("A", 0, 3, 5, 1), ("B", 1, 4, 4, 1)]


def test_a_shared_project_counts_for_each_of_its_supervisors():
    typed = tab("Project,Supervisor,Supervisor max", "A,Kim,4", "B,Roy & Kim,", "C,Roy,6")
    found = read_catalogue(typed, asking("A", "B", "C")).supervisors
    assert [(each.name, each.most, each.projects) for each in found] == [
        ("Kim", 4, (0, 1)),
        ("Roy", 6, (1, 2)),
    ]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("Programme = CS, Law", [1, 1, 0]),
        ("Programme != CS or Law", [0, 0, 1]),
        ("Programme = Art or Law", [0, 0, 1]),
    ],
)
def test_a_list_of_answers_may_be_written_with_commas_or_words(condition, expected):
    classroom = room([[1]] * 3)
    pairs = zip(classroom.students, ("CS", "Law", "Art or Law"), strict=True)
    students = tuple(replace(student, roster={"Programme": answer}) for student, answer in pairs)
    assert eligible(condition, replace(classroom, students=students)).tolist() == expected
