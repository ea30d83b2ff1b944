"""Which questions ask when students can meet, and the slots that each answer ticks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from formbot.model.classroom import Use
from formbot.questions.scales import number_in
from formbot.questions.times import Slot, Time, Week, When
from formbot.text import vocabulary
from formbot.text.columns import Column, Guess
from formbot.text.direction import TIMES, is_denial
from formbot.text.options import pieces

WEEKEND = (5, 6)
_TICKS, _CROSSES = ("1", "✓", "✔", "✅", "○", "〇", "◯", "△"), ("0", "-", "–", "✗", "❌", "×")


@dataclass(frozen=True)
class Ticks:
    """One column's answers as slots. In a slot, a day or time of None means all of them."""

    column: Column
    busy: bool  # what a tick means
    slots: dict[str, list[Slot]]  # by answer; those that made no sense are left out
    offered: list[Slot]  # what the header names

    @cached_property
    def mentioned(self) -> list[Slot]:
        return list(dict.fromkeys(self.offered + [slot for found in self.slots.values() for slot in found]))


def _says_free(answer: str) -> bool | None:
    """The meaning of an answer such as "Conflict", which does not depend on the question."""
    if vocabulary.TAKEN.equals(answer):
        return False
    return True if vocabulary.GRUDGING.within(answer) else TIMES.of(answer)


def _says_yes(answer: str) -> bool | None:
    if vocabulary.YES.equals(answer.removesuffix(" please")) or answer in _TICKS:
        return True
    return (
        False
        if vocabulary.NO.equals(answer) or vocabulary.NOTHING.equals(answer) or answer in _CROSSES
        else None
    )


def _frame(column: Column, week: Week) -> When:
    """The days and times that a header names."""
    if not column.row:
        # In a long header, "(Mon to Fri, 9 to 5)" describes the options and is not one of them.
        frame = week.when(column.question)
        return frame or (week.when(column.header) if len(column.header) < 40 else frame)
    frame = week.when(column.row, True)
    if not frame and column.share(lambda answer: week.when(answer).days) > 0.5:
        return When((), (Time.named(column.row),))
    return frame if frame.days or not frame else When(week.when(column.question).days, frame.times)


def read_ticks(column: Column, week: Week, *, busy: bool) -> Ticks:
    frame = _frame(column, week)
    bare_hours = bool(frame.days) or (vocabulary.CLOCK_WORDS.within(column.header) and not column.row)
    named = bool(column.row and frame.days and not frame.times)
    slots = {}
    within = cache(partial(_within, frame=frame))
    for answer in column.answers:
        ticked = None
        if not any(week.when(piece, bare_hours) for piece in pieces(answer)):
            free = _says_free(answer)
            ticked = _says_yes(answer) if free is None or _says_yes(answer) is not None else free != busy
        if ticked is not None:
            if frame or not ticked or _says_yes(answer) is None:
                slots[answer] = frame.slots() * ticked
        elif found := week.slots(answer, bare_hours, named=named):
            slots[answer] = [slot for each in found for slot in within(each)]
        elif vocabulary.NOT.within(answer) and len(answer) < 25 and not week.when(answer):
            slots[answer] = []
    listed = {slot for found in slots.values() for slot in found}
    if not frame and {day for day, _ in listed} == {None, *WEEKEND}:
        # Beside "Weekends", "Mornings" are those of the working week.
        weekdays = When(tuple(range(5)))
        slots = {
            a: [slot for s in found for slot in (_within(s, weekdays) if s[1] else [s])]
            for a, found in slots.items()
        }
    is_own_slot = column.row or len(frame.days) == 1
    return Ticks(column, busy, slots, frame.slots() if frame and is_own_slot else [])


def _within(slot: Slot, frame: When) -> list[Slot]:
    """A slot, with what it leaves out taken from the header."""
    day, time = slot
    return When(frame.days if day is None else (day,), (time,) if time else frame.times).slots()


def detect_availability(grid: Sequence[Column], week: Week, *, before: Guess | None) -> Guess | None:
    """The use of a grid's rows, or of a single column. `before` is that of the question before it."""
    first = grid[0]
    if vocabulary.OTHER_EVENT.within(first.question) and not vocabulary.TEAM.within(first.question):
        return None
    if not first.row and _frame(first, week) == When(WEEKEND) and first.share(vocabulary.is_yes_or_no) > 0.8:
        return Guess(Use.SIMILAR)  # it says nothing of the other five days
    if not _frame(first, week) and all(column.share(lambda a: week.slots(a, True)) < 0.5 for column in grid):
        return None
    ticks = [read_ticks(column, week, busy=False) for column in grid]
    framed = all(each.offered for each in ticks)
    numbers = {number_in(answer) for column in grid for answer in column.answers}
    if first.row and framed and None not in numbers and not numbers <= {0, 1}:
        return Guess(Use.IGNORE, "gives times a number, which does not say who is free")
    slots = {slot for each in ticks for slot in each.mentioned} - {(None, None)}
    understood = sum(each.column.answers[answer] for each in ticks for answer in each.slots)
    if not slots or understood < 0.7 * sum(column.answered for column in grid):
        return None
    is_one_pick = not any(len(pieces(answer)) > 1 for column in grid for answer in column.answers)
    if is_one_pick and any(time and not time.has_hours for _, time in slots):
        return None
    if vocabulary.HOW_MANY.within(first.question) and (all(day is None for day, _ in slots) or first.row):
        return None
    if vocabulary.HABITUAL.within(first.question) and not vocabulary.MEETING.within(first.question):
        return Guess(Use.SIMILAR)
    answers = [answer for column in grid for answer in list(column.answers)[:10]]
    lists_times = any(week.slots(answer, True) for answer in answers)
    speaks_for_itself = not lists_times and any(TIMES.of(a) is not None for a in answers)
    is_silent = TIMES.is_silent(first.stem)
    way = False if is_silent and is_denial(first.stem) else TIMES.of(first.stem)
    follows_up = not first.row and len(first.stem.split()) < 6 and all(day is None for day, _ in slots)
    if is_silent and way is None and follows_up and before and before.use is Use.FREE:
        way = True  # "And at what times?"
    if (
        way is None
        and vocabulary.HABIT.within(first.question)
        and vocabulary.FIRST_PERSON.within(first.question)
    ):
        return None
    if way is None and not speaks_for_itself:
        doubt = f'choose "{Use.FREE}" or "{Use.BUSY}" under Use as'
        reading = "days or times, but it does not say whether they are free or busy"
        return Guess(Use.IGNORE, reading, doubt) if answers else None
    return Guess(Use.BUSY if way is False else Use.FREE)
