"""Put a decision into words, figures and pages, and seal them with the new state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Any, Literal

from formbot.model.errors import Finding
from formbot.model.limits import MAX_CELL
from formbot.model.projects import Catalogue
from formbot.model.state import State
from formbot.model.words import counted
from formbot.tabs.checks import checks_page
from formbot.tabs.history import dump
from formbot.tabs.misses import goal_findings
from formbot.tabs.questions import questions_grid, questions_page
from formbot.tabs.scores import Scores
from formbot.tabs.settings import settings_page
from formbot.tabs.summary import summary_page
from formbot.tabs.teams import Placement, placements, team_columns, teams_page
from formbot.term import advice
from formbot.term.comparing import blank_page, compared
from formbot.term.context import RunContext
from formbot.term.deciding import Decision
from formbot.term.input_tabs import ROLES, TEMPLATE, after_writing, content
from formbot.term.reading import Inputs
from formbot.term.recognition import as_student
from formbot.term.request import Outcome, Request
from formbot.workbook.base import HISTORY
from formbot.workbook.page import Cell, Page

RUNS_REMEMBERED = 5


@dataclass(frozen=True, eq=False)
class Account:
    """One account of the teams, for the tabs, the terminal and --json alike."""

    context: RunContext
    inputs: Inputs
    decision: Decision

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.decision.problem, self.decision.assignment)

    @cached_property
    def placed(self) -> list[Placement]:
        return placements(self.scores, self.decision.version)

    @cached_property
    def state(self) -> State:
        people = dict(self.decision.state.people)
        for row in self.placed:
            written = {
                column: text for column, text in row.cells.items() if column not in ("Team", "Project")
            }
            people[row.key] = replace(people[row.key], written=written)
        return replace(self.decision.state, people=people, current=self.decision.version)

    @property
    def catalogue(self) -> Catalogue | None:
        """The projects, if these teams have any."""
        return self.inputs.catalogue if any(team.project for team in self.decision.version.teams) else None

    @cached_property
    def notices(self) -> list[str]:
        return list(advice.notices(self.context, self.inputs, self.decision))

    @cached_property
    def headlines(self) -> list[str]:
        if self.catalogue is None:
            return self.scores.headlines()
        from formbot.tabs.allocation import headlines

        return (
            headlines(self.decision.problem, self.catalogue, self.decision.assignment)
            + self.scores.headlines()
        )

    def findings(self, more: Sequence[Finding] = ()) -> list[Finding]:
        found = (
            *advice.findings(self.context, self.decision),
            *self.decision.findings,
            *self.inputs.rows.findings,
            *self.inputs.findings,
            *self.decision.assignment.findings,
            *goal_findings(self.scores),
            *more,
        )
        return sorted(dict.fromkeys(found), key=lambda finding: finding.severity)

    def outcome(
        self,
        status: Literal["formed", "updated", "restored", "unchanged"],
        findings: Sequence[Finding] | None = None,
    ) -> Outcome:
        decision, scores, state = self.decision, self.scores, self.state
        metrics: dict[str, Any] = {
            "students": len(self.placed),
            "teams": len(scores.facts),
            "proven_best": decision.assignment.proven,
            **{name: round(value, 4) for name, value in scores.totals.items()},
            "random_teams": {
                name: round(value, 4) for name, value in scores.random.items() if isfinite(value)
            },
        }
        if self.catalogue:
            from formbot.tabs.allocation import figures

            metrics["projects"] = figures(decision.problem, self.catalogue, decision.assignment)
        return Outcome(
            status,
            state.final,
            None if state.final else self.context.deadline_ahead,
            scores.title(),
            tuple(self.notices),
            tuple(self.headlines),
            tuple({**row.cells, "Pinned": row.pinned} for row in self.placed),
            metrics,
            tuple(
                {"student": as_student(key, state.people[key]).shown, "from": old, "to": new, "why": why}
                for key, old, new, why in decision.moves
            ),
            tuple(self.findings() if findings is None else findings),
        )


def all_pages(account: Account, *, afresh: bool, recompare: bool) -> tuple[list[Page], list[Finding]]:
    context, inputs, decision, state = account.context, account.inputs, account.decision, account.state
    snapshot = context.snapshot
    comparisons = compared(context.request, inputs, decision, afresh=recompare)
    context.request.progress("Writing the tabs")
    findings = account.findings(comparisons.findings)
    columns = team_columns(account.placed, inputs.rows, state.columns, final=state.final)
    pages = [
        teams_page(account.placed, inputs.rows, columns, inputs.state.current, afresh=afresh),
        summary_page(account.scores, account.notices, account.headlines, decision.version, state.people),
        checks_page(findings),
        questions_page(questions_grid(snapshot.marked("Questions")), inputs.classroom.questions),
        *comparisons.pages,
        *context.tabs.pages,
    ]
    if snapshot.marked("Allocation") and all(page.role != "Allocation" for page in pages):
        pages.append(blank_page("Allocation", "There is no allocation of projects to explain."))
    state = replace(state, columns=columns, comparisons=comparisons.stored, stopped=False)
    if inputs.catalogue and context.tabs.projects is None:
        from formbot.tabs.projects import projects_template

        pages.append(projects_template(inputs.catalogue))
        template = after_writing(snapshot, pages[-1:]).marked("Projects")
        state = replace(state, imports=state.imports | {TEMPLATE: content(template)})
    status = [f"The action was not done. {finding}" for finding in context.refused[:1]]
    status += [advice.standing(context, state.final), f"{account.scores.title()}."]
    status += [f"{counted(len(findings), 'line')} in Checks."] if findings else []
    status += ["Published."] if context.command == "publish" else []
    return _sealed(context, pages, state, " ".join(status)), findings


def waiting_pages(context: RunContext) -> list[Page]:
    """Somewhere to set a deadline before the first answer arrives."""
    state = replace(context.state, waiting=True, stopped=False, imports=context.tabs.imports)
    pages = [checks_page([]), *context.tabs.pages]
    return _sealed(context, pages, state, "Waiting for the first response.")


def stopped_pages(context: RunContext, findings: Sequence[Finding]) -> list[Page]:
    """For the service, which has no terminal: say what is wrong, and leave Teams as it was."""
    more = f" And {len(findings) - 1} more: see Checks." if len(findings) > 1 else ""
    status = f"Stopped, with Teams left as it was. {findings[0]}{more}"
    return _sealed(context, [checks_page(findings)], replace(context.state, stopped=True), status)


def _sealed(context: RunContext, pages: list[Page], state: State, status: str) -> list[Page]:
    """Add Settings and History. The fingerprint is of the workbook as it will be, so a write is not news."""
    request = context.request
    typed = context.typed | ({"action": ""} if request.command == "run" else {})
    last_run = advice.moment(request.now.astimezone(context.zone))
    pages = [*pages, settings_page(context.grid, typed, status[:MAX_CELL], last_run)]
    state = replace(
        state,
        revision=state.revision + 1,
        runs=[*state.runs, request.id][-RUNS_REMEMBERED:],
        settings=typed,
        responses_tab=state.responses_tab if state.stopped else context.responses.id,
    )
    after = RunContext(after_writing(context.snapshot, pages), Request(now=request.now), state)
    rows = dump(replace(state, fingerprint=after.fingerprint()))
    history = Page(HISTORY, [[Cell(name), Cell(value)] for name, value in rows], [130, 500], hidden=True)
    return sorted([*pages, history], key=lambda page: ROLES.index(page.role))
