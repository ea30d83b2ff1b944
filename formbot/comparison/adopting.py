"""The grouping behind `--model`, before it is repaired to meet sizes and rules."""

from formbot.comparison import features
from formbot.comparison.features import lacking
from formbot.model.arrays import Indices
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem
from formbot.solver.planning import plan


def grouping(problem: Problem) -> Indices:
    """A group per student. The similarity models put like with like; gmm spreads each archetype."""
    from formbot.comparison import clustering

    room, settings = problem.classroom, problem.settings
    if lack := lacking(settings.model, room):
        remedy = "Check the Questions tab, or choose another model, such as --model formbot."
        raise FormbotError(f"The model {settings.model} needs {lack}.", remedy, "Settings")
    sections = [(section.subproblem.students, len(section.teams)) for section in plan(problem).sections]
    if settings.model == "gmm":
        kinds, _ = clustering.archetypes(problem)
        return clustering.dealt(kinds, sections)
    return clustering.by_similarity(settings.model, features.compatibility(room), sections, settings.seed)
