"""The service as a process: its timers, its signals and its end."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.schedulers.background import BackgroundScheduler

from formbot import __version__
from formbot.model.errors import FormbotError, TryLaterError
from formbot.service import health, log
from formbot.service.clock import Stopping
from formbot.service.watching import Service

TICK = 0.5  # seconds: how late a visit can start, a deadline's included
HEARTBEAT = 15
GRACE = 20  # for requests in flight to end. A write is atomic, so leaving one is safe.
# Drive may be silent, or a failing spreadsheet be left to rest, for this long and two intervals more.
LONGEST_SILENCE = 15 * 60


def serve(service: Service, health_file: Path) -> int:
    """Run until a signal, and return the exit code. A key that does not work raises at once."""
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})

    def every(seconds: float, job: Callable[[], None], **first: datetime) -> None:
        scheduler.add_job(job, "interval", seconds=seconds, **first)

    def beat() -> None:
        in_touch_until = service.last_contact + LONGEST_SILENCE + 2 * service.interval
        health.beat(health_file, min(time.time() + 4 * HEARTBEAT, in_touch_until), service.counts())

    with _until_stopped(service):
        try:
            service.client.sign_in()
            service.look()
        except TryLaterError as error:
            log.warning("cannot list", problem=log.describe(error))
        every(service.interval, service.start_looking)
        every(TICK, service.start_visits, next_run_time=datetime.now(UTC))
        every(HEARTBEAT, beat, next_run_time=datetime.now(UTC))
        scheduler.start()
        while True:
            time.sleep(HEARTBEAT)
    if scheduler.running:
        scheduler.shutdown()
    health.clear(health_file)
    return 0


def serve_once(service: Service) -> int:
    """Visit each spreadsheet once, and return the exit code."""
    with _until_stopped(service):
        service.client.sign_in()
        service.look()
        while service.counts()["unseen"]:
            service.start_visits(unseen_only=True)
            time.sleep(0.05)
        statuses = {watch.last.status for watch in service.watches.values() if watch.last}
        if "later" not in statuses:
            return FormbotError.exit_code if "failed" in statuses else 0
    return TryLaterError.exit_code


@contextmanager
def _until_stopped(service: Service) -> Iterator[None]:
    def stop(*_: object) -> None:
        handle(signal.SIG_IGN)  # a second signal must not cut the ending short
        raise Stopping

    def handle(handler: Callable[..., None] | signal.Handlers) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, handler)

    with suppress(Stopping):
        handle(stop)
        log.info("started", version=__version__, account=service.client.address)
        yield
        handle(signal.SIG_IGN)
    service.clock.stopping.set()
    leave_at = time.monotonic() + GRACE
    while service.is_busy and time.monotonic() < leave_at:
        time.sleep(0.05)
    log.info("stopped", **service.counts())
