"""The teams that students came in: made by themselves, or listed by the instructor."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count

from rapidfuzz import process
from rapidfuzz.distance import OSA

from formbot.model.classroom import OwnTeam, Student
from formbot.model.errors import Finding, Severity
from formbot.model.teams import team_key
from formbot.model.words import counted, fold, listed
from formbot.people.identity import Record
from formbot.people.matching import Person
from formbot.people.names import FULL_SEARCH
from formbot.text.columns import shorten

LONGEST_NAME = 40
MOST = 0.75  # of the class, for a list to be the class's teams and not a few students'


@dataclass
class _Claim:
    """What one row says: these students are a team, of this name."""

    record: Record
    members: list[int]
    author: int | None = None  # None for a row that speaks for a whole team

    @property
    def key(self) -> str:
        return spelling_key(self.record.team)


@dataclass(eq=False)
class _Team:
    first: _Claim
    members: list[int]
    name: str


def spelling_key(name: str) -> str:
    """The same for "The Owls", "team owls" and "Owls!", and for "Group 03" and "3"."""
    words = fold(name.removesuffix(".0")).split()
    kept = [word for word in words if word not in ("team", "group", "the")] or words
    return re.sub(r"^(?:team|group)?0*(?=\d)", "", "".join(kept)) or name


def read_own_teams(
    people: Sequence[Person], students: Sequence[Student], *, by_members: bool, sized: bool
) -> tuple[tuple[OwnTeam, ...], list[Finding]]:
    """`sized` says that the instructor has asked for a team size."""
    claims = _claims(people, by_members)
    if not claims:
        return (), []
    teams, findings = _gathered(claims, students)
    teams = _by_section(teams, students)
    is_whole_class = sum(len(team.members) for team in teams) >= MOST * len(students)
    adopted = is_whole_class and not any(claim.record.time for claim in claims) and not (by_members and sized)
    findings += _near_misses(teams, students)
    teams = [team for team in teams if len(team.members) > 1 or adopted]
    teams.sort(key=lambda team: min(team.members))
    own = tuple(
        OwnTeam(name, tuple(sorted(team.members)), team.first.record.place, adopted)
        for team, name in zip(teams, _distinct(teams), strict=True)
    )
    if own:
        members = counted(sum(len(team.students) for team in own), "student")
        problem = f"The responses already put {members} in {counted(len(own), 'team')}."
        done = "Adopted them for the first round." if adopted else "Built the first round's teams on them."
        remedy = 'To form other teams, choose "ignore" for the team\'s name and members in Questions.'
        findings.append(Finding(own[0].place, problem, remedy, done, Severity.NOTE))
    return own, findings


def _claims(people: Sequence[Person], by_members: bool) -> list[_Claim]:
    """The latest first."""
    claims: dict[int, _Claim] = {}
    for index, person in enumerate(people):
        for record in person.responses:
            if record.is_member and by_members:
                claims.setdefault(record.line, _Claim(record, [])).members.append(index)
            elif record is person.latest:
                claims[-1 - index if record.is_member else record.line] = _Claim(record, [index], index)
    for index, person in enumerate(people):
        for mention in person.mentions:
            if mention.line in claims:
                claims[mention.line].members.append(index)
    for claim in claims.values():
        claim.members = list(dict.fromkeys(claim.members))
    found = [claim for claim in claims.values() if claim.record.team or len(claim.members) > 1]
    return sorted(found, key=lambda c: (c.record.time or datetime.min, c.record.line), reverse=True)


def _gathered(claims: list[_Claim], students: Sequence[Student]) -> tuple[list[_Team], list[Finding]]:
    """Rows that overlap are never chained together: a student's own word counts, and then the latest."""
    own = {claim.author: claim for claim in claims if claim.author is not None}
    teams: list[_Team] = []
    team_of: dict[int, _Team] = {}
    by_key: dict[str, _Team] = {}
    torn: dict[int, str] = {}
    dropped: dict[int, str] = {}
    for claim in claims:
        members = [m for m in claim.members if m not in own or _agree(own[m], claim)]
        torn |= {m: claim.record.place for m in claim.members if m not in members}
        team, shared = next(
            iter(Counter(team_of[m] for m in members if m in team_of).most_common(1)), (None, 0)
        )
        is_same = team and (
            2 * shared > len(members)
            or shared == len(team.members)
            or (claim.key and claim.key == team.first.key)
        )
        is_personal = claim.author is not None or len(claim.members) == 1
        if not is_same or not team:
            team = by_key.get(claim.key) if is_personal and claim.key else None
        free = [m for m in members if m not in team_of]
        torn |= {m: claim.record.place for m in members if team_of.get(m, team) is not team}
        if team and not is_personal:  # the team has sent the form again since
            dropped |= dict.fromkeys(free, claim.record.place)
            continue
        if not team:
            teams.append(team := _Team(claim, [], ""))
        team.members += free
        team.name = claim.record.team or team.name  # as it was first spelt
        team_of |= dict.fromkeys(free, team)
        by_key.setdefault(claim.key, team)
    dropped = {member: place for member, place in dropped.items() if member not in team_of}
    findings = [
        Finding(next(iter(found.values())), f"{problem}: {_with_places(found, students)}.", remedy, done)
        for found, problem, remedy, done in (
            (
                torn,
                "Listed in more than one team",
                "Correct the responses, or move them in Teams. Give namesakes an initial each.",
                "Followed their own response, or else the latest.",
            ),
            (
                dropped,
                "Listed only in a team's earlier response",
                "Add an exclude rule for anyone who has left.",
                "Placed them like students without a team.",
            ),
        )
        if found
    ]
    return [team for team in teams if team.members], findings


