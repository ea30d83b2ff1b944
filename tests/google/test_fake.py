"""The fake is only worth what it refuses, and how like Google it answers."""

import json
import re
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from formbot.model.errors import FormbotError
from formbot.workbook.google.client import connect
from tests.fake_google.reads import parse_range
from tests.google.pages import RESPONSES


def update(rows, **where):
    return {"updateCells": {"rows": [{"values": row} for row in rows], "fields": "*", **where}}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"addSheet": {"properties": {"title": "NEW"}}}, "already exists"),
        ({"addSheet": {"properties": {"sheetId": 0}}}, "id 0 already exists"),
        ({"addSheet": {"properties": {"sheetId": 2**31}}}, "Invalid value"),
        ({"addSheet": {"properties": {"name": "x"}}}, "Cannot find field"),
        ({"addSheet": {"properties": {"gridProperties": {"rowCount": 1, "frozenRowCount": 1}}}}, "freeze"),
        ({"mergeCells": {"range": {}, "mergeType": "ALL"}}, "Invalid value"),
        ({"repeatCell": {"range": {}, "fields": "userEnteredFormat.bold"}}, "Invalid field"),
        ({"deleteEmbeddedObject": {"objectId": 3}}, "No embedded object"),
        (update([[{}], [{}]], start={"rowIndex": 999}), "write row: 1000"),
        (update([], range={"endColumnIndex": 27}), "exceeds grid limits"),
    ],
)
def test_one_wrong_request_undoes_the_batch(google, wrong, message):
    book = google.create(RESPONSES)
    good = [{"addSheet": {"properties": {"title": "new"}}}, update([], range={})]
    with pytest.raises(FormbotError, match=message):
        connect().batch_update(book.id, [*good, wrong])
    assert book.contents() == {"Form Responses 1": RESPONSES}


def essentials(reply):
    """Leaves out the theme, and the two settings that the recordings change."""
    reply.pop("properties", None)
    for sheet in reply.get("sheets", ()):
        sheet.pop("protectedRanges", None)
    return reply


def test_replies_equal_those_recorded_from_google(google, shared_data):
    """The recordings come from gspread's tests. A person stands in for the calls that formbot never makes."""
    files = sorted((shared_data.parent / "google" / "recorded").glob("*.jsonl"))
    if not files:
        pytest.skip("the recordings are not beside this checkout")
    google.quota = None
    connect().sign_in()
    headers, compared = {"Authorization": "Bearer token-0"}, 0
    for line in (line for file in files for line in file.read_text(encoding="utf-8").splitlines()):
        call = json.loads(line)
        url, body, expected = (
            urlsplit(call["uri"]),
            json.loads(call["body"] or "{}"),
            json.loads(call["reply"] or "{}"),
        )
        id, cells = re.search(r"(?:spreadsheets/([^/:]+)(?:/values/([^:]+))?|$)", url.path).groups()
        if not id:
            if call["method"] == "POST":
                book = google.books[expected["id"]] = google.create(tab="Sheet1")
                book.id = expected["id"]
            continue
        if call["status"] == 403:
            google.books[id] = google.create(role=None)
        if call["method"] == "PUT" and call["status"] == 200:
            tab, rows, columns = parse_range(book, unquote(cells))
            quote = "'" * (parse_qs(url.query)["valueInputOption"] == ["RAW"])
            for r, row in enumerate(body["values"], rows.start):
                for c, value in enumerate(row, columns.start):
                    tab.set((r, c), quote + value if isinstance(value, str) else value)
        unused = re.search("addProtectedRange|updateSpreadsheetProperties", call["body"] or "")
        if call["method"] == "PUT" or url.path.endswith(":clear") or unused:
            continue
        if added := expected.get("replies", [{}])[0].get("addSheet"):
            body["requests"][0]["addSheet"]["properties"]["sheetId"] = added["properties"]["sheetId"]

        status, reply = google.handle(call["method"], call["uri"], headers, json.dumps(body))
        assert (status, essentials(json.loads(reply))) == (call["status"], essentials(expected)), call["uri"]
        compared += 1
    assert compared > 150
