"""An export as an ordinary table, and the columns from which one is built."""

from collections.abc import Sequence
from dataclasses import dataclass

from formbot.model.errors import Finding, Severity
from formbot.text.table import Table


@dataclass(frozen=True)
class Layout:
    table: Table
    findings: tuple[Finding, ...] = ()
    # Whether the tool vouches for who answered. None leaves that to be judged as for Google Forms.
    signed_in: bool | None = None
    serials: Sequence[str] = ()  # the tool's own number for each row
    unfolded: bool = False  # each row is a team's member, and rows from one line are one team


@dataclass(frozen=True)
class Field:
    """A column of the table to be."""

    title: str
    cells: list[str]
    source: int  # the export's column
    sources: Sequence[int] = ()  # by row, where several columns were joined


def field(table: Table, index: int, title: str = "") -> Field:
    return Field(title or table.header[index], table.column(index), index)


def rebuilt(table: Table, fields: Sequence[Field], rows: Sequence[int], titles: int | None = None) -> Table:
    """These rows of these fields, with their old addresses. `titles` is the row that holds the questions."""

    def origin(row: int | None, column: int) -> tuple[int, int]:
        chosen = fields[column]
        if row is None:
            return table.locate(titles, chosen.source)
        return table.locate(rows[row], chosen.sources[rows[row]] if chosen.sources else chosen.source)

    cells = [[each.cells[row] for each in fields] for row in rows]
    lines = [table.lines[row] for row in rows]
    return Table(table.tab, [each.title for each in fields], cells, table.header_line, lines, origin)


def read_as(table: Table, what: str, done: str) -> Finding:
    return Finding(table.tab.title, f"This is {what}.", "", done, Severity.NOTE)
