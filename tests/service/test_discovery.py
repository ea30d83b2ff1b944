import json

import pytest

from formbot.model.errors import UsageError
from formbot.service.discovery import Scope
from formbot.survey.demo import simulate
from formbot.workbook.google.drive import SharedFile
from tests.fake_google import BOT, OWNER
from tests.service.simulation import set_setting, setting, teams

ROWS = simulate(6)
STRANGER = "someone@example.org"


@pytest.mark.parametrize(
    ("owner", "shared_by", "drive", "watched"),
    [
        ("ada@example.edu", "", "", True),
        ("guest@example.com", "", "", True),
        ("other@example.com", "", "", False),
        ("ada@notexample.edu", "", "", False),
        ("ada@example.edu.example.org", "", "", False),
        ("ada@student.example.edu", "", "", False),
        ("example.edu@example.org", "", "", False),
        ("ada@exаmple.edu", "", "", False),  # a Cyrillic letter
        (STRANGER, "ada@example.edu", "", False),
        ("", "ada@example.edu", "", True),
        ("", STRANGER, "", False),
        ("", "", "", False),
        ("", "", "0AStaff", True),
        ("", "", "0AOther", False),
    ],
)
def test_who_is_allowed(owner, shared_by, drive, watched):
    allow = ["@Example.EDU, Guest@example.com", "https://drive.google.com/drive/u/0/folders/0AStaff?usp=x"]
    file = SharedFile("id", "", (owner,) if owner else (), shared_by, True, drive)
    assert (not Scope.parse([], allow).objection(file)) is watched


@pytest.mark.parametrize(
    "allow", ["", " , ", "*", "edu", "*.example.edu", "*@example.edu", "ada@", "gmail.com"]
)
def test_an_allow_that_names_nobody_or_everybody_is_refused(allow):
    with pytest.raises(UsageError):
        Scope.parse([], [allow])


def test_only_allowed_and_editable_spreadsheets_are_read(sim, google):
    google.longest_page = 2
    others = [google.create(ROWS, owner=STRANGER), google.create(ROWS, role="reader"), google.create(ROWS)]
    others[2].trashed = True
    mine, in_drive = google.create(ROWS), google.create(ROWS)
    in_drive.shared_drive = "0AStaff"
    sim.start().run(5)
    assert len(teams(mine)) == len(teams(in_drive)) == 6
    assert not any(sim.calls(book, "read", "write", "drive") for book in others)


@pytest.mark.parametrize("change", [lambda b: b.share(BOT, None), lambda b: setattr(b, "owner", STRANGER)])
def test_a_spreadsheet_that_is_unshared_or_given_away_is_forgotten(sim, google, change):
    book = google.create(ROWS[:1])
    sim.start().run(30)
    change(book)
    since = sim.clock.now()
    sim.run(300)
    assert not sim.calls(book, "read", since=since)
    assert sim.service.counts()["spreadsheets"] == 0


def test_a_spreadsheet_is_left_alone_until_it_has_a_responses_tab(sim, google):
    book = google.create([["Item", "Cost"], ["Chalk", "4"]], tab="Budget")
    sim.start().run(120)
    assert not google.writes
    book.add_tab("Form Responses 1", ROWS)
    sim.run(65)
    assert len(teams(book)) == 6


@pytest.fixture
def signed_in(google, tmp_path, monkeypatch):
    (tmp_path / "token.json").write_text(json.dumps(google.user_token()), encoding="utf-8")
    monkeypatch.setenv("FORMBOT_CREDENTIALS", str(tmp_path / "token.json"))


def test_signed_in_as_a_person_only_named_spreadsheets_are_touched(sim, google, signed_in):
    named, private = google.create(ROWS), google.create([["Salary"]])
    with pytest.raises(UsageError, match="whole Drive"):
        sim.start(allow=[OWNER])
    sim.start(allow=[], named=[named.url]).run(5)
    set_setting(named, "Publish to", private.url)
    set_setting(named, "Action", "publish")
    sim.run(65)
    assert "may not touch" in setting(named, "Status")
    assert not sim.calls(private, "read", "write")
    assert "files.list" not in {call.name for call in google.log}


def test_a_named_spreadsheet_needs_no_drive(sim, google):
    google.disabled.add("drive")
    book = google.create(ROWS, owner=STRANGER)
    sim.start(allow=[], named=[book.id]).run(5)
    assert len(teams(book)) == 6


@pytest.mark.parametrize(
    ("owner", "drive", "published"),
    [
        (OWNER, None, True),
        (STRANGER, None, False),
        ("colleague@example.edu", None, False),
        (OWNER, "0A", False),
    ],
)
def test_teams_are_published_only_to_the_same_owner(sim, google, owner, drive, published):
    book, destination = google.create(ROWS), google.create(tab="Sheet1", owner=owner)
    destination.shared_drive = drive
    sim.start().run(5)
    set_setting(book, "Publish to", destination.url)
    set_setting(book, "Action", "publish")
    sim.run(200)
    assert teams(destination) == (teams(book) if published else {})
    assert len(sim.calls(destination, "write")) == published
    assert setting(book, "Action") == ""
    assert ("was not done" in setting(book, "Status")) is not published
    assert owner != STRANGER or not sim.calls(destination, "read")
