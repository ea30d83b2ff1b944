"""`formbot risk`: read two gradebooks, decide who is at risk, and write that where it is safe."""

from collections.abc import Sequence
from pathlib import Path

from formbot.model.errors import Finding, FormbotError
from formbot.risk.assessment import assess
from formbot.risk.columns import match
from formbot.risk.gradebook import Gradebook, read_gradebook
from formbot.risk.results import Assessment, RiskOptions
from formbot.tabs.early_warning import EARLY_WARNING, early_warning_page
from formbot.tabs.listing import OWNERS
from formbot.tabs.risk_model import risk_model_page
from formbot.workbook.base import Snapshot, Tab, Workbook, is_students_copy
from formbot.workbook.files import read_file
from formbot.workbook.google.address import google_id
from formbot.workbook.local import LocalWorkbook
from formbot.workbook.opening import commit, open_workbook
from formbot.workbook.page import Page


def warn(
    source: str,
    train: str,
    options: RiskOptions,
    *,
    tab: str | None = None,
    train_tab: str | None = None,
    out: Path | None = None,
    credentials: Path | None = None,
    dry_run: bool = False,
) -> tuple[Assessment, str]:
    """The assessment of the class in `source`, and the link to the workbook that holds it."""
    # A spreadsheet that too many can open may still be read, if the risks go to a file.
    apart = out if google_id(source) else None
    workbook = (
        LocalWorkbook(None, apart)
        if apart
        else open_workbook(source, out=out, credentials=credentials, companion="risk")
    )
    if out and not google_id(train) and Path(train).resolve() == out.resolve():
        raise FormbotError(
            f"{out} is last year's gradebook, which formbot never changes.", "Name a new file."
        )

    def plan(seen: Snapshot) -> tuple[list[Page], Assessment]:
        everything = _read(source, credentials) if apart else seen.sources
        ours = _narrowed(everything, tab, source, "--tab")
        theirs = (not Path(train).is_file() and _titled(everything, train)) or _narrowed(
            _read(train, credentials, everything), train_tab, train, "--train-tab"
        )
        past_tab, past = _last_year(_without(theirs, ours if tab else ()), options.outcome, train)
        assessment = assess(past, _this_year(_without(ours, [past_tab]), past, source), options)
        _check_private(workbook, seen)  # last, so that sharing has the least time to change before the write
        pages = [early_warning_page(assessment, seen.marked(EARLY_WARNING)), risk_model_page(assessment)]
        return pages, assessment

    return commit(workbook, OWNERS, plan, dry_run=dry_run), workbook.link


def _read(source: str, credentials: Path | None, beside: Sequence[Tab] = ()) -> Sequence[Tab]:
    if google_id(source):
        return open_workbook(source, credentials=credentials).read(OWNERS).sources
    if len(beside) > 1 and not Path(source).exists():
        raise FormbotError(f'There is no file or tab "{source}".', f"The tabs are {_titles(beside)}.")
    return read_file(Path(source))


def _check_private(workbook: Workbook, seen: Snapshot) -> None:
    if is_students_copy(tab.role for tab in seen.tabs):
        raise FormbotError(
            f"Nothing was written: risk is sensitive, and {workbook.link} is the copy for students.",
            "Name another file with --out.",
        )
    sharing = workbook.sharing()
    instead = "or add --out risk.xlsx to write the list to a file."
    if not sharing.known:
        raise FormbotError(
            "Nothing was written: risk is sensitive, and this spreadsheet's sharing cannot be read.",
            f"Run `formbot doctor`, {instead}",
        )
    if sharing.open_to:
        earlier = seen.marked(EARLY_WARNING)
        raise FormbotError(
            f"Nothing was written: risk is sensitive, and this spreadsheet is open to {sharing.open_to}."
            + (f' They can already read the earlier list in "{earlier.title}".' if earlier else ""),
            f"Under Share, set General access to Restricted, {instead}",
        )


def _titled(tabs: Sequence[Tab], title: str) -> list[Tab]:
    return [tab for tab in tabs if tab.title.strip().casefold() == title.strip().casefold()]


def _titles(tabs: Sequence[Tab]) -> str:
    return ", ".join(f'"{tab.title}"' for tab in tabs)


def _narrowed(tabs: Sequence[Tab], title: str | None, source: str, option: str) -> Sequence[Tab]:
    """The tab that was named, or else all that are not empty."""
    if not title:
        return [tab for tab in tabs if any(map(any, tab.rows))] or tabs
    if found := _titled(tabs, title):
        return found
    raise FormbotError(f'{option} names "{title}", which is not in {source}.', f"It has {_titles(tabs)}.")


def _gradebooks(tabs: Sequence[Tab]) -> list[tuple[Tab, Gradebook]]:
    """Tabs of notes are passed over, unless there is nothing else."""
    books, refusals = [], list[Finding]()
    for tab in tabs:
        try:
            books.append((tab, read_gradebook(tab)))
        except FormbotError as error:
            refusals += error.findings
    if not books:
        raise FormbotError(refusals or "The spreadsheet holds no gradebook.")
    return books


def _without(tabs: Sequence[Tab], taken: Sequence[Tab]) -> Sequence[Tab]:
    return [tab for tab in tabs if tab not in taken] or tabs


def _last_year(tabs: Sequence[Tab], outcome: str, link: str) -> tuple[Tab, Gradebook]:
    books = _gradebooks(tabs)
    found = [(tab, book) for tab, book in books if any(column.filled.any() for column in book.named(outcome))]
    return _only(found or books[:1], link, "Last", "--train-tab")


def _this_year(tabs: Sequence[Tab], past: Gradebook, link: str) -> Gradebook:
    def shares_marks(book: Gradebook) -> bool:
        return any(c.written_as != "text" and not c.identifies for c in match(past, book).values())

    books = _gradebooks(tabs)
    return _only([pair for pair in books if shares_marks(pair[1])] or books[:1], link, "This", "--tab")[1]


def _only(found: list[tuple[Tab, Gradebook]], link: str, year: str, option: str) -> tuple[Tab, Gradebook]:
    """A link names whichever tab was open when it was copied, so that only breaks a tie."""
    found = [(tab, book) for tab, book in found if tab.id and link.endswith(f"gid={tab.id}")] or found
    if len(found) > 1:
        choices = _titles([tab for tab, _ in found])
        raise FormbotError(f"{year} year's gradebook could be any of {choices}.", f"Choose with {option}.")
    return found[0]
