"""A table that the instructor also writes in. formbot changes its own cells, where they are.

Rows and columns are rearranged only on a bare tab: one that holds nothing of the instructor's, and that
nothing points at. Some of that shows only to a closer look, which the adapter takes just before it writes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby

from formbot.tabs.layout import BAND, GREY, HEADER, ROW_HEIGHT, filled, fit_heights
from formbot.text.grid import Grid, is_blank
from formbot.workbook.boxes import Box, Place
from formbot.workbook.changes import Additions, Changes, Look, redrawn
from formbot.workbook.files import cell_text
from formbot.workbook.page import CHECKBOX, Cell, Choices, Page, Style


@dataclass(frozen=True)
class Row:
    cells: Mapping[str, Cell]  # by column; any that is left out stays as it is
    line: int | None = None  # where the row is now


@dataclass(frozen=True)
class Heading:
    title: str
    width: int


@dataclass(frozen=True)
class SharedTable:
    """Any row of the grid that is not given here is the instructor's."""

    grid: Grid
    columns: Mapping[str, Heading]
    rows: Sequence[Row]  # in the order to sort them into
    former: Sequence[Row] = ()  # kept until the table is next sorted
    spare: Sequence[Row] = ()  # kept only if something of the instructor's is on them, or may point at them
    may_sort: bool = True
    banded_by: str = ""  # a column whose runs are shaded by turns, while the rows are grouped by it
    shade: str = BAND  # the fill that formbot gives to some rows and not others
    has_filter: bool = False

    def page(self, role: str) -> Page:
        return Page(role, shared=self)

    @property
    def may_move(self) -> bool:
        on_bare_tab = _Draft(self, Additions())
        return bool(self.spare) or (on_bare_tab.is_bare and on_bare_tab.is_untidy)

    def changes(self, found: Additions | None) -> Changes:
        draft = _Draft(self, found or Additions())
        if draft.is_empty or (found and draft.is_untidy and draft.is_bare):
            return draft.rearranged()
        return draft.in_place()


def is_grouped(names: Sequence[str]) -> bool:
    """Whether like names mostly stand together, as they still do after a few moves and late adds."""
    names = list(filter(None, names))
    return 2 * len(list(groupby(names))) <= len(names) + len(set(names))


