import math
from collections import Counter
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from formbot.service.schedule import DAY, HOUR, Priority, VisitResult, Watch
from formbot.service.worker import run_here
from formbot.survey.demo import simulate
from tests.service.simulation import START, final_writes, is_final, setting, teams

ROWS = simulate(8)


def previewing(sim, deadline_in):
    book = sim.google.create(ROWS[:1])
    sim.start().run(5)
    book["Form Responses 1"].append(*ROWS[1:7])
    return book, sim.set_deadline(book, deadline_in)


def test_the_service_wakes_at_the_deadline_itself(sim, google):
    book, deadline = previewing(sim, 207)
    sim.run(205)
    assert setting(book, "Status").startswith("Preview")
    book["Form Responses 1"].append(ROWS[7])
    sim.run(400)
    assert [call.time for call in final_writes(google, book)] == [deadline]
    assert len(teams(book)) == 7


def test_a_deadline_does_not_wait_for_drive(sim, google):
    book, deadline = previewing(sim, 200)
    sim.run(100)
    google.disabled.add("drive")
    sim.run(110)
    assert [call.time for call in final_writes(google, book)] == [deadline]


def test_a_deadline_outlasts_an_outage(sim, google):
    book, _ = previewing(sim, 100)
    sim.run(90)
    google.fail(503, times=math.inf)
    sim.run(200)
    assert sim.service.counts()["deadlines_overdue"] == 1
    google.heal()
    sim.run(200)
    assert len(final_writes(google, book)) == 1
    assert sim.service.counts()["deadlines_overdue"] == 0


def test_an_ambiguous_deadline_is_questioned_in_the_sheet(sim, google):
    book, _ = previewing(sim, 100)
    sim.set(book, "Deadline", "03/04/2027")
    sim.run(400)
    assert "4 March or 3 April" in setting(book, "Status")
    assert len(google.writes) == 2


def test_an_unchanged_spreadsheet_costs_no_write_and_no_optimisation(sim, google, monkeypatch):
    google.create(ROWS)
    sim.start().run(5)
    monkeypatch.setattr("formbot.term.planning.read_inputs", None)
    sim.run(400)
    sim.start().run(100)
    assert len(google.writes) == 1
    assert sim.service.counts()["failing"] == 0


def test_an_action_typed_into_a_long_idle_spreadsheet_is_done_once_and_soon(sim, google):
    book = google.create(ROWS)
    sim.start().run(5)
    sim.clock.advance(30 * DAY)
    sim.start().run(60)
    since = sim.clock.now()
    sim.run(HOUR, tick=60)
    assert not sim.calls(book, "read", since=since)

    sim.set(book, "Action", "new round")
    sim.run(245)
    assert setting(book, "Action") == ""
    sim.run(400)
    assert len(google.writes) == 2


def test_idle_visits_thin_out_to_daily_but_not_past_a_deadline():
    deadline = 40.5 * DAY
    watch, visits = Watch(60, 0, 0, 0, Priority.EDITED), []
    while watch.due < deadline:
        visits.append(watch.due)
        watch.start(watch.due)
        watch.finish(VisitResult("unchanged", deadline=deadline), watch.due)
    gaps = [round(later - earlier) for earlier, later in pairwise(visits)]
    assert (gaps[0], gaps[-1]) == (60, DAY)
    assert gaps == sorted(gaps)
    assert (watch.due, watch.priority(deadline)) == (deadline, Priority.DEADLINE)


def test_the_bots_own_write_is_not_news_but_an_edit_during_a_visit_is():
    watch = Watch(60, 0, 0, 0, Priority.EDITED)
    watch.start(100)
    watch.finish(VisitResult("formed", wrote=True), 104)
    watch.notice(103, 110)
    assert (watch.due, watch.reason) == (164, Priority.ROUTINE)
    watch.start(164)
    watch.notice(165, 166)
    watch.finish(VisitResult("unchanged"), 167)
    assert (watch.due, watch.reason) == (167, Priority.EDITED)


