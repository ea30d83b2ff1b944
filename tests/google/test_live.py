"""Against Google itself. See "Trying it live" in docs/google.md."""

import os
from pathlib import Path

import pytest

from formbot.model.errors import StaleError
from formbot.tabs.listing import OWNERS
from formbot.workbook.google.address import spreadsheet_id
from formbot.workbook.google.client import connect
from formbot.workbook.google.spreadsheet import GoogleWorkbook
from formbot.workbook.page import Kept
from tests.google.pages import summary, teams

KEY, SPREADSHEET = os.environ.get("FORMBOT_LIVE_KEY"), os.environ.get("FORMBOT_LIVE_SPREADSHEET")
KEY = KEY and Path(KEY).resolve()  # tests run in a folder of their own


@pytest.mark.live
@pytest.mark.skipif(not (KEY and SPREADSHEET), reason="set FORMBOT_LIVE_KEY and FORMBOT_LIVE_SPREADSHEET")
def test_a_real_spreadsheet_is_written_rewritten_and_fenced():
    workbook = GoogleWorkbook(connect(KEY), spreadsheet_id(SPREADSHEET))
    first = workbook.read(OWNERS)
    assert not any(any(row) for tab in first.sources for row in tab.rows), "use an empty spreadsheet"
    assert not first.marked("History"), "use an empty spreadsheet"
    workbook.write(first, [teams("=1+1", "007"), summary()])
    second = workbook.read(OWNERS)
    assert [row[1] for row in second.marked("Teams").rows] == ["Name", "=1+1", "007"]

    moved = teams("Ana")
    moved.rows[1].append(Kept(2, 1))
    workbook.write(second, [moved, summary(kind="column")])
    assert workbook.read(OWNERS).marked("Teams").rows[1:] == [["Team 1", "Ana", "FALSE", "007"]]
    with pytest.raises(StaleError):
        workbook.write(second, [teams("Ben")])
    assert workbook.sharing().known
