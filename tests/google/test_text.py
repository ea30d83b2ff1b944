"""Links and formulas."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formbot.errors import FormbotError
from formbot.workbook.google.address import spreadsheet_id
from formbot.workbook.google.formulas import shifted

ID = "1Ab-_" + "x7" * 19


@pytest.mark.parametrize(
    "text",
    [
        ID,
        f" https://docs.google.com/spreadsheets/d/{ID}/edit?resourcekey=0-abc&gid=5#gid=5\n",
        f"https://docs.google.com/spreadsheets/u/1/d/{ID}",
        f"https://docs.google.com/a/example.edu/spreadsheets/d/{ID}/htmlview",
        f"docs.google.com/spreadsheets/d/{ID}/",
        f"https://drive.google.com/open?id={ID}",
        f"https://drive.google.com/file/d/{ID}/view",
    ],
)
def test_the_id_is_found(text):
    assert spreadsheet_id(text) == ID


@pytest.mark.parametrize(
    "text", ["", "responses.csv", f"{ID}.xlsx", r"C:\class\a.csv", "Biology_101_Team_Survey_Responses_2026"]
)
def test_a_file_name_is_not_a_link(text):
    assert spreadsheet_id(text) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"https://docs.google.com/forms/d/{ID}/edit#responses", "Link to Sheets"),
        ("forms.gle/abc", "Link to Sheets"),
        (f"https://docs.google.com/document/d/{ID}/edit", "Google Doc"),
        (f"https://drive.google.com/drive/u/0/folders/{ID}", "folder"),
        (f"https://docs.google.com/spreadsheets/d/e/2PACX-{ID}/pubhtml", "published"),
        ("https://docs.google.com/spreadsheets/d/1Ab", "whole link"),
        (f"https://example.edu/spreadsheets/d/{ID}", "whole link"),
        ("https://[", "not a valid link"),
    ],
)
def test_a_wrong_link_is_explained(text, message):
    with pytest.raises(FormbotError, match=message):
        spreadsheet_id(text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("=B2+$B2+B$2+$B$2+z9", "=C4+$B4+C$2+$B$2+AA11"),
        ("=SUM(A2:A)+SUM(A:B)+SUM(2:3)+SUM(A2:2)", "=SUM(B4:B)+SUM(B:C)+SUM(4:5)+SUM(B4:4)"),
        ("='Q1 ''A1'''!A1&Q1!A1&Sheet1!$A:$B", "='Q1 ''A1'''!B3&Q1!B3&Sheet1!$A:$B"),
        ('=IF(A1="B2 ""C3""";"it\'s";A1)', '=IF(B3="B2 ""C3""";"it\'s";B3)'),
        ("=LOG10(A1)+1E5+1.5E3+Marks_Q1+Term1x", "=LOG10(B3)+1E5+1.5E3+Marks_Q1+Term1x"),
        ("=SUM(Tab1[Q1])+{A1\\B1}+A1:INDEX(B:B,2)", "=SUM(Tab1[Q1])+{B3\\C3}+B3:INDEX(C:C,2)"),
    ],
)
def test_relative_references_shift(before, after):
    assert shifted(before, 2, 1) == after


def test_a_reference_that_leaves_the_grid_is_an_error_as_in_sheets():
    assert shifted("=A1+SUM(B1:B5)+B3", -1, 0) == "=#REF!+SUM(#REF!)+B2"


@given(st.text("AB19$:!'\"[]( ,"), st.integers(0, 50))
def test_a_move_and_its_reverse_change_nothing(formula, down):
    assert shifted(shifted(formula, down, 0), -down, 0) == formula
