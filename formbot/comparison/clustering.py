"""The paper's models on a real class: with sections, with students who never answered, at any size."""

from collections.abc import Iterator, Sequence

import numpy as np

from formbot.comparison import models
from formbot.comparison.features import Space, compatibility, lacking, sample, skills
from formbot.comparison.geometry import principal_components
from formbot.model.arrays import Floats, Indices
from formbot.model.comparisons import SAMPLE
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem
from formbot.model.teams import UNPLACED
from formbot.solver.planning import plan

# Students who may share a team, and the number of teams that they form.
Section = tuple[Indices, int]


def grouping(problem: Problem) -> Indices:
    """The groups behind `--model`, before repair. gmm spreads each archetype; the rest put like with like."""
    room, settings = problem.classroom, problem.settings
    if lack := lacking(settings.model, room):
        remedy = "Check the Questions tab, or set Model to formbot."
        raise FormbotError(f"The model {settings.model} needs {lack}.", remedy, "Settings")
    sections = [(section.subproblem.students, len(section.teams)) for section in plan(problem).sections]
    if settings.model == "gmm":
        kinds, _ = archetypes(problem)
        return dealt(kinds, sections)
    return by_similarity(settings.model, compatibility(room), sections, settings.seed)


def by_similarity(model: str, space: Space, sections: Sequence[Section], seed: int) -> Indices:
    """Groups of like students, of whatever sizes the model gives."""
    labels, first = np.full(len(space.known), UNPLACED, np.intp), 0
    for students, teams in sections:
        answered, start = space.answered(students), first
        # Those who did not answer need their share of the teams too.
        wanted = -(-teams * len(answered) // len(students))
        for block, groups in _blocks(space.points, answered, wanted) if wanted else ():
            alike = models.SIMILARITY_MODELS[model](space.points[block], groups, seed) if groups > 1 else 0
            labels[block] = start + alike
            start += groups
        _fill_smallest(labels, students, range(first, first + teams))
        first += teams
    return labels


def by_mixture(mixture: models.Mixture, space: Space, sections: Sequence[Section]) -> Indices:
    """A group per component and section. The mixture's rows are those who answered, section by section."""
    labels, components = np.full(len(space.known), UNPLACED, np.intp), mixture.membership.shape[1]
    labels[np.concatenate([space.answered(students) for students, _ in sections])] = mixture.labels
    for index, (students, _) in enumerate(sections):
        labels[space.answered(students)] += index * components
        _fill_smallest(labels, students, range(index * components, (index + 1) * components))
    return labels


def archetypes(problem: Problem) -> tuple[Indices, models.Mixture]:
    """Each student's archetype, UNPLACED without ratings, and the mixture of those with them."""
    space, seed = skills(problem.classroom), problem.settings.seed
    rated = space.points[space.known]
    some = rated[sample(len(rated))]
    # One odd rating in a huge class can be missing from the sample.
    some = some if models.group_counts(some) else rated
    mixture = problem.once(("archetypes", seed), lambda: models.archetypes(rated, some, seed))
    labels = np.full(len(space.known), UNPLACED, np.intp)
    labels[space.known] = mixture.labels
    return labels, mixture


def dealt(kinds: Indices, sections: Sequence[Section]) -> Indices:
    """Like cards, so that the teams of a section differ by at most one student of any kind."""
    labels, first = np.full(len(kinds), UNPLACED, np.intp), 0
    for students, teams in sections:
        in_order = students[np.argsort(kinds[students], kind="stable")]
        labels[in_order] = first + np.arange(len(students)) % teams
        first += teams
    return labels


def _blocks(points: Floats, students: Indices, groups: int) -> Iterator[tuple[Indices, int]]:
    """The models' cost grows with the square of the class, so halve a large one along its main axis."""
    if len(students) <= SAMPLE or groups == 1:
        yield students, groups
        return
    scores = principal_components(points[students]).scores
    ranked = students[np.argsort(scores[:, :1].sum(1).round(6), kind="stable")]
    half = groups // 2
    cut = len(students) * half // groups
    yield from _blocks(points, np.sort(ranked[:cut]), half)
    yield from _blocks(points, np.sort(ranked[cut:]), groups - half)


def _fill_smallest(labels: Indices, students: Indices, groups: range) -> None:
    placed = labels[students] != UNPLACED
    sizes = np.bincount(labels[students[placed]] - groups.start, minlength=len(groups))
    for student in students[~placed]:
        smallest = int(sizes.argmin())
        labels[student] = groups[smallest]
        sizes[smallest] += 1
