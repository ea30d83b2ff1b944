"""The grouping behind `--model`, before it is repaired to meet sizes and rules."""

from formbot.comparison import features
from formbot.model.arrays import Indices
from formbot.model.classroom import Classroom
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
        kinds, _ = clustering.archetypes(room, settings.seed)
        return clustering.dealt(kinds, sections)
    return clustering.by_similarity(settings.model, features.compatibility(room), sections, settings.seed)


def lacking(model: str, classroom: Classroom) -> str:
    """What the model needs and this class does not have, if anything."""
    space = features.skills(classroom) if model == "gmm" else features.compatibility(classroom)
    topic = "skills" if model == "gmm" else "availability or work habits"
    if not space.traits:
        return f"answers about {topic}, and there are none"
    if space.known.sum() < 3:
        return f"answers about {topic} from at least three students"
    return "" if space.varies else f"answers about {topic} that differ, and everyone's are the same"
