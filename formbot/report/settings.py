"""The Settings tab."""

from collections.abc import Mapping
from dataclasses import replace

from formbot.intake.grid import Grid
from formbot.intake.settings import HELP, LAST_RUN, SETTINGS, STATUS, setting_lines
from formbot.report.layout import BAND, HINT, INPUT, WRAPPED, filled
from formbot.report.shared_table import Column, Row, SharedTable
from formbot.workbook.page import Cell, Dropdown, Page, Style

COLUMNS = {"Setting": Column("Setting", 190), "Value": Column("Value", 320), "Help": Column("Help", 560)}
NAME = Style(bold=True)
# As text, or a spreadsheet would turn a size of 3-5 into a date.
TYPED = Style(fill=INPUT, number="@", wrap=True)


def settings_page(grid: Grid, typed: Mapping[str, str], status: str, last_run: str) -> Page:
    lines = setting_lines(grid)

    def row(title: str, value: Cell) -> Row:
        cells = {"Setting": Cell(title, NAME), "Value": value, "Help": Cell(HELP[title], HINT)}
        return Row(cells, lines.get(title))

    shown = filled(replace(WRAPPED, number="@"), BAND)
    rows = [row(s.title, Cell(typed[s.name] or None, TYPED)) for s in SETTINGS]
    rows += [row(STATUS, Cell(status, shown)), row(LAST_RUN, Cell(last_run, shown))]
    table = SharedTable("Settings", grid, COLUMNS)
    table.page.dropdowns = [
        Dropdown(table.strip("Value", range(index, index + 1)), setting.choices)
        for index, setting in enumerate(SETTINGS)
        if setting.choices
    ]
    return table.fill(rows, [Row({}, line) for line in grid.lines() if line not in lines.values()])
