"""When each team is told to meet. A time stays for as long as it suits everyone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from formbot.model.classroom import Availability, Classroom
from formbot.model.state import Version

TIMES_SHOWN = 3
NO_TIME = "No common time"
SEPARATOR = "; "


def with_times(version: Version, room: Classroom, before: Sequence[str]) -> Version:
    """`before` is what each team was told, if anything."""
    times = room.availability
    if times is None:
        return replace(version, teams=[replace(team, meets="") for team in version.teams])
    number = {student.key: index for index, student in enumerate(room.students)}
    popularity, teams = times.can_attend.sum(0).tolist(), []
    for team, keys, told in zip(version.teams, version.members(), before, strict=True):
        members = [number[key] for key in keys]
        common = np.flatnonzero(times.can_attend[members].all(0)).tolist()
        meets = _suggestion(times, sorted(common, key=lambda meeting: -popularity[meeting]), told)
        teams.append(replace(team, meets=meets if times.known[members].any() else ""))
    return replace(version, teams=teams)


def _suggestion(times: Availability, common: Sequence[int], told: str) -> str:
    """`common` has the class's most popular times first, since those are the sociable ones."""
    labels = told.split(SEPARATOR)
    kept = [meeting for meeting in common if times.meetings[meeting] in labels]
    if {times.meetings[meeting] for meeting in kept} == set(labels):
        return told
    firsts = {int(times.meeting_days[meeting]): meeting for meeting in reversed(common)}.values()
    # Times that still suit, and then different days.
    best = sorted(common, key=lambda meeting: (meeting not in kept, meeting not in firsts))[:TIMES_SHOWN]
    return SEPARATOR.join(times.meetings[meeting] for meeting in sorted(best)) or NO_TIME
