"""A spreadsheet without its cells, and the marks that formbot keeps in its developer metadata."""

from dataclasses import dataclass

from formbot.workbook.google.client import Json

FIELDS = (
    "properties(title,timeZone),developerMetadata(metadataId,metadataKey,metadataValue),"
    "sheets(properties(sheetId,title,sheetType,gridProperties(rowCount,columnCount)),"
    "developerMetadata(metadataKey,metadataValue),merges,charts(chartId,spec/altText),"
    "protectedRanges(warningOnly,requestingUserCanEdit),tables/tableId)"
)
MARK_KEY, FENCE_KEY = "formbot.tab", "formbot.revision"
FENCE_BASE = 1_718_000_000
# A batch lives three minutes at most, and the quota lets fewer writes than this follow it in that time.
FENCES_KEPT = 200
CHART_MARK = "Drawn by formbot."


@dataclass(frozen=True)
class Sheet:
    id: int
    title: str
    role: str | None
    rows: int
    columns: int
    is_grid: bool = True
    merges: tuple[Json, ...] = ()
    own_charts: tuple[int, ...] = ()
    protected: bool = False  # some part of it, against this account
    has_table: bool = False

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

    @property
    def revision(self) -> int:
        return max(self.fences, default=0)

    def marked(self, role: str) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.role == role), None)


def parse_outline(reply: Json) -> Outline:
    fences = {
        int(entry["metadataValue"]): entry["metadataId"]
        for entry in reply.get("developerMetadata", ())
        if entry["metadataKey"] == FENCE_KEY and entry.get("metadataValue", "").isdecimal()
    }
    properties = reply["properties"]
    sheets = tuple(map(_sheet, reply["sheets"]))
    return Outline(properties.get("title", ""), properties.get("timeZone", "UTC"), sheets, fences)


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


def _sheet(sheet: Json) -> Sheet:
    properties = sheet["properties"]
    id, grid = properties.get("sheetId", 0), properties.get("gridProperties", {})
    marks = (
        entry.get("metadataValue", "").partition(":")
        for entry in sheet.get("developerMetadata", ())
        if entry["metadataKey"] == MARK_KEY
    )
    return Sheet(
        id,
        properties["title"],
        next((role for marked_id, _, role in marks if marked_id == str(id)), None),
        grid.get("rowCount", 0),
        grid.get("columnCount", 0),
        is_grid=properties.get("sheetType", "GRID") == "GRID",
        merges=tuple(sheet.get("merges", ())),
        own_charts=tuple(
            chart["chartId"]
            for chart in sheet.get("charts", ())
            if chart.get("spec", {}).get("altText", "").endswith(CHART_MARK)
        ),
        protected=any(
            not (guard.get("warningOnly") or guard.get("requestingUserCanEdit"))
            for guard in sheet.get("protectedRanges", ())
        ),
        has_table=bool(sheet.get("tables")),
    )
