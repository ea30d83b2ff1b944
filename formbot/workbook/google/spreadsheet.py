"""A Google spreadsheet as a Workbook."""

from collections.abc import Sequence
from itertools import zip_longest

from formbot.model.errors import Finding, FormbotError, StaleError, mistake
from formbot.model.limits import MAX_COLUMNS
from formbot.workbook.base import Owners, Sharing, Snapshot, Tab
from formbot.workbook.google import drive
from formbot.workbook.google.address import spreadsheet_url
from formbot.workbook.google.batch import Grid, free_id, plan_batch
from formbot.workbook.google.cells import WHOLE_CELL
from formbot.workbook.google.client import SHEETS, Client, Json
from formbot.workbook.google.dates import ISO, iso_text, may_be_date
from formbot.workbook.google.failures import InvalidRequestError, QuotaError
from formbot.workbook.google.outline import FIELDS, Outline, Sheet, parse_outline
from formbot.workbook.page import Kept, Page

Rows = list[list[str]]


class GoogleWorkbook:
    def __init__(self, client: Client, id: str) -> None:
        self.client = client
        self.id = id
        self._url = f"{SHEETS}/{id}"
        self._linked_tab: int | None = None
        # The last unformatted read, and a hash of the text that it went with.
        self._serials: tuple[int, list[Rows]] | None = None

    @property
    def link(self) -> str:
        """Opens at the first tab of the last write, or else at Teams."""
        return spreadsheet_url(self.id) + ("" if self._linked_tab is None else f"#gid={self._linked_tab}")

    def read(self, owners: Owners) -> Snapshot:
        outline = self._outline()
        grids = [sheet for sheet in outline.sheets if sheet.is_grid]
        wanted = [sheet for sheet in grids if owners.is_read(sheet.role)]
        rows = dict(zip((s.id for s in wanted), self._values([s.a1 for s in wanted]), strict=True))
        self._restate_dates([(sheet, rows[sheet.id]) for sheet in wanted if sheet.role is None])

        tabs = tuple(_tab(sheet, rows.get(sheet.id, [])) for sheet in grids)
        sources = tuple(tab for tab in tabs if tab.role is None)
        if teams := outline.marked("Teams"):
            self._linked_tab = teams.id
        return Snapshot(outline.title, tabs, sources, outline.time_zone, str(outline.revision), owners)

    def sharing(self) -> Sharing:
        return drive.sharing(self.client, self.id)

    def write(self, seen: Snapshot, pages: Sequence[Page]) -> None:
        if pages:
            # A wait for the quota gives time for edits, so each try checks for them afresh.
            self.client.retry(lambda: self._write(seen, pages), (QuotaError,))

    def _write(self, seen: Snapshot, pages: Sequence[Page]) -> None:
        outline = self._outline()
        if str(outline.revision) != seen.revision:
            raise _changed("Another run of formbot wrote to the spreadsheet")
        batch = plan_batch(outline, pages, self._check_unedited(outline, seen, pages), seen.owners)
        try:
            self.client.batch_update(self.id, batch)
        except InvalidRequestError as error:
            if self._outline() != outline:
                raise _changed("The spreadsheet changed") from error
            if obstacles := self._obstacles(outline, pages):
                raise FormbotError(obstacles) from error
            raise
        first = outline.marked(pages[0].role)
        self._linked_tab = first.id if first else free_id(pages[0].role, outline.sheets)

    def _check_unedited(self, outline: Outline, seen: Snapshot, pages: Sequence[Page]) -> dict[int, Grid]:
        """Read the edited tabs again: whole cells if a page needs them, which are returned by sheet id."""
        before = {tab.id: tab for tab in seen.tabs if seen.owners.is_edited(tab.role, tab.title)}
        sheets = [s for s in outline.sheets if s.is_grid and seen.owners.is_edited(s.role, s.title)]
        if {str(sheet.id) for sheet in sheets} != set(before):
            raise _changed("A tab was added or removed")

        grids: dict[int, Grid] = {}
        if any(
            _needs_cells(page, seen.marked(page.role)) for page in pages if seen.owners[page.role].is_edited
        ):
            grids = self._cells(sheets)
            now = [
                [[c.get("formattedValue", "") for c in row] for row in grids.get(s.id, [])] for s in sheets
            ]
        else:
            now = self._values([sheet.a1 for sheet in sheets])
        for sheet, rows in zip(sheets, now, strict=True):
            if not _same(before[str(sheet.id)], rows):
                raise _changed(f"The tab {sheet.title} was edited")
        return grids

    def _obstacles(self, outline: Outline, pages: Sequence[Page]) -> list[Finding]:
        found = []
        for sheet in filter(None, (outline.marked(page.role) for page in pages)):
            if sheet.protected:
                problem = "The tab, or a range in it, is protected against formbot."
                remedy = f"In Data, Protect sheets and ranges, let {self.client.address} edit it."
            elif sheet.has_table:
                problem = "The tab was converted to a table, which formbot cannot rewrite."
                remedy = "In the table's menu, choose Revert to unformatted data."
            else:
                continue
            found.append(mistake(sheet.title, problem, remedy))
        return found

    def _restate_dates(self, tabs: Sequence[tuple[Sheet, Rows]]) -> None:
        dated = [(sheet, rows) for sheet, rows in tabs if any(row and may_be_date(row[0]) for row in rows)]
        shown = hash(tuple((sheet.id, *map(tuple, rows)) for sheet, rows in dated))
        if self._serials is None or self._serials[0] != shown:
            ranges = [f"{sheet.a1}!A1:A{len(rows)}" for sheet, rows in dated]
            self._serials = shown, self._values(ranges, "UNFORMATTED_VALUE")
        for (_, rows), column in zip(dated, self._serials[1], strict=True):
            for row, stored in zip(rows, column, strict=False):
                if row and stored:
                    row[0] = iso_text(row[0], stored[0])

    def _outline(self) -> Outline:
        try:
            return parse_outline(self.client.get(self._url, {"fields": FIELDS}))
        except InvalidRequestError as error:
            raise FormbotError(
                "That file in Drive is not a Google spreadsheet.",
                "Use the response spreadsheet's link, or download the file and give formbot that.",
            ) from error

    def _values(self, ranges: Sequence[str], render: str = "FORMATTED_VALUE") -> list[Rows]:
        if not ranges:
            return []
        params = {"ranges": ranges, "valueRenderOption": render}
        reply = self._get_ranges(f"{self._url}/values:batchGet", params, capped=True)
        return [found.get("values", []) for found in reply["valueRanges"]]

    def _cells(self, sheets: Sequence[Sheet]) -> dict[int, Grid]:
        fields = f"sheets(properties/sheetId,data/rowData/values(formattedValue,{WHOLE_CELL}))"
        reply = self._get_ranges(self._url, {"ranges": [sheet.a1 for sheet in sheets], "fields": fields})
        return {
            sheet["properties"].get("sheetId", 0): [
                row.get("values", []) for data in sheet.get("data", ()) for row in data.get("rowData", ())
            ]
            for sheet in reply["sheets"]
        }

    def _get_ranges(self, url: str, params: Json, *, capped: bool = False) -> Json:
        try:
            return self.client.get(url, params, capped=capped)
        except InvalidRequestError as error:
            raise _changed("A tab was renamed or removed") from error


