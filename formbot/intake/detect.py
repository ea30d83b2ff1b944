"""What each question is for, judged from its shape, its answers and its wording."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby

from formbot.intake import words
from formbot.intake.classroom import Mode, Use
from formbot.intake.columns import Column, Guess, grids
from formbot.intake.cues import NOT, Cue
from formbot.intake.identity import detect_identity
from formbot.intake.levels import level
from formbot.intake.options import has_fixed_options, pieces
from formbot.intake.ranks import detect_wishes
from formbot.intake.requests import RequestDetector
from formbot.intake.roster import is_section_title
from formbot.intake.scales import Scale
from formbot.intake.sections import holds_sections, section_key
from formbot.intake.slots import detect_availability
from formbot.intake.table import fold
from formbot.intake.times import Week
from formbot.intake.traits import mode_in
from formbot.intake.zones import utc_offset

SENSITIVE = Guess(Use.IGNORE, "personal, so unused unless you choose a use")
ZONE_UNUSED = "time zones; the form does not say that its times are local"
_QUIZ = Cue("score, total score, feedback, punktzahl, puntuación, pontuação")
_FIRST_PERSON = Cue("i, my, me, ich, je, j, yo, eu, io, ik")
_SKILL_LEVELS = Cue("""
    beginner, novice, intermediate, advanced, expert*, proficient, experience*, anfänger*, fortgeschritten*
    débutant*, avancé*, principiante, avanzad*, iniciante, avançad*, avanzat*, gevorderd, 初心者, 初級, 上級
