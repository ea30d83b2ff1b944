"""A spreadsheet without its cells, and the marks that formbot keeps in its developer metadata."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from zlib import crc32

from formbot.workbook.boxes import Box
from formbot.workbook.google.cells import box_of
from formbot.workbook.google.client import Json

SHEET_FIELDS = (
    "properties(sheetId,title,sheetType,gridProperties(rowCount,columnCount)),"
    "developerMetadata(metadataKey,metadataValue),merges,charts(chartId,spec/altText),"
    "protectedRanges(range,warningOnly,requestingUserCanEdit),tables/tableId,basicFilter(range,filterSpecs)"
)
BOOK_FIELDS = "properties(title,timeZone,locale),developerMetadata(metadataId,metadataKey,metadataValue)"
FIELDS = f"{BOOK_FIELDS},sheets({SHEET_FIELDS})"
MARK_KEY, FENCE_KEY = "formbot.tab", "formbot.revision"
FENCE_BASE = 1_718_000_000
# A batch lives three minutes at most, and the quota lets fewer writes than this follow it in that time.
FENCES_KEPT = 200
CHART_MARK = "Drawn by formbot."
CHARTS_PER_TAB = 1_000


@dataclass(frozen=True)
class Sheet:
    id: int
    title: str
    role: str | None
    rows: int
    columns: int
    is_grid: bool = True
    merges: tuple[Box, ...] = ()
    charts: tuple[int, ...] = ()
    own_charts: tuple[int, ...] = ()
    protected: bool = False  # some part of it, against this account
    guards: tuple[Box, ...] = ()  # the parts with any protection, even a warning
    has_table: bool = False
    filter: Box | None = None
    criteria: list[Json] = field(default_factory=list)  # by which the filter hides rows

    @property
    def box(self) -> Box:
        return Box(0, self.rows, 0, self.columns)

    @property
    def a1(self) -> str:
        """Always quoted: a bare title such as D3 would be taken for a cell."""
        return "'" + self.title.replace("'", "''") + "'"


@dataclass(frozen=True)
class Outline:
    title: str
    time_zone: str
    sheets: tuple[Sheet, ...]
    fences: dict[int, int]  # revision: metadata id
    language: str  # in which TRUE and FALSE are shown

    @property
    def revision(self) -> int:
        return max(self.fences, default=0)

    def marked(self, role: str) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.role == role), None)


def first_id(role: str) -> int:
    """Of a role's tab. A copy of the file keeps it, with or without metadata, and a duplicate does not."""
    return crc32(role.encode()) >> 2


def chart_ids(role: str) -> range:
    first = first_id(f"{role} charts")
    return range(first, first + CHARTS_PER_TAB)


def parse_outline(reply: Json, roles: Iterable[str]) -> Outline:
    fences = {
        int(entry["metadataValue"]): entry["metadataId"]
        for entry in reply.get("developerMetadata", ())
        if entry["metadataKey"] == FENCE_KEY and entry.get("metadataValue", "").isdecimal()
    }
    properties = reply["properties"]
    sheets = tuple(_sheet(sheet, roles) for sheet in reply["sheets"])
    language = properties.get("locale", "").partition("_")[0]
    return Outline(properties.get("title", ""), properties.get("timeZone", "UTC"), sheets, fences, language)


def mark(sheet: Sheet) -> Json:
    """The mark names its tab's id, which a copy of the file keeps and a duplicate of the tab does not."""
    return _create(MARK_KEY, f"{sheet.id}:{sheet.role}", location={"sheetId": sheet.id})


def fence(outline: Outline) -> list[Json]:
    """Metadata ids are unique, so of all the batches planned from one revision only one can land."""
    revision = outline.revision + 1
    new = _create(FENCE_KEY, str(revision), location={"spreadsheet": True}, metadataId=FENCE_BASE + revision)
    return [new] + [
        {"deleteDeveloperMetadata": {"dataFilter": {"developerMetadataLookup": {"metadataId": id}}}}
        for old, id in outline.fences.items()
        if old <= revision - FENCES_KEPT
    ]


def _create(key: str, value: str, **more: object) -> Json:
    # Visible to the document, so that a key from another Cloud project can take over.
    entry = {"metadataKey": key, "metadataValue": value, "visibility": "DOCUMENT", **more}
    return {"createDeveloperMetadata": {"developerMetadata": entry}}


def _sheet(sheet: Json, roles: Iterable[str]) -> Sheet:
    properties = sheet["properties"]
    id, grid = properties.get("sheetId", 0), properties.get("gridProperties", {})
    marks = (
        entry.get("metadataValue", "").partition(":")
        for entry in sheet.get("developerMetadata", ())
        if entry["metadataKey"] == MARK_KEY
    )
    marked = [role for marked_id, _, role in marks if marked_id == str(id)]
    role = next(iter(marked or [role for role in roles if first_id(role) == id]), None)
    size = grid.get("rowCount", 0), grid.get("columnCount", 0)
    charts = {chart["chartId"]: chart.get("spec", {}).get("altText", "") for chart in sheet.get("charts", ())}
    guards, filter = sheet.get("protectedRanges", ()), sheet.get("basicFilter")
    return Sheet(
        id,
        properties["title"],
        role,
        *size,
        is_grid=properties.get("sheetType", "GRID") == "GRID",
        merges=tuple(box_of(merge, *size) for merge in sheet.get("merges", ())),
        charts=tuple(charts),
        # Either sign may be missing: 0.1.0 chose no ids, and the text is not known to be read back.
        own_charts=tuple(
            chart
            for chart, text in charts.items()
            if chart in chart_ids(role or "") or text.endswith(CHART_MARK)
        ),
        protected=any(
            not (guard.get("warningOnly") or guard.get("requestingUserCanEdit")) for guard in guards
        ),
        guards=tuple(box_of(guard.get("range", {}), *size) for guard in guards),
        has_table=bool(sheet.get("tables")),
        filter=None if filter is None else box_of(filter.get("range", {}), *size),
        criteria=(filter or {}).get("filterSpecs", []),
    )
