"""The tabs that compare and explain. Whatever goes wrong here, Teams is still written."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from formbot.errors import Finding
from formbot.pipeline.deciding import Decision, form_teams
from formbot.pipeline.inputs import Inputs
from formbot.pipeline.request import Request
from formbot.report.layout import Report
from formbot.workbook.page import Page

ROLES = ("Metrics", "Alternatives", "Insights")


@dataclass(frozen=True)
class Compared:
    pages: list[Page]
    stored: dict[str, Any] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def compared(request: Request, inputs: Inputs, decision: Decision, *, afresh: bool) -> Compared:
    try:
        return _compared(request, inputs, decision, {} if afresh else decision.state.comparisons)
    except Exception as error:
        problem = f"The comparisons could not be worked out ({type(error).__name__}: {error})."
        finding = Finding("Metrics", problem, "Please report this.", "Formed the teams without them.")
        return Compared(
            [blank_page(role, "This could not be worked out; see Checks.") for role in ROLES], {}, [finding]
        )


def blank_page(role: str, reason: str) -> Page:
    report = Report(role, [700])
    report.say(reason)
    return report.done()


def _compared(request: Request, inputs: Inputs, decision: Decision, stored: dict[str, Any]) -> Compared:
    from formbot.analysis.comparing import Comparisons, compare
    from formbot.report.alternatives import alternatives_page
    from formbot.report.insights import insights_page
    from formbot.report.metrics import metrics_page

    brief, assignment, catalogue = decision.brief, decision.assignment, inputs.catalogue
    stored, pages, lead = dict(stored), [], None
    if "teams" not in stored:
        form = partial(form_teams, catalogue=catalogue)
        stored["teams"] = compare(brief, assignment, form, request.progress).to_json()
    if catalogue and any(team.project for team in assignment.teams):
        from formbot.projects import comparing
        from formbot.report.projects import add_comparison, allocation_page

        if "projects" not in stored:
            request.progress("Comparing the project objectives")
            stored["projects"] = comparing.compare(brief, catalogue, assignment)
        lead = partial(
            add_comparison, brief=brief, catalogue=catalogue, assignment=assignment, stored=stored["projects"]
        )
        pages.append(allocation_page(brief, catalogue, assignment))
    comparisons = Comparisons.from_json(stored["teams"])
    pages += [
        metrics_page(brief, assignment, comparisons, lead),
        alternatives_page(brief, assignment, comparisons),
        insights_page(brief, assignment, comparisons),
    ]
    return Compared(pages, stored)
