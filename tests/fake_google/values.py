"""How Sheets parses what is typed, and shows what is stored."""

import re
from datetime import date, datetime, time, timedelta

EPOCH = datetime(1899, 12, 30)
TIMESTAMPS = {"en_US": "M/d/yyyy H:mm:ss", "en_GB": "dd/MM/yyyy HH:mm:ss", "de_DE": "dd.MM.yyyy HH:mm:ss"}
TIMESTAMPS["nl_NL"] = "d-M-yyyy H:mm:ss"
BOOLEANS = {"nl_NL": ("ONWAAR", "WAAR")}


def column_index(letters):
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def letters(column):
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def position(place):
    """`B3`, or a row and a column counted from 0."""
    if not isinstance(place, str):
        return tuple(place)
    column, row = re.fullmatch(r"\$?([A-Za-z]+)\$?(\d+)", place).groups()
    return int(row) - 1, column_index(column)


def stored(value, locale):
    """A Python value as Google's value and number format. Text stays text."""
    if value is None or value == "":
        return None, None
    if isinstance(value, date):
        pattern = TIMESTAMPS[locale] if isinstance(value, datetime) else "yyyy-MM-dd"
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        return {"numberValue": (moment - EPOCH) / timedelta(days=1)}, {
            "type": "DATE_TIME",
            "pattern": pattern,
        }
    kind = {str: "stringValue", bool: "boolValue"}.get(type(value), "numberValue")
    return {kind: value}, None


def typed(text, locale):
    """What Sheets makes of text typed into a cell that is not formatted as plain text."""
    if text.startswith("="):
        return {"formulaValue": text}, None
    if text.startswith("'"):
        return stored(text[1:], locale)
    if text.upper() in ("TRUE", "FALSE"):
        return stored(text.upper() == "TRUE", locale)
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return stored(float(text), locale)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return stored(date.fromisoformat(text), locale)
    if found := re.fullmatch(r"(1[0-2]|[1-9])-(2[0-8]|1\d|[1-9])", text):
        return stored(date(2026, int(found[1]), int(found[2])), locale)[0], {"type": "DATE", "pattern": "M-d"}
    return stored(text, locale)


def evaluate(formula, look_up):
    """Enough for tests: a cell, text or number, or two of them joined by one of + - * / &."""
    term = r'"[^"]*"|(?:\w+!)?\$?[A-Z]+\$?\d+|\d+(?:\.\d+)?'
    found = re.fullmatch(rf"=({term})(?:([-+*/&])({term}))?", formula)
    if not found:
        return "#N/A"
    a, b = (
        None if not t else t[1:-1] if t[0] == '"' else float(t) if t[0].isdigit() else look_up(t)
        for t in (found[1], found[3])
    )
    if found[2] in (None, "&"):
        return shown(a, None) + shown(b, None) if found[2] else a
    try:
        a, b = float(a or 0), float(b or 0)
        return a / b if found[2] == "/" else {"+": a + b, "-": a - b, "*": a * b}[found[2]]
    except (ValueError, ZeroDivisionError):
        return "#VALUE!"


def is_date(number_format):
    return bool(number_format) and number_format["type"].startswith("DATE")


def shown(value, number_format, locale="en_US"):
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return BOOLEANS.get(locale, ("FALSE", "TRUE"))[value]
    pattern = (number_format or {}).get("pattern")
    if is_date(number_format):
        at = EPOCH + timedelta(seconds=round(value * 86_400, 3))
        parts = {"y": at.year, "M": at.month, "d": at.day, "H": at.hour, "m": at.minute, "s": at.second}
        return re.sub(r"([yMdHms])\1*", lambda run: str(parts[run[1]]).zfill(len(run[0])), pattern)
    if pattern:
        places = re.search(r"\.(0+)|$", pattern)[1] or ""
        return format(value, f"{',' * (',' in pattern)}.{len(places)}{'%' if '%' in pattern else 'f'}")
    return f"{value:.15g}"


def ragged(cells, blank):
    """Rows from {(row, column): cell}, without trailing empty cells or rows."""
    rows = [[] for _ in range(max((r + 1 for r, _ in cells), default=0))]
    for (r, c), cell in cells.items():
        rows[r] += [blank] * (c + 1 - len(rows[r]))
        rows[r][c] = cell
    return rows
