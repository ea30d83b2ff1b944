"""Which questions ask when students can meet, and the slots that each answer ticks."""

from collections.abc import Sequence
from dataclasses import dataclass

from formbot.intake import words
from formbot.intake.classroom import Use
from formbot.intake.columns import Column, Guess
from formbot.intake.cues import NOT, Cue, leaning
from formbot.intake.scales import number_in
from formbot.intake.times import Slot, Week, When

_GRUDGING = Cue("""
    not preferred, not ideal, if need*, if necessary, if i must, maybe, possibly, sometimes, probably, vielleicht
    notfalls, peut-être, si besoin, tal vez, quizás, talvez, forse, misschien
""")
_CLOCK_WORDS = Cue(
    "time*, slot*, when, hours, uhr*, *zeit*, wann, créneau*, horaire*, quand, horario*, horário*, orari*"
)
_HABITUAL = Cue("productive, morning person, night owl, do you work best, do you usually, focus, concentrate")


@dataclass(frozen=True)
class Ticks:
    """One column's answers as slots. In a slot, a day or time of None means all of them."""

    column: Column
    slots: dict[str, list[Slot]]  # by answer; those that made no sense are left out
    offered: list[Slot]  # what the header names
    # Answers such as "Available" and "Conflict" say themselves which way they go: they tick free slots.
    is_worded: bool = False


def verdict(answer: str) -> bool | None:
    """Whether an answer says by itself that the student is free."""
    if _GRUDGING.within(answer):
        return True
    return leaning(answer, words.FREE | Cue("ideal, fine, great, works"), words.BUSY)


def _is_yes(answer: str) -> bool | None:
    if words.YES.equals(answer) or answer in ("1", "✓", "✔", "✅"):
        return True
    if words.NO.equals(answer) or words.NOTHING.equals(answer) or answer in ("0", "-", "–", "✗", "❌"):
        return False
    first = answer.split(",")[0]
    return _is_yes(first) if first != answer and first else None


def read_ticks(column: Column, week: Week, *, siblings: Sequence[Column] = ()) -> Ticks:
    """`siblings` are the other rows of a grid, which offer the same options."""
    frame = week.when(column.row or column.header, bool(column.row))
    if column.row and not frame.days:  # a grid for each day
        frame = When(week.when(column.stem).days, frame.times)
    bare_hours = bool(frame.days) or (_CLOCK_WORDS.within(column.header) and not column.row)
    listed = {answer: week.slots(answer, bare_hours) for answer in column.answers}
    if frame and 2 * sum(n for answer, n in column.answers.items() if listed[answer]) <= column.answered:
        offered = frame.slots()
        everyone = {answer for other in (column, *siblings) for answer in list(other.answers)[:10]}
        is_worded = any(
            verdict(a) is not None and _is_yes(a) is None and not _GRUDGING.within(a) for a in everyone
        )
        ways = {answer: _way(answer, is_worded) for answer in column.answers}
        if any(way is not None for way in ways.values()) or not ways:
            slots = {answer: offered * way for answer, way in ways.items() if way is not None}
            return Ticks(column, slots, offered, is_worded)
    slots = {}
    for answer, found in listed.items():
        if found:
            slots[answer] = [slot for each in found for slot in _within(each, frame, column)]
        elif (
            _is_yes(answer) is False
            or verdict(answer) is False
            or (NOT.within(answer) and len(answer) < 25 and not week.when(answer))
        ):
            slots[answer] = []
    return Ticks(column, slots, frame.slots() if frame and column.row else [])


def _way(answer: str, is_worded: bool) -> bool | None:
    first, second = (verdict, _is_yes) if is_worded else (_is_yes, verdict)
    return way if (way := first(answer)) is not None else second(answer)


def _within(slot: Slot, frame: When, column: Column) -> list[Slot]:
    day, time = slot
    days = frame.days if day is None else (day,)
    return When(
        days, frame.times if time is None and (column.row or day is not None) else (time,) if time else ()
    ).slots()


def detect_availability(grid: Sequence[Column], week: Week) -> Guess | None:
    """The use of a grid's rows, or of a single column."""
    stem = grid[0].stem
    if words.HOW_MANY.within(stem.split("?")[0]) and not words.FREE.within(stem) or words.GPA.within(stem):
        return None
    if any(len(column.answers) > 12 and column.share(lambda a: week.slots(a, True)) < 0.5 for column in grid):
        return None
    ticks = [read_ticks(column, week, siblings=grid) for column in grid]
    understood = sum(t.column.answers[answer] for t in ticks for answer in t.slots)
    answered = sum(column.answered for column in grid)
    slots = {slot for t in ticks for found in t.slots.values() for slot in found} - {(None, None)}
    if grid[0].row and all(t.offered for t in ticks) and _are_ratings(grid):
        doubt = "Ask with checkboxes, or with answers such as Yes and No."
        return Guess(Use.IGNORE, "rates times with numbers, which does not say who is free", doubt)
    if understood < 0.7 * answered or not (slots or all(t.offered for t in ticks)):
        return None
    if not answered and not grid[0].row and len(stem) > 40:
        return None
    if words.HOW_MANY.within(stem.split("?")[0]) and all(day is None for day, _ in slots):
        return None
    way = True if any(t.is_worded for t in ticks) else leaning(stem, words.FREE, words.BUSY)
    if _HABITUAL.within(stem) and not Cue("availab*, meet*, free").within(stem):
        return Guess(Use.SIMILAR)
    if way is None:
        doubt = f'Choose "{Use.FREE}" or "{Use.BUSY}" under Use as.'
        return Guess(Use.IGNORE, "days or times, but it does not say whether they are free or busy", doubt)
    return Guess(Use.FREE if way else Use.BUSY)


def _are_ratings(grid: Sequence[Column]) -> bool:
    numbers = [number_in(answer) for column in grid for answer in column.answers]
    return bool(numbers) and None not in numbers and not set(numbers) <= {0, 1}
