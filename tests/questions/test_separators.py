from pathlib import Path

import pytest

from formbot.workbook.files import read_file


@pytest.mark.parametrize(("between", "within"), [(",", ";"), (";", ","), ("\t", ",")])
@pytest.mark.parametrize("rules", [1, 5])
def test_a_list_inside_a_cell_does_not_decide_the_separator(between, within, rules):
    rows = [["Rule", "Students"], *[["together", f"{within} ".join("ABCDE")]] * rules]
    path = Path("rules.csv")
    path.write_text("\n".join(between.join(row) for row in rows), encoding="utf-8")
    assert read_file(path)[0].rows == rows
