"""Find the instructor's Rules, Roster and Projects, and fill them from files."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from formbot.model.errors import Finding, FormbotError, Severity, mistake
from formbot.model.limits import MAX_CELL
from formbot.tabs import rules
from formbot.tabs.checks import input_page
from formbot.text.table import read_table
from formbot.workbook.base import HISTORY, Snapshot, Tab
from formbot.workbook.files import cell_text
from formbot.workbook.page import Cell, Kept, Page

INPUT_ROLES = ("Rules", "Roster", "Projects")
ROLES = (  # in the order of the tabs
    *("Teams", "Summary", "Allocation", "Checks", "Metrics", "Alternatives", "Insights"),
    *("Settings", "Questions", *INPUT_ROLES, HISTORY),
)
TEMPLATE = "Projects template"


@dataclass(frozen=True)
class InputTabs:
    rules: list[Tab]
    roster: Tab | None
    projects: Tab | None  # None also while it is formbot's own list, which follows the form
    imports: dict[str, str]
    pages: list[Page] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def content(tab: Tab | None) -> str:
    """A digest of what a tab says, without its padding."""
    rows = ("\t".join(map(str.strip, row)).rstrip("\t") for row in (tab.rows if tab else ()))
    return digest(list(filter(None, rows)))


def after_writing(snapshot: Snapshot, pages: list[Page]) -> Snapshot:
    """The workbook as it will next be read."""
    tabs = list(snapshot.tabs)
    for page in pages:
        old = snapshot.marked(page.role) or Tab(page.role, [], page.role)
        new = replace(old, rows=[[_text(cell, old) for cell in row] for row in page.rows])
        tabs = [*(tab for tab in tabs if tab is not old), new]
    return replace(snapshot, tabs=tuple(tabs))


def _text(cell: Cell | Kept, old: Tab) -> str:
    if isinstance(cell, Kept):
        row = old.rows[cell.row]
        return row[cell.column] if cell.column < len(row) else ""
    return cell_text(cell.value)


def input_tabs(
    snapshot: Snapshot, responses: Tab, files: Mapping[str, Tab], imports: Mapping[str, str]
) -> InputTabs:
    imports, pages, findings = dict(imports), [], []
    everyone = {id(tab): tab for tab in (*snapshot.tabs, *snapshot.sources) if tab is not responses}.values()
    found: dict[str, list[Tab]] = {}
    for role in INPUT_ROLES:
        theirs = [tab for tab in everyone if tab.role is None and tab.title.strip().title() == role]
        theirs = [tab for tab in theirs if role != "Rules" or rules.holds_rules(tab)]
        ours = snapshot.marked(role)
        if role == "Rules" and not (theirs or content(ours) != content(None) or role in files):
            pages.append(input_page(role, [rules.COLUMNS]))
        tabs = [tab for tab in (*theirs, ours) if tab and _has_rows(tab, role)]
        tabs = [tab for tab in tabs if not (tab is ours and content(tab) == imports.get(TEMPLATE))]
        if role in files:
            new = _as_imported(files[role], role, ours)
            edited = [
                tab for tab in tabs if content(tab) not in (content(new), tab is ours and imports.get(role))
            ]
            if edited and content(new) == imports.get(role):
                problem = f"{files[role].title} is unchanged, and the tab has been edited since its import."
                findings.append(Finding(edited[0].title, problem, "", "Used the tab.", Severity.NOTE))
            elif edited:
                raise FormbotError(
                    f"{files[role].title} would replace rows in this tab that were typed or edited by hand.",
                    f"Make the change in the tab and leave out --{role.lower()}, or delete the tab.",
                    edited[0].title,
                )
            elif content(new) not in map(content, tabs):
                pages.append(input_page(role, new.rows, ours.width if ours else 0))
                tabs, imports[role] = [new], content(new)
        if len(tabs) > 1 and role != "Rules":
            raise FormbotError(f"There are two {role} tabs with rows in them.", "Delete or rename one.", role)
        found[role] = tabs
    roster, projects = (next(iter(found[role]), None) for role in ("Roster", "Projects"))
    return InputTabs(found["Rules"], roster, projects, imports, pages, findings)


def _has_rows(tab: Tab, role: str) -> bool:
    rows = [row for row in tab.rows if "".join(row).strip()]
    return len(rows) > 1 or (bool(rows) and role == "Rules" and not rules.holds_rules(tab))


def _as_imported(file: Tab, role: str, ours: Tab | None) -> Tab:
    table = read_table(file, expect=rules.COLUMNS if role == "Rules" else ())
    if not table.header:
        raise FormbotError(f"{file.title} is empty.", f"Check the file given to --{role.lower()}.")
    rows = [row for row in file.rows if "".join(row).strip()]
    if long := [n for n, row in enumerate(file.rows) if any(len(cell) > MAX_CELL for cell in row)]:
        raise FormbotError(
            [mistake(file.place(long[0], 0), "A cell in this row is too long.", "Look for a stray quote.")]
        )
    return Tab(ours.title if ours else role, rows, role)
