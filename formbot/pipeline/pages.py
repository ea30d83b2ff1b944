"""Put a decision into words, figures and pages, and seal them with the new state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Any, Literal

from formbot.errors import Finding
from formbot.intake.catalogue import Catalogue
from formbot.limits import MAX_CELL
from formbot.pipeline import advice
from formbot.pipeline.comparing import blank_page, compared
from formbot.pipeline.deciding import Decision
from formbot.pipeline.inputs import Inputs
from formbot.pipeline.request import Outcome, Request
from formbot.pipeline.situation import Situation
from formbot.pipeline.tabs import ROLES, TEMPLATE, after_writing, content
from formbot.report.checks import checks_page
from formbot.report.misses import goal_findings
from formbot.report.questions import questions_grid, questions_page
from formbot.report.scores import Scores
from formbot.report.settings import settings_page
from formbot.report.summary import summary_page
from formbot.report.teams import Placement, placements, team_columns, teams_page
from formbot.term.people import as_student
from formbot.term.state import State, dump
from formbot.words import counted
from formbot.workbook.base import HISTORY
from formbot.workbook.page import Cell, Page

RUNS_REMEMBERED = 5


@dataclass(frozen=True, eq=False)
class Account:
    """One account of the teams, for the tabs, the terminal and --json alike."""

    situation: Situation
    inputs: Inputs
    decision: Decision

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.decision.brief, self.decision.assignment)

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
        return list(advice.notices(self.situation, self.inputs, self.decision))

    @cached_property
    def headlines(self) -> list[str]:
        if self.catalogue is None:
            return self.scores.headlines()
        from formbot.report.projects import headlines

        return (
            headlines(self.decision.brief, self.catalogue, self.decision.assignment) + self.scores.headlines()
        )

    def findings(self, more: Sequence[Finding] = ()) -> list[Finding]:
        found = (
            *advice.findings(self.situation, self.decision),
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
            from formbot.report.projects import figures

            metrics["projects"] = figures(decision.brief, self.catalogue, decision.assignment)
        return Outcome(
            status,
            state.final,
            None if state.final else self.situation.deadline_ahead,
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
    situation, inputs, decision, state = account.situation, account.inputs, account.decision, account.state
    snapshot = situation.snapshot
    comparisons = compared(situation.request, inputs, decision, afresh=recompare)
    situation.request.progress("Writing the tabs")
    findings = account.findings(comparisons.findings)
    columns = team_columns(account.placed, inputs.rows, state.columns, final=state.final)
    pages = [
        teams_page(account.placed, inputs.rows, columns, inputs.state.current, afresh=afresh),
        summary_page(account.scores, account.notices, account.headlines, decision.version, state.people),
        checks_page(findings),
        questions_page(questions_grid(snapshot.marked("Questions")), inputs.classroom.questions),
        *comparisons.pages,
        *situation.tabs.pages,
    ]
    if snapshot.marked("Allocation") and all(page.role != "Allocation" for page in pages):
        pages.append(blank_page("Allocation", "There is no allocation of projects to explain."))
    state = replace(state, columns=columns, comparisons=comparisons.stored, stopped=False)
    if inputs.catalogue and situation.tabs.projects is None:
        from formbot.report.projects import projects_template

        pages.append(projects_template(inputs.catalogue))
        template = after_writing(snapshot, pages[-1:]).marked("Projects")
        state = replace(state, imports=state.imports | {TEMPLATE: content(template)})
    status = [f"The action was not done. {finding}" for finding in situation.refused[:1]]
    status += [advice.standing(situation, state.final), f"{account.scores.title()}."]
    status += [f"{counted(len(findings), 'line')} in Checks."] if findings else []
    status += ["Published."] if situation.command == "publish" else []
    return _sealed(situation, pages, state, " ".join(status)), findings


def waiting_pages(situation: Situation) -> list[Page]:
    """Somewhere to set a deadline before the first answer arrives."""
    state = replace(situation.state, waiting=True, stopped=False, imports=situation.tabs.imports)
    pages = [checks_page([]), *situation.tabs.pages]
    return _sealed(situation, pages, state, "Waiting for the first response.")


def stopped_pages(situation: Situation, findings: Sequence[Finding]) -> list[Page]:
    """For the service, which has no terminal: say what is wrong, and leave Teams as it was."""
    more = f" And {len(findings) - 1} more: see Checks." if len(findings) > 1 else ""
    status = f"Stopped, with Teams left as it was. {findings[0]}{more}"
    return _sealed(situation, [checks_page(findings)], replace(situation.state, stopped=True), status)


def _sealed(situation: Situation, pages: list[Page], state: State, status: str) -> list[Page]:
    """Add Settings and History. The fingerprint is of the workbook as it will be, so a write is not news."""
    request = situation.request
    typed = situation.typed | ({"action": ""} if request.command == "run" else {})
    last_run = advice.moment(request.now.astimezone(situation.zone))
    pages = [*pages, settings_page(situation.grid, typed, status[:MAX_CELL], last_run)]
    state = replace(
        state,
        revision=state.revision + 1,
        runs=[*state.runs, request.id][-RUNS_REMEMBERED:],
        settings=typed,
        responses_tab=state.responses_tab if state.stopped else situation.responses.id,
    )
    after = Situation(after_writing(situation.snapshot, pages), Request(now=request.now), state)
    rows = dump(replace(state, fingerprint=after.fingerprint()))
    history = Page(HISTORY, [[Cell(name), Cell(value)] for name, value in rows], [130, 500], hidden=True)
    return sorted([*pages, history], key=lambda page: ROLES.index(page.role))
