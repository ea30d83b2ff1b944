"""SurveyMonkey, and any other table with a row of questions above a row of their parts."""

from collections.abc import Iterator
from dataclasses import replace

from formbot.layouts.layout import Field, Layout, field, read_as, rebuilt
from formbot.layouts.parts import Part, joined
from formbot.model.projects import squeezed
from formbot.text.table import EMAIL, Table, parse_number

_SERIALS = ("respondentid", "responseid")
_TIMES = ("enddate", "datemodified", "startdate", "datecreated")  # the best first
_USELESS = (*_SERIALS, *_TIMES, "collectorid", "ipaddress")
_CONTACT = ("emailaddress", "firstname", "lastname", "customdata", "customdata1", "custom1")
_WHOLE_QUESTION = ("response", "openendedresponse")


def read_surveymonkey(table: Table) -> Layout | None:
    keys = [squeezed(title) for title in table.header]
    is_named = keys[0] == "respondentid" and any(key in _TIMES or key == "collectorid" for key in keys)
    has_parts = bool(table.rows) and _is_second_header(table, is_named)
    if not (is_named or has_parts):
        return None
    rows = range(int(has_parts), len(table.rows))
    own = next((n for n, key in enumerate(keys) if key not in _USELESS + _CONTACT), len(keys)) * is_named
    stamps = [field(table, keys.index(key), "Timestamp") for key in _TIMES if key in keys[:own]][:1]
    # Only an invitation by email fills these in.
    contact = [
        field(table, n) for n in range(own) if keys[n] in _CONTACT and any(table.rows[r][n] for r in rows)
    ]
    fields = [*stamps, *contact, *joined([*_parts(table, own, has_parts)])]
    what = "a SurveyMonkey export" if is_named else "a table with two header rows"
    done = "Read each question with its parts" + (", and passed over its own columns." if is_named else ".")
    return Layout(
        rebuilt(table, fields, rows),
        (read_as(table, what, done),),
        signed_in="collectorid" in keys and any(squeezed(c.title) == "emailaddress" for c in contact),
        serials=[table.rows[row][0] for row in rows] if is_named else (),
    )


def _is_second_header(table: Table, is_named: bool) -> bool:
    """It is blank under the first title, and names the parts of a question that spans columns."""
    first = table.rows[0]
    start = next(n for n, title in enumerate(table.header) if title)
    if first[start] or any(EMAIL.fullmatch(cell) for cell in first):
        return False
    if is_named or any(squeezed(cell) == "openendedresponse" for cell in first):
        return True
    spanned = [n for n in range(start + 1, len(first)) if not table.header[n] and first[n] and first[n - 1]]
    others_have_one = all(row[start] for row in table.rows[1:])
    return bool(spanned) and others_have_one and any(parse_number(first[n]) is None for n in spanned)


def _parts(table: Table, start: int, has_parts: bool) -> Iterator[Part]:
    question = ""
    for index in range(start, len(table.header)):
        row, cells = table.rows[0][index] if has_parts else "", table.column(index)
        question = table.header[index] or (question if row else "")
        part = Part(Field(question, ["", *cells[1:]] if has_parts else cells, index), row)
        yield replace(part, row="") if squeezed(row) in _WHOLE_QUESTION else part
