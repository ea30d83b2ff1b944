"""Tell a spreadsheet's URL or id from a file name, and from the links that are often pasted instead."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from formbot.model.errors import FormbotError

_ID = r"[A-Za-z0-9_-]{25,}"
_USE_ADDRESS_BAR = "Open the response spreadsheet and copy the link in the browser's address bar."
_USE_RESPONSES = "In the form, open Responses, choose Link to Sheets, and use that spreadsheet's link."
_OTHER_LINKS = {
    "document": "a Google Doc",
    "presentation": "a Google Slides file",
    "drawings": "a Google Drawing",
    "folders": "a Drive folder",
}


def spreadsheet_id(text: str) -> str | None:
    """The id in a URL or a bare id; None if the text is neither, such as a file name."""
    text = text.strip().strip("<>")
    # An id starts with a digit and mixes cases, which a long file name without a suffix seldom does.
    if re.fullmatch(_ID, text) and text[0].isdigit() and re.search("[A-Z]", text):
        return text
    link = re.match(r"(https?://)|(?:(?:docs|drive)\.google\.com|forms\.gle)/", text, re.IGNORECASE)
    if not link:
        return None
    try:
        url = urlsplit(text if link[1] else f"https://{text}")
    except ValueError:
        raise FormbotError(f"{text} is not a valid link.", _USE_ADDRESS_BAR) from None

    parts = url.path.split("/")
    if url.hostname == "forms.gle" or (url.hostname == "docs.google.com" and "forms" in parts):
        raise FormbotError("That is the link to the form, not to its responses.", _USE_RESPONSES)
    if url.hostname in ("docs.google.com", "drive.google.com"):
        if kind := next((kind for part, kind in _OTHER_LINKS.items() if part in parts), None):
            raise FormbotError(f"That is the link to {kind}, not to a spreadsheet.", _USE_ADDRESS_BAR)
        if "/d/e/" in url.path:
            raise FormbotError("That is a published copy, which cannot be edited.", _USE_ADDRESS_BAR)
        query = parse_qs(url.query)
        for found in (*re.findall("/d/([^/]+)", url.path), *query.get("id", ()), *query.get("key", ())):
            if re.fullmatch(_ID, found):
                return str(found)
    raise FormbotError(f"{text} is not the whole link to a Google spreadsheet.", _USE_ADDRESS_BAR)


def spreadsheet_url(id: str) -> str:
    return f"https://docs.google.com/spreadsheets/d/{id}/edit"


def google_id(source: str) -> str | None:
    """The spreadsheet that `source` names, or None if it names a file."""
    if "://" not in source and len(source) < 256 and Path(source).exists():
        return None
    return spreadsheet_id(source)
