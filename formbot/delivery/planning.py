"""What `publish` is to send, as data."""

from dataclasses import dataclass
from pathlib import PurePath

from formbot.delivery.lms import group_files, group_paths
from formbot.delivery.public_table import ALWAYS_SAFE, public_table
from formbot.model.errors import FormbotError, UsageError
from formbot.model.settings import Settings
from formbot.model.state import Delivery, State
from formbot.model.words import listed
from formbot.tabs.results import Results
from formbot.workbook.google.address import google_id, spreadsheet_id, spreadsheet_url


@dataclass(frozen=True)
class Publication:
    """What a command line asked for. Without `to` or `lms`, it is the spreadsheet that Settings names."""

    to: str = ""
    lms: str = ""
    course: str = ""

    @property
    def destinations(self) -> list[str]:
        if self.lms:
            return list(map(str, group_paths(self.lms, self.to, self.course)))
        if spreadsheet := self.to and google_id(self.to):
            return [spreadsheet_url(spreadsheet)]
        if self.to and not self.to.lower().endswith((".xlsx", ".csv")):
            raise UsageError(
                f"Cannot publish to {self.to}.", "Give a spreadsheet's link, an .xlsx or a .csv."
            )
        return [self.to] if self.to else []


def plan_deliveries(asked: Publication, results: Results, run: str) -> tuple[list[Delivery], list[str]]:
    """The deliveries, and what the instructor should know about them."""
    problem, assignment = results.evaluation.problem, results.evaluation.assignment
    students = problem.classroom.students
    if asked.lms:
        tables, notices = group_files(asked.lms, students, assignment, results.version, asked.course)
        files = zip(asked.destinations, tables, strict=True)
        return [Delivery("lms", path, rows, run) for path, rows in files], notices
    rows, (to,) = public_table(results), asked.destinations or [_from_settings(problem.settings)]
    # The choice may date from a copy that was meant for other eyes.
    chosen = f'Students see {listed(rows[0], len(rows[0]))}, as "Publish columns" in Settings asks.'
    notices = [chosen] if problem.settings.columns else []
    return [Delivery("copy", to, rows, run, columns=_columns_at(to, results.state))], notices


def _columns_at(to: str, state: State) -> list[str]:
    """A file is known by its name, however its path is spelt. With no record, 0.1.0 may have written it."""

    def name(to: str) -> str:
        return to if "://" in to else PurePath(to).name

    sent = {column for old in state.outbox if name(old.to) == name(to) for column in old.possible_columns}
    return sorted(sent or state.columns.keys() & ALWAYS_SAFE)


def _from_settings(settings: Settings) -> str:
    """Whoever can edit the sheet chose this, so it is never a file."""
    if spreadsheet := spreadsheet_id(settings.publish_to):
        return spreadsheet_url(spreadsheet)
    remedy = 'Put the link to an empty spreadsheet of yours in "Publish to", or give --to.'
    raise FormbotError("There is nowhere to publish to.", remedy, "Settings")
