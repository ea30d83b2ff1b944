import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formbot.model.errors import FormbotError
from formbot.risk.cells import days, read_marks
from formbot.risk.columns import match
from formbot.risk.outcome import read_outcome
from tests.risk.books import book, canvas, gradescope, make_class, moodle, typed

nan = np.nan


@pytest.mark.parametrize("layout", [canvas, moodle, gradescope, typed])
def test_each_export_gives_the_students_and_their_marks(layout):
    group = make_class(1)
    read = book(layout(group))
    assert [student.id for student in read.students] == group.ids
    assert sorted(read.students[0].name.replace(",", "").split()) == ["FamilyS010000", "GivenS010000"]
    assert np.isnan(group.marks["Midterm"]).any()
    np.testing.assert_array_equal(read.named("midterm")[0].values, group.marks["Midterm"])


@pytest.mark.parametrize("layout", [canvas, gradescope])
def test_stated_maxima_are_read(layout):
    assert book(layout(make_class(1))).named("Homework 1")[0].out_of == 20


def test_moodle_points_are_preferred_wherever_they_stand():
    read = book(
        [["ID", "Quiz: A (Letter)", "Quiz: A (Percentage)", "Quiz: A (Real)"], ["s1", "B", "80 %", "8"]]
    )
    assert [column.title for column in read.named("Quiz: A")] == ["Quiz: A (Real)"]


def test_work_that_never_came_in_is_not_on_time():
    group = make_class(1)
    late = book(gradescope(group)).named("Midterm days late")[0].values
    assert (np.isnan(late) == np.isnan(group.marks["Midterm"])).all()
    assert days("225:30:00") == days("9 days, 9:30:00") == pytest.approx(225.5 / 24)


@pytest.mark.parametrize(
    ("cells", "written_as", "values"),
    [
        (["7,5", "0", "", "-", "absent", "EX"], "numbers", [7.5, 0, nan, nan, nan, nan]),
        (["85.00 %", "8/10", "3", "ill"], "numbers", [85, 8, 3, nan]),
        (["950", "1,037", "12,400"], "numbers", [950, 1037, 12400]),
        (["950", "1.037"], "numbers", [950, 1037]),
        (["100", "66,667", "33,333"], "numbers", [100, 66.667, 33.333]),
        (["150", "112,125", "99,5"], "numbers", [150, 112.125, 99.5]),
        (["Complete", "incomplete", ""], "yes or no", [1, 0, nan]),
        (["present", "absent"], "yes or no", [1, 0]),
        (["A", "A", "A", "P", "L"], "yes or no", [0, 0, 0, 1, 0.5]),
        (["✓", "✔\ufe0f", "✗", ""], "yes or no", [1, 1, 0, nan]),
        (["TBD", "#DIV/0!", "7"], "numbers", [nan, nan, 7]),
        (["P", "F"], "yes or no", [1, 0]),
        (["F", "F", "F", "F", "M"], "text", [nan] * 5),
        (["A", "b+", "F"], "letter grades", [4, 3.3, 0]),
        (["2025-09-01", "2025-09-02"], "text", [nan, nan]),
    ],
)
def test_marks_as_people_write_them(cells, written_as, values):
    assert read_marks(cells)[0] == written_as
    np.testing.assert_allclose(read_marks(cells)[1], values)


def test_rows_that_are_not_students_are_passed_over():
    rows = [["Name", "Quiz"], ["Out of", "10"], ["Ada", "7"], ["Max", "5"], ["Name", "Quiz"], ["", "3"]]
    read = book([*rows, ["", "(points)"], ["---"], ["Class average", "6"]])
    assert [student.id for student in read.students] == ["Ada", "Max", "Row 6"]
    assert read.named("Quiz")[0].out_of == 10


def test_max_with_no_id_under_the_class_is_the_maximum():
    read = book([["Name", "ID", "Quiz"], ["Max", "s1", "7"], ["Highest", "", "7"], ["Max", "", "10"]])
    assert (read.students, read.named("Quiz")[0].out_of) == ([("Max", "s1")], 10)


def test_a_student_listed_in_two_sections_counts_once():
    rows = [["ID", "Section", "Quiz"], ["007", "A", "7"], ["007", "B", "7"], ["008", "A", "7"]]
    assert [student.id for student in book(rows).students] == ["007", "008"]


def test_a_row_per_mark_is_refused():
    rows = [["ID", "Task", "Mark"], *([f"s{n % 5}", f"Quiz {n // 5}", str(n)] for n in range(20))]
    with pytest.raises(FormbotError, match="a row per student"):
        book(rows)


