"""What each question is for, judged from its shape, its answers and its wording."""

import re
from collections.abc import Mapping, Sequence

from formbot.model.classroom import Use
from formbot.people.identity import detect_identity
from formbot.people.sections import SECTION_NAME, holds_sections, is_section_title, section_key
from formbot.questions.detect_requests import RequestDetector
from formbot.questions.detect_traits import SENSITIVE, detect_traits
from formbot.questions.detect_wishes import detect_wishes
from formbot.questions.levels import level
from formbot.questions.scales import Scale
from formbot.questions.slots import detect_availability
from formbot.questions.times import Week
from formbot.questions.zones import utc_offset
from formbot.text import vocabulary
from formbot.text.columns import Column, Guess, grids
from formbot.text.direction import TIMES, WANT

_ABOUT_PROJECTS = vocabulary.PROJECT | vocabulary.RANK | vocabulary.INTEREST
_ZONE_NAME = re.compile(r"\b(?:UTC|GMT) ?[-+−]|^[A-Z]\w+/[A-Z]\w+$|\b[ECMP][SD]T\b")
# A section is a fact about the timetable, and neither a wish nor something that a student has done.
_NO_SECTION = (
    WANT | TIMES.towards | vocabulary.SKILL | vocabulary.RANK | vocabulary.ROLE | vocabulary.INTEREST
)
_NO_SECTION |= vocabulary.NO_SECTION


def detect(
    columns: Sequence[Column], scales: Mapping[int, Scale], week: Week, projects: Sequence[str]
) -> dict[int, Guess]:
    """A guess for every column, by its index. Each step sees only what the earlier ones left."""
    found = detect_identity(columns)
    uses = {index: guess.use for index, guess in found.items()}
    requests = RequestDetector([c for c in columns if uses.get(c.index, Use.TIMESTAMP) is not Use.TIMESTAMP])

    def left() -> list[Column]:
        return [column for column in columns if column.index not in found]

    found |= {column.index: guess for column in left() if (guess := _plainly_named(column, columns))}
    found |= next(({c.index: guess} for c in left() if (guess := _section(c))), {})
    for grid in grids(left()):
        if guess := detect_availability(
            [column.sample for column in grid], week, before=found.get(grid[0].index - 1)
        ):
            found |= {column.index: guess for column in grid}
    found |= {column.index: SENSITIVE for column in left() if _is_personal(column)}
    found |= {column.index: guess for column in left() if (guess := requests.guess(column))}
    found |= detect_wishes(left(), scales, projects, titled=vocabulary.PROJECT.within(columns[0].header))
    found |= detect_traits(left(), scales)
    times = [column for column in columns if found[column.index].use in (Use.FREE, Use.BUSY)]
    return {index: _zone(times) if guess.use is Use.TIME_ZONE else guess for index, guess in found.items()}


def _plainly_named(column: Column, columns: Sequence[Column]) -> Guess | None:
    # A quiz's download follows each question with "Question [Score]" and "Question [Feedback]".
    follows_question = column.row and any(other.header == column.stem for other in columns)
    if vocabulary.QUIZ.equals(column.header) or (follows_question and column.row in ("Score", "Feedback")):
        return Guess(Use.IGNORE, "part of a quiz")
    if vocabulary.GPA.within(column.row or column.question) or vocabulary.GPA.equals(
        column.header.partition("(")[2]
    ):
        is_other = column.share(vocabulary.is_yes_or_no) > 0.5 or vocabulary.AIM.within(column.question)
        return None if is_other or (column.row and vocabulary.PROJECT.within(column.stem)) else Guess(Use.GPA)
    is_zone = vocabulary.TIME_ZONE.within(column.header) or column.share(_ZONE_NAME.search) > 0.6
    if (
        is_zone
        and column.share(lambda a: utc_offset(a) is not None and not re.search(r"\d ?[ap]m", a, re.I)) > 0.6
    ):
        return Guess(Use.TIME_ZONE)
    return None


def _section(column: Column) -> Guess | None:
    question = column.question
    # A "group" of eight or more is too large to be a team already.
    is_large_group = (
        vocabulary.GROUP.within(question)
        and len(question.split()) < 4
        and column.answered >= 8 * len(column.answers) > 0
    )
    is_named = is_section_title(question) or is_large_group or column.share(SECTION_NAME.fullmatch) > 0.8
    if column.row or not is_named or _NO_SECTION.within(question):
        return None
    if (
        column.share(
            lambda a: vocabulary.YEARS.equals(a) or (a[0].isalpha() and a[1:] and level(a) is not None)
        )
        > 0.6
    ):
        return None
    if not holds_sections(column):
        doubt = f'choose "{Use.SECTION}" under Use as if these are sections'
        return Guess(Use.IGNORE, "asks for a section, but too many of the answers differ", doubt)
    is_one_class = len({section_key(answer) for answer in column.answers}) < 2
    return None if is_one_class and not vocabulary.SECTION.within(question) else Guess(Use.SECTION)


def _is_personal(column: Column) -> bool:
    if len(column.answers) < 20 and column.share(vocabulary.SENSITIVE_ANSWER.equals) > 0.5:
        return True
    if not column.row:
        return vocabulary.SENSITIVE.within(column.question)
    # A project may well be about race or health.
    about_projects = _ABOUT_PROJECTS.within(column.stem)
    return not about_projects and vocabulary.SENSITIVE.within(f"{column.question} {column.row}")


def _zone(times: Sequence[Column]) -> Guess:
    """Time zones move times only if the form says that they are local. With no times, like goes with like."""
    if not times:
        return Guess(Use.SIMILAR, "time zones")
    stems = {column.stem for column in times}
    if any(utc_offset(" ".join(re.findall(r"(?<!^)\b[A-Z]\w+", stem))) is not None for stem in stems):
        return Guess(Use.IGNORE, "time zones; not needed, as the form asks for times in one zone")
    clauses = [clause for stem in stems for clause in re.split(r"[(,.?]", stem)]
    if any(vocabulary.LOCAL_TIME.within(clause) and not vocabulary.NOT.within(clause) for clause in clauses):
        return Guess(Use.TIME_ZONE, "each student's times are moved to the commonest zone")
    doubt = f'choose "{Use.TIME_ZONE}" under Use as if students gave times in their own zones'
    return Guess(Use.IGNORE, "time zones, but the form does not say that its times are local", doubt)
