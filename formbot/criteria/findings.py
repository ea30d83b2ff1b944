"""The goals that teams miss, with the reason where it is plain."""

from collections.abc import Iterator

import numpy as np

from formbot.criteria.evaluation import UNUSUAL, Evaluation
from formbot.model.errors import Finding, Severity
from formbot.model.words import listed

EDIT = "Change a Team cell to move someone, or accept it."


def team_findings(evaluation: Evaluation) -> Iterator[Finding]:
    students, teams = evaluation.problem.classroom.students, evaluation.assignment.teams
    for index, (team, members) in enumerate(zip(teams, evaluation.members, strict=True)):
        if missed := [miss for miss in evaluation.misses(index) if miss.sentence]:
            # One member more or fewer is how late changes are taken in.
            fewest, most = max(2, team.smallest - 1), team.largest + 1
            mild = missed[0].words == UNUSUAL and fewest <= len(members) <= most
            problem = f"{team.name}: {' '.join(miss.sentence for miss in missed)}"
            yield Finding("Teams", problem, EDIT, severity=Severity.NOTE if mild else Severity.CHECK)
        guests = [students[i].shown for i in members if students[i].section not in ("", team.section)]
        if team.section and guests:
            problem = f"{team.name} is in section {team.section}, and has {listed(guests)} from another."
            yield Finding("Teams", problem, "Remove the pin to send them back.", "Kept the pin.")
    for goal in evaluation.goals:
        missing = np.flatnonzero(evaluation.of_teams[goal] > 0)
        yield from goal.notes([(teams[n].name, evaluation.members[n]) for n in missing], len(teams))
