"""Why a project closed, and why a student missed a first choice. Every reason is a fact of the allocation."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from formbot.arrays import Indices
from formbot.intake.catalogue import Catalogue
from formbot.projects.scale import projects_of, scale_of
from formbot.teams.brief import UNPLACED, Assignment, Brief
from formbot.teams.problem import units_of
from formbot.words import counted, listed

MOST_FAVOURITES = 3  # that are explained for one student


class Outcome:
    """An allocation, seen project by project."""

    def __init__(self, brief: Brief, catalogue: Catalogue, assignment: Assignment) -> None:
        self.brief, self.catalogue, self.assignment = brief, catalogue, assignment
        self.projects, self.scale = catalogue.projects, scale_of(brief.classroom, catalogue)
        self.of_team, self.project_of = projects_of(catalogue, assignment)
        self.members = assignment.members()
        self.sizes = np.array([len(team) for team in self.members], np.intp)
        running = self.of_team[(self.of_team != UNPLACED) & (self.sizes > 0)]
        self.teams = np.bincount(running, minlength=len(self.projects))
        self.loads = np.bincount(self.project_of[self.project_of != UNPLACED], minlength=len(self.projects))
        self.got, self.best = self.scale.got(self.project_of), self.scale.level.min(1)
        # A student's favourites are their first choices, or whatever they rated highest.
        self.choosing = self.best < self.scale.levels - self.scale.blank
        self.favourite = (self.scale.level == self.best[:, None]) & self.choosing[:, None]
        self.demand = self.favourite.sum(0)

    @property
    def disappointed(self) -> Indices:
        """Those who missed their favourites, worst off first."""
        missed = np.flatnonzero(self.choosing & (self.got > self.best) & (self.project_of != UNPLACED))
        return missed[np.argsort(-self.got[missed], kind="stable")]

    def why_closed(self, number: int) -> str:
        project, demand = self.projects[number], int(self.demand[number])
        smallest = project.smallest or (1 if project.largest else self._usual_smallest)
        if project.most_teams == 0:
            return f"It is withdrawn: its {'Max' if project.largest == 0 else 'Teams'} is 0."
        if project.eligible is not None and (eligible := int(project.eligible.sum())) < smallest:
            return f"It needs {counted(smallest, 'eligible student')}, and the class has {eligible}."
        if lacking := [need.skill for need in project.needs if not need.holders.any()]:
            return f"Nobody in the class has {listed(lacking)}."
        if full := self._supervisor_full(number, smallest):
            return f"{full[0].upper()}{full[1:]}."
        if not demand:
            return "It was nobody's top choice."
        wanted = f"It was a top choice of {counted(demand, 'student')}"
        fans = self.favourite[:, number]
        if (self.got[fans] == self.best[fans]).all():
            return f"{wanted}, and {'each' if demand > 1 else 'that student'} got another top choice."
        if demand < smallest:
            return f"{wanted}, and a team needs {smallest}."
        teams = counted(int(self.teams.sum()), "team")
        return f"{wanted}, but the class has {teams} for {counted(len(self.projects), 'project')}."

    def why_missed(self, student: int) -> str:
        if pin := self._pins.get(student):
            return pin
        favourites = np.flatnonzero(self.favourite[student])
        reasons = [self._barrier(student, int(number)) for number in favourites[:MOST_FAVOURITES]]
        partners = [n for n in np.flatnonzero(self._units == self._units[student]) if n != student]
        if partners:
            names = listed([self.brief.classroom.students[n].shown for n in partners])
            reasons.insert(0, f"A rule keeps them with {names}.")
        return " ".join(reasons)

    @cached_property
    def _usual_smallest(self) -> int:
        teams = zip(self.assignment.teams, self.of_team, strict=True)
        return min((team.smallest for team, number in teams if not self.projects[number].sized), default=1)

    @cached_property
    def _units(self) -> Indices:
        return units_of(len(self.got), self.brief.rules)

    @cached_property
    def _pins(self) -> dict[int, str]:
        return {
            student: f"Pinned to {rule.project or rule.team}" + (f" ({rule.place})." if rule.place else ".")
            for rule in self.brief.rules
            if rule.kind == "pin"
            for student in rule.students
        }

    @cached_property
    def _foes(self) -> dict[int, set[int]]:
        foes: dict[int, set[int]] = defaultdict(set)
        for rule in self.brief.rules:
            for student in rule.students if rule.kind == "apart" else ():
                foes[student] |= {*rule.students} - {student}
        return foes

    def _supervisor_full(self, number: int, joining: int, leaving: int = UNPLACED) -> str:
        for supervisor in self.catalogue.supervisors:
            if number in supervisor.projects and leaving not in supervisor.projects:
                load = int(self.loads[list(supervisor.projects)].sum())
                if load + joining > supervisor.most:
                    has = f"has {counted(load, 'student')} and " if load else ""
                    return f"its supervisor, {supervisor.name}, {has}takes at most {supervisor.most}"
        return ""

    def _barrier(self, student: int, number: int) -> str:
        """What stands between a student and a project that they wanted more."""
        project, teams = self.projects[number], self.assignment.teams
        own, section = int(self.assignment.team_of[student]), self.brief.classroom.students[student].section
        if project.eligible is not None and not project.eligible[student]:
            return f'{project.name} is only for "{project.condition}".'
        if not self.teams[number]:
            return f"{project.name} did not run. {self.why_closed(number)}"
        hosts = np.flatnonzero(self.of_team == number).tolist()
        hosts = [team for team in hosts if not section or teams[team].section in ("", section)]
        if not hosts:
            return f"{project.name} has no team in section {section}."
        inside = np.concatenate([self.members[team] for team in hosts])
        roomy = [team for team in hosts if self.sizes[team] < teams[team].largest]
        if not roomy:
            wanted = f"{counted(len(inside), 'place')}, and a top choice of {self.demand[number]}"
            return f"{project.name} is full ({wanted}). {self._swap(student, number, inside)}"
        if full := self._supervisor_full(number, 1, int(self.project_of[student])):
            return f"{project.name} has room, but {full}."
        if all(self._foes.get(student, set()).intersection(self.members[team].tolist()) for team in roomy):
            return f"{project.name} has room only with someone whom a rule keeps them apart from."
        if self.sizes[own] <= teams[own].smallest and self.sizes[own] > 1:
            short = f"{teams[own].name} would fall below {teams[own].smallest} without them"
            return f"{project.name} has room, but {short}."
        others = self.members[own][self.members[own] != student]
        ours = self.projects[self.project_of[student]]
        if vital := [n.skill for n in ours.needs if n.holders[student] and not n.holders[others].any()]:
            return f"{project.name} has room, but they alone give {teams[own].name} {listed(vital)}."
        if not len(others) and ours.must_run:
            return f"{project.name} has room, but {ours.name} must run."
        return f"{project.name} has room: you can move them in Teams."

    def _swap(self, student: int, number: int, inside: Indices) -> str:
        """What the cheapest exchange would cost the other student."""
        own, scale = self.project_of[student], self.scale
        theirs, name = scale.level[inside, own], self.projects[own].name
        if not scale.answered[inside].all():
            return "A student who did not answer has a place on it."
        keenest = int(theirs.min())
        if keenest == scale.levels - 1 and scale.blank:
            return f"Nobody on it {'rated' if scale.rating else 'ranked'} {name}."
        label = scale.labels[keenest]
        wish = f"rated {scale.points[keenest]:g}" if scale.rating else f"their {label}"
        return f"A swap would put someone on {name}, at best {wish}."
