"""Write CSV files, without overwriting any that formbot did not write."""

import csv
import hashlib
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from formbot import folder
from formbot.errors import FormbotError

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csvs(tables: Mapping[Path, Sequence[Sequence[str]]], encoding: str, *, dry_run: bool) -> None:
    contents = {path: _as_csv(rows).encode(encoding) for path, rows in tables.items()}
    try:
        for path, data in contents.items():
            ours = (_digest(data), (folder.recall(path.parent, "published") or {}).get(path.name))
            if path.exists() and _digest(path.read_bytes()) not in ours:
                raise FormbotError(
                    f"{path} is not as formbot wrote it, and formbot never overwrites another's work.",
                    "Name a new file, or delete that one.",
                )
        if dry_run:
            return
        for path, data in contents.items():
            draft = path.with_name(f".{path.name}.draft")
            draft.write_bytes(data)
            draft.replace(path)
            published = folder.recall(path.parent, "published") or {}
            folder.note(path.parent, "published", published | {path.name: _digest(data)})
    except OSError as error:
        raise FormbotError(f"{path} could not be written: {error.strerror}.", "Name another file.") from error


def _as_csv(rows: Sequence[Sequence[str]]) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = io.StringIO()
    csv.writer(text).writerows([f"'{c}" if c.startswith(FORMULA_STARTS) else c for c in row] for row in rows)
    return text.getvalue()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
