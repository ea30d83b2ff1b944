"""What a run adds to the outbox, or takes out of it. Nothing is sent from here."""

from dataclasses import replace

from formbot.delivery.planning import plan_deliveries
from formbot.tabs.results import Results
from formbot.term.request import Request
from formbot.term.telling import as_told, news_since

NOT_SENT = "The earlier teams were still waiting to be published, and now will not be. Publish these instead."


def with_deliveries(results: Results, request: Request) -> Results:
    """A new one takes the place of the last to its destination."""
    state, version = results.state, results.version
    deliveries, notices = plan_deliveries(request.publication, results, request.id)
    outbox = [old for old in state.outbox if all(old.to != new.to for new in deliveries)]
    outbox += [replace(new, told=as_told(version)) for new in deliveries]
    notices = [*results.notices, *notices, *news_since(state.published, version)]
    return replace(results, state=replace(state, outbox=outbox), notices=notices)


def without_pending(results: Results) -> Results:
    """Students must not be sent teams that have since been replaced."""
    state = results.state
    outbox = [each.failed() if each.status == "pending" else each for each in state.outbox]
    if outbox == state.outbox:
        return results
    return replace(results, state=replace(state, outbox=outbox), notices=[*results.notices, NOT_SENT])
