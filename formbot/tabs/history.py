"""The hidden History tab, which holds formbot's memory of the class."""

import base64
import json
import zlib
from dataclasses import replace
from typing import Any

from formbot.model.errors import FormbotError
from formbot.model.limits import MAX_BYTES, MAX_CELL
from formbot.model.state import KnownStudent, State, Version
from formbot.model.teams import Team
from formbot.workbook.base import Tab

FORMAT = 1
VERSION_ROW, DATA_ROW = "Format version", "Data"


def dump(state: State) -> list[tuple[str, str | int]]:
    """The rows of History."""
    text = json.dumps(state, default=vars, separators=(",", ":"))
    data = base64.b64encode(zlib.compress(text.encode())).decode()
    return [
        (VERSION_ROW, FORMAT),
        ("Revision", state.revision),
        ("Fingerprint", state.fingerprint),
        ("About", "formbot's memory of earlier teams and rounds. Please leave it as it is."),
        *((DATA_ROW, data[start : start + MAX_CELL]) for start in range(0, len(data), MAX_CELL)),
    ]


def load(tab: Tab | None) -> State:
    rows = [row for row in tab.rows if len(row) > 1 and row[1]] if tab else []
    if tab is None or not rows:
        return State()
    version = next((row[1] for row in rows if row[0] == VERSION_ROW), "")
    if version.isdecimal() and int(version) > FORMAT:
        raise FormbotError(
            f"A newer formbot wrote this, in format version {version}; this one knows up to {FORMAT}.",
            "Upgrade formbot. Nothing was changed.",
            tab.title,
        )
    try:
        packed = base64.b64decode("".join(row[1] for row in rows if row[0] == DATA_ROW))
        stored = json.loads(zlib.decompressobj().decompress(packed, MAX_BYTES))
        return State(
            **stored
            | {
                "people": {key: KnownStudent(**person) for key, person in stored["people"].items()},
                "current": stored["current"] and _version(stored["current"]),
                "earlier": [_version(version) for version in stored["earlier"]],
            }
        )
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise FormbotError(
            "This hidden tab is formbot's memory, and it has been changed.",
            "Restore an earlier version of the workbook, or unhide the tab and delete it: formbot then "
            "carries on from Teams, without undo or past rounds.",
            tab.title,
        ) from error


def _version(stored: dict[str, Any]) -> Version:
    return replace(Version(**stored), teams=[Team(**team) for team in stored["teams"]])
