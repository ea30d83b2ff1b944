"""The real command, against the fake on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from formbot.cli import app
from formbot.survey.demo import simulate
from tests.fake_google import BOT
from tests.service.simulation import final_writes, is_final, set_setting, setting, teams, typed_time

ROWS = simulate(12)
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
        book = google.create(ROWS[:1], title="Chemistry resits")
        eventually(lambda: "Settings" in book)
        with google.lock:
            set_setting(book, "Deadline", typed_time(book, time.time() + 3600))
            book["Form Responses 1"].append(*ROWS[1:9])
        eventually(lambda: len(teams(book)) == 8)
        assert setting(book, "Status").startswith("Preview")
        first.kill()
        log = first.communicate()[1]

    # The deadline is brought forward rather than waited for.
    deadline = int(time.time()) + 1
    set_setting(book, "Deadline", typed_time(book, deadline))
    book["Form Responses 1"].append(*ROWS[9:12])
    eventually(lambda: time.time() > deadline)
    with serving(google, "--interval", "1") as second:
        eventually(lambda: is_final(book))
        final = teams(book)
        assert (len(final), len(final_writes(google, book))) == (11, 1)
        book["Form Responses 1"].append(ROWS[12])
        eventually(lambda: len(teams(book)) == 12)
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


def test_two_runs_at_once_write_once(google_server):
    book = google_server.create(ROWS[:7])
    with serving(google_server, "--once") as one, serving(google_server, "--once") as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert len(teams(book)) == 6
    assert len(google_server.writes) == 1


@pytest.mark.parametrize(("options", "status", "code"), [([], 200, 2), (["--once"], 404, 3), ([], 401, 3)])
def test_exit_codes(google_server, options, status, code):
    if status == 401:
        google_server.revoked.add(BOT)
    named = [] if status == 200 else ["1Missing" + "x" * 30]
    done = subprocess.run(
        [*SERVE[:4], *named, *options], env=google_server.env, capture_output=True, text=True
    )
    assert done.returncode == code
    assert "Traceback" not in done.stderr
