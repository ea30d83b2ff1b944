"""Pages and shortcuts that the adapter's tests share."""

from formbot.tabs.layout import HEADER, Report
from formbot.tabs.listing import OWNERS
from formbot.workbook.google.client import connect
from formbot.workbook.google.spreadsheet import GoogleWorkbook
from formbot.workbook.page import CHECKBOX, Cell, Dropdown, Page, Strip

RESPONSES = [["Timestamp", "Name"], ["4/2/2026 13:23:40", "Ana"], ["4/3/2026 9:00:00", "Ben"]]


def opened(book):
    return GoogleWorkbook(connect(), book.id)


def write(book, *pages):
    workbook = opened(book)
    workbook.write(workbook.read(OWNERS), pages)


def page(role, *rows, **options):
    cells = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in rows]
    return Page(role, cells, **options)


def teams(*names):
    body = range(1, len(names) + 1)
    return page(
        "Teams",
        [Cell(title, HEADER) for title in ("Team", "Name", "Pinned")],
        *(["Team 1", name, Cell(choices=CHECKBOX)] for name in names),
        widths=[80, 160, 80],
        frozen_rows=1,
        dropdowns=[Dropdown(Strip(0, body), ("Team 1", "Team 2"))],
    )


def summary(words="All teams can meet.", kind="bar"):
    report = Report("Summary", [100, 100, 100])
    report.say(words)
    table = report.table(["Team", "Overlap"], [["Team 1", 0.5], ["Team 2", 0.75]])
    report.chart(kind, "Overlap", table, [1])
    return report.done()
