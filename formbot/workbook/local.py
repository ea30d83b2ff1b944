"""A local source, which is never modified, and the companion .xlsx that takes formbot's tabs."""

import hashlib
import io
import os
import re
import shutil
import zipfile
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from filelock import FileLock, Timeout
from openpyxl import Workbook
from openpyxl.utils import coordinate_to_tuple
from openpyxl.workbook.defined_name import DefinedName
from tzlocal import get_localzone_name

from formbot.model.errors import FormbotError, StaleError, TryLaterError
from formbot.workbook.base import Owner, Owners, Sharing, Snapshot, Tab, free_title, is_students_copy
from formbot.workbook.files import open_xlsx, read_file, sheet_rows
from formbot.workbook.page import Page
from formbot.workbook.xlsx import draw

# A name local to a sheet follows it through a rename, in Excel and LibreOffice alike.
MARK = "formbot_tab"
FORMULA_CELL = re.compile(r'<c r="(\w+)"([^>]*)>(<f[^<]*</f>)<v ?(?:/>|></v>)')


def companion_path(source: Path, kind: str = "teams") -> Path:
    stem = re.sub(r"(?i)\.csv$", "", source.stem)  # name.csv.zip
    return source.with_name(f"{stem}-{kind}.xlsx")


class LocalWorkbook:
    def __init__(self, source: Path | None, out: Path) -> None:
        if out.suffix.lower() != ".xlsx":
            raise FormbotError(f"formbot writes workbooks, and {out} is not one.", "End its name in .xlsx.")
        if source and source.exists() and out.exists() and out.samefile(source):
            raise FormbotError(f"{out} is the source, which formbot never changes.", "Name a new file.")
        if not out.parent.is_dir():
            missing = out.parent if source is None or source.exists() else source
            raise FormbotError(f"There is no {missing}.", "Check the name and the folder.")
        self.source, self.out = source, out

    @property
    def link(self) -> str:
        return str(self.out)

    def sharing(self) -> Sharing:
        return Sharing()

    def read(self, owners: Owners) -> Snapshot:
        sources = read_file(self.source) if self.source else ()
        revision = self._revision()
        tabs: tuple[Tab, ...] = ()
        if revision:
            book = open_xlsx(self.out, read_only=True, data_only=True)
            roles = {sheet.title: role for role, sheet in _marked(book).items()}
            if not roles:
                raise FormbotError(
                    f"{self.out} was not made by formbot, which never overwrites another's file.",
                    "Name a new file to write to.",
                )
            if self.source and is_students_copy(roles.values()):
                raise FormbotError(
                    f"{self.out} is the copy for students, who must not see formbot's other tabs.",
                    "Name another file to write to.",
                )
            tabs = tuple(self._tab(sheet, roles.get(sheet.title), owners) for sheet in book.worksheets)
        return Snapshot(
            (self.source or self.out).name, tabs, sources, get_localzone_name() or "UTC", revision, owners
        )

    def write(self, seen: Snapshot, pages: Sequence[Page]) -> None:
        self._check_unchanged(seen)
        data = self._render(seen, pages)
        target = self.out.resolve()
        draft = target.with_name(f".{target.name}.draft")
        try:
            with FileLock(target.with_name(f".{target.name}.lock"), timeout=30):
                with draft.open("wb") as file:
                    if seen.revision:
                        shutil.copymode(target, draft)
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                try:
                    self._check_unchanged(seen)
                    draft.replace(target)
                except PermissionError as error:  # how Windows refuses a file that Excel has open
                    raise TryLaterError(f"{self.out} is open in another program.", "Close it.") from error
                finally:
                    draft.unlink(missing_ok=True)
        except Timeout as error:
            raise TryLaterError(f"Another run is writing {self.out}.", "Try again.") from error
        except OSError as error:
            raise FormbotError(
                f"{self.out} could not be written: {error.strerror}.", "Name a file in another folder."
            ) from error

    def _tab(self, sheet: Any, role: str | None, owners: Owners) -> Tab:
        width = sheet.max_column or 0
        rows = sheet_rows(sheet) if owners.is_read(role) else []
        # A formula has no result until a spreadsheet program has saved it, yet its row is not empty.
        if role and owners[role] is Owner.BOTH and b"</f>" in sheet._get_source().read():
            typed = sheet_rows(open_xlsx(self.out, read_only=True, data_only=False)[sheet.title])
            rows = [
                [result or "=" * bool(formula) for result, formula in zip_longest(row, cells, fillvalue="")]
                for row, cells in zip_longest(rows, typed, fillvalue=list[str]())
            ]
        return Tab(sheet.title, rows, role, width=width)

    def _revision(self) -> str:
        try:
            with self.out.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise FormbotError(
                f"{self.out} cannot be read: {error.strerror}.", "Close it elsewhere, or name another file."
            ) from error

    def _check_unchanged(self, seen: Snapshot) -> None:
        if self._revision() != seen.revision:
            raise StaleError(f"{self.out} kept changing while formbot worked.", "Try again.")

    def _render(self, seen: Snapshot, pages: Sequence[Page]) -> bytes:
        book: Any = open_xlsx(self.out, read_only=False, data_only=False) if seen.revision else Workbook()
        if not seen.revision:
            book.remove(book.active)
        sheets = _marked(book)
        for page in pages:
            sheet = sheets.get(page.role) or book.create_sheet(free_title(page.role, book.sheetnames))
            mark = f"{page.role}|{sheet.title}".replace('"', '""')
            sheet.defined_names[MARK] = DefinedName(MARK, attr_text=f'"{mark}"')
            draw(sheet, page, is_edited=seen.owners[page.role].is_edited)
        saved = io.BytesIO()
        book.save(saved)
        redrawn = {page.role for page in pages}
        read_again = {
            book[tab.title].path.lstrip("/"): tab
            for tab in seen.tabs
            if seen.owners.is_edited(tab.role, tab.title) and tab.role not in redrawn
        }
        return _with_formula_results(saved, read_again)


def _marked(book: Any) -> dict[str, Any]:
    """formbot's sheets by role. A duplicate carries the mark too, but under another title."""
    sheets: dict[str, Any] = {}
    for sheet in book.worksheets:
        if MARK in sheet.defined_names:
            role, _, title = sheet.defined_names[MARK].attr_text[1:-1].replace('""', '"').partition("|")
            if role not in sheets or title == sheet.title:
                sheets[role] = sheet
    return sheets


def _with_formula_results(saved: io.BytesIO, tabs: dict[str, Tab]) -> bytes:
    """Put back the results that openpyxl drops, or a roster of formulas would next read as blank."""

    def restored(xml: str, tab: Tab) -> str:
        def cell(match: re.Match[str]) -> str:
            row, column = coordinate_to_tuple(match[1])
            text = "".join(cells[column - 1] for cells in tab.rows[row - 1 : row] if len(cells) >= column)
            return f'<c r="{match[1]}"{match[2]} t="str">{match[3]}<v>{escape(text)}</v>'

        return FORMULA_CELL.sub(cell, xml)

    with zipfile.ZipFile(saved) as archive:
        parts = {path: archive.read(path).decode() for path in tabs}
        changed = {path: restored(xml, tabs[path]) for path, xml in parts.items() if "</f>" in xml}
        if not changed:
            return saved.getvalue()
        patched = io.BytesIO()
        with zipfile.ZipFile(patched, "w", zipfile.ZIP_DEFLATED) as new:
            for path in archive.namelist():
                new.writestr(path, changed.get(path) or archive.read(path))
    return patched.getvalue()
