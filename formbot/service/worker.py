"""Run the pipeline for one spreadsheet, in a process of its own.

There it has its own interpreter lock and caches, can be stopped, and gives back all its memory. It asks
the service for each read and write, so there is still one key and one count of the quota.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from formbot.delivery.mail.mailer import Fate, Terms
from formbot.delivery.sending import Courier
from formbot.model.errors import FormbotError
from formbot.model.garbage import rare_collections
from formbot.service.clock import Clock
from formbot.service.log import describe
from formbot.service.schedule import VisitResult
from formbot.term import running
from formbot.term.request import Request
from formbot.workbook.base import Owners, Sharing, Snapshot
from formbot.workbook.google.address import spreadsheet_url
from formbot.workbook.page import Page

# Given a spreadsheet's id, the name of a method of Workbook, and its arguments.
Ask = Callable[..., Any]
Runner = Callable[[str, float, Ask], VisitResult]

LONGEST_THOUGHT = 20 * 60  # seconds between two requests
# Imported once, by the process that workers are forked from: over a second that each would otherwise pay.
PRELOADED = (__name__, "typer")
FOR_CHANGES = ("babel.dates", "sklearn.cluster", "sklearn.mixture")  # of no use for an unchanged spreadsheet
# Starting a process polls all the others, so none may be closed meanwhile.
_processes = threading.Lock()


class CrashError(FormbotError):
    """A fault in formbot, described without the message that came with it."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"formbot failed ({cause}).", "Tell whoever runs the service.")


@dataclass(frozen=True)
class _Remote:
    id: str
    ask: Ask

    @property
    def link(self) -> str:
        return spreadsheet_url(self.id)

    def read(self, owners: Owners) -> Snapshot:
        snapshot: Snapshot = self.ask(self.id, "read", owners)
        return snapshot

    def sharing(self) -> Sharing:
        sharing: Sharing = self.ask(self.id, "sharing")
        return sharing

    def write(self, seen: Snapshot, pages: Sequence[Page]) -> None:
        self.ask(self.id, "write", seen, pages)


@dataclass(frozen=True)
class _RemoteMailer:
    id: str
    ask: Ask
    terms: Terms

    def sign_in(self) -> None:
        """The service does, as it sends."""

    def send(self, data: bytes, addresses: Sequence[str]) -> Mapping[str, Fate]:
        fates: Mapping[str, Fate] = self.ask(self.id, "send_mail", data, addresses)
        return fates

    def close(self) -> None:
        self.ask(self.id, "end_mail")


def run_here(
    id: str, now: float, ask: Ask, interval: float | None = None, second_core: bool = False
) -> VisitResult:
    workbook, when = _Remote(id, ask), datetime.fromtimestamp(now, UTC)
    request = Request(unattended=True, interval=interval, now=when, second_core=second_core)

    def mailer() -> _RemoteMailer | None:
        return _RemoteMailer(id, ask, terms) if (terms := ask(id, "mail_terms")) else None

    courier = Courier(workbook, lambda other: _Remote(other, ask), find_mailer=mailer)
    outcome = running.run(workbook, request, courier).outcome
    return VisitResult(
        outcome.status,
        final=outcome.final,
        deadline=outcome.deadline.timestamp() if outcome.deadline else None,
        next_mail=outcome.next_mail.timestamp() if outcome.next_mail else None,
        mailed=sum(message.status == "sent" for report in outcome.mail for message in report.messages),
        students=len(outcome.rows),
        checks=len(outcome.findings),
    )


def run_apart(
    clock: Clock, id: str, now: float, ask: Ask, run: Runner = run_here, once: bool = False
) -> VisitResult:
    """A service that looks `once`, from cron, mostly finds nothing new."""
    if sys.platform == "linux":
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([*PRELOADED, *(() if once else FOR_CHANGES)])
    else:  # the system's numerical libraries may not survive a fork
        context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=_work, args=(far_end, run, id, now), daemon=True)
    try:
        with pipe, _running(process, far_end):
            while not isinstance(message := _receive(pipe, clock), VisitResult):
                pipe.send(_answer(ask, message))
            return message
    except (EOFError, ConnectionError):
        clock.sleep(0.1)  # raises if it died of the signal that is stopping the service
        raise CrashError("its process died, perhaps for want of memory") from None


@contextmanager
def _running(process: BaseProcess, far_end: Connection) -> Iterator[None]:
    with far_end, _processes:  # closed here, so that the worker's death ends the pipe
        process.start()
    try:
        yield
    finally:
        with _processes:
            process.kill()
            process.join()
            process.close()


def _receive(pipe: Connection, clock: Clock) -> Any:
    for _ in range(LONGEST_THOUGHT):
        if pipe.poll(1):
            return _opened(pipe.recv())
        clock.sleep(0)  # raises if the service is stopping
    raise CrashError(f"it was still working after {LONGEST_THOUGHT // 60} minutes")


def _answer(ask: Ask, question: tuple[Any, ...]) -> object:
    try:
        return ask(*question)
    except FormbotError as error:
        return error


@rare_collections()
def _work(pipe: Connection, run: Runner, id: str, now: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the service decides when to stop
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # a library's warning can quote an answer
        os.dup2(nowhere, stream)

    def ask(*question: object) -> Any:
        pipe.send(question)
        return _opened(pipe.recv())

    try:
        ending: object = run(id, now, ask)
    except FormbotError as error:
        ending = error
    except Exception as error:
        ending = CrashError(describe(error))
    with suppress(ConnectionError):
        pipe.send(ending)


def _opened(message: object) -> Any:
    if isinstance(message, FormbotError):
        raise message
    return message
