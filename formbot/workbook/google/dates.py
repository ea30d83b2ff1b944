"""Timestamps as ISO text, whatever the spreadsheet's locale."""

import re
from datetime import datetime, time, timedelta

_EPOCH = datetime(1899, 12, 30)
_SERIALS = (25_569, 109_575)  # 1970 to 2200


def may_be_date(shown: str) -> bool:
    return len(re.findall(r"\d+", shown)) >= 2 and "@" not in shown


def iso_text(shown: str, value: object) -> str:
    """A date is stored as a number, and is told from other numbers by showing its day and month."""
    if not isinstance(value, int | float) or not _SERIALS[0] <= value < _SERIALS[1]:
        return shown
    # Forms stores milliseconds. The small step keeps a whole second from falling just short.
    moment = _EPOCH + timedelta(seconds=int(value * 86_400 + 1e-4))
    numbers = set(map(int, re.findall(r"\d+", shown)))
    if moment.day not in numbers or not (moment.month in numbers or any(map(str.isalpha, shown))):
        return shown
    return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ")
