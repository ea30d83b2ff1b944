"""Compare: the alternatives and the paper's models, which are costly and so are kept in the state."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from formbot.comparison import variations
from formbot.model.comparisons import Comparisons
from formbot.model.errors import Finding
from formbot.model.problem import Problem
from formbot.model.state import Version
from formbot.model.teams import Assignment
from formbot.tabs.results import Results
from formbot.term import second_core
from formbot.term.methods import Method
from formbot.term.request import Request


class Comparer:
    """Told of fresh teams before they are formed, so that their alternatives can be formed meanwhile."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._second_core: second_core.SecondCore | None = None

    def foresee(self, method: Method, problem: Problem) -> None:
        wanted = [settings for settings in variations.others(problem) if settings.model == "formbot"]
        # Alternatives with projects reuse the allocation, which another process would have to repeat.
        if wanted and self._request.second_core and second_core.IS_AVAILABLE and not problem.classroom.wishes:
            with suppress(OSError):  # where no process may be started, this one does it all
                self._second_core = second_core.SecondCore(method, problem, wanted)

    def close(self) -> None:
        if self._second_core:
            self._second_core.stop()

    def with_comparisons(self, results: Results, method: Method, *, formed: bool) -> Results:
        """Whatever goes wrong here, the teams are still written."""
        # Undoing a hand edit leaves the comparisons as they were.
        if results.state.comparisons and not formed and _formed_alike(results.before, results.version):
            return results

        def form(problem: Problem) -> Assignment:
            return (self._second_core and self._second_core.take(problem.settings)) or method.form(problem)

        try:
            comparisons = work_out(results, form, self._request, formed)
        except Exception as error:
            comparisons, results = None, with_failure(results, error)
        return replace(results, state=replace(results.state, comparisons=comparisons))


def work_out(
    results: Results, form: Callable[[Problem], Assignment], request: Request, formed: bool
) -> Comparisons:
    from formbot.comparison.comparing import compare
    from formbot.comparison.objectives import compare_objectives

    found = compare(results.evaluation.problem, results.evaluation.assignment, form, request.progress)
    if results.projects:
        request.progress("Comparing the project objectives")
        found.projects = compare_objectives(results.projects, fresh=formed)
    return found


def with_failure(results: Results, error: Exception) -> Results:
    """The tests turn this warning into an error. It names no student, since it may reach a log."""
    problem = f"The comparisons could not be worked out ({type(error).__name__}"
    warnings.warn(f"{problem}).", RuntimeWarning, stacklevel=2)
    finding = Finding(
        "Metrics", f"{problem}: {error}).", "Please report this.", "Formed the teams without them."
    )
    return replace(results, findings=[*results.findings, finding])


def _formed_alike(one: Version | None, other: Version) -> bool:
    return one is not None and (one.settings, one.questions, one.rounds) == (
        other.settings,
        other.questions,
        other.rounds,
    )
