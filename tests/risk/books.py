"""Made-up classes, written as each export writes them."""

import csv
from dataclasses import dataclass

import numpy as np

from formbot.risk.gradebook import read_gradebook
from formbot.workbook.base import Tab

OUT_OF = {"Quiz 1": 10, "Homework 1": 20, "Midterm": 50, "Final Exam": 100}
EARLY = ["Quiz 1", "Homework 1", "Midterm"]


@dataclass
class Class:
    ids: list
    marks: dict  # NaN where the student did not sit
    total: np.ndarray  # out of 100
    failed: np.ndarray  # known to the test even for this year
    year: int

    def names(self):
        return [(f"Given{id}", f"Family{id}") for id in self.ids]


def make_class(seed, size=120, finished=True):
    rng = np.random.default_rng(seed)
    ability = rng.normal(size=size)
    marks = {}
    for title, most in OUT_OF.items():
        marks[title] = (np.clip(0.64 + 0.15 * ability + rng.normal(0, 0.13, size), 0, 1) * most).round()
        marks[title][rng.random(size) < 0.2 / (1 + np.exp(2 * ability + 2))] = np.nan
    earned = sum(np.nan_to_num(column) for column in marks.values()) / 1.8
    if not finished:
        marks["Final Exam"] = np.full(size, np.nan)
    total = (sum(np.nan_to_num(column) for column in marks.values()) / 1.8).round(2)
    ids = [f"S{seed:02}{row:04}" for row in range(size)]
    return Class(ids, marks, total, earned.round(2) < 55, 2025 if finished else 2026)


def cell(mark, blank="", pattern="{:.2f}"):
    return blank if np.isnan(mark) else pattern.format(mark)


def canvas(group):
    titles = [f"{title} ({group.year * 100 + n})" for n, title in enumerate(group.marks)]
    totals = ["Unit 1 Current Score", "Current Score", "Unposted Final Score", "Final Score"]
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles, *totals],
        [""] * 5 + ["Manual Posting"] * len(titles) + [""] * 4,
        [
            "    Points Possible",
            "",
            "",
            "",
            "",
            *(f"{OUT_OF[t]:.2f}" for t in group.marks),
            *["(read only)"] * 4,
        ],
    ]
    for row, (first, last) in enumerate(group.names()):
        who = [f"{last}, {first}", str(group.year * 7 + row * 13), group.ids[row], f"u{row}", f"L{row % 3}"]
        rows.append(
            [*who, *(cell(marks[row]) for marks in group.marks.values()), *[cell(group.total[row])] * 4]
        )
    return [*rows, ["Student, Test", "99999", "", "5f1c0b", "L0", *[""] * len(titles), *["0.00"] * 4]]


def moodle(group):
    titles = [f"{'Quiz' if 'Quiz' in title else 'Assignment'}: {title}" for title in group.marks]
    shown = [f"{title} ({form})" for title in titles for form in ("Real", "Percentage")]
    totals = ["Unit 1 total (Real)", "Course total (Real)", "Last downloaded from this course"]
    rows = [["First name", "Last name", "ID number", "Institution", "Email address", *shown, *totals]]
    for row, (first, last) in enumerate(group.names()):
        marks = [
            text
            for title, column in group.marks.items()
            for text in (cell(column[row], "-"), cell(column[row] * 100 / OUT_OF[title], "-", "{:.2f} %"))
        ]
        who = [first, last, group.ids[row], "", f"{first}@example.edu"]
        rows.append([*who, *marks, *[cell(group.total[row])] * 2, f"17{group.year}0000"])
    return rows


def gradescope(group):
    extras = ("", " - Max Points", " - Submission Time", " - Lateness (H:M:S)")
    titles = [title + extra for title in group.marks for extra in extras]
    rows = [["First Name", "Last Name", "SID", "Email", *titles, "Total Lateness (H:M:S)", "Final Score"]]
    for row, (first, last) in enumerate(group.names()):
        cells = []
        for title, column in group.marks.items():
            sent = not np.isnan(column[row])
            late = f"{row}:30:00" if sent and row % 7 == 0 else "00:00:00"
            when = f"{group.year}-09-06 17:{row % 60:02}:14 -0700" if sent else ""
            cells += [cell(column[row], pattern="{:.1f}"), f"{OUT_OF[title]:.1f}", when, late]
        rows.append(
            [first, last, group.ids[row], f"{first}@example.edu", *cells, "01:00:00", cell(group.total[row])]
        )
    return rows


def typed(group, **extra):
    """As an instructor would keep it, with any further columns."""
    result = np.where(group.failed, "Fail", "Pass") if group.year == 2025 else [""] * len(group.ids)
    columns = {"Name": [" ".join(name) for name in group.names()], "ID": group.ids, **group.marks}
    columns |= {**extra, "Result": extra.get("Result", result)}
    texts = [[v if isinstance(v, str) else cell(v, pattern="{:g}") for v in c] for c in columns.values()]
    return [list(columns), *([str(text) for text in row] for row in zip(*texts, strict=True))]


def book(rows, title="Grades"):
    return read_gradebook(Tab(title, rows))


def save(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return str(path)
