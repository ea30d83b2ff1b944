"""Deliver: send what is pending in the outbox, whichever run planned it, and mark it."""

from collections.abc import Sequence
from dataclasses import replace

from formbot.delivery.sending import Courier
from formbot.model.errors import Finding, FormbotError, TryLaterError
from formbot.model.state import Delivery
from formbot.tabs.listing import OWNERS
from formbot.term.context import read_context
from formbot.term.rendering import PUBLISHED, outbox_pages
from formbot.term.request import Outcome, Request
from formbot.workbook.base import Snapshot, Workbook
from formbot.workbook.opening import commit
from formbot.workbook.page import Page


def deliver(
    workbook: Workbook, request: Request, courier: Courier, outbox: Sequence[Delivery], outcome: Outcome
) -> Outcome:
    """A passing fault leaves a delivery pending. Only a run that asked for a delivery fails with it."""
    links, settled, told = [], {}, None
    errors: dict[str, FormbotError] = {}  # by the run that planned the delivery
    for delivery in (each for each in outbox if each.status == "pending" and courier.reaches(each)):
        try:
            links.append(courier.send(delivery))
            settled[delivery.run, delivery.to], told = delivery.sent(), delivery.told
        except FormbotError as error:
            errors[delivery.run] = error
            if not isinstance(error, TryLaterError):
                settled[delivery.run, delivery.to] = delivery.failed()
    news = [f"Publishing was not done. {error}" for error in errors.values()]

    def marked(snapshot: Snapshot) -> tuple[Sequence[Page], None]:
        context = read_context(snapshot, request)
        state = replace(context.state, published=told or context.state.published)
        now = [settled.get((each.run, each.to), each) for each in state.outbox]
        if now == state.outbox:
            return [], None
        return outbox_pages(replace(context, state=state), now, " ".join(news) or PUBLISHED), None

    if settled:
        commit(workbook, OWNERS, marked)
    for run, failure in errors.items():
        # The service tries again after a passing fault, and has said any other in Status.
        if isinstance(failure, TryLaterError) if request.unattended else run == request.id:
            kind = TryLaterError if isinstance(failure, TryLaterError) else FormbotError
            raise kind([Finding("", "The teams are saved, and are final."), *failure.findings])
    return replace(outcome, published=tuple(links), notices=(*outcome.notices, *news))
