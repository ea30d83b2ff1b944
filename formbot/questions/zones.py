"""Time zones as students type them."""

import re
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from formbot.model.words import fold
from formbot.text import vocabulary

UNDATED = datetime(2025, 1, 15)  # for summer time, when no response has a date
_OFFSET = re.compile(r"(?:utc|gmt|^)\s*\(?\s*([-+−–])\s*(\d\d?)(?::?([0-5]\d)|[.,](5|75))?(?!\d)", re.I)


@cache
def _zones() -> dict[str, str]:
    """By folded name. Later entries win, and longer names are tried first."""
    names = sorted(available_timezones())
    cities = {fold(name.rpartition("/")[2]): name for name in names if not name.startswith("Etc")}
    common = {words: name for name, spoken in vocabulary.table("zones").items() for words in spoken.phrases}
    return cities | {fold(name): name for name in names if "/" in name} | common


def utc_offset(text: str, on: datetime = UNDATED) -> int | None:
    """Minutes ahead of UTC on that day."""
    if found := _OFFSET.search(text[:200]):
        minutes = int(found[2]) * 60 + int(found[3] or 0) + {"5": 30, "75": 45}.get(found[4], 0)
        return None if minutes > 14 * 60 else minutes if found[1] == "+" else -minutes
    tokens = fold(text[:200]).split()
    phrases = [" ".join(tokens[n : n + size]) for size in (4, 3, 2, 1) for n in range(len(tokens) - size + 1)]
    # "CST (China)" is not Chicago: a place outweighs an abbreviation.
    for phrase in sorted(phrases, key=lambda phrase: len(phrase) < 5):
        if phrase in _zones() and (offset := ZoneInfo(_zones()[phrase]).utcoffset(on)) is not None:
            return int(offset.total_seconds()) // 60
    return None