""")
_YEAR = Cue(
    "year in, year of, what year, which year, class year, class standing, semester, year are, grade level"
)
_SOCIAL = Cue(
    "working with, working in, in groups, in teams, in a team, in a group, with conflict, strangers"
)


def detect(
    columns: Sequence[Column], scales: Mapping[int, Scale], week: Week, projects: Sequence[str]
) -> dict[int, Guess]:
    """A guess for every column, by its index. Each step sees only what the earlier ones left."""
    found = detect_identity(columns)
    identity = [
        column for column in columns if column.index in found and found[column.index].use is not Use.TIMESTAMP
    ]
    requests = RequestDetector(identity)

    def left() -> list[Column]:
        return [column for column in columns if column.index not in found]

    for column in left():
        if guess := _set_aside(column) or _plainly_named(column, found) or requests.guess(column):
            found[column.index] = guess
    for grid in grids(left()):
        if guess := detect_availability(grid, week):
            found |= dict.fromkeys((column.index for column in grid), guess)
    found |= detect_wishes(left(), scales, projects, titled=words.PROJECT.within(columns[0].header))
    crafts = _crafts(left(), scales)
    for column in left():
        scale = scales.get(column.index)
        if not column.answers:
            found[column.index] = Guess(Use.IGNORE, "no answers")
        elif _is_mode(column) and all(guess.use is not Use.MEETING_MODE for guess in found.values()):
            found[column.index] = Guess(Use.MEETING_MODE)
        else:
            found[column.index] = (
                _of_scale(column, scale, column.index in crafts) if scale else _of_options(column)
            )
    return _settle_time_zone(columns, found)


def _set_aside(column: Column) -> Guess | None:
    question = column.row if column.row and not words.SENSITIVE.within(column.stem) else column.header
    # A project may well be about race or health.
    about_oneself = not column.row or (len(column.row.split()) < 3 and not words.PROJECT.within(column.stem))
    asks = about_oneself and words.SENSITIVE.within(question.split("?")[0])
    if asks or (len(column.answers) < 20 and column.share(words.SENSITIVE_ANSWER.equals) > 0.5):
        return SENSITIVE
    if (
        _QUIZ.equals(column.header)
        or column.row in ("Score", "Feedback")
        and column.share(lambda a: "/" in a or a == "--") > 0.5
    ):
        return Guess(Use.IGNORE, "part of a quiz")
    return None


def _plainly_named(column: Column, found: Mapping[int, Guess]) -> Guess | None:
    header, question = column.header, column.header.split("?")[0]
    taken = {guess.use for guess in found.values()}
    if column.row:
        return None
    if words.GPA.within(question) and column.share(lambda a: words.YES.equals(a) or words.NO.equals(a)) < 0.5:
        return Guess(Use.GPA)
    if (
        words.TIME_ZONE.within(header)
        and column.share(lambda a: utc_offset(a, datetime(2025, 1, 1)) is not None) > 0.6
    ):
        return Guess(Use.TIME_ZONE)
    wishful = words.WANT.within(question) or words.FREE.within(question) or words.SKILL.within(question)
    if (
        is_section_title(question)
        and Use.SECTION not in taken
        and not wishful
        and not words.RANK.within(question)
    ):
        if (
            column.share(
                lambda answer: (
                    len(answer) > 3
                    and level(answer) is not None
                    or words.YES.equals(answer)
                    or words.NO.equals(answer)
                )
            )
            > 0.6
        ):
            return None
        if not holds_sections(column):
            doubt = (
                f'If these are sections, make their spellings agree, or choose "{Use.SECTION}" under Use as.'
            )
            return Guess(Use.IGNORE, "asks for a section, but too many of the answers differ", doubt)
        if len({section_key(answer) for answer in column.answers}) > 1 or words.SECTION.within(question):
            return Guess(Use.SECTION)
    return None


def _is_mode(column: Column) -> bool:
    """Not a choice among ways to keep in touch, of which "In person" is one."""
    named = {mode_in(answer) for answer in column.answers}
    both_asked = words.IN_PERSON.within(column.header) and words.REMOTE.within(column.header)
    others = [a for a, n in column.answers.items() if mode_in(a) is None and n > 1]
    if Cue("email, text*, chat, slack, discord, whatsapp, phone, sms").within(" ".join(others)):
        return False
    both_given = {Mode.IN_PERSON_ONLY, Mode.REMOTE_ONLY} <= named
    return (
        bool(named - {None})
        and len(others) <= 2
        and (both_asked or both_given or words.FREE.within(column.header))
    )


def _crafts(columns: Sequence[Column], scales: Mapping[int, Scale]) -> set[int]:
    """Scales headed only by a subject, in a run of which some are plainly skills."""

    def run_of(column: Column) -> str | None:
        if column.index not in scales or scales[column.index].is_quantity:
            return None
        text = column.row or column.header
        is_subject = (
            "?" not in text and len(text.split("(")[0].split()) <= 6 and not _FIRST_PERSON.within(text)
        )
        return (column.stem if column.row else "") if is_subject else None

    runs = [list(run) for key, run in groupby(columns, key=run_of) if key is not None]
    plain = [run for run in runs if 4 * sum(words.CRAFT.within(c.row or c.header) for c in run) >= len(run)]
    return {column.index for run in plain for column in run}


def _of_scale(column: Column, scale: Scale, is_craft: bool) -> Guess:
    header = column.header
    question = (
        column.row if _FIRST_PERSON.within(column.row) else header.split("?")[0].split("(")[0] or header
    )
    skilled = words.SKILL.within(question) or column.share(_SKILL_LEVELS.within) > 0.4
    if words.NOT_FOR_TEAMS.within(question) and not skilled and not words.HABIT.within(question):
        return Guess(Use.IGNORE, "not about teams")
    if _YEAR.within(question) or fold(question) == "year":
        return Guess(Use.IGNORE, "year of study")
    if scale.is_quantity:
        if Cue("hours, *stunden, heures, horas, ore, uur").within(question):
            return Guess(Use.SIMILAR)
        if skilled or (words.GRADE.within(question) and not words.HABIT.within(question)):
            return Guess(Use.BALANCE)
        return Guess(Use.SIMILAR) if words.HABIT.within(question) else _unclear("numbers")
    if words.WEAKNESS.within(question) or (
        skilled and NOT.within(question) and _FIRST_PERSON.within(question)
    ):
        return Guess(Use.IGNORE, "a scale on which more may mean less skill")
    if words.INTEREST.within(question) and not (skilled or words.ROLE.within(question)):
        return Guess(Use.SIMILAR)
    if skilled and not _SOCIAL.within(question):
        return Guess(Use.SKILL)
    if words.ROLE.within(column.row or question) and not (is_craft and not words.INTEREST.within(question)):
        return Guess(Use.MIX)
    if is_craft and not (column.row and words.HABIT.within(column.stem)):
        return Guess(Use.SKILL)
    if words.HABIT.within(header) or _FIRST_PERSON.within(question) or skilled:
        return Guess(Use.SIMILAR)
    return _unclear("a scale")


def _of_options(column: Column) -> Guess:
    question = column.header.split("?")[0]
    if not has_fixed_options(column.answers) or words.OTHER_ACCOUNT.within(question) and column.is_distinct:
        return Guess(Use.IGNORE, "free text")
    if words.NOT_FOR_TEAMS.within(column.header) and not words.HABIT.within(question):
        return Guess(Use.IGNORE, "not about teams")
    if _YEAR.within(question) or fold(question) == "year":
        return Guess(Use.IGNORE, "year of study")
    if words.WEAKNESS.within(question) or words.AVOID.within(question) and not words.HABIT.within(question):
        return Guess(Use.IGNORE, "difficulties, which do not say who suits whom")
    several = column.share(lambda answer: len(pieces(answer)) > 1) > 0.2
    if words.ROLE.within(question) or words.MAJOR.within(question) or column.share(words.ROLE.within) > 0.15:
        return Guess(Use.MIX)
    if words.SKILL.within(question) and not _SOCIAL.within(question):
        if (
            several
            or Cue("which, what, select, strongest, welche*, quel*, qué, cuál*").within(question)
            and not Cue("level, experience").within(question)
        ):
            return Guess(Use.MIX)
        doubt = (
            f'To use it, list its options from least to most under Options in order and choose "{Use.SKILL}".'
        )
        return Guess(Use.IGNORE, "a skill, but the order of its options is unclear", doubt)
    if words.HABIT.within(question) or words.INTEREST.within(question) or words.TOPIC.within(question):
        return Guess(Use.SIMILAR)
    if column.share(_FIRST_PERSON.within) > 0.6 and not column.share(
        lambda a: words.YES.within(a.split(",")[0])
    ):
        return Guess(Use.SIMILAR)
    return Guess(Use.IGNORE, "a choice whose purpose is unclear")


def _unclear(shape: str) -> Guess:
    doubt = f'To use it, choose "{Use.SKILL}", "{Use.SIMILAR}" or another use under Use as.'
    return Guess(Use.IGNORE, f"{shape} whose purpose is unclear", doubt)


def _settle_time_zone(columns: Sequence[Column], found: dict[int, Guess]) -> dict[int, Guess]:
    """A time zone moves times only if the form says that they are local. With no times, it groups neighbours."""
    times = [c for c in columns if found[c.index].use in (Use.FREE, Use.BUSY)]
    for column in [c for c in columns if found[c.index].use is Use.TIME_ZONE]:
        if not times:
            found[column.index] = Guess(Use.SIMILAR, "time zones")
        elif not any(_is_local(c.stem) for c in times):
            fixed = any(words.TIME_ZONE.within(c.stem) or _names_zone(c.stem) for c in times)
            doubt = f'If students gave times in their own zones, choose "{Use.TIME_ZONE}" under Use as.'
            found[column.index] = Guess(Use.IGNORE, ZONE_UNUSED, "" if fixed else doubt)
    return found


def _is_local(question: str) -> bool:
    clauses = question.replace("(", ",").replace(".", ",").replace("?", ",").split(",")
    return any(
        words.LOCAL_TIME.within(clause) and not NOT.within(clause) for clause in clauses
    ) and not _names_zone(question)


def _names_zone(question: str) -> bool:
    names = [word for word in question.replace("(", " ").split() if word[0].isupper()]
    return utc_offset(" ".join(names), datetime(2025, 1, 1)) is not None
