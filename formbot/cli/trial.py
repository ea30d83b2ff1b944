"""`formbot doctor --try`: a small term in a real spreadsheet, to see whether Google behaves as expected."""

from collections.abc import Iterator

from formbot.delivery.sending import Courier
from formbot.model.errors import FormbotError
from formbot.survey.demo import simulate
from formbot.tabs.listing import OWNERS
from formbot.term import running
from formbot.term.request import Command, Outcome, Request
from formbot.workbook.boxes import Box
from formbot.workbook.google.cells import entered, grid_range
from formbot.workbook.google.client import SHEETS, Client, Json
from formbot.workbook.google.failures import InvalidRequestError
from formbot.workbook.google.outline import MARK_KEY, Outline, Sheet, fence
from formbot.workbook.google.spreadsheet import GoogleWorkbook
from formbot.workbook.page import Cell

STUDENTS = 12
NAME = 1  # the column of Teams

Claim = tuple[str, str, bool]  # a title, what should be so, and whether it was


class Trial:
    def __init__(self, client: Client, id: str) -> None:
        self.client, self.id, self.workbook = client, id, GoogleWorkbook(client, id)
        self.answers = simulate(STUDENTS + 1, seed=1)

    def claims(self) -> Iterator[Claim]:
        seen = self.workbook.read(OWNERS)
        if len(seen.tabs) != 1 or seen.tabs[0].rows or seen.tabs[0].role:
            raise FormbotError(
                f"{seen.title} is not empty, and the trial fills a spreadsheet with a made-up class.",
                f"Make a new one, share it with {self.client.address} as Editor, and give its link.",
            )
        blank = self.workbook.outline(OWNERS)
        form = blank.sheets[0]
        yield from self._first_teams(form)
        yield "Fence", "a write that was planned before another landed is refused", self._is_fenced(blank)
        yield from self._new_teams()
        yield from self._late_add(form)
        yield "Rest", "a run with nothing new writes nothing", self._run("run").status == "unchanged"
        yield "Sharing", "Drive says who can open the spreadsheet", self.workbook.sharing().known

    def _first_teams(self, form: Sheet) -> Iterator[Claim]:
        room = {"sheetId": form.id, "dimension": "COLUMNS", "length": len(self.answers[0])}
        self._edit({"appendDimension": room}, _typed(form, 0, 0, _texts(self.answers[:-1])))
        self._run("run")
        outline = self.workbook.outline(OWNERS)
        yield "Teams", "one write makes and fills every tab", len(self._rows()) == STUDENTS + 1
        reply = self.client.get(f"{SHEETS}/{self.id}", {"fields": "sheets/developerMetadata/metadataKey"})
        keys = [mark["metadataKey"] for tab in reply["sheets"] for mark in tab.get("developerMetadata", ())]
        is_marked = keys.count(MARK_KEY) == len(outline.sheets) - 1 and outline.revision == 1
        yield "Metadata", "formbot's marks and its revision are read back", is_marked
        guards = [sheet.guards == (sheet.box,) for sheet in outline.sheets if sheet.role == "Summary"]
        yield "Protection", "Summary warns whoever types in it", guards == [True]

    def _is_fenced(self, stale: Outline) -> bool:
        try:
            self._edit(*fence(stale))
        except InvalidRequestError:
            return True
        return False

    def _new_teams(self) -> Iterator[Claim]:
        teams = self._teams_tab()
        self._edit(_typed(teams, 1, 0, _texts([self._rows()[-1][:1]])))
        self._run("rerun")
        names = [row[0] for row in self._rows()[1:]]
        yield "Sorting", "new teams are sorted while nothing else is on the tab", names == sorted(names)
        sheets = self.workbook.outline(OWNERS).sheets
        is_drawn = any(sheet.charts for sheet in sheets) and all(s.charts == s.own_charts for s in sheets)
        yield "Charts", "they are drawn, and replaced by the next write", is_drawn

    def _late_add(self, form: Sheet) -> Iterator[Claim]:
        teams, rows = self._teams_tab(), self._rows()
        column, hidden = len(rows[0]), [{"columnIndex": 0, "filterCriteria": {"hiddenValues": rows[1][:1]}}]
        yield (
            "Filter",
            "Teams has one, over every column",
            teams.filter == Box(0, len(rows), 0, teams.columns),
        )
        filter = {"range": grid_range(teams.id, Box(0, len(rows), 0, teams.columns)), "filterSpecs": hidden}
        marks = [[entered(Cell("Mark"))], [{"userEnteredValue": {"formulaValue": "=B2"}, "note": "Mine"}]]
        self._edit(
            _typed(teams, 0, column, marks),
            {"setBasicFilter": {"filter": filter}},
            _typed(form, STUDENTS + 1, 0, _texts(self.answers[-1:])),
        )
        before = [row[: NAME + 1] for row in rows]
        self._run("run")
        teams, rows = self._teams_tab(), self._rows()
        is_last = [row[: NAME + 1] for row in rows[:-1]] == before and rows[-1][NAME] in self.answers[-1]
        yield "Late add", "the newcomer goes at the end, and no row moves", is_last
        params = {"ranges": teams.a1, "fields": "sheets/data/rowData/values(userEnteredValue,note)"}
        cells = self.client.get(f"{SHEETS}/{self.id}", params)["sheets"][0]["data"][0]["rowData"][1]["values"]
        yield "Additions", "a formula and a note stay beside their student", marks[1][0] in cells
        is_kept = bool(teams.criteria) and teams.filter is not None and teams.filter.bottom == len(rows)
        yield "Filter", "it grows with the class, and keeps what it hides", is_kept

    def _run(self, command: Command) -> Outcome:
        courier = Courier(self.workbook, lambda id: GoogleWorkbook(self.client, id))
        return running.run(self.workbook, Request(command), courier).outcome

    def _edit(self, *requests: Json) -> None:
        """As a form or a person would."""
        self.client.batch_update(self.id, list(requests))

    def _rows(self) -> list[list[str]]:
        tab = self.workbook.read(OWNERS).marked("Teams")
        return tab.rows if tab else []

    def _teams_tab(self) -> Sheet:
        if teams := self.workbook.outline(OWNERS).marked("Teams"):
            return teams
        raise FormbotError("formbot cannot find the Teams tab that it wrote, so the trial cannot go on.")


def _texts(rows: list[list[str]]) -> list[list[Json]]:
    return [[entered(Cell(text)) for text in row] for row in rows]


def _typed(sheet: Sheet, row: int, column: int, cells: list[list[Json]]) -> Json:
    start = {"sheetId": sheet.id, "rowIndex": row, "columnIndex": column}
    rows = [{"values": values} for values in cells]
    return {"updateCells": {"start": start, "rows": rows, "fields": "userEnteredValue,note"}}
