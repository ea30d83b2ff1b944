"""A class that a test can run and edit as an instructor would, in Google or in a local file."""

import csv
import json
from collections import defaultdict
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from openpyxl import load_workbook
from typer.testing import CliRunner

from formbot.cli import app
from formbot.workbook.files import cell_text

NAME = 2  # the column of the simulated survey that holds names


def formbot(*arguments, code=0):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert code in (None, result.exit_code), result.output
    return result


def write_csv(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@lru_cache(4)
def _values(workbook, title):
    sheet = load_workbook(BytesIO(workbook), read_only=True)[title]
    return [[cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True)]


class Course:
    def do(self, command, *options):
        return json.loads(formbot(command, self.source, "--json", *options).stdout)

    def refused(self, command, *options, code=3):
        """The message of a command that must change nothing."""
        before = self.mark()
        message = formbot(command, self.source, *options, code=code).stderr
        assert self.mark() == before
        return message

    def records(self, title="Teams"):
        header, *rows = self.values(title)
        return [dict(zip(header, row + [""] * len(header), strict=False)) for row in rows if any(row)]

    def text(self, title):
        return "\n".join(" | ".join(row) for row in self.values(title))

    def team_of(self):
        return {row["Name"]: row["Team"] for row in self.records() if row["Team"]}

    def teams(self):
        teams = defaultdict(list)
        for name, team in self.team_of().items():
            teams[team].append(name)
        return dict(teams)

    def pinned(self):
        return {row["Name"] for row in self.records() if row["Pinned"] == "TRUE"}

    def line(self, text, title="Teams"):
        return next(line for line, row in enumerate(self.values(title)) if text in row)

    def edit(self, who, column, value, title="Teams"):
        """Type in the row that holds `who`, under the header `column`."""
        rows = self.values(title)
        header = next(row for row in rows if column in row)
        self.set(title, self.line(who, title), header.index(column), value)

    def add_column(self, header, title="Teams"):
        self.set(title, 0, len([cell for cell in self.values(title)[0] if cell]), header)

    def choose(self, setting, value):
        self.edit(setting, "Value", value, "Settings")

    def setting(self, name):
        return next(row["Value"] for row in self.records("Settings") if row["Setting"] == name)

    def rule(self, kind, *names, value=""):
        self.append("Rules", [kind, "; ".join(names), value])

    def add(self, *rows):
        self.answer([*self.rows, *rows])

    def drop(self, *names):
        self.answer([row for row in self.rows if row[NAME] not in names])


class LocalCourse(Course):
    source, out = "class.csv", Path("class-teams.xlsx")

    def __init__(self, rows):
        self.answer(rows)

    def answer(self, rows):
        self.rows = rows
        write_csv(self.source, rows)

    def mark(self):
        return self.out.exists() and self.out.read_bytes()

    @contextmanager
    def opened(self):
        book = load_workbook(self.out)
        yield book
        book.save(self.out)

    def titles(self):
        return load_workbook(self.out, read_only=True).sheetnames

    def values(self, title):
        return _values(self.mark(), title)

    def formula(self, row, column):
        return self.values("Teams")[row][column]

    def set(self, title, row, column, value):
        with self.opened() as book:
            book[title].cell(row + 1, column + 1).value = value

    def append(self, title, row):
        with self.opened() as book:
            book[title].append(row)

    def add_tab(self, title, rows):
        with self.opened() as book:
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)

    def delete_tab(self, title):
        with self.opened() as book:
            del book[title]

    def rename_tab(self, title, new):
        with self.opened() as book:
            book[title].title = new

    def delete_row(self, title, row):
        with self.opened() as book:
            book[title].delete_rows(row + 1)

    def delete_column(self, title, column):
        with self.opened() as book:
            book[title].delete_cols(column + 1)

    def insert_column(self, title, cells):
        """As the first column."""
        with self.opened() as book:
            book[title].insert_cols(1)
            for row, text in enumerate(cells, 1):
                book[title].cell(row, 1).value = text

    def sort(self, column, reverse=False):
        with self.opened() as book:
            rows = list(book["Teams"].iter_rows(min_row=2))
            values = [[cell.value for cell in row] for row in rows]
            values.sort(key=lambda row: row[column] or "", reverse=reverse)
            for cells, row in zip(rows, values, strict=True):
                for cell, value in zip(cells, row, strict=True):
                    cell.value = value


class GoogleCourse(Course):
    def __init__(self, google, rows):
        self.google, self.rows, self.book = google, rows, google.create(rows)
        self.source = self.book.url

    def answer(self, rows):
        tab = self.book.tabs[0]
        tab.layers["userEnteredValue"].clear()
        tab.append(*rows)
        self.rows = rows

    def mark(self):
        return len(self.google.writes)

    def titles(self):
        return self.book.titles

    def values(self, title):
        return self.book[title].values()

    def formula(self, row, column):
        return self.book["Teams"].cell((row, column))["userEnteredValue"]["formulaValue"]

    def set(self, title, row, column, value):
        self.book[title].set((row, column), "" if value is None else value)

    def append(self, title, row):
        self.book[title].append(row)

    def add_tab(self, title, rows):
        self.book.add_tab(title, rows)

    def delete_tab(self, title):
        self.book[title].delete()

    def rename_tab(self, title, new):
        self.book[title].rename(new)

    def delete_row(self, title, row):
        self.book[title].delete_row(row)

    def delete_column(self, title, column):
        self.book[title].delete_column(column)

    def sort(self, column, reverse=False):
        self.book["Teams"].sort(column, reverse)
