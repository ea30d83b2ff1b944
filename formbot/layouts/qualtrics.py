"""Qualtrics: a row of codes, a row of questions and, in a CSV, a row of import ids."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from formbot.layouts.layout import Field, Layout, field, read_as, rebuilt
from formbot.layouts.parts import Part, joined
from formbot.model.errors import Finding
from formbot.model.projects import squeezed
from formbot.model.words import counted, listed
from formbot.text.table import Table

# Qualtrics's own columns, by their codes and by their titles in English.
_OWN = {
    squeezed(title): name
    for name, titles in {
        "time": "EndDate",
        "recorded": "RecordedDate",
        "status": "Status, Response Type",
        "finished": "Finished",
        "serial": "ResponseId",
        "channel": "DistributionChannel",
        "Email": "RecipientEmail",
        "First name": "RecipientFirstName",
        "Last name": "RecipientLastName",
        "Student ID": "ExternalReference, External Data Reference",
        "": """StartDate, IPAddress, Progress, Duration (in seconds), LocationLatitude, LocationLongitude,
            LocationAccuracy, UserLanguage, ResponseSet""",
    }.items()
    for title in titles.split(",")
}
_LEGACY = {"V3": "Name", "V5": "Email"}
_IDENTITY = ("Email", "Name", "First name", "Last name", "Student ID")
_GENERATED = re.compile(
    r"Q_[A-Za-z]\w+|SC\d+|.*_(?:DO(?:_\w+)?|(?:First|Last) Click|Page Submit|Click Count)"
)
_NOT_STUDENTS = {"survey preview", "survey test", "preview", "test", "1", "2", "9", "17"}
_SPAM = {"spam", "imported spam", "8", "12"}
_UNANSWERED = "-99"  # a download can write this for a question that was seen and skipped


def read_qualtrics(table: Table) -> Layout | None:
    imports = [n for n, row in enumerate(table.rows[:2]) if any("ImportId" in cell for cell in row)]
    titled = bool(table.rows) and (imports == [1] or _own_count(table.rows[0]) >= 2)
    titled |= (
        bool(table.rows) and not imports and _own_count(table.header) >= 3 and _has_no_date(table.rows[0])
    )
    known = {_OWN.get(squeezed(title)) for title in (*table.header, *(table.rows[0] if titled else ()))}
    if not (imports or ({"serial", "channel"} & known and len(known - {None}) >= 3)):
        return None
    codes, titles = table.header, table.rows[0] if titled else table.header
    body = range(imports[-1] + 1 if imports else int(titled), len(table.rows))
    names = [_own_name(code, title) for code, title in zip(codes, titles, strict=True)]
    own = {name: table.column(names.index(name)) for name in names if name}
    blank = [""] * len(table.rows)
    status, channel, finished = (own.get(name, blank) for name in ("status", "channel", "finished"))

    trials = {n for n in body if {status[n].lower(), channel[n].lower()} & _NOT_STUDENTS}
    spam = {n for n in body if status[n].lower() in _SPAM}
    kept = [n for n in body if n not in trials and n not in spam]
    known_people = [
        field(table, names.index(name), name)
        for name in _IDENTITY
        if name in own and len({own[name][n] for n in kept} - {""}) > (len(kept) > 1)
    ]
    asked = joined([*_parts(table, titles, [n for n, name in enumerate(names) if name is None], set(kept))])
    kept = [n for n in kept if any(each.cells[n] for each in (*known_people, *asked))]
    # Without a time, an abandoned response never replaces a finished one.
    unfinished = {n for n in kept if finished[n].lower() in ("0", "false")}
    stamps = [field(table, names.index(name), "Timestamp") for name in ("time", "recorded") if name in own][
        :1
    ]
    stamps = [replace(s, cells=["" if n in unfinished else c for n, c in enumerate(s.cells)]) for s in stamps]

    findings = [read_as(table, "a Qualtrics export", "Passed over its own columns, previews and tests.")]
    findings += _rows(table, spam, "marked as spam", "Skipped them.", "To keep one, clear its Status.")
    findings += _rows(table, unfinished, "not finished", "Used them unless the student finished another.")
    if any(status[n].isdigit() for n in kept) and any(_may_be_coded(each) for each in asked):
        problem = "This download has a number in place of the text of each choice."
        remedy = "Download it again with the choices' text (labels), and not numeric values."
        findings.append(Finding(table.tab.title, problem, remedy, "Took the numbers as the answers."))
    return Layout(
        rebuilt(table, [*stamps, *known_people, *asked], kept, 0 if titled else None),
        tuple(findings),
        signed_in=any(each.title == "Email" for each in known_people),
        serials=[own.get("serial", blank)[n] for n in kept],
    )


def _own_count(cells: list[str]) -> int:
    return sum(squeezed(cell) in _OWN for cell in cells)


def _has_no_date(cells: list[str]) -> bool:
    """The row of questions in a language other than English, where a response would start with a date."""
    return bool(cells[0]) and not re.search(r"\d", cells[0])


def _own_name(code: str, title: str) -> str | None:
    """None for a question, and empty for a column that is of no use."""
    if re.fullmatch(r"V\d\d?", code):
        return _LEGACY.get(code) or _OWN.get(squeezed(title))
    return "" if _GENERATED.fullmatch(code) else _OWN.get(squeezed(code))


def _parts(table: Table, titles: list[str], columns: list[int], kept: set[int]) -> Iterator[Part]:
    texts = {n: titles[n].replace(" - Selected Choice", "") or table.header[n] for n in columns}
    stems = Counter(text.partition(" - ")[0] for text in texts.values())
    for index, text in texts.items():
        if re.search(r"_\d+(?:_TEXT)?$", table.header[index]) or stems[text.partition(" - ")[0]] > 1:
            # The question itself may hold a dash: "Rank them (1 - best) - Atlas".
            text, row = _split(
                text.removesuffix(" - Text"), [texts.get(index + step, "") for step in (-1, 1)]
            )
        else:
            row = ""
        cells = ["" if n not in kept or c == _UNANSWERED else c for n, c in enumerate(table.column(index))]
        yield Part(Field(text, cells, index), row)


def _split(text: str, neighbours: list[str]) -> tuple[str, str]:
    """At the first dash after the question's end, or else at the last that a neighbour shares."""
    dashes = [
        found.start()
        for found in re.finditer(" - ", text)
        if text.count("(", 0, found.start()) <= text.count(")", 0, found.start())
    ]
    shared = [at for at in dashes if any(f"{other} - ".startswith(text[: at + 3]) for other in neighbours)]
    ended = [at for at in shared if text[:at].rstrip().endswith(("?", ":", ".", ")"))]
    for at in (*ended, *reversed(shared), *reversed(dashes)):
        return text[:at].strip(), text[at + 3 :].strip()
    return text, ""


def _may_be_coded(asked: Field) -> bool:
    return any(asked.cells) and all(re.fullmatch(r"[\d,]{0,30}", cell) for cell in asked.cells)


def _rows(table: Table, rows: set[int], how: str, done: str, remedy: str = "") -> list[Finding]:
    places = [table.place(row, 0) for row in sorted(rows)]
    problem = f"Qualtrics has {counted(len(places), 'response')} {how}: {listed(places)}."
    return [Finding(place, problem, remedy, done) for place in places[:1]]
