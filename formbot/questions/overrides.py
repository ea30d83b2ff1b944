"""What the instructor chose in the Questions tab."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from formbot.model.classroom import Use
from formbot.model.errors import Finding, mistake
from formbot.model.words import fold
from formbot.text.columns import Column, shorten
from formbot.text.options import spelling
from formbot.text.table import parse_number, read_table
from formbot.workbook.base import Tab

HEADER = ("Question", "Detected as", "Use as", "Weight", "Options in order")
MOST_WEIGHT = 100
_USES = {fold(use): use for use in Use} | {
    "free": Use.FREE,
    "busy": Use.BUSY,
    "dont isolate": Use.DONT_ISOLATE,
    "do not isolate": Use.DONT_ISOLATE,
}


@dataclass(frozen=True)
class Override:
    use: Use | None = None
    weight: float = 1.0
    options: tuple[str, ...] = ()
    place: str = ""  # of the Use as cell
    options_place: str = ""


def read_overrides(tab: Tab | None, columns: Sequence[Column]) -> tuple[dict[int, Override], list[Finding]]:
    """By column index. Findings of severity FIX are mistakes that must stop the run."""
    if tab is None or not (table := read_table(tab, HEADER)).rows:
        return {}, []
    question_at, _, *places = (table.find(name) for name in HEADER)
    if question_at is None:
        remedy = f"Put the header back: {', '.join(HEADER)}."
        return {}, [mistake(tab.title, 'No column is headed "Question".', remedy)]
    by_title = {fold(c.title): c for c in reversed(columns)} | {c.title: c for c in columns}
    overrides: dict[int, Override] = {}
    findings = []
    for n, row in enumerate(table.rows):
        use, weight, options = ("" if at is None else row[at] for at in places)
        use_place, weight_place, options_place = (table.place(n, at or 0) for at in places)
        title = " ".join(row[question_at].split())
        column = by_title.get(title) or by_title.get(fold(title))
        number = parse_number(weight) if weight else 1.0
        if not (use or options or number != 1):
            continue
        if column is None:
            problem = f'The form has no question "{shorten(title)}".'
            remedy = "If it was reworded, make the same choices in its new row."
            findings.append(Finding(table.place(n, question_at), problem, remedy, "Skipped this row."))
            continue
        order = tuple(filter(None, map(str.strip, re.split("[;\n]", options))))
        mistakes = []
        if use and fold(use) not in _USES:
            mistakes.append(
                (use_place, f'"{shorten(use)}" is not a use.', f"Choose one of: {', '.join(Use)}.")
            )
        if number is None or not 0 <= number <= MOST_WEIGHT:
            remedy = f"Enter a number from 0 to {MOST_WEIGHT}, or leave it blank for 1."
            mistakes.append((weight_place, f'"{shorten(weight)}" is not a weight.', remedy))
        if options and (len(order) < 2 or len(set(map(spelling, order))) < len(order)):
            remedy = 'List two or more, each once, from the least to the most, with ";" between them.'
            mistakes.append((options_place, f'"{shorten(options)}" is not a list of options.', remedy))
        findings += [mistake(*parts) for parts in mistakes]
        if not mistakes and number is not None:
            overrides[column.index] = Override(_USES.get(fold(use)), number, order, use_place, options_place)
    return overrides, findings
