"""Questions that an export spreads over several columns, put as Google Forms would have put them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from formbot.layouts.layout import Field
from formbot.model.words import fold
from formbot.text import vocabulary

MOST_LEVELS = 12  # a column with more different answers than this was typed into
_IDENTITY = vocabulary.NAME | vocabulary.FIRST_NAME | vocabulary.LAST_NAME | vocabulary.EMAIL | vocabulary.ID
_WORDS = vocabulary.table("exports")


@dataclass(frozen=True)
class Part:
    """One column of a question. Its field's title is the question, and `row` says which part it is."""

    field: Field
    row: str = ""


def joined(parts: Sequence[Part]) -> list[Field]:
    return [
        each for _, question in groupby(parts, key=lambda p: p.field.title) for each in _fields([*question])
    ]


def _fields(parts: list[Part]) -> Iterator[Field]:
    boxes: dict[str, list[Part]] = defaultdict(list)
    ticked = [part for part in parts if _is_box(part)]
    # In a grid of numbers, a row that few answered can hold nothing but ones.
    is_ticked = any(any(part.field.cells) for part in ticked) and all(
        part in ticked or not part.row or _WORDS["other_option"].within(part.row) for part in parts
    )
    for part in parts:
        if is_ticked and part in ticked:
            # A grid of boxes has a column for each row and option: "Monday - Morning".
            row, _, option = part.row.partition(" - ")
            is_grid = option and part.row not in part.field.cells and not row[-1:].isdigit()
            boxes[row if is_grid else ""].append(replace(part, row=option) if is_grid else part)
        else:
            yield replace(part.field, title=_title(part))
    for row, options in boxes.items():
        yield _ticks(row, options)


def _is_box(part: Part) -> bool:
    """Whether the column is one option of a checkbox question: it holds the option, or 1, or nothing."""
    return bool(part.row) and set(part.field.cells) <= {"", "0", "1", part.row, part.row.partition(" - ")[2]}


def _ticks(row: str, options: list[Part]) -> Field:
    first = options[0].field
    chosen = [[p for p in options if p.field.cells[n] not in ("", "0")] for n in range(len(first.cells))]
    return Field(
        f"{first.title} [{row}]" if row else first.title,
        [", ".join(part.row for part in parts) for parts in chosen],
        first.source,
        [(parts or options)[0].field.source for parts in chosen],
    )


def _title(part: Part) -> str:
    question, answers = part.field.title, set(part.field.cells) - {""}
    if not part.row or not question or fold(part.row) == fold(question):
        return question or part.row
    is_typed = len(answers) > min(MOST_LEVELS, 0.8 * sum(map(bool, part.field.cells)))
    if vocabulary.OTHERS.within(question) and _is_text(answers):
        return f"{question} ({part.row})"
    if _IDENTITY.within(part.row) and len(part.row.split()) <= 4 and (is_typed or len(answers) < 2):
        return part.row  # a box of "Your details"
    return (
        f"{question} ({part.row})" if _WORDS["other_option"].equals(part.row) else f"{question} [{part.row}]"
    )


def _is_text(answers: set[str]) -> bool:
    """Names, emails or ids, and not the levels of a scale."""
    return len(answers) > 7 or any("@" in answer or re.search(r"\d{4}", answer) for answer in answers)
