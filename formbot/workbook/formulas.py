"""Move an instructor's formula with its row. Excel's parsers do not know Sheets' ranges, such as A2:A."""

import re
from functools import reduce

from formbot.workbook.base import column_letters

_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]+"
_END = rf"(?:{_COLUMN}{_ROW}|{_COLUMN}|{_ROW})"
_TOKEN = re.compile(
    r""" "[^"]*" | '[^']*' | \[[^\]]*\] """  # text, a tab's name, a table's column
    rf"| (?<![\w.$]) (?P<tab> (?<=!) )? (?P<reference> {_END}:{_END} | {_COLUMN}{_ROW} ) (?![\w.(!\[])",
    re.VERBOSE,
)
_BLOCK = re.compile(rf"({_COLUMN})([0-9]+)(:{_COLUMN}([0-9]+))")


def shifted(formula: str, row: int, down: int, right: int) -> str:
    """The formula that is now in `row`, once moved. Other tabs stay put, so references to them do too."""

    def move(part: re.Match[str]) -> str:
        text = part[0]
        if text.startswith("$"):
            return text
        index = int(text) + down if text.isdigit() else _column_number(text) + right
        if index < 1:
            return text
        return str(index) if text.isdigit() else column_letters(index - 1)

    def token(found: re.Match[str]) -> str:
        reference = found["reference"]
        if not reference or found["tab"] is not None:
            return found[0]
        # A total keeps its first row, as it would if rows had been inserted above it.
        if down > 0 and (block := _BLOCK.fullmatch(reference)) and int(block[2]) < int(block[4]) <= row:
            reference = f"{block[1]}${block[2]}{block[3]}"
        return re.sub(f"{_COLUMN}|{_ROW}", move, reference)

    return _TOKEN.sub(token, formula)


def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters.upper(), 0)
