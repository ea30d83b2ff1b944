"""The real Service and the fake Google on one simulated clock."""

import heapq
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from random import Random
from unittest.mock import patch
from zoneinfo import ZoneInfo

from formbot.model.comparisons import Comparisons
from formbot.service.clock import Clock, Stopping
from formbot.service.discovery import Scope
from formbot.service.watching import Service
from formbot.service.worker import run_here
from formbot.tabs.listing import TABS
from tests.fake_google import reads

START = datetime(2027, 3, 1, 14, tzinfo=UTC).timestamp()
DRIVE_LAG = 180


class SimulatedClock(Clock):
    """Runs one thread at a time, each until it sleeps, and jumps to the next waking. So runs repeat exactly.

    `order` chooses among threads that wake at the same moment. Work takes no time, unless `charge_work` is
    set: then threads run side by side while the clock goes at its real speed, and no two runs are alike.
    """

    def __init__(self, *, charge_work=False):
        super().__init__()
        self.order = Random(0)
        self._time, self._charge_work = START, charge_work
        self._changed = threading.Condition()
        self._awake, self._sleepers = 0, []

    def now(self):
        return self._time

    def sleep(self, seconds):
        """Even a sleep of no time lets the others run. The service has one before each request to Sheets."""
        if not self.stopping.is_set():
            alarm = self._set_alarm(seconds)
            self._end_turn()
            alarm.wait()
        if self.stopping.is_set():
            raise Stopping

    def spawn(self, work):
        alarm = self._set_alarm(0)

        def in_turn():
            alarm.wait()
            try:
                with suppress(Stopping):
                    work()
            finally:
                self._end_turn()

        super().spawn(in_turn)

    def advance(self, seconds):
        end = self._time + seconds
        with self._changed:
            while self._awake or (self._sleepers and self._sleepers[0][0] <= end):
                if not self._awake:
                    self._time = max(self._time, self._sleepers[0][0])
                    self._wake_next()
                elif self._charge_work:
                    while self._sleepers and self._sleepers[0][0] <= self._time:
                        self._wake_next()
                    began = time.monotonic()
                    self._changed.wait(0.05)
                    self._time += time.monotonic() - began
                    if self._time >= end:
                        return
                else:
                    self._changed.wait()
            self._time = end

    def stop(self):
        self.stopping.set()
        with self._changed:
            while self._awake or self._sleepers:
                if self._awake:
                    self._changed.wait()
                else:
                    self._wake_next()
        self.stopping.clear()

    def _set_alarm(self, seconds):
        alarm = threading.Event()
        with self._changed:
            heapq.heappush(self._sleepers, (self._time + seconds, self.order.random(), alarm))
        return alarm

    def _wake_next(self):
        self._awake += 1
        heapq.heappop(self._sleepers)[2].set()

    def _end_turn(self):
        with self._changed:
            self._awake -= 1
            self._changed.notify_all()


class Simulation:
    """Calls the service as its scheduler does. Drive shows each change three minutes late."""

    def __init__(self, google, *, charge_work=False):
        self.google, self.clock = google, SimulatedClock(charge_work=charge_work)
        google.clock = self.clock.now
        self.service = None
        self._edits = {}

    def start(self, allow=("example.edu",), named=(), **options):
        self.clock.stop()
        self.service = Service(
            Scope.parse(named, allow), self.clock, **{"run": partial(run_here, interval=60)} | options
        )
        self._next_look = self.clock.now()
        return self

    def run(self, seconds, tick=1):
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            if self.clock.now() >= self._next_look:
                self._next_look = self.clock.now() + self.service.interval
                self.service.start_looking()
                self.clock.advance(0)
            self.service.start_visits()
            self.clock.advance(tick)

    def edited(self, book, ago=0):
        self._edits.setdefault(book.id, []).append(self.clock.now() - ago)

    def set(self, book, title, value):
        set_setting(book, title, value)
        self.edited(book)

    def set_deadline(self, book, seconds_from_now):
        deadline = self.clock.now() // 1 + seconds_from_now
        self.set(book, "Deadline", typed_time(book, deadline))
        return deadline

    def calls(self, book, *kinds, since=0):
        return [c for c in self.google.log if c.id == book.id and c.kind in kinds and c.time >= since]

    @contextmanager
    def running(self):
        def with_time(book, caller, plain=reads.drive_file):
            written = (call.time for call in self.google.writes if call.id == book.id)
            changes = (*self._edits.get(book.id, [START - DRIVE_LAG]), *written)
            shown = max((t for t in changes if t <= self.clock.now() - DRIVE_LAG), default=START - DRIVE_LAG)
            return plain(book, caller) | {"modifiedTime": datetime.fromtimestamp(shown, UTC).isoformat()}

        with patch.object(reads, "drive_file", with_time):
            try:
                yield self
            finally:
                self.clock.stop()


@contextmanager
def without_comparisons():
    """The comparison tabs are most of a run's cost, and the service knows nothing of them."""
    without_analysis = {role: kind for role, kind in TABS.items() if not kind.is_analysis}
    with (
        patch("formbot.term.comparing.work_out", lambda *_: Comparisons()),
        patch("formbot.term.rendering.TABS", without_analysis),
    ):
        yield


def typed_time(book, moment):
    return f"{datetime.fromtimestamp(moment, ZoneInfo(book.time_zone)):%Y-%m-%d %H:%M:%S}"


def set_setting(book, title, value):
    with book.lock:
        book["Settings"].set((book["Settings"].find(title)[0], 1), value)


def setting(book, title):
    with book.lock:
        rows = book["Settings"].records() if "Settings" in book else ()
    return next((row["Value"] for row in rows if row["Setting"] == title), "")


def teams(book):
    """Each student's team, by name."""
    with book.lock:
        rows = book["Teams"].records() if "Teams" in book else ()
    return {row["Name"]: row["Team"] for row in rows if row["Team"]}


def is_final(book):
    return "Teams are final" in setting(book, "Status")


def final_writes(google, book):
    """The writes that left final teams."""
    return [call for call in google.writes if call.id == book.id and "Teams are final" in call.body]
