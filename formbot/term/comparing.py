"""Compare: the alternatives and the paper's models, which are costly and so are kept in the state."""

import warnings
from dataclasses import replace

from formbot.model.comparisons import Comparisons
from formbot.model.errors import Finding
from formbot.model.state import Version
from formbot.tabs.results import Results
from formbot.term.methods import Method
from formbot.term.request import Request


def with_comparisons(results: Results, method: Method, request: Request, *, formed: bool) -> Results:
    """Whatever goes wrong here, the teams are still written."""
    # Undoing a hand edit leaves the comparisons as they were.
    if results.state.comparisons and not formed and _formed_alike(results.before, results.version):
        return results
    try:
        comparisons = work_out(results, method, request, formed)
    except Exception as error:
        comparisons, results = None, with_failure(results, error)
    return replace(results, state=replace(results.state, comparisons=comparisons))


def work_out(results: Results, method: Method, request: Request, formed: bool) -> Comparisons:
    from formbot.comparison.comparing import compare
    from formbot.comparison.objectives import compare_objectives

    found = compare(results.evaluation.problem, results.evaluation.assignment, method.form, request.progress)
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
