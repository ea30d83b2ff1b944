"""From what the instructor typed to a workbook, and one safe way to change it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from formbot.model.errors import StaleError, UsageError
from formbot.workbook.base import Owners, Snapshot, Workbook
from formbot.workbook.google.address import google_id
from formbot.workbook.page import Page

Result = TypeVar("Result")

ATTEMPTS = 4


def open_workbook(
    source: str, *, out: Path | None = None, credentials: Path | None = None, companion: str = "teams"
) -> Workbook:
    """A Google spreadsheet, or a file whose tabs go to `out` or to `<name>-<companion>.xlsx`."""
    if spreadsheet := google_id(source):
        if out:
            raise UsageError("--out is for local files: a Google spreadsheet holds its own tabs.")
        from formbot.workbook.google.client import connect
        from formbot.workbook.google.spreadsheet import GoogleWorkbook

        return GoogleWorkbook(connect(credentials), spreadsheet)
    from formbot.workbook.local import LocalWorkbook, companion_path

    return LocalWorkbook(Path(source), out or companion_path(Path(source), companion))


def commit(
    workbook: Workbook,
    owners: Owners,
    plan: Callable[[Snapshot], tuple[Sequence[Page], Result]],
    *,
    dry_run: bool = False,
) -> Result:
    """Read, plan and write, starting again if the workbook changed meanwhile. No pages, no write."""
    for attempt in range(1, ATTEMPTS + 1):
        seen = workbook.read(owners)
        pages, result = plan(seen)
        try:
            if pages and not dry_run:
                workbook.write(seen, pages)
        except StaleError:
            if attempt == ATTEMPTS:
                raise
        else:
            break
    return result
