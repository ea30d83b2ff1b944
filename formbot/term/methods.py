"""One interface for forming teams and for allocating projects.

The solvers take half a second to import, which a run with nothing new should not pay.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from formbot.capstone.results import ProjectResults
from formbot.model.comparisons import MODEL_TITLES
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem
from formbot.model.projects import Catalogue
from formbot.model.rules import Rule
from formbot.model.state import Version
from formbot.model.teams import UNPLACED, Assignment


class Method(Protocol):
    def form(self, problem: Problem) -> Assignment:
        """Afresh."""

    def repair(self, problem: Problem, current: Assignment, settled: Sequence[int]) -> Assignment:
        """With the fewest moves. `settled` is each team's size as the instructor last left it."""

    def explain(self, problem: Problem, assignment: Assignment) -> ProjectResults | None:
        """Who got which project, if there are any."""


def method_for(catalogue: Catalogue | None, kept: Version | None = None) -> Method:
    """Teams that were formed without projects are kept without them."""
    if catalogue and (kept is None or has_projects_of(catalogue, kept)):
        return _RoundOwnTeams(_AllocatingProjects(catalogue), catalogue)
    return _RoundOwnTeams(_FormingTeams(), None)


def has_projects_of(catalogue: Catalogue, kept: Version) -> bool:
    """Not if the teams date from another reading of the form, as when ranks were taken for projects."""
    names = {project.name for project in catalogue.projects}
    numbers = catalogue.numbers([team.project for team in kept.teams if team.project.isdecimal()])
    is_any_known = any(team.project in names for team in kept.teams)
    return is_any_known and 2 * numbers.count(UNPLACED) <= len(kept.teams)


@dataclass(frozen=True)
class _RoundOwnTeams:
    """Another method, which builds round any teams that students came in."""

    usual: Method
    catalogue: Catalogue | None

    def form(self, problem: Problem) -> Assignment:
        from formbot.term.own_teams import KeepingOwnTeams

        keeping = KeepingOwnTeams(self.usual.form, self.usual.repair, self.catalogue)
        return keeping.form(problem) if problem.classroom.own_teams else self.usual.form(problem)

    def repair(self, problem: Problem, current: Assignment, settled: Sequence[int]) -> Assignment:
        from formbot.term.own_teams import KeepingOwnTeams

        keeping = KeepingOwnTeams(self.usual.form, self.usual.repair, self.catalogue)
        repair = keeping.repair if problem.classroom.own_teams else self.usual.repair
        return repair(problem, current, settled)

    def explain(self, problem: Problem, assignment: Assignment) -> ProjectResults | None:
        """Whoever came in a team could change project only with it."""
        own = () if problem.past_rounds else problem.classroom.own_teams
        whole = [team for team in own if len({*assignment.team_of[list(team.students)].tolist()}) == 1]
        rules = (*problem.rules, *(Rule("together", team.students, team.place) for team in whole))
        return self.usual.explain(replace(problem, rules=rules) if whole else problem, assignment)


class _FormingTeams:
    def form(self, problem: Problem) -> Assignment:
        from formbot.solver import forming, repair

        _check_model(problem, ("formbot", *MODEL_TITLES), "needs project ratings, and this form has none")
        if problem.settings.model == "formbot":
            return forming.form(problem)
        from formbot.comparison.clustering import grouping

        return repair.adopt(problem, grouping(problem))

    def repair(self, problem: Problem, current: Assignment, settled: Sequence[int]) -> Assignment:
        from formbot.solver import repair

        return repair.keep(problem, current, settled)

    def explain(self, problem: Problem, assignment: Assignment) -> None:
        return None


@dataclass(frozen=True)
class _AllocatingProjects:
    catalogue: Catalogue

    def form(self, problem: Problem) -> Assignment:
        from formbot.capstone import allocating

        _check_model(
            problem, ("formbot", "kropko"), "takes no notice of projects, which this form asks about"
        )
        return allocating.form(problem, self.catalogue)

    def repair(self, problem: Problem, current: Assignment, settled: Sequence[int]) -> Assignment:
        from formbot.capstone import repair

        return repair.keep(problem, self.catalogue, current, settled)

    def explain(self, problem: Problem, assignment: Assignment) -> ProjectResults:
        return ProjectResults(problem, self.catalogue, assignment)


def _check_model(problem: Problem, models: Sequence[str], otherwise: str) -> None:
    if (model := problem.settings.model) not in models:
        remedy = f"Choose one of: {', '.join(models)}. Or correct the project questions in Questions."
        raise FormbotError(f"The {model} model {otherwise}.", remedy, "Settings")
