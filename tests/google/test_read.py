import math
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest

from formbot.model.errors import FormbotError, StaleError, TryLaterError
from formbot.tabs.listing import OWNERS
from formbot.workbook.base import Sharing
from formbot.workbook.google.client import connect
from formbot.workbook.google.drive import shared_spreadsheets
from formbot.workbook.google.spreadsheet import GoogleWorkbook
from tests.fake_google import OWNER
from tests.google.pages import RESPONSES, opened, page, summary, teams, write


def test_a_snapshot_has_rows_for_what_formbot_reads(google):
    book = google.create(RESPONSES, title="Biology", time_zone="Europe/Paris")
    book.add_tab("D3", [["007", None, 3.5], [], [True]])
    book.add_tab("Ana's & Ben's!")
    book.add_tab("A chart").grid = None
    write(book, teams("Ana"), summary(), page("History", ["state"], hidden=True))
    seen = opened(book).read(OWNERS)

    assert (seen.title, seen.time_zone, seen.revision) == ("Biology", "Europe/Paris", "1")
    assert [(tab.title, tab.id, tab.rows) for tab in seen.sources] == [
        ("Form Responses 1", "0", RESPONSES),
        ("D3", str(book["D3"].id), [["007", "", "3.5"], [], ["TRUE"]]),
        ("Ana's & Ben's!", str(book.tabs[2].id), []),
    ]
    assert [seen.marked(role).rows[-1:] for role in ("Teams", "Summary", "History")] == [
        [["Team 1", "Ana", "FALSE"]],
        [],
        [["state"]],
    ]
    assert seen.marked("Teams").width == 3


@pytest.mark.parametrize("locale", ["en_US", "en_GB", "de_DE"])
def test_real_dates_in_column_a_are_iso_in_any_locale(google, locale):
    column = [
        "Timestamp",
        datetime(2026, 4, 2, 13, 23, 40, 900_000),
        None,
        date(2026, 1, 5),
        46_000,
        3.25,
        "1-2",
    ]
    book = google.create([[value, "x"] for value in column], locale=locale)
    book.tabs[0].set("A8", 46_004, userEnteredFormat={"numberFormat": {"type": "NUMBER", "pattern": "#,##0"}})
    book.tabs[0].set("B2", "3-5")
    rows = opened(book).read(OWNERS).sources[0].rows
    expected = ["Timestamp", "2026-04-02 13:23:40", "", "2026-01-05", "46000", "3.25", "1-2", "46,004"]
    assert [row[0] for row in rows] == expected
    assert rows[1][1] == "3-5"


def test_polling_an_unchanged_spreadsheet_costs_two_reads(google):
    book = google.create([["Timestamp"], [datetime(2026, 4, 2, 9)]])
    workbook = opened(book)
    first = workbook.read(OWNERS)
    assert [call.kind for call in google.log] == ["token", "read", "read", "read"]
    assert workbook.read(OWNERS) == first
    assert len(google.log) == 6
    book.tabs[0].append([datetime(2026, 4, 3, 9)])
    assert workbook.read(OWNERS).sources[0].rows[2] == ["2026-04-03 09:00:00"]


def test_a_tab_renamed_during_a_read_makes_it_stale(google):
    book = google.create(RESPONSES)
    google.before = lambda call: "values" in call.name and book.tabs[0].rename("Answers")
    with pytest.raises(StaleError):
        opened(book).read(OWNERS)


def test_input_past_the_limits_is_refused(google, monkeypatch):
    assert opened(google.create([["x"] * 500])).read(OWNERS).sources[0].width == 500
    with pytest.raises(FormbotError, match="Form Responses 1: The tab has 501 columns"):
        opened(google.create([["x"] * 501])).read(OWNERS)
    monkeypatch.setattr("formbot.workbook.google.client.MAX_BYTES", 1 << 20)
    with pytest.raises(FormbotError, match="more than 1 MB"):
        opened(google.create([["x" * 40_000]] * 30)).read(OWNERS)


@pytest.mark.parametrize("kind", ["token", "read"])
@pytest.mark.parametrize("fault", [429, 500, 503, "timeout", "drop"])
def test_reads_outlast_a_passing_fault_and_give_up_on_a_lasting_one(google, kind, fault):
    book = google.create(RESPONSES)
    google.fail(fault, kind=kind, times=4)
    assert opened(book).read(OWNERS).sources[0].rows == RESPONSES
    google.fail(fault, kind=kind, times=math.inf)
    with pytest.raises(TryLaterError, match=r"[Tt]ry again"):
        opened(book).read(OWNERS)
    assert google.clock() < 300


def test_waiting_outlasts_the_quota(google):
    google.quota = 2
    assert opened(google.create(RESPONSES)).read(OWNERS).sources[0].rows == RESPONSES
    assert google.clock() >= 60


def test_the_pacer_hears_of_every_request_to_sheets(google):
    heard, slept = [], []
    workbook = GoogleWorkbook(connect(pace=heard.append, sleep=slept.append), google.create(RESPONSES).id)
    google.fail(500, kind="read")
    workbook.sharing()
    workbook.write(workbook.read(OWNERS), [teams("Ana")])
    assert heard == [call.kind for call in google.log if call.kind in ("read", "write")]
    assert slept == [0.5]


def test_one_client_serves_many_threads_and_signs_in_once(google):
    google.quota = None
    client, books = connect(), [google.create(RESPONSES) for _ in range(16)]

    def run(book):
        workbook = GoogleWorkbook(client, book.id)
        workbook.write(workbook.read(OWNERS), [teams(book.id)])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, books))
    assert all(book["Teams"].values()[1][1] == book.id for book in books)
    assert [call.kind for call in google.log].count("token") == 1


def test_sharing_says_who_can_open_the_answers(google):
    book = google.create(owner="Instructor@Example.edu")
    assert opened(book).sharing() == Sharing(True, "", (OWNER,))
    book.share_with_domain("example.edu")
    assert opened(book).sharing().open_to == "everyone at example.edu"
    book.share_by_link()
    assert opened(book).sharing().open_to == "anyone with the link"


def test_sharing_that_cannot_be_read_is_unknown(google):
    book = google.create()
    book.editors_can_share = book.lists_permissions = False
    assert opened(book).sharing() == Sharing(False, "", (OWNER,))
    book.shared_drive = "department"
    assert opened(book).sharing() == Sharing(known=False)
    google.disabled.add("drive")
    assert opened(google.create()).sharing() == Sharing(known=False)


def test_discovery_pages_through_all_that_is_shared(google):
    google.longest_page = 2
    mine, viewed, in_drive, in_folder, trashed, excel, private = (google.create() for _ in range(7))
    viewed.share(connect().address, "reader")
    in_drive.shared_drive = "department"
    in_folder.shared_by = None
    trashed.trashed = True
    excel.mime_type = "application/vnd.ms-excel"
    private.roles.clear()
    assert [
        (f.id, f.owners, f.shared_by, f.can_edit, f.drive_id) for f in shared_spreadsheets(connect())
    ] == [
        (mine.id, (OWNER,), OWNER, True, ""),
        (viewed.id, (OWNER,), OWNER, False, ""),
        (in_drive.id, (), OWNER, True, "department"),
        (in_folder.id, (OWNER,), "", True, ""),
    ]
