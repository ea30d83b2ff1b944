"""Cells as people type them: tables, numbers, dates, lists and words."""
