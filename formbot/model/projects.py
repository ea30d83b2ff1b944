"""Capstone projects and their limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from rapidfuzz import fuzz, process

from formbot.model.arrays import Bools
from formbot.model.errors import Finding
from formbot.model.teams import UNPLACED
from formbot.model.words import fold

T = TypeVar("T")
LIKELY = 88  # how alike, out of 100, two spellings of one name are


@dataclass(frozen=True, eq=False)
class Need:
    skill: str
    holders: Bools  # per student: at or above the middle of the skill's scale


@dataclass(frozen=True, eq=False)
class Project:
    """A limit that is None was left blank."""

    name: str
    column: int | None = None  # in the classroom's wishes, if the form asks about it
    place: str = ""
    smallest: int | None = None  # of each team
    largest: int | None = None
    teams: int | None = None  # at most
    must_run: bool = False
    supervisor: str = ""
    needs: tuple[Need, ...] = ()
    condition: str = ""  # Eligible, as typed
    eligible: Bools | None = None  # per student

    @property
    def most_teams(self) -> int | None:
        """A project with a Max and no Teams is one group."""
        if self.largest == 0 or self.teams is not None:
            return 0 if self.largest == 0 else self.teams
        return None if self.largest is None else 1

    @property
    def sized(self) -> bool:
        return self.most_teams != 0 and bool(self.smallest or self.largest)


@dataclass(frozen=True)
class Supervisor:
    name: str
    most: int  # students, over all their projects
    projects: tuple[int, ...]
    place: str = ""


@dataclass(frozen=True, eq=False)
class Catalogue:
    projects: tuple[Project, ...]
    supervisors: tuple[Supervisor, ...] = ()  # those who have a limit
    findings: tuple[Finding, ...] = ()

    def numbers(self, names: Sequence[str]) -> list[int]:
        """Each name's project, even if it has been respelt since, or UNPLACED."""
        found = match_names(list(dict.fromkeys(names)), [project.name for project in self.projects])
        return [found.get(name, UNPLACED) for name in names]


def match_names(names: Sequence[str], known: Sequence[str]) -> dict[str, int]:
    """Pairs names with known ones, one to one, from the strictest comparison to the loosest."""

    def bare(name: str) -> str:
        return re.sub(r"^(project|topic)?0*(?=\d+$)", "", squeezed(re.sub(r"(?<=\d)\.0$", "", name)))

    def short(name: str) -> str:
        return bare(re.split(r":| [-–—] | \(", name)[0])

    found: dict[str, int] = {}
    for key in (str, str.casefold, bare, short):
        taken = set(found.values())
        ours = _unique({name: key(name) for name in names if name not in found})
        theirs = _unique({n: key(name) for n, name in enumerate(known) if n not in taken})
        found |= {ours[both]: theirs[both] for both in ours if both in theirs}
    taken = set(found.values())
    left = {n: fold(name) for n, name in enumerate(known) if n not in taken}
    for name in (name for name in names if name not in found):
        close = process.extract(fold(name), left, scorer=fuzz.ratio, score_cutoff=LIKELY, limit=2)
        # "Team App 1" and "Team App 2" are alike, and are not the same.
        marks = r"\d+|\b\w\b|\b[ivx]+\b"
        if len(close) == 1 and re.findall(marks, close[0][0]) == re.findall(marks, fold(name)):
            found[name] = close[0][2]
            del left[found[name]]
    return found


def _unique(keys: dict[T, str]) -> dict[str, T]:
    owners: dict[str, list[T]] = {}
    for owner, key in keys.items():
        owners.setdefault(key, []).append(owner)
    return {key: some[0] for key, some in owners.items() if key and len(some) == 1}


def squeezed(text: str) -> str:
    return fold(text).replace(" ", "")
