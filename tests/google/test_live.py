"""Against Google itself. See "Trying it live" in docs/google.md."""

import os
from pathlib import Path

import pytest

from formbot.cli.trial import Trial
from formbot.workbook.google.address import spreadsheet_id
from formbot.workbook.google.client import connect

KEY, SPREADSHEET = os.environ.get("FORMBOT_LIVE_KEY"), os.environ.get("FORMBOT_LIVE_SPREADSHEET")
KEY = KEY and Path(KEY).resolve()  # tests run in a folder of their own


@pytest.mark.live
@pytest.mark.skipif(not (KEY and SPREADSHEET), reason="set FORMBOT_LIVE_KEY and FORMBOT_LIVE_SPREADSHEET")
def test_a_real_spreadsheet_is_written_rewritten_and_fenced():
    claims = list(Trial(connect(KEY), spreadsheet_id(SPREADSHEET)).claims())
    assert "Fence" in [check for check, _, _ in claims]
    assert [claim for _, claim, held in claims if not held] == []
