"""Watch many spreadsheets: find them, and start each visit when it is due and there is room."""

import threading
from collections import Counter
from dataclasses import asdict
from functools import partial
from pathlib import Path

from formbot.model.errors import UsageError
from formbot.service import log
from formbot.service.clock import Clock, Stopping
from formbot.service.discovery import Scope, discover
from formbot.service.pacing import Pacer
from formbot.service.post_office import PostOffice
from formbot.service.schedule import Priority, VisitResult, Watch
from formbot.service.visiting import Visit
from formbot.service.worker import Ask, Runner, run_apart, run_here
from formbot.workbook.google.client import connect
from formbot.workbook.google.spreadsheet import GoogleWorkbook

# Each priority has its own lanes. A slow visit gives up its lane and carries on beside them.
LANES, SLOW_AFTER, MOST_AT_ONCE = 4, 5, 20


class Service:
    def __init__(
        self,
        scope: Scope,
        clock: Clock,
        *,
        credentials: Path | None = None,
        interval: float = 60,
        quota: int = 60,
        once: bool = False,
        run: Runner | None = None,
        post: PostOffice | None = None,
    ) -> None:
        self.scope, self.clock, self.interval = scope, clock, interval
        self.client = connect(credentials, sleep=clock.sleep, pace=self._pace)
        if self.client.is_user and scope.searches_drive:
            raise UsageError(
                "Signed in as a person, --allow would reach into that person's whole Drive.",
                "Leave it out and name the spreadsheets by their links, or use a service account's key.",
            )
        self._post = post
        self.watches: dict[str, Watch] = {}
        self.last_contact = clock.now()  # when Google last did what the service needs of it
        self._pacer = Pacer(clock, quota)
        self._run = run or partial(self._run_apart, once=once)
        self._workbooks: dict[str, GoogleWorkbook] = {}  # kept, as that saves a read on each visit
        self._ignored: dict[str, str] | None = None  # None until the first look
        self._visiting: dict[str, Watch] = {}
        self._lock, self._looking = threading.Lock(), threading.Lock()
        self._thread = threading.local()

    @property
    def is_busy(self) -> bool:
        return bool(self._visiting)

    def counts(self) -> dict[str, int]:
        now = self.clock.now()
        with self._lock:
            watches = list(self.watches.values())
        return {
            "spreadsheets": len(watches),
            "ignored": len(self._ignored or ()),
            "unseen": sum(watch.last is None for watch in watches),
            "failing": sum(watch.failures > 0 for watch in watches),
            "deadlines_ahead": sum((watch.deadline or 0) > now for watch in watches),
            "deadlines_overdue": sum(watch.priority(now) == Priority.DEADLINE for watch in watches),
        }

    def look(self) -> None:
        """Ask Drive what is shared and what has changed. If that raises, the last answer stands."""
        found = discover(self.client, self.scope)
        with self._lock:
            now, is_first = self.clock.now(), self._ignored is None
            for id in self.watches.keys() - found.modified.keys():
                del self.watches[id], self._workbooks[id]
                log.info("dropped", spreadsheet=id)
            for id, modified in found.modified.items():
                if id in self.watches:
                    self.watches[id].notice(modified, now)
                    continue
                active, reason = (modified or now, Priority.UNSEEN) if is_first else (now, Priority.EDITED)
                self.watches[id] = Watch(self.interval, now, active, modified, reason)
                self._workbooks[id] = GoogleWorkbook(self.client, id)
            for id, why in sorted(found.ignored.items() - (self._ignored or {}).items()):
                log.info("ignored", spreadsheet=id, reason=why)
            self._ignored = found.ignored
            if self.scope.searches_drive or any(found.modified.values()):
                self.last_contact = now

    def start_looking(self) -> None:
        """Look on a thread of its own, so that no deadline waits for Drive."""
        if self._looking.acquire(blocking=False):
            self.clock.spawn(self._look_safely)

    def start_visits(self, *, unseen_only: bool = False) -> None:
        with self._lock:
            now = self.clock.now()
            due = [
                (watch.rank(now), id)
                for id, watch in self.watches.items()
                if watch.due <= now and id not in self._visiting and not (unseen_only and watch.last)
            ]
            under_way = Counter(watch.priority(now) for watch in self._visiting.values())
            in_lanes = Counter(
                w.priority(now) for w in self._visiting.values() if now - w.started < SLOW_AFTER
            )
            for (priority, _), id in sorted(due):
                if in_lanes[priority] >= LANES or under_way[priority] >= MOST_AT_ONCE:
                    continue
                if self.clock.stopping.is_set() or not self._pacer.has_room(priority, in_lanes[priority]):
                    return
                under_way[priority] += 1
                in_lanes[priority] += 1
                watch = self._visiting[id] = self.watches[id]
                watch.start(now)
                self.clock.spawn(partial(self._visit, self._workbooks[id], watch))

    def _look_safely(self) -> None:
        try:
            self.look()
        except Stopping:
            pass
        except Exception as error:
            log.warning("cannot list", problem=log.describe(error))
        finally:
            self._looking.release()

    def _visit(self, workbook: GoogleWorkbook, watch: Watch) -> None:
        self._thread.watch = watch
        try:
            result = Visit(workbook, self.scope, watch.started, self._post).make(self._run)
            with self._lock:
                now = self.clock.now()
                _log_visit(workbook.id, result, watch, now)
                watch.finish(result, now)
                if not (result.went_wrong or self.scope.searches_drive):
                    self.last_contact = now
        except Stopping:
            pass
        finally:
            with self._lock:
                del self._visiting[workbook.id]

    def _run_apart(self, id: str, now: float, ask: Ask, *, once: bool) -> VisitResult:
        is_alone = len(self._visiting) == 1  # otherwise the other visits need the cores
        run = partial(run_here, interval=None if once else self.interval, second_core=is_alone)
        return run_apart(self.clock, id, now, ask, run, once)

    def _pace(self, kind: str) -> None:
        self._pacer.wait(kind, lambda: self._thread.watch.priority(self.clock.now()))


def _log_visit(id: str, result: VisitResult, watch: Watch, now: float) -> None:
    if watch.last and not (result.wrote or result.went_wrong or watch.last.went_wrong):
        return  # nothing new
    fields = {name: value for name, value in asdict(result).items() if value}
    fields |= {name: log.timestamp(fields[name]) for name in ("deadline", "next_mail") if name in fields}
    write = log.warning if result.problem else log.info
    write("visited", spreadsheet=id, **fields, seconds=round(now - watch.started, 1))
