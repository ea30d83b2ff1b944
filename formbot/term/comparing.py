"""The tabs that compare and explain. Whatever goes wrong here, Teams is still written."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from formbot.model.errors import Finding
from formbot.tabs.layout import Report
from formbot.term.deciding import Decision, form_teams
from formbot.term.reading import Inputs
from formbot.term.request import Request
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
    from formbot.comparison.comparing import compare
    from formbot.model.comparisons import Comparisons
    from formbot.tabs.alternatives import alternatives_page
    from formbot.tabs.insights import insights_page
    from formbot.tabs.metrics import metrics_page

    problem, assignment, catalogue = decision.problem, decision.assignment, inputs.catalogue
    stored, pages, lead = dict(stored), [], None
    if "teams" not in stored:
        form = partial(form_teams, catalogue=catalogue)
        stored["teams"] = compare(problem, assignment, form, request.progress).to_json()
    if catalogue and any(team.project for team in assignment.teams):
        from formbot.comparison import objectives
        from formbot.tabs.allocation import add_comparison, allocation_page

        if "projects" not in stored:
            request.progress("Comparing the project objectives")
            stored["projects"] = objectives.compare(problem, catalogue, assignment)
        lead = partial(
            add_comparison,
            problem=problem,
            catalogue=catalogue,
            assignment=assignment,
            stored=stored["projects"],
        )
        pages.append(allocation_page(problem, catalogue, assignment))
    comparisons = Comparisons.from_json(stored["teams"])
    pages += [
        metrics_page(problem, assignment, comparisons, lead),
        alternatives_page(problem, assignment, comparisons),
        insights_page(problem, assignment, comparisons),
    ]
    return Compared(pages, stored)
