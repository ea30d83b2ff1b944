"""Whatever cuts a run short, only committed teams are delivered, and the next run finishes the job."""

from pathlib import Path

import pytest

from formbot.delivery import files
from formbot.model.errors import StaleError, TryLaterError
from formbot.workbook.files import read_file
from formbot.workbook.google.spreadsheet import GoogleWorkbook
from formbot.workbook.local import LocalWorkbook
from tests.course import GoogleCourse, formbot, read_csv
from tests.term.conftest import CLASS, both_kinds


class Killed(BaseException):
    pass


@pytest.fixture
def preview(enrol):
    course = enrol(CLASS[:9])
    course.do("run", "--deadline", "2999-01-01")
    return course


@pytest.fixture
def sabotage(monkeypatch):
    """Raises an error before or after some of the writes, to whichever workbook or file, counted from 1."""

    def arm(error, when, numbers):
        writes = []

        def faulty(write):
            def attempt(*arguments):
                writes.append(write)
                is_chosen = len(writes) in numbers
                if not (is_chosen and when == "before"):
                    write(*arguments)
                if is_chosen:
                    raise error

            return attempt

        for owner, name in ((GoogleWorkbook, "write"), (LocalWorkbook, "write"), (files, "write_csv")):
            monkeypatch.setattr(owner, name, faulty(getattr(owner, name)))

    return arm


def published(to):
    if not Path(to).exists():
        return None
    rows = read_csv(to) if to.endswith(".csv") else read_file(Path(to))[0].rows
    return {name: team for team, name, *_ in rows[1:]}


def is_final(course):
    return course.setting("Status").startswith("Teams are final")


@both_kinds
@pytest.mark.parametrize("to", ["students.csv", "students.xlsx"])
@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("write", [1, 2, 3], ids=["commit", "delivery", "mark"])
def test_a_kill_at_any_step(preview, sabotage, to, when, write):
    sabotage(Killed(), when, {write})
    with pytest.raises(Killed):
        preview.do("publish", "--to", to)
    committed = (when, write) != ("before", 1)
    assert is_final(preview) == committed
    assert committed or published(to) is None
    assert "Published." not in preview.setting("Status") or published(to)

    preview.do("run")
    assert published(to) == (preview.team_of() if committed else None)
    assert preview.setting("Status").endswith("Published.") == committed
    before = preview.mark()
    assert preview.do("run")["published"] == []
    assert preview.mark() == before


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("write", [1, 2, 3], ids=["commit", "delivery", "mark"])
def test_one_stale_write_or_lost_reply_at_any_step(preview, sabotage, when, write):
    sabotage(StaleError("Stale."), when, {write})
    assert preview.do("publish", "--to", "students.xlsx")["published"] == ["students.xlsx"]
    assert published("students.xlsx") == preview.team_of()
    assert preview.setting("Status").count("Publish") == 1
    assert preview.setting("Status").endswith("Published.")


@both_kinds
def test_a_preview_that_cannot_be_committed_is_not_published(preview, sabotage):
    sabotage(StaleError("Stale."), "before", range(1, 9))
    preview.refused("publish", "--to", "students.csv", code=75)
    assert (is_final(preview), published("students.csv")) == (False, None)


def test_a_passing_fault_leaves_the_delivery_for_the_next_run(preview, sabotage):
    sabotage(TryLaterError("Locked."), "before", {2})
    formbot("publish", preview.source, "--to", "students.xlsx", code=75)
    assert preview.setting("Status").endswith("Publishing.")
    assert preview.do("run")["published"] == ["students.xlsx"]
    assert published("students.xlsx") == preview.team_of()


def test_a_refusal_after_the_commit_is_said_once_and_not_retried(preview, google):
    board = google.create(tab="Sheet1", role="reader")
    assert "Editor" in formbot("publish", preview.source, "--to", board.url, code=3).stderr
    assert "Publishing was not done." in preview.setting("Status")
    assert preview.do("run")["written"] is False


def test_a_wrong_destination_leaves_a_preview_a_preview(preview):
    preview.refused("publish", "--to", "no-such-folder/students.csv")
    assert not is_final(preview)


def test_a_later_copy_replaces_one_that_is_still_pending(preview, sabotage):
    sabotage(Killed(), "after", {1})
    with pytest.raises(Killed):
        preview.do("publish", "--to", "students.csv")
    mover = preview.teams()["Team 1"][0]
    preview.edit(mover, "Team", "Team 2")
    assert preview.do("publish", "--to", "students.csv")["published"] == ["students.csv"]
    assert published("students.csv")[mover] == "Team 2"


@pytest.mark.parametrize("to", ["file", "own", "another's"])
def test_the_outbox_alone_cannot_send_a_run_elsewhere(google, sabotage, monkeypatch, tmp_path, to):
    """Any editor can change History, so another folder finishes only what the Action itself could do."""
    course = GoogleCourse(google, CLASS[:9])
    course.do("run")
    board = google.create(tab="Sheet1", **({} if to == "own" else {"owner": "other@example.edu"}))
    file = str(tmp_path / "students.csv")
    sabotage(Killed(), "after", {1})
    with pytest.raises(Killed):
        course.do("publish", "--to", file if to == "file" else board.url)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    formbot(
        "run",
        course.source,
    )
    assert (published(file), "Teams" in board) == (None, to == "own")


@pytest.mark.parametrize("command", [("rerun", "--team-size", "2"), ("undo",)])
def test_teams_that_are_replaced_are_never_sent_late(course, sabotage, command):
    course.do("rerun", "--team-size", "8")
    sabotage(Killed(), "after", {1})
    with pytest.raises(Killed):
        course.do("publish", "--to", "students.csv")
    assert "now will not be" in " ".join(course.do(*command)["summary"])
    course.do("run")
    assert published("students.csv") is None
    assert "Publish" not in course.setting("Status")


def test_one_classs_destination_is_not_open_to_another(google):
    ours, theirs = GoogleCourse(google, CLASS[:9]), GoogleCourse(google, [CLASS[0], *CLASS[9:17]])
    board = google.create(tab="Sheet1", owner="other@example.edu")
    ours.do("run")
    ours.do("publish", "--to", board.url)
    theirs.do("run")
    theirs.choose("Publish to", board.url)
    theirs.choose("Action", "publish")
    assert "same owner" in theirs.refused("run")


def test_an_earlier_runs_delivery_never_hides_this_runs_work(course, sabotage, late):
    sabotage(TryLaterError("Locked."), "before", {2, 4})
    assert "The teams are saved" in formbot("publish", course.source, "--to", "s.xlsx", code=75).stderr
    course.add(late[0])
    result = course.do("run")
    assert (len(result["moves"]), result["summary"][0]) == (1, "Publishing was not done. Locked.")
    assert course.do("run")["published"] == ["s.xlsx"]


def test_status_forgets_a_refusal_once_publishing_works(course, google):
    formbot("publish", course.source, "--to", google.create(tab="Sheet1", role="reader").url, code=3)
    course.do("publish", "--to", "students.csv")
    assert "not done" not in course.setting("Status")
