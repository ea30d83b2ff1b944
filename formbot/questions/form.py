"""A form's questions, each with the use that formbot detected or the instructor chose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from formbot.model.classroom import Use
from formbot.model.errors import Finding, Severity, mistake
from formbot.model.words import counted, fold, listed
from formbot.questions.detect import detect
from formbot.questions.detect_traits import SENSITIVE
from formbot.questions.scales import Scale, ordered_scale, read_scales
from formbot.questions.times import Week
from formbot.text import vocabulary
from formbot.text.columns import Column, Guess, read_columns, shorten
from formbot.text.table import Table


@dataclass(frozen=True)
class Override:
    """What the instructor chose for one question, in the Questions tab."""

    title: str = ""
    place: str = ""
    use: Use | None = None
    weight: float = 1.0
    options: tuple[str, ...] = ()
    options_place: str = ""
    mistakes: tuple[Finding, ...] = ()
    answers: tuple[str, ...] = ()  # the only ones that count
    answers_place: str = ""


@dataclass(frozen=True)
class Item:
    """One question, with all that is known of it before the students are."""

    column: Column
    guess: Guess
    override: Override
    use: Use
    scale: Scale | None

    @property
    def is_gpa(self) -> bool:
        return Use.GPA in (self.guess.use, self.override.use)


@dataclass(frozen=True)
class Form:
    items: list[Item]
    week: Week
    findings: list[Finding]
    mistakes: list[Finding]  # the instructor's, which stop the run

    def using(self, *uses: Use) -> list[Item]:
        return [item for item in self.items if item.use in uses and item.override.weight > 0]


def read_form(table: Table, chosen: Sequence[Override], projects: Sequence[str], *, gpa: bool) -> Form:
    columns = read_columns(table)
    others = [column for column in columns if not vocabulary.GPA.within(column.header)]
    week = Week(text[:300] for c in others for text in (c.row or c.header, *islice(c.answers, 12)))
    scales = read_scales(columns)
    guesses = detect(columns, scales, week, projects)
    overrides, notes = _by_column(chosen, columns)
    items = []
    for column in columns:
        guess, override = guesses[column.index], overrides.get(column.index, Override())
        scale = ordered_scale(column, override.options) if override.options else scales.get(column.index)
        use = override.use or guess.use
        if not gpa and Use.GPA in (guess.use, use):
            use = Use.IGNORE
        items.append(Item(column, guess, override, use, scale))
    mistakes = [note for note in notes if note.severity is Severity.FIX] + list(_misfits(items))
    findings = [
        note
        for note in notes
        if note.severity is not Severity.FIX and (gpa or not vocabulary.GPA.within(note.problem))
    ]
    return Form(items, week, findings + list(_doubts(items)), mistakes)


def _by_column(
    chosen: Sequence[Override], columns: Sequence[Column]
) -> tuple[dict[int, Override], list[Finding]]:
    by_title = {fold(c.title): c for c in reversed(columns)} | {c.title: c for c in columns}
    overrides, findings = {}, list[Finding]()
    for override in chosen:
        if (column := by_title.get(override.title) or by_title.get(fold(override.title))) is None:
            problem = f'The form has no question "{shorten(override.title)}".'
            remedy = "If it was reworded, make the same choices in its new row."
            findings.append(Finding(override.place, problem, remedy, "Skipped this row."))
        elif override.mistakes:
            findings += override.mistakes
        else:
            overrides[column.index] = override
    return overrides, findings


def _misfits(items: Sequence[Item]) -> Iterator[Finding]:
    for item in items:
        column, override = item.column, item.override
        if item.use is Use.IGNORE or not column.answers:
            continue
        if override.options and item.scale and not item.scale.positions:
            yield mistake(
                override.options_place,
                f'None of these options is an answer to "{column.label}".',
                f"List its answers, such as: {listed([shorten(answer) for answer in column.answers], 5)}.",
            )


def _doubts(items: Sequence[Item]) -> Iterator[Finding]:
    """One line for all the questions that were left unused for one reason."""
    groups: dict[Guess, list[Column]] = {}
    for item in items:
        if item.override.use is None and (
            item.guess.doubt or (item.guess is SENSITIVE and item.column.answers)
        ):
            groups.setdefault(item.guess, []).append(item.column)
    for guess, columns in groups.items():
        titles = listed([f'"{shorten(stem)}"' for stem in dict.fromkeys(column.stem for column in columns)])
        if guess is SENSITIVE:
            remedy = f'To leave nobody alone of their kind, choose "{Use.DONT_ISOLATE}" in Questions.'
            yield Finding(
                columns[0].place, f"Personal questions: {titles}.", remedy, "Left unused.", Severity.NOTE
            )
        else:
            problem = f"{titles}: {guess.reading}."
            done = f"Left {counted(len(columns), 'question')} unused."
            yield Finding(columns[0].place, problem, f"In Questions, {guess.doubt}.", done)
