"""The Rules tab."""

import re
from dataclasses import dataclass
from typing import Literal

from formbot.errors import Finding, mistake
from formbot.intake.table import fold, read_table
from formbot.workbook.base import Tab

KINDS = ("together", "apart", "pin", "exclude", "same person")
COLUMNS = ("Rule", "Students", "Value", "Note")


@dataclass(frozen=True)
class RuleRow:
    """A rule as typed, before its names are matched to students."""

    kind: str
    names: tuple[str, ...]
    value: str
    place: str


@dataclass(frozen=True)
class Rule:
    """`apart` parts every two of its students. A `pin` names a team or a project, never both."""

    kind: Literal["together", "apart", "pin"]
    students: tuple[int, ...]
    place: str = ""
    team: str = ""
    project: str = ""


def holds_rules(tab: Tab) -> bool:
    """False for a tab that only shares the title, such as the rules of the course."""
    table = read_table(tab, expect=COLUMNS)
    return table.find("Rule") is not None and table.find("Students", "Student") is not None


def read_rules(tab: Tab) -> tuple[list[RuleRow], list[Finding]]:
    """The rows that make sense, and the mistakes in the others."""
    table = read_table(tab, expect=COLUMNS)
    kind_at, names_at, value_at = table.find("Rule"), table.find("Students", "Student"), table.find("Value")
    if kind_at is None or names_at is None:
        header = f"Start it with the header {', '.join(COLUMNS)}."
        return [], [mistake(tab.title, "The rules have no header.", header)] if table.header else []
    rows, mistakes = [], []
    for index, cells in enumerate(table.rows):
        if not cells[kind_at] and not cells[names_at]:
            continue
        kind = fold(cells[kind_at]).removeprefix("keep ")
        names = tuple(filter(None, map(str.strip, re.split(r"[;\n]", cells[names_at]))))
        value, place = "" if value_at is None else cells[value_at], table.place(index, names_at)
        if kind not in KINDS:
            problem = f'"{cells[kind_at]}" is not a rule.' if kind else "This row has no rule."
            mistakes.append(mistake(table.place(index, kind_at), problem, f"Choose: {', '.join(KINDS)}."))
        elif len(names) < (1 if kind in ("pin", "exclude") else 2):
            problem = f'"{cells[names_at]}" is too few students for the rule "{kind}".'
            mistakes.append(mistake(place, problem, "List the students with a semicolon between them."))
        elif kind == "pin" and not value:
            mistakes.append(mistake(place, "This pin has no Value.", "Name the team or project there."))
        else:
            rows.append(RuleRow(kind, names, value, place))
    return rows, mistakes
