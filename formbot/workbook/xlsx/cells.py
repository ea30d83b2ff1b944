"""The cells of a worksheet, changed one by one."""

import re
from collections.abc import Mapping
from itertools import groupby
from math import isfinite
from xml.sax.saxutils import escape

from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, range_boundaries

from formbot.workbook.base import column_letters
from formbot.workbook.boxes import Box, Place
from formbot.workbook.changes import Changes
from formbot.workbook.page import Value
from formbot.workbook.xlsx.package import MAIN, Element, append, parse, remove
from formbot.workbook.xlsx.styles import Stylesheet

LAST_ROW, LAST_COLUMN, LONGEST_TEXT = 1 << 20, 1 << 14, 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def address(place: Place) -> str:
    return f"{column_letters(place[1])}{place[0] + 1}"


def reference(box: Box) -> str:
    return f"{address((box.top, box.left))}:{address((box.bottom - 1, box.right - 1))}"


def box_at(reference: str) -> Box:
    left, top, right, bottom = range_boundaries(reference)
    return Box((top or 1) - 1, bottom or LAST_ROW, (left or 1) - 1, right or LAST_COLUMN)


class SheetData:
    def __init__(self, root: Element) -> None:
        self._root = root
        self.rows: dict[int, Element] = {}
        self.cells: dict[Place, Element] = {}
        # A row or cell without an address follows the one before it.
        line = -1
        for row in root.iterchildren("{*}row"):
            line, column = int(row.get("r", line + 2)) - 1, -1
            row.set("r", str(line + 1))
            self.rows[line] = row
            for cell in row.iterchildren("{*}c"):
                if letters := cell.get("r", "").rstrip("0123456789"):
                    column = column_index_from_string(letters) - 1
                else:
                    cell.set("r", address((line, column := column + 1)))
                self.cells[line, column] = cell

    def formulas(self) -> dict[Place, str]:
        """Empty where an array formula spills."""
        elements = self._formula_elements()
        filled = {formula.get("si"): formula.text for formula in elements.values() if formula.text}
        arrays = (box_at(formula.get("ref")) for formula in elements.values() if formula.get("t") == "array")
        spilt = {place: "" for box in arrays for place in box.places()}
        return spilt | {at: f.text or filled.get(f.get("si"), "?") for at, f in elements.items()}

    def _formula_elements(self) -> dict[Place, Element]:
        holders = {formula.getparent(): formula for formula in self._root.iter("{*}f")}
        return {place: holders[cell] for place, cell in self.cells.items() if cell in holders}

    def change(self, changes: Changes, styles: Stylesheet) -> None:
        wiped = {place for place in self.cells if place[1] < changes.wiped}
        self._untie(wiped | changes.values.keys())
        for place in wiped:
            remove(self.cells.pop(place))

        written = {}
        for place in sorted({*changes.values, *changes.styles, *changes.tints}):
            old = self.cells.get(place)
            index = 0 if old is None else int(old.get("s", 0))
            if place in changes.styles:
                index = styles.styled(changes.styles[place])
            elif place in changes.tints:
                index = styles.tinted(index, changes.tints[place])
            if old is not None and place not in changes.values:
                old.set("s", str(index))
                continue
            value = changes.values[place].value if place in changes.values else None
            if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
                index = styles.quoted(index)
            written[place] = f'<c r="{address(place)}" s="{index}"{_content(value)}</c>'
        self._put(written)

    def row(self, line: int) -> Element:
        """Made if need be, at the end until `tidy` is called."""
        if line not in self.rows:
            self.rows[line] = append(self._root, "row", r=line + 1)
        return self.rows[line]

    def tidy(self) -> None:
        for line in [line for line, row in self.rows.items() if not len(row) and len(row.attrib) == 1]:
            remove(self.rows.pop(line))
        if list(self.rows) != sorted(self.rows):
            self._root[:] = [self.rows[line] for line in sorted(self.rows)]

    def _put(self, written: Mapping[Place, str]) -> None:
        """Parsing all the new cells at once is many times faster than making each."""
        lines = [(line, list(places)) for line, places in groupby(written, lambda place: place[0])]
        rows = (
            f'<row r="{line + 1}">{"".join(map(written.__getitem__, places))}</row>' for line, places in lines
        )
        parsed = parse(f'<sheetData xmlns="{MAIN}">{"".join(rows)}</sheetData>')
        for (line, places), new in zip(lines, list(parsed), strict=True):
            for place in places:
                if place in self.cells:
                    remove(self.cells[place])
            self.cells.update(zip(places, new, strict=True))
            if line in self.rows:
                row = self.rows[line]
                row.attrib.pop("spans", None)
                row[:] = sorted([*row, *new], key=_left_to_right)
            else:
                self._root.append(new)
                self.rows[line] = new

    def _untie(self, going: set[Place]) -> None:
        """A formula that was filled down is stored in its first cell. If that goes, each gets a copy."""
        formulas = self._formula_elements()
        first = {
            f.get("si"): (at, f.text) for at, f in formulas.items() if f.get("si") and f.text and at in going
        }
        for place, formula in formulas.items():
            if formula.get("si") in first:
                origin, text = first[formula.get("si")]
                formula.attrib.clear()
                formula.text = Translator(f"={text}", address(origin)).translate_formula(address(place))[1:]


def _left_to_right(cell: Element) -> tuple[int, str]:
    name = cell.get("r", "~" * 20)  # an extension list comes after the cells
    return len(name), name


def _content(value: Value) -> str:
    """From the type to the closing tag. Text is kept in the cell, so the shared strings need no change."""
    if isinstance(value, str) and (text := _NOT_IN_XML.sub("", value)[:LONGEST_TEXT]):
        space = "" if text == text.strip() else ' xml:space="preserve"'
        return f' t="inlineStr"><is><t{space}>{escape(text, {chr(13): "&#13;"})}</t></is>'
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v>'
    if isinstance(value, int | float) and isfinite(value):
        return f"><v>{value:.16g}</v>"
    return ">"