def test_too_many_students_are_refused():
    with pytest.raises(FormbotError, match="10,000"):
        book([["ID", "Quiz"], *([f"s{n}", "1"] for n in range(10_001))])


def pairs(old, new):
    past, now = (book([["ID", *titles], ["s1", *"1" * len(titles)]]) for titles in (old, new))
    partners = match(past, now)
    return [partners[c.place].title if c.place in partners else None for c in past.columns[1:]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Lab 01 (150834)", "Lab 1 (260112)"),
        ("HW1", "homework 01"),
        ("Midterm", "Mid-term exam"),
        ("Quiz 2 score", "Quiz 2 [20]"),
        ("Essay /20", "Essay out of 25"),
        ("Essay (10%)", "Essay (15%)"),
        ("Quiz: Loops (Real)", "Loops (4711)"),
        ("Midterm Fall 2025", "Midterm Fall 2026"),
        ("Lab 2: Loops", "Lab 2 - While loops"),
        ("Essay (20 pts)", "Essay [Total Pts: 20 Score] |88123"),
    ],
)
def test_columns_match_across_years(old, new):
    assert pairs([old, "Lab 11"], ["Lab 12", new]) == [new, None]


def test_titles_that_repeat_are_paired_in_order_or_not_at_all():
    assert pairs(["Quiz (11)", "Quiz (12)"], ["Quiz (21)", "Quiz (22)"]) == ["Quiz (21)", "Quiz (22)"]
    assert pairs(["Quiz (11)", "Quiz (12)"], ["Quiz (21)"]) == [None, None]
    assert pairs(["Quiz 1.1", "Quiz 11"], ["Quiz 11 (5)", "Quiz 1.1 (6)"]) == ["Quiz 1.1 (6)", "Quiz 11 (5)"]


def verdicts(title, cells, fail=(), pass_mark=None):
    column = book([["ID", title], *([f"s{n}", cell] for n, cell in enumerate(cells))]).columns[1]
    outcome = read_outcome(column, fail, pass_mark)
    return "".join({True: "F", False: "P", None: "?"}[verdict] for verdict in outcome.failed)


@pytest.mark.parametrize(
    ("title", "cells", "options", "expected"),
    [
        ("Result", ["Pass", "FAIL", "Withdrawn", "Distinction", ""], {}, "PFFP?"),
        ("Grade", ["A-", "D", "F", "W", "I"], {}, "PPFF?"),
        ("Grade", ["C-", "D+", "F", "W"], {"fail": ["d", "f", "w", "E"]}, "PFFF"),
        ("Grade", ["C", "F", "W"], {"fail": ["F"]}, "PF?"),
        ("Grade", ["D+", "D", "D-"], {"fail": ["D-"]}, "PPF"),
        ("Mark", ["49.9", "50", "W", "80 %", ""], {"pass_mark": 50}, "FPFP?"),
        ("Mark", ["49", "W", "W", "Withdrawn", "70"], {"pass_mark": 50}, "FFFFP"),
        ("Note", ["1", "5.0", "3"], {"fail": ["5"]}, "PFP"),
        ("Note", ["1,0", "5,0", "3,0"], {"fail": ["5"]}, "PFP"),
        ("Passed", ["1", "0"], {}, "PF"),
        ("Failed", ["TRUE", "FALSE"], {}, "FP"),
        ("Did not pass", ["yes", "no"], {}, "FP"),
    ],
)
def test_who_failed(title, cells, options, expected):
    assert verdicts(title, cells, **options) == expected


@pytest.mark.parametrize(
    ("cells", "options", "remedy"),
    [
        (["12", "55", "80"], {}, "--pass-mark"),
        (["1", "0"], {}, "--fail"),
        (["Pass", "Referred"], {}, "Referred"),
        (["Fail", "Withdrawn"], {"fail": ["Fail", "Withdrwan"]}, "Withdrwan"),
        (["A", "F"], {"pass_mark": 50}, "--fail"),
    ],
)
def test_an_unclear_outcome_is_never_guessed(cells, options, remedy):
    with pytest.raises(FormbotError, match=remedy):
        verdicts("Result", cells, **options)


ODD_CELLS = st.sampled_from(
    [
        "",
        "ID",
        "Name",
        "Points Possible",
        "Q - Max Points",
        "Q",
        "Q - Lateness (H:M:S)",
        "1e999",
        "nan",
        "7",
        "²",
    ]
) | st.text(max_size=4)


@given(st.lists(st.lists(ODD_CELLS, max_size=5), max_size=6))
def test_any_table_is_read_or_refused(rows):
    try:
        read = book(rows)
    except FormbotError:
        return
    assert all(len(column.values) == len(read.students) for column in read.columns)
    assert not any(np.isinf(column.values).any() for column in read.columns)
