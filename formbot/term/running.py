"""One run: read, plan and write. The commands, the service and the Python API all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from formbot.model.errors import FormbotError, NoResponsesError, TryLaterError
from formbot.term.context import RunContext, assess
from formbot.term.planning import Plan, plan
from formbot.term.reading import Inputs
from formbot.term.rendering import stopped_pages
from formbot.term.request import Outcome, Request
from formbot.workbook.base import Snapshot, Workbook
from formbot.workbook.opening import commit
from formbot.workbook.page import Page


def run(
    workbook: Workbook,
    request: Request,
    publish: Callable[[RunContext, Plan], Outcome],
    vet: Callable[[Inputs], None] = lambda inputs: None,
) -> Plan:
    """Raises FormbotError, having written nothing; an unattended run writes the reason in the sheet."""
    sharing = cache(workbook.sharing)
    last: Plan | None = None
    failure: FormbotError | None = None

    def attempt(context: RunContext) -> tuple[Plan, FormbotError | None]:
        try:
            planned = plan(context, vet)
            if context.command == "publish":
                # First, so that a crash in between publishes twice, which is harmless, rather than never.
                planned = replace(planned, outcome=publish(context, planned))
            return planned, None
        except FormbotError as error:
            error.private = not isinstance(error, NoResponsesError | TryLaterError)
            if not request.unattended or isinstance(error, TryLaterError):
                raise
            # A failed Action must not hold up new answers or a deadline.
            if context.command != request.command:
                return attempt(replace(context, refused=error.findings))
            return Plan(stopped_pages(context, error.findings), Outcome("stopped")), error

    def planned(snapshot: Snapshot) -> tuple[Sequence[Page], Plan]:
        nonlocal last, failure
        context = assess(snapshot, request, sharing().open_to if sharing().known else None)
        if last and request.id in context.state.runs:
            return [], last  # the write landed, though its reply did not; undo must not happen twice
        last, failure = attempt(context)
        return last.pages, last

    done = commit(workbook, planned, dry_run=request.dry_run)
    if failure:
        raise failure
    tabs = tuple(page.role for page in done.pages if not page.hidden)
    return replace(done, outcome=replace(done.outcome, tabs=tabs, link=workbook.link))
