"""The Checks tab."""

from collections.abc import Sequence

from formbot.model.errors import Finding, Severity, in_order
from formbot.model.limits import MAX_CELL
from formbot.tabs.kind import TabKind
from formbot.tabs.layout import BAD, BAND, GOOD, HEADER, WARN, WRAPPED, filled, fit_heights
from formbot.workbook.base import Owner
from formbot.workbook.page import Cell, Page

LEVELS = {Severity.FIX: ("Fix", BAD), Severity.CHECK: ("Check", WARN), Severity.NOTE: ("Note", BAND)}
MOST_FINDINGS = 500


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
        rest = (
            f"{len(findings) - MOST_FINDINGS:,} more, none more serious than these. Settle these to see them."
        )
        page.rows.append([Cell(), Cell(), Cell(rest, WRAPPED)])
    if not findings:
        page.rows.append([Cell("Fine", filled(WRAPPED, GOOD)), Cell(), Cell("Nothing needs a look.")])
    return fit_heights(page)


TAB = TabKind("Checks", Owner.FORMBOT, lambda results: checks_page(in_order(results.findings)))
