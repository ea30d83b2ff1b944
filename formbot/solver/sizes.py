"""How many teams each section gets, and of what sizes."""

from collections.abc import Mapping

from formbot.model.errors import Finding, FormbotError, mistake
from formbot.model.settings import Settings
from formbot.model.words import counted, sizes_in_words
from formbot.solver.conflicts import in_section

DEFAULT_SIZE = 4


def size_range(settings: Settings) -> tuple[int, int] | None:
    """The sizes that Settings allows, if it gives a range rather than one size."""
    sizes = settings.team_size
    return sizes if sizes and sizes[0] < sizes[1] else None


def even_sizes(students: int, teams: int) -> tuple[int, int]:
    return students // teams, -(-students // teams)


def possible_counts(students: int, settings: Settings) -> list[int]:
    """The numbers of teams that the team size allows, the most natural first."""
    if sizes := size_range(settings):
        counts = range(-(-students // sizes[1]), students // sizes[0] + 1)
        middle = max(sum(sizes) / 2, 2)
        return sorted(counts, key=lambda teams: (students < 2 * teams, abs(students / teams - middle)))
    size = settings.team_size[0] if settings.team_size else DEFAULT_SIZE
    return [students if size == 1 else max(1, min(-(-students // size), students // 2))]


def team_counts(students: Mapping[str, int], settings: Settings) -> dict[str, int]:
    """The number of teams for each section, given the number of students in each."""
    options = {section: possible_counts(count, settings) for section, count in students.items()}
    if problems := [
        _no_fit(students[section], section, settings) for section in options if not options[section]
    ]:
        raise FormbotError(problems)
    if settings.teams is None:
        return {section: counts[0] for section, counts in options.items()}

    counts, most = dict.fromkeys(students, 1), dict(students)
    if size_range(settings):
        counts = {section: min(options[section]) for section in students}
        most = {section: max(options[section]) for section in students}
    elif settings.team_size:
        counts = {section: options[section][0] for section in students}
        most = dict(counts)
    if not sum(counts.values()) <= settings.teams <= sum(most.values()):
        raise _wrong_count(students, settings, sum(counts.values()), sum(most.values()))
    for _ in range(settings.teams - sum(counts.values())):
        growable = [section for section in students if counts[section] < most[section]]
        # Sainte-Laguë's divisor keeps the sections' team sizes closest to each other.
        counts[max(growable, key=lambda section: students[section] / (counts[section] + 0.5))] += 1
    return counts


def _no_fit(students: int, section: str, settings: Settings) -> Finding:
    assert settings.team_size
    smallest, largest = settings.team_size
    lower = even_sizes(students, -(-students // largest))[0]
    return mistake(
        "Settings",
        f"{counted(students, 'student')}{in_section(section)} cannot form teams of {smallest} to {largest}.",
        f"A team size of {lower}-{largest} would work{', or teams across sections' if section else ''}.",
    )


def _wrong_count(students: Mapping[str, int], settings: Settings, fewest: int, most: int) -> FormbotError:
    assert settings.teams is not None
    who = counted(sum(students.values()), "student") + f" in {len(students)} sections" * (len(students) > 1)
    size = f" of {sizes_in_words(*settings.team_size)}" if settings.team_size else ""
    otherwise = ", or clear the team size" if size else ""
    return FormbotError(
        f"{who} cannot form {counted(settings.teams, 'team')}{size}.",
        f"Set the number of teams to {sizes_in_words(fewest, most)}{otherwise}.",
        "Settings",
    )
