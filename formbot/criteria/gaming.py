"""Answers with which students could pick their own team."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from formbot.model.classroom import Classroom
from formbot.model.errors import Finding
from formbot.model.words import listed

FEW = 1 / 3  # of the times that a usual student ticks
RARE = 0.1  # of the other students


def gaming_findings(room: Classroom) -> Iterator[Finding]:
    for asker, further in Counter(room.further_avoided[:, 0].tolist()).items():
        student = room.students[asker]
        yield Finding(
            student.place,
            f"{student.shown} asked to avoid {room.handful + further:,} classmates.",
            'If one of the others matters, add an "apart" rule.',
            f"Counted the first {room.handful} in full, and the rest for less than anyone's goals.",
        )
    for clique in _time_cliques(room):
        names = listed([room.students[student].shown for student in clique])
        yield Finding(
            room.students[clique[0]].place,
            f"{names} are free only at the same rare time, which can be a way to choose a team.",
            'Ask them for more times, or add an "apart" rule.',
            "Took their answers at their word.",
        )


def _time_cliques(room: Classroom) -> Iterator[list[int]]:
    """Students who gave the same few times, at which hardly anyone else is free."""
    times = room.availability
    if times is None or not times.known.any():
        return
    free, answered = times.free[times.known], np.flatnonzero(times.known)
    counts, alike = free.sum(1), defaultdict(list)
    for row in np.flatnonzero(counts <= FEW * np.median(counts)):
        alike[free[row].tobytes()].append(row)
    for rows in (rows for rows in alike.values() if len(rows) > 1):
        others = free[:, free[rows[0]]].sum(0).max() - len(rows)
        if others <= RARE * (len(free) - len(rows)):
            yield answered[rows].tolist()
