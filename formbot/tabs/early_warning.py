"""The Early warning tab."""

from formbot.tabs.kind import TabKind
from formbot.workbook.base import Owner

TAB = TabKind("Early warning", Owner.BOTH)
