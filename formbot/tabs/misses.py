"""The goals that a team misses, with the reason where it is plain."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from formbot.model.classroom import Use
from formbot.model.errors import Finding, Severity
from formbot.model.words import counted, listed
from formbot.tabs.scores import Scores

UNUSUAL = "unusual size"
EDIT = "Change a Team cell to move someone, or accept it."


def misses(scores: Scores, team: int) -> Iterator[tuple[str, str]]:
    """Each miss but a missing skill, in a few words and in a sentence; the most serious first."""
    facts, students = scores.facts[team], scores.problem.classroom.students
    limits = scores.assignment.teams[team]
    for asker, other in facts.avoided:
        yield "avoid request", f"{students[asker].shown} asked to avoid {students[other].shown}."
    if facts.mode_clash:
        yield "cannot meet", "One member meets only in person, and another only remotely."
    elif not facts.can_meet:
        often = scores.problem.settings.meetings
        when = "no time" if often == 1 else f"not a time on {often} different days"
        yield "cannot meet", f"There is {when} when all are free."
    for one, other in facts.repeats:
        yield "repeat teammates", f"{students[one].shown} and {students[other].shown} were teammates before."
    for student, question in facts.isolated:
        yield (
            "someone isolated",
            f'{students[student].shown} is the only one with their answer to "{question}".',
        )
    if not limits.smallest <= facts.size <= limits.largest:
        usual = " to ".join(map(str, sorted({limits.smallest, limits.largest})))
        yield UNUSUAL, f"It has {counted(facts.size, 'member')}, and was formed for {usual}."


def goal_findings(scores: Scores) -> Iterator[Finding]:
    students = scores.problem.classroom.students
    for index, (team, members) in enumerate(
        zip(scores.assignment.teams, scores.assignment.members(), strict=True)
    ):
        if missed := list(misses(scores, index)):
            # One member more or fewer is how late changes are taken in.
            size = len(members)
            mild = missed[0][0] == UNUSUAL and max(2, team.smallest - 1) <= size <= team.largest + 1
            problem = f"{team.name}: {' '.join(sentence for _, sentence in missed)}"
            yield Finding("Teams", problem, EDIT, severity=Severity.NOTE if mild else Severity.CHECK)
        guests = [students[i].shown for i in members if students[i].section not in ("", team.section)]
        if team.section and guests:
            problem = f"{team.name} is in section {team.section}, and has {listed(guests)} from another."
            yield Finding("Teams", problem, "Remove the pin to send them back.", "Kept the pin.")
    yield from _missing_skills(scores)


def _missing_skills(scores: Scores) -> Iterator[Finding]:
    teams = scores.assignment.teams
    lacking: dict[str, list[str]] = defaultdict(list)
    for team, facts in zip(teams, scores.facts, strict=True):
        for skill in facts.missing_skills:
            lacking[skill].append(team.name)
    able = {
        trait.question.label: int(np.count_nonzero(trait.values >= 0.5))
        for trait in scores.problem.classroom.traits_for(Use.SKILL)
        if trait.kind == "scale"
    }
    for skill, names in lacking.items():
        problem = f'Nobody in {listed(names)} is confident in "{skill}".'
        if able.get(skill, len(teams)) < len(teams):
            who = counted(able[skill], "student reaches", "students reach")
            problem += f" Only {who} the middle of its scale, and there are {len(teams):,} teams."
        yield Finding("Teams", problem, "Offer them help with it.", severity=Severity.NOTE)
