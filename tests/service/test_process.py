"""The real command, against the fake on loopback."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from formbot.cli import app
from formbot.survey.demo import simulate
from tests.fake_google import BOT
from tests.service.simulation import final_writes, is_final, set_setting, setting, teams, typed_time

ROWS = simulate(7)
SERVE = [sys.executable, "-m", "formbot", "serve", "--allow", "example.edu", "--quota", "6000"]


@contextmanager
def serving(google, *options):
    with subprocess.Popen([*SERVE, *options], env=google.env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.1)


def health():
    return CliRunner().invoke(app, ["serve", "--health"])


@pytest.mark.skipif(os.name != "posix", reason="sends SIGTERM")
def test_a_term_with_the_service_killed_across_the_deadline(google_server):
    google = google_server
    stranger = google.create(ROWS, owner="someone@example.org")
    with serving(google, "--interval", "1") as first:
        eventually(lambda: health().exit_code == 0)
        # A zone without summer time, where no hour of the real clock comes twice.
        book = google.create(ROWS[:1], title="Chemistry resits", time_zone="Asia/Tokyo")
        eventually(lambda: "Settings" in book)
        with google.lock:
            set_setting(book, "Deadline", typed_time(book, time.time() + 3600))
            book["Form Responses 1"].append(*ROWS[1:5])
        eventually(lambda: len(teams(book)) == 4)
        assert setting(book, "Status").startswith("Preview")
        first.kill()
        log = first.communicate()[1]

    # The deadline is brought forward rather than waited for.
    deadline = int(time.time()) + 1
    set_setting(book, "Deadline", typed_time(book, deadline))
    book["Form Responses 1"].append(*ROWS[5:7])
    eventually(lambda: time.time() > deadline)
    with serving(google, "--interval", "1") as second:
        eventually(lambda: is_final(book))
        final = teams(book)
        assert (len(final), len(final_writes(google, book))) == (6, 1)
        book["Form Responses 1"].append(ROWS[7])
        eventually(lambda: len(teams(book)) == 7)
        assert final.items() < teams(book).items()
        second.terminate()
        second.terminate()
        log += second.communicate()[1]
    assert second.returncode == 0
    assert len(final_writes(google, book)) == 2
    assert health().exit_code == 1
    assert not [call for call in google.log if call.id == stranger.id]

    events = [json.loads(line)["event"] for line in log.splitlines()]
    assert (events[0], events[-1]) == ("started", "stopped")
    assert not any(text in log for text in ("Chemistry", *(cell for row in ROWS[1:] for cell in row[1:3])))


@pytest.mark.skipif(os.name != "posix", reason="runs a POSIX shell")
def test_the_crontab_lines_work_in_an_empty_environment_and_may_overlap(google_server, tmp_path):
    book, given = google_server.create(ROWS[:5]), google_server.env
    env = {name: given[name] for name in ("FAKE_GOOGLE_PORT", "PYTHONPATH", "FORMBOT_CREDENTIALS")}
    env |= {"HOME": str(tmp_path), "FORMBOT": str(Path(sysconfig.get_path("scripts"), "formbot"))}
    crontab = (Path(__file__).parents[2] / "deploy" / "crontab").read_text(encoding="utf-8")
    lines = re.findall(r"(?m)^(?:# )?\*/\d+ \* \* \* \* (.*)", crontab.replace("SPREADSHEET_ID", book.id))
    jobs = [subprocess.Popen(["/bin/sh", "-c", line], env=env) for line in lines]
    assert [job.wait() for job in jobs] == [0, 0]
    assert len(book["Teams"].records()) == 4
    assert not any("(formbot" in title for title in book.titles)
    log = (tmp_path / "formbot.log").read_text(encoding="utf-8")
    assert "4 students" in log
    assert not any(cell in log for row in ROWS[1:] for cell in row[1:3])


@pytest.mark.parametrize(("options", "revoked"), [(["--once"], set()), ([], {BOT})])
def test_a_missing_spreadsheet_or_a_rejected_key_exits_3(google_server, options, revoked):
    google_server.revoked = revoked
    with serving(google_server, "1Missing" + "x" * 30, *options) as process:
        log = process.communicate()[1]
    assert process.returncode == 3
    assert ("rejected the key" if revoked else "no spreadsheet at that link") in log
