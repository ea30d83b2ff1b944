"""A legacy code page can only be guessed, and a wrong guess gives names the wrong accents."""

import re
from collections.abc import Iterable, Iterator, Sequence

from formbot.model.classroom import Student
from formbot.model.errors import Finding
from formbot.model.words import listed
from formbot.workbook.base import Tab

_WORD = re.compile(r"[^\s,;]+")


def code_page_findings(files: Iterable[Tab], students: Sequence[Student]) -> Iterator[Finding]:
    for file in (file for file in files if file.code_page):
        text = " ".join(cell for row in file.rows for cell in row if not cell.isascii())
        guessed = {word for word in _WORD.findall(text) if not word.isascii()}
        if names := [s.name for s in students if not guessed.isdisjoint(_WORD.findall(s.name))]:
            yield Finding(
                file.title,
                f"The file does not say how it is encoded, so check the spelling of {listed(names)}.",
                'If a name is wrong, save the file as .xlsx or as "CSV UTF-8", or correct it in Teams.',
                f"Read it as {file.code_page}.",
            )
