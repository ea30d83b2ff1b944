import pytest
from hypothesis import given
from hypothesis import strategies as st

from formbot.workbook.formulas import shifted


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("=B2+$B2+B$2+$B$2+z9", "=C4+$B4+C$2+$B$2+AA11"),
        ("=SUM(A2:A)+SUM(A:B)+SUM(2:3)+SUM(A2:2)", "=SUM(B4:B)+SUM(B:C)+SUM(4:5)+SUM(B4:4)"),
        ("='Q1 ''A1'''!A1&Q1!A1&Sheet1!$A:$B", "='Q1 ''A1'''!A1&Q1!A1&Sheet1!$A:$B"),
        ("=VLOOKUP(C1,Marks!A2:B40,2)+Marks!$B5", "=VLOOKUP(D3,Marks!A2:B40,2)+Marks!$B5"),
        ('=IF(A1="B2 ""C3""";"it\'s";A1)', '=IF(B3="B2 ""C3""";"it\'s";B3)'),
        ("=LOG10(A1)+1E5+1.5E3+Marks_Q1+Term1x", "=LOG10(B3)+1E5+1.5E3+Marks_Q1+Term1x"),
        ("=SUM(Tab1[Q1])+{A1\\B1}+A1:INDEX(B:B,2)", "=SUM(Tab1[Q1])+{B3\\C3}+B3:INDEX(C:C,2)"),
    ],
)
def test_relative_references_shift(before, after):
    assert shifted(before, 0, 2, 1) == after


def test_a_reference_never_falls_off_the_grid():
    assert shifted("=A1+SUM(B1:B5)+B3", 5, -1, 0) == "=A1+SUM(B1:B4)+B2"


def test_a_total_grows_with_the_rows_above_it():
    assert shifted("=SUM(F2:F13)/SUM(A14:C14)", 13, 1, 0) == "=SUM(F$2:F14)/SUM(A15:C15)"


@given(st.text("AB19$:!'\"[]( ,"), st.integers(0, 50))
def test_a_move_and_its_reverse_change_nothing(formula, down):
    assert shifted(shifted(formula, 0, down, 0), down, -down, 0) == formula