def test_after_a_restart_recent_and_newly_shared_spreadsheets_come_first(sim, google):
    old = [google.create([["Notes"]], tab="Notes") for _ in range(150)]
    for book in old:
        book.share_by_link()
        sim.edited(book, ago=DAY)
    book, _ = previewing(sim, 100)
    sim.clock.stop()
    sim.clock.advance(600)
    sim.start().run(5)
    assert is_final(book)
    new = google.create(ROWS)
    sim.run(65)
    assert teams(new)
    assert sim.service.counts()["unseen"] > 50


def test_slow_spreadsheets_hold_up_nobody(sim, google):
    slow = {google.create(ROWS).id for _ in range(8)}
    book = google.create(ROWS)
    sim.edited(book, ago=DAY)  # so that it comes last

    def run(id, *rest):
        sim.clock.sleep(HOUR if id in slow else 0)
        return run_here(id, *rest)

    sim.start(run=run).run(15)
    assert teams(book)


def test_only_a_visit_with_no_other_under_way_gets_the_second_core(sim, google, monkeypatch):
    granted = []

    def run_apart(clock, id, now, ask, run, once):
        granted.append(run.keywords["second_core"])
        clock.sleep(3)
        return VisitResult("unchanged")

    monkeypatch.setattr("formbot.service.watching.run_apart", run_apart)
    google.create(ROWS), google.create(ROWS)
    sim.start(run=None).run(10)
    google.create(ROWS)
    sim.run(65)
    assert granted[:2] == [False, False]
    assert True in granted[2:]


def sent(rows, days_ago):
    moment = datetime.fromtimestamp(START - days_ago * DAY, UTC)
    return [rows[0], *([f"{moment:%Y-%m-%d %H:%M:%S}", *row[1:]] for row in rows[1:])]


@pytest.mark.parametrize(
    ("answers", "days_ago", "final"), [(3, 1, False), (3, 30, False), (12, 1, False), (12, 30, True)]
)
def test_teams_are_a_preview_while_answers_are_still_arriving(sim, google, answers, days_ago, final):
    book = google.create(sent(simulate(answers), days_ago))
    sim.start().run(5)
    assert (len(teams(book)), is_final(book)) == (answers, final)
    assert ("Preview" in book["Teams"].values()[0]) is not final
    assert ('choose the Action "keep these teams"' in setting(book, "Status")) is not final


def test_early_birds_are_not_kept_together_and_the_preview_can_be_kept(sim, google):
    rows = sent(simulate(16), 1)
    book = google.create(rows[:4])
    sim.start().run(5)
    book["Form Responses 1"].append(*rows[4:])
    sim.edited(book)
    sim.run(300)
    preview = teams(book)
    assert sorted(Counter(preview.values()).values()) == [4] * 4
    sim.set(book, "Action", "keep these teams")
    sim.run(300)
    assert (teams(book), is_final(book)) == (preview, True)


def test_status_says_what_is_going_on(sim, google):
    book = google.create(sent(simulate(8), 1))
    book.time_zone = "Europe/Lisbon"
    sim.start().run(5)
    sim.set(book, "Deadline", "2027-03-20 17:00")
    sim.run(300)
    assert "20 March 2027 at 17:00 (Europe/Lisbon)" in setting(book, "Status")
    assert "picked up within about 5 minutes" in setting(book, "Status")
    sim.set(book, "Action", "keep these teams")
    sim.run(300)
    sim.set(book, "Team size", "2")
    sim.run(300)
    assert "waiting for a rerun: Team size" in setting(book, "Status")


def test_status_says_that_an_action_was_not_done_however_the_class_stands(sim, google):
    def status_after(action):
        sim.set(book, "Action", action)
        sim.run(300)
        status = setting(book, "Status")
        assert status.startswith("The action was not done.") and "picked up within" in status
        assert "Clear the Action" not in status and "`formbot" not in status
        return status

    book = google.create(ROWS[:1])
    sim.start().run(5)
    assert "Waiting for the first response" in status_after("publish")
    book["Form Responses 1"].append(*ROWS[1:])
    assert "no earlier teams" in status_after("undo")
    sim.set(book, "Team size", "many")
    assert status_after("form new teams").count('cannot be "many"') == 1
