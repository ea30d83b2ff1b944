"""One run: read, plan and write. The commands, the service and the Python API all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from formbot.errors import FormbotError, NoResponsesError, TryLaterError
from formbot.pipeline.inputs import Inputs
from formbot.pipeline.pages import stopped_pages
from formbot.pipeline.planning import Plan, plan
from formbot.pipeline.request import Outcome, Request
from formbot.pipeline.situation import Situation, assess
from formbot.workbook.base import Snapshot, Workbook
from formbot.workbook.opening import commit
from formbot.workbook.page import Page


def run(
    workbook: Workbook,
    request: Request,
    publish: Callable[[Situation, Plan], Outcome],
    vet: Callable[[Inputs], None] = lambda inputs: None,
) -> Plan:
    """Raises FormbotError, having written nothing; an unattended run writes the reason in the sheet."""
    sharing = cache(workbook.sharing)
    last: Plan | None = None
    failure: FormbotError | None = None

    def attempt(situation: Situation) -> tuple[Plan, FormbotError | None]:
        try:
            planned = plan(situation, vet)
            if situation.command == "publish":
                # First, so that a crash in between publishes twice, which is harmless, rather than never.
                planned = replace(planned, outcome=publish(situation, planned))
            return planned, None
        except FormbotError as error:
            error.private = not isinstance(error, NoResponsesError | TryLaterError)
            if not request.unattended or isinstance(error, TryLaterError):
                raise
            # A failed Action must not hold up new answers or a deadline.
            if situation.command != request.command:
                return attempt(replace(situation, refused=error.findings))
            return Plan(stopped_pages(situation, error.findings), Outcome("stopped")), error

    def planned(snapshot: Snapshot) -> tuple[Sequence[Page], Plan]:
        nonlocal last, failure
        situation = assess(snapshot, request, sharing().open_to if sharing().known else None)
        if last and request.id in situation.state.runs:
            return [], last  # the write landed, though its reply did not; undo must not happen twice
        last, failure = attempt(situation)
        return last.pages, last

    done = commit(workbook, planned, dry_run=request.dry_run)
    if failure:
        raise failure
    tabs = tuple(page.role for page in done.pages if not page.hidden)
    return replace(done, outcome=replace(done.outcome, tabs=tabs, link=workbook.link))