def _agree(own: _Claim, other: _Claim) -> bool:
    """Whether a student's own response allows for the team that another lists them in."""
    if own is other or other.author in own.members or (own.key and own.key == other.key):
        return True
    return set(own.members) <= set(other.members) and not (own.key and other.key)


def _with_places(found: dict[int, str], students: Sequence[Student]) -> str:
    return listed([f"{students[n].shown} ({place.rpartition('!')[2]})" for n, place in found.items()], 40)


def _by_section(teams: list[_Team], students: Sequence[Student]) -> list[_Team]:
    """Where each section numbers its own teams, "Team 1" is several."""
    parts: list[dict[str, list[int]]] = []
    for team in teams:
        parts.append(defaultdict(list))
        for member in team.members:
            parts[-1][students[member].section].append(member)
    spanning = [len(members) for each in parts if len(each) > 1 for members in each.values()]
    is_by_name = all(len(team.first.members) == 1 for team in teams)
    if not (is_by_name and spanning and sum(size > 2 for size in spanning) >= MOST * len(spanning)):
        return teams
    return [
        replace(team, members=members, name=f"{section} {_spelt(team.name)}" if len(each) > 1 else team.name)
        for team, each in zip(teams, parts, strict=True)
        for section, members in each.items()
    ]


def _near_misses(teams: list[_Team], students: Sequence[Student]) -> Iterator[Finding]:
    """A name that one student alone gave may be another team's, misspelt."""
    keys = {n: team.first.key for n, team in enumerate(teams) if team.name}
    lone = [n for n, key in keys.items() if len(teams[n].members) == 1 and len(key) > 4 and key.isalpha()]
    for n in lone[: FULL_SEARCH // 10]:
        near = process.extract(keys[n], keys, scorer=OSA.distance, score_cutoff=2, limit=2)
        for other in [other for _, _, other in near if other != n][:1]:
            who, names = students[teams[n].members[0]].shown, (teams[n].name, teams[other].name)
            problem = (
                f'Only {who} gave the team "{shorten(names[0])}", which is close to "{shorten(names[1])}".'
            )
            remedy = "If they are one team, correct the name or move the student in Teams."
            yield Finding(teams[n].first.record.place, problem, remedy, "Took them for different teams.")


def _spelt(name: str) -> str:
    name = shorten(name, LONGEST_NAME)
    return f"Team {team_key(name)}" if re.fullmatch(r"\d{1,9}(?:\.0+)?", name) else name


def _distinct(teams: list[_Team]) -> Iterator[str]:
    taken = set()
    for team in teams:
        name = _spelt(team.name)
        options = (name if n == 1 else f"{name} ({n})" for n in count(1))
        name = name and next(option for option in options if team_key(option) not in taken)
        taken.add(team_key(name))
        yield name
