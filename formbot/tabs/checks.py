"""The Checks tab, and the tabs that are filled from a file."""

from collections.abc import Sequence

from formbot.model.errors import Finding, Severity
from formbot.model.limits import MAX_CELL
from formbot.tabs import rules
from formbot.tabs.layout import BAD, BAND, GOOD, HEADER, WARN, WRAPPED, filled, fit_heights, width_for
from formbot.workbook.page import Cell, Dropdown, Page, Strip, Style

LEVELS = {Severity.FIX: ("Fix", BAD), Severity.CHECK: ("Check", WARN), Severity.NOTE: ("Note", BAND)}
MOST_FINDINGS = 500
TEXT = Style(number="@")
SPARE_RULES = 200


def checks_page(findings: Sequence[Finding]) -> Page:
    page = Page("Checks", widths=[65, 170, 400, 240, 280], frozen_rows=1)
    page.rows.append(
        [Cell(t, HEADER) for t in ("Level", "Cell", "Problem", "What formbot did", "What to do")]
    )
    for finding in findings[:MOST_FINDINGS]:
        level, fill = LEVELS[finding.severity]
        texts = (finding.place, finding.problem, finding.done, finding.remedy)
        page.rows.append([Cell(level, filled(WRAPPED, fill)), *(Cell(t[:MAX_CELL], WRAPPED) for t in texts)])
    if len(findings) > MOST_FINDINGS:
        rest = f"{len(findings) - MOST_FINDINGS:,} more, none more serious than these. --json lists them all."
        page.rows.append([Cell(), Cell(), Cell(rest, WRAPPED)])
    if not findings:
        page.rows.append([Cell("Fine", filled(WRAPPED, GOOD)), Cell(), Cell("Nothing needs a look.")])
    return fit_heights(page)


def input_page(role: str, rows: Sequence[Sequence[str]], old_width: int = 0) -> Page:
    """A Rules, Roster or Projects tab, as text. It covers `old_width` columns, to leave nothing behind."""
    width = max(old_width, *map(len, rows))
    padded = [[*row, *[""] * (width - len(row))] for row in rows]
    page = Page(role, widths=[width_for(column) for column in zip(*padded, strict=True)], frozen_rows=1)
    page.rows = [
        [Cell(text or None, HEADER if text and not line else TEXT) for text in row]
        for line, row in enumerate(padded)
    ]
    if tuple(rows[0]) == rules.COLUMNS:
        page.widths[:4] = [120, 420, 160, 320]
        page.dropdowns = [Dropdown(Strip(0, range(1, len(rows) + SPARE_RULES)), rules.KINDS)]
    return page
