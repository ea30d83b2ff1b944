"""Send the teams to a destination."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from formbot.delivery.files import publish_csvs
from formbot.delivery.lms import group_files
from formbot.delivery.students_copy import public_page, public_table
from formbot.model.errors import FormbotError, UsageError
from formbot.term.context import RunContext
from formbot.term.planning import Plan
from formbot.term.request import Outcome
from formbot.workbook.base import Workbook
from formbot.workbook.google.address import spreadsheet_id
from formbot.workbook.opening import commit, google_id


@dataclass(frozen=True)
class Publisher:
    """Publishes to `to`, which comes from a command line, or else to the spreadsheet named in Settings."""

    source: Workbook
    open_spreadsheet: Callable[[str], Workbook]  # by id
    to: str = ""
    lms: str = ""
    course: str = ""

    def __call__(self, context: RunContext, plan: Plan) -> Outcome:
        assert plan.decision
        students, outcome, dry_run = (
            plan.decision.problem.classroom.students,
            plan.outcome,
            context.request.dry_run,
        )
        if self.lms:
            path = Path(self.to or f"{self.lms}-groups.csv")
            if path.suffix.lower() != ".csv":
                raise UsageError(f"An LMS takes a .csv file, and {self.to} is not one.")
            files = group_files(self.lms, path, students, plan.decision.assignment, self.course)
            publish_csvs(files.tables, "utf-8", dry_run=dry_run)
            return replace(
                outcome, published=tuple(map(str, files.tables)), notices=(*outcome.notices, *files.notices)
            )
        table = public_table(outcome.rows, students)
        if self.to.lower().endswith(".csv"):
            publish_csvs({Path(self.to): table}, "utf-8-sig", dry_run=dry_run)  # Excel needs the mark
            return replace(outcome, published=(self.to,))
        destination = self._destination() if self.to else self._from_settings(context)
        commit(destination, lambda seen: ([public_page(table, seen)], None), dry_run=dry_run)
        return replace(outcome, published=(destination.link,))

    def _destination(self) -> Workbook:
        if spreadsheet := google_id(self.to):
            return self.open_spreadsheet(spreadsheet)
        if not self.to.lower().endswith(".xlsx"):
            raise UsageError(
                f"Cannot publish to {self.to}.", "Give a spreadsheet's link, an .xlsx or a .csv."
            )
        from formbot.workbook.local import LocalWorkbook

        return LocalWorkbook(None, Path(self.to))

    def _from_settings(self, context: RunContext) -> Workbook:
        """Whoever can edit the sheet chose this, so it is never a file, nor anyone else's spreadsheet."""
        spreadsheet = spreadsheet_id(context.settings.publish_to)
        if not spreadsheet:
            raise FormbotError(
                "There is nowhere to publish to.",
                'Put the link to an empty spreadsheet of yours in "Publish to", or give --to.',
                context.grid.tab.title,
            )
        destination = self.open_spreadsheet(spreadsheet)
        if not set(self.source.sharing().owners) & set(destination.sharing().owners):
            raise FormbotError(
                'The spreadsheet in "Publish to" could not be shown to have the same owner as this one.',
                "Make it from the same account, outside any shared drive, and let the bot edit it.",
                context.grid.tab.title,
            )
        return destination