def _tab(sheet: Sheet, rows: Rows) -> Tab:
    width = max(map(len, rows), default=0)
    if width > MAX_COLUMNS:
        raise FormbotError(
            f"The tab has {width:,} columns, and formbot reads at most {MAX_COLUMNS}.",
            "Delete those that it does not need, or move the tab to another spreadsheet.",
            sheet.title,
        )
    return Tab(sheet.title, rows, sheet.role, str(sheet.id), width)


def _needs_cells(page: Page, tab: Tab | None) -> bool:
    if tab is None:
        return False
    keeps = any(isinstance(cell, Kept) for row in page.rows for cell in row)
    return keeps or page.width > tab.width or any(old != new for old, new in page.moves.items())


def _same(tab: Tab, rows: Rows) -> bool:
    """Trailing blanks do not count, nor do the dates that were restated when the tab was read."""
    return all(
        old == new or (column == 0 and tab.role is None and ISO.fullmatch(old) and may_be_date(new))
        for old_row, new_row in zip_longest(tab.rows, rows, fillvalue=())
        if old_row != new_row
        for column, (old, new) in enumerate(zip_longest(old_row, new_row, fillvalue=""))
    )


def _changed(what: str) -> StaleError:
    return StaleError(f"{what} while formbot was working, so nothing was written.", "Run the command again.")
