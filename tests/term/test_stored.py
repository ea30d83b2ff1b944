"""A workbook in each released format still opens whole. These files are never regenerated."""

import shutil
from pathlib import Path

import pytest

from tests.course import LocalCourse, read_csv

STORED = Path(__file__).parent / "stored"


@pytest.mark.whole
def test_format_1_keeps_its_teams_edits_history_and_rounds():
    course = LocalCourse(read_csv(STORED / "format-1.csv"))
    shutil.copy(STORED / "format-1.xlsx", course.out)
    before, (mover,) = course.team_of(), course.pinned()
    course.choose("Deadline", "2001-01-01")  # something new, so that every tab is rewritten
    result = course.do("run")
    assert (result["written"], result["moves"], course.team_of()) == (True, [], before)
    assert "repeated_pairs" in result["metrics"]
    assert "could not be worked out" not in course.text("Checks")
    course.do("undo")
    assert (course.team_of(), course.setting("Use GPA")) == (before | {mover: "Team 1"}, "no")
    course.do("undo")
    assert course.setting("Use GPA") == "yes"
    assert [row["Name"] for row in course.records() if row["Note"]] == [mover]
