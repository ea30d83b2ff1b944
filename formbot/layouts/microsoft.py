"""Microsoft Forms: a response's number, two times, and the email and name of whoever was signed in."""

import re
from collections import Counter

from formbot.layouts.layout import Layout, field, read_as, rebuilt
from formbot.model.words import fold
from formbot.people.identity import is_moment
from formbot.people.names import email_key
from formbot.text import vocabulary
from formbot.text.table import Table
from formbot.text.timestamps import parse_timestamp

_WORDS = vocabulary.table("exports")


def read_microsoft(table: Table) -> Layout | None:
    header, start = table.header, int(fold(table.header[0]) == "id")
    if len(header) < start + 3:
        return None
    is_titled = _WORDS["start_time"].equals(header[start]) and _WORDS["end_time"].equals(header[start + 1])
    is_titled &= all(parse_timestamp(c) or parse_timestamp(c, True) for c in table.column(start + 1)[:1])
    # In any other language, by its shape.
    is_shaped = start and all(r[0].isdigit() and is_moment(r[1]) and is_moment(r[2]) for r in table.rows[:20])
    if not (is_titled or (is_shaped and table.rows)):
        return None
    fields, rest = [field(table, start + 1, "Timestamp")], start + 2
    signed_in = [False] * len(table.rows)
    if vocabulary.EMAIL.within(header[rest]) or _WORDS["account"].equals(header[rest]) or not is_titled:
        # The address of someone who was not signed in is "anonymous", in the form's language.
        signed_in = [bool(email_key(cell)) for cell in table.column(rest)]
        has_name = any(
            vocabulary.NAME.equals(title) or not is_titled for title in header[rest + 1 : rest + 2]
        )
        for title in ("Email", "Name")[: 1 + has_name]:
            account = field(table, rest, title)
            account.cells[:] = [
                cell if known else "" for cell, known in zip(account.cells, signed_in, strict=True)
            ]
            fields += [account] * any(account.cells)
            rest += 1
    asked = [n for n in range(rest, len(header)) if not _is_generated(table, n)]
    titles = _with_grids([" ".join(header[n].split()) for n in asked])
    fields += [field(table, n, title) for n, title in zip(asked, titles, strict=True)]
    return Layout(
        rebuilt(table, fields, range(len(table.rows))),
        (read_as(table, "a Microsoft Forms export", "Passed over its own columns."),),
        signed_in=any(signed_in),
        serials=table.column(0) if start else (),
    )


def _is_generated(table: Table, index: int) -> bool:
    """A quiz has "Points - Question" and "Feedback - Question" after each question."""
    title = table.header[index]
    kind, _, question = title.partition(" - ")
    return _WORDS["generated"].equals(title) or (_WORDS["marking"].equals(kind) and bool(question))


def _with_grids(titles: list[str]) -> list[str]:
    """The statements of a Likert question may be titled "Question.Statement"."""
    found = [re.fullmatch(r"(.{8,}?)\.(?=[^\s.])(.+)", title) for title in titles]
    stems = Counter(match[1] for match in found if match)
    return [
        f"{match[1]} [{match[2]}]"
        if match and stems[match[1]] > 1 and not _is_within_aside(match[1])
        else title
        for title, match in zip(titles, found, strict=True)
    ]


def _is_within_aside(start: str) -> bool:
    """The dot of "(e.g." ends nothing."""
    return start.count("(") > start.count(")") or bool(re.search(r"\b\w$", start))
