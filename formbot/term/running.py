"""One run: plan, commit and deliver. The commands, the service and the Python API all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from formbot.delivery.sending import Courier
from formbot.model.errors import FormbotError, NoResponsesError, TryLaterError
from formbot.model.state import Delivery
from formbot.tabs.listing import OWNERS
from formbot.term.context import RunContext, read_context
from formbot.term.planning import Plan, plan
from formbot.term.reading import Inputs
from formbot.term.rendering import PUBLISHED, outbox_pages, stopped_pages
from formbot.term.request import Outcome, Request
from formbot.workbook.base import Snapshot, Workbook
from formbot.workbook.opening import commit
from formbot.workbook.page import Page


def run(
    workbook: Workbook,
    request: Request,
    courier: Courier,
    vet: Callable[[Inputs], None] = lambda inputs: None,
) -> Plan:
    """Raises FormbotError, having written nothing; an unattended run writes the reason in the sheet."""
    sharing = cache(workbook.sharing)
    last: Plan | None = None
    failure: FormbotError | None = None
    published: list[str] = []

    def attempt(context: RunContext) -> tuple[Plan, FormbotError | None]:
        try:
            planned = plan(context, vet)
            # A destination that is plainly wrong must not make a preview final.
            published[:] = [
                courier.send(each, dry_run=True) for each in planned.outbox if each.run == request.id
            ]
            return planned, None
        except FormbotError as error:
            error.private = not isinstance(error, NoResponsesError | TryLaterError)
            if not request.unattended or isinstance(error, TryLaterError):
                raise
            # A failed Action must not hold up new answers or a deadline.
            if context.command != request.command:
                return attempt(replace(context, refused=error.findings))
            return Plan(
                stopped_pages(context, error.findings), Outcome("stopped"), context.state.outbox
            ), error

    def planned(snapshot: Snapshot) -> tuple[Sequence[Page], Plan]:
        nonlocal last, failure
        context = read_context(snapshot, request, sharing().open_to if sharing().known else None)
        if last and request.id in context.state.runs:
            return [], last  # the write landed, though its reply did not; undo must not happen twice
        last, failure = attempt(context)
        return last.pages, last

    done = commit(workbook, OWNERS, planned, dry_run=request.dry_run)
    link, tabs = workbook.link, tuple(page.role for page in done.pages if not page.hidden)
    if not request.dry_run:
        published = _deliver(workbook, request, courier, done.outbox)
    if failure:
        raise failure
    return replace(done, outcome=replace(done.outcome, tabs=tabs, link=link, published=tuple(published)))


def _deliver(workbook: Workbook, request: Request, courier: Courier, outbox: Sequence[Delivery]) -> list[str]:
    """Sends what is pending, whichever run planned it, and marks it. A passing fault leaves it pending."""
    links, refusals, settled, told = [], list[FormbotError](), {}, None
    for delivery in (each for each in outbox if each.status == "pending" and courier.reaches(each)):
        try:
            links.append(courier.send(delivery))
            told = delivery.told
            settled[delivery.run, delivery.to] = replace(delivery, rows=[], told=None, status="sent")
        except TryLaterError:
            raise
        except FormbotError as error:
            refusals.append(error)
            settled[delivery.run, delivery.to] = replace(delivery, rows=[], told=None, status="failed")

    def marked(snapshot: Snapshot) -> tuple[Sequence[Page], None]:
        context = read_context(snapshot, request)
        context = replace(context, state=replace(context.state, published=told or context.state.published))
        now = [settled.get((each.run, each.to), each) for each in context.state.outbox]
        news = f"Publishing was not done. {refusals[0]}" if refusals else PUBLISHED
        return [] if now == context.state.outbox else outbox_pages(context, now, news), None

    if settled:
        commit(workbook, OWNERS, marked)
    if refusals and not request.unattended:
        raise refusals[0]
    return links