class _Draft:
    """One write of a table, given what was found on its tab."""

    def __init__(self, table: SharedTable, found: Additions) -> None:
        self.table, self.found, self.merges = table, found, table.grid.tab.merges
        self.grid = table.grid
        self.names = {column: name for name, column in self.grid.columns.items()}
        self.header = Row({name: Cell(heading.title, HEADER) for name, heading in table.columns.items()})
        everyone = (*table.rows, *table.former, *table.spare)
        self.claimed = {row.line for row in everyone if row.line is not None}

    # What is the instructor's

    @cached_property
    def is_empty(self) -> bool:
        """Whether the tab is new or was emptied, which leaves formbot's own colours and boxes behind."""
        has_text = self.grid.header_line >= 0 or self.grid.lines()
        return not (has_text or self.found.noted or self.found.formulas or self.merges)

    @cached_property
    def is_bare(self) -> bool:
        grid, found = self.grid, self.found
        return not (
            found.is_anchored
            or found.noted
            or found.formulas
            or self.merges
            or grid.header_line > 0
            or not self.claimed.issuperset(grid.lines())
            or any(any(row[at] for row in grid.tab.rows if at < len(row)) for at in self._their_columns())
            or any(map(self._is_marked_out, found.looks))
            or not all(self._is_own_list(box, choices) for box, choices in found.lists)
        )

    def _their_columns(self) -> Iterator[int]:
        return (column for column in range(self.grid.tab.width) if column not in self.names)

    def _is_marked_out(self, place: Place) -> bool:
        """Whether the cell has a look that formbot would not have given it."""
        line, column = place
        look, name = self.found.looks.get(place), self.names.get(column)
        if look is None or (name and name not in self.table.columns):
            return False
        if name is None:
            return True
        rows = [self.header] if line == self.grid.header_line else self.table.rows
        return not any(self._could_be(look, row.cells[name].style) for row in (*rows[:1], *rows[-1:]))

    def _could_be(self, look: Look, style: Style) -> bool:
        emphasis = {"bold"} if style.bold else {"italic"} if style.italic or look.colour == GREY else set()
        return (
            look.fill in (None, style.fill, self.table.shade)
            and look.colour in (None, style.colour, GREY)
            and look.emphasis <= emphasis
        )

    def _is_own_list(self, box: Box, choices: Choices) -> bool:
        """One that formbot offers, or an older form of it in the same column."""
        return any(choices in lists for lists in self._lists.values()) or all(
            any({*choices} & {*own} for own in self._lists.get(self.names.get(column, ""), ()))
            for column in box.columns
        )

    @cached_property
    def _lists(self) -> dict[str, set[Choices]]:
        """Those that formbot offers, by column."""
        offered: dict[str, set[Choices]] = defaultdict(set)
        for row in self.table.rows:
            for name, cell in row.cells.items():
                if cell.choices:
                    offered[name].add(cell.choices)
        return offered

    # Rearranging a bare tab

    @cached_property
    def is_untidy(self) -> bool:
        table = self.table
        lines = [row.line for row in table.rows]
        is_sorted = self.grid.header_line == 0 and lines == [*range(1, len(lines) + 1)]
        if table.may_sort and (table.former or table.spare or not is_sorted):
            return True
        return self.grid.header_line == 0 and self.grid.columns != dict(zip(table.columns, count()))

    def rearranged(self) -> Changes:
        table = self.table
        if table.may_sort or self.is_empty:
            body = dict(enumerate(table.rows, 1))
        else:
            body = self._staying(table.former)
        rows = {0: self.header, **self._banded(body)}
        page = Page("", widths=[heading.width for heading in table.columns.values()], frozen_rows=1)
        page.rows = [
            [rows[line].cells.get(name, Cell()) for name in table.columns] if line in rows else []
            for line in range(max(rows) + 1)
        ]
        changes = redrawn(fit_heights(page), (), max(page.width, self.grid.tab.width))
        changes.filter = Box(0, len(page.rows), 0, page.width) if table.has_filter and body else None
        return changes

    # Writing in place

    def in_place(self) -> Changes:
        changes, table = Changes(), self.table
        kept = [row for row in table.spare if self._is_needed(row.line)]
        body = self._staying([*table.former, *kept])
        top = self._header_line(min(body, default=0))
        rows = self._banded(body) | ({} if top is None else {top: self.header})
        at = self._column_places()

        cells = {
            (line, at[name]): cell
            for line, row in rows.items()
            for name, cell in row.cells.items()
            if name in at
        }
        erased = [(line, column) for line in self.claimed - body.keys() for column in self.names]
        erased += [(line, c) for c in self.names.keys() - at.values() for line in rows]
        cells = dict.fromkeys(erased, Cell()) | cells
        self._change_values(changes, cells)
        self._change_formats(changes, cells)
        self._change_lists(changes, cells, {*erased})
        self._fit(changes, rows, at)

        if table.has_filter and top is not None and body and all(m.bottom <= top for m in self.merges):
            changes.filter = Box(top, max(body) + 1, 0, max(self._width, max(at.values()) + 1))
        return changes

    def _is_needed(self, line: int | None) -> bool:
        return line is not None and (
            self.found.is_anchored
            or self.grid.has_additions(line)
            or line in self._adorned
            or any(self._is_marked_out((line, column)) for column in self.names)
            or line in self._formulas
        )

    @cached_property
    def _adorned(self) -> set[int]:
        """The lines with a note, a link or a merge."""
        return {line for line, _ in self.found.noted} | {n for merge in self.merges for n in merge.rows}

    @cached_property
    def _formulas(self) -> dict[int, dict[int, str]]:
        """By line and column, without their numbers, so that a formula filled down is the same in each."""
        formulas: dict[int, dict[int, str]] = defaultdict(dict)
        for (line, column), formula in self.found.formulas.items():
            formulas[line][column] = re.sub(r"\d+", "", formula)
        return dict(formulas)

    def _staying(self, others: Sequence[Row]) -> dict[int, Row]:
        """Each row in its line, and newcomers in the first free ones after the last."""
        rows = {row.line: row for row in (*self.table.rows, *others) if row.line is not None}
        last = max([self.grid.header_line, 0, *rows])
        free = (line for line in count(last + 1) if self._is_free(line, last))
        rows |= {next(free): row for row in self.table.rows if row.line is None}
        return dict(sorted(rows.items()))

    def _is_free(self, line: int, last: int) -> bool:
        """Whether the line holds nothing but what was filled down from the last student's, ready for more."""
        if line in self.claimed:
            return not self._is_needed(line)
        formulas, above = self._formulas.get(line, {}), self._formulas.get(last, {})
        ready = {c for c, formula in formulas.items() if c in above and formula in ("", above[c])}
        texts = self.grid.tab.rows[line] if line < len(self.grid.tab.rows) else ()
        used = formulas.keys() | {column for column, text in enumerate(texts) if not is_blank(text)}
        return line not in self._adorned and used <= ready - self.names.keys()

    def _header_line(self, first: int) -> int | None:
        """A deleted header comes back only where there is room for it."""
        if self.grid.header_line >= 0:
            return self.grid.header_line
        if not self.grid.columns:
            return 0
        return first - 1 if first and first - 1 not in self.grid.lines() else None

    @cached_property
    def _width(self) -> int:
        """The columns in use."""
        found = self.found
        ends = [column + 1 for _, column in (*found.noted, *found.formulas)]
        ends += [
            box.right for box in (*self.merges, *(box for box, _ in found.lists if len(box.columns) == 1))
        ]
        return max([self.grid.tab.width, *ends])

    def _column_places(self) -> dict[str, int]:
        """New columns go after all others."""
        new = count(max([self._width, *(column + 1 for column in self.names)]))
        present = self.grid.columns
        return {name: present[name] if name in present else next(new) for name in self.table.columns}

    def _change_values(self, changes: Changes, cells: Mapping[Place, Cell]) -> None:
        """A cell that shows the right thing is left alone, with any formula, link or rich text in it."""
        due = {at for at, cell in cells.items() if self._is_new(at) or not _shows(self.grid.at(*at), cell)}
        # An array formula cannot share its column.
        spilt = {column for (_, column), formula in self.found.formulas.items() if not formula}
        spilt &= {column for _, column in due}
        due |= {at for at in cells if at[1] in spilt}
        for merge in self.merges:
            corner, *covered = inside = [*merge.places()]
            if due.isdisjoint(inside):
                continue
            shared = cells[corner].value if corner in cells else None
            if all(
                cells[at].value == (shared if at[1] == merge.left else None) for at in covered if at in cells
            ):
                due -= {*covered}
            else:
                changes.unmerged.append(merge)
                due |= cells.keys() & inside
        changes.values = {at: cells[at] for at in due}

    def _is_new(self, place: Place) -> bool:
        line, column = place
        return column not in self.names or not (line in self.claimed or line == self.grid.header_line)

    def _change_formats(self, changes: Changes, cells: Mapping[Place, Cell]) -> None:
        for place, cell in cells.items():
            look, style = self.found.looks.get(place, Look()), cell.style
            if self._is_new(place) or cell == Cell():
                if self._could_be(look, style) or (place[1] in self.names and not self._is_marked_out(place)):
                    changes.styles[place] = style
            elif (look.fill, look.colour) != (style.fill, style.colour) and not self._is_marked_out(place):
                changes.tints[place] = style

    def _change_lists(self, changes: Changes, cells: Mapping[Place, Cell], erased: set[Place]) -> None:
        """Only those that are missing or out of date, since rewriting one loses its colours."""
        wanted = {at: cell.choices for at, cell in cells.items() if cell.choices}
        bottom = max((line for line, _ in cells), default=0) + 1
        for box, choices in self.found.lists:
            is_own = self._is_own_list(box, choices)
            for place in box._replace(
                bottom=min(bottom, box.bottom), right=min(box.right, self._width)
            ).places():
                if place in wanted and (wanted[place] == choices or not is_own):
                    del wanted[place]
                elif place in erased and is_own:
                    wanted.setdefault(place, ())
        changes.lists = wanted

    def _fit(self, changes: Changes, rows: Mapping[int, Row], at: Mapping[str, int]) -> None:
        """Give new columns their width, and wrapped text that has changed its height."""
        columns = self.table.columns
        changes.widths = {at[name]: columns[name].width for name in columns.keys() - self.grid.columns.keys()}
        lines = sorted({line for (line, _), cell in changes.values.items() if cell.style.wrap})
        cells = [[rows[line].cells.get(name, Cell()) for name in columns] for line in lines]
        heights = fit_heights(Page("", cells, [heading.width for heading in columns.values()])).heights
        for index, line in enumerate(lines):
            if index in heights or line not in self.claimed or not self.grid.has_additions(line):
                changes.heights[line] = heights.get(index, ROW_HEIGHT)

    def _banded(self, rows: Mapping[int, Row]) -> dict[int, Row]:
        groups = [cell_text(row.cells.get(self.table.banded_by, Cell()).value) for row in rows.values()]
        banded, is_shaded, previous = dict(rows), True, ""
        if not any(groups) or not is_grouped(groups):
            return banded
        for (line, row), group in zip(rows.items(), groups, strict=True):
            if group and group != previous:
                is_shaded, previous = not is_shaded, group
            if is_shaded:
                banded[line] = Row({name: self._shaded(cell) for name, cell in row.cells.items()}, row.line)
        return banded

    def _shaded(self, cell: Cell) -> Cell:
        return cell if cell.style.fill else cell._replace(style=filled(cell.style, self.table.shade))


def _shows(text: str, cell: Cell) -> bool:
    if cell.choices == CHECKBOX and not cell.value:
        return is_blank(text)
    return text == cell_text(cell.value).strip()
