"""Links."""

import pytest

from formbot.model.errors import FormbotError
from formbot.workbook.google.address import spreadsheet_id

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
