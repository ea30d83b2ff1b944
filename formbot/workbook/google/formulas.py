"""Move a formula to another cell. Excel's parsers do not know Sheets' open ranges, such as A2:A."""

import re

from gspread.utils import column_letter_to_index

from formbot.workbook.base import column_letters

_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]+"
_END = rf"(?:{_COLUMN}{_ROW}|{_COLUMN}|{_ROW})"
_TOKEN = re.compile(
    r""" "[^"]*" | '[^']*' | \[[^\]]*\] """  # text, a tab's name, a table's column
    rf"| (?<![\w.$]) (?P<reference> {_END}:{_END} | {_COLUMN}{_ROW} ) (?![\w.(!\[])",
    re.VERBOSE,
)


def shifted(formula: str, down: int, right: int) -> str:
    def move(part: re.Match[str]) -> str:
        text = part[0]
        if text.startswith("$"):
            return text
        index = int(text) + down if text.isdigit() else column_letter_to_index(text) + right
        if index < 1:
            return "#"
        return str(index) if text.isdigit() else column_letters(index - 1)

    def token(found: re.Match[str]) -> str:
        if not found["reference"]:
            return found[0]
        moved = re.sub(f"{_COLUMN}|{_ROW}", move, found[0])
        return "#REF!" if "#" in moved else moved

    return _TOKEN.sub(token, formula)
