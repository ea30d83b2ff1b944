"""Each thing that can be wrong with the set-up gets its cause and its fix."""

import json
from pathlib import Path

import pytest

from formbot.model.errors import FormbotError
from formbot.workbook.google.client import connect
from formbot.workbook.google.keys import config_folder
from tests.fake_google import BOT, OWNER
from tests.fake_google.service import XLSX
from tests.google.pages import RESPONSES, summary, teams, write

FAULTS = {
    f"not shared .* {BOT} as Editor": lambda google, book: book.share(BOT, None),
    f"view the spreadsheet but not edit .* {BOT} as Editor": lambda google, book: book.share(BOT, "reader"),
    r"Sheets API is not enabled .*overview\?project=7 and": lambda google, book: google.disabled.add(
        "sheets"
    ),
    "Excel file .* Save as Google Sheets": lambda google, book: setattr(book, "mime_type", XLSX),
    "may not be a Google spreadsheet.* Request contains an invalid argument": lambda google, book: setattr(
        book, "mime_type", "application/pdf"
    ),
    "no spreadsheet at that link": lambda google, book: google.books.clear(),
    "rejected the key.* new key": lambda google, book: google.revoked.add(BOT),
    f"^Teams: .* protected .* let {BOT} edit": lambda google, book: book["Teams"].protect(),
    "^Teams: The tab, or a range": lambda google, book: book["Teams"].protect(range(1, 2)),
    "^Teams: .* table.* Revert": lambda google, book: book["Teams"].tables.append({"tableId": "1"}),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_in_the_set_up_is_named_and_changes_nothing(google, message):
    book = google.create(RESPONSES)
    write(book, teams("Ana"))
    before = book.contents()
    FAULTS[message](google, book)
    with pytest.raises(FormbotError, match=message) as caught:
        write(book, summary(), teams("Ben"))
    assert caught.value.exit_code == 3
    assert book.contents() == before
    assert google.clock() == 0  # nothing was tried twice


def test_protection_that_is_not_in_the_way_does_no_harm(google):
    book = google.create(RESPONSES)
    write(book, teams("Ana"))
    book.tabs[0].protect()
    book["Teams"].protect(range(10, 12))
    book["Teams"].protect(warning_only=True)
    write(book, teams("Ben"))
    assert book["Teams"].values()[1][1] == "Ben"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a JSON file"),
        (b"\x30\x82\x09\xff", "not a JSON file"),
        (b"[]", "not a JSON file"),
        (b"{}", "not a Google key"),
        (b'{"installed": {}}', "formbot login"),
        (b'{"refresh_token": "x"}', "formbot login"),
        (b'{"client_email": "a", "token_uri": "b", "private_key": 1}', "damaged"),
        ((Path(__file__).parents[2] / "credentials.example.json").read_bytes(), "damaged"),
    ],
)
def test_a_file_that_is_not_a_key_is_explained(content, message):
    Path("key.json").write_bytes(content)
    with pytest.raises(FormbotError, match=message):
        connect(Path("key.json"))


def test_the_key_comes_from_the_option_the_variable_the_sign_in_or_the_folder(google, monkeypatch):
    def save(path, key):
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(key), encoding="utf-8-sig")
        return path

    with pytest.raises(FormbotError, match=r"missing\.json cannot be read"):
        connect(Path("missing.json"))
    monkeypatch.delenv("FORMBOT_CREDENTIALS")
    with pytest.raises(FormbotError, match="no Google key yet"):
        connect()
    save(config_folder() / "credentials.json", google.key("folder@example.edu"))
    assert (connect().address, connect().is_user) == ("folder@example.edu", False)
    save(config_folder() / "token.json", google.user_token())
    assert (connect().address, connect().is_user) == (OWNER, True)
    monkeypatch.setenv("FORMBOT_CREDENTIALS", str(save(Path("a.json"), google.key("variable@example.edu"))))
    assert connect().address == "variable@example.edu"
    assert connect(save(Path("b.json"), google.key("option@example.edu"))).address == "option@example.edu"
