"""Everything that fresh teams are compared with."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import isfinite

import numpy as np
from sklearn.metrics import adjusted_rand_score, silhouette_score

from formbot.comparison import clustering, features, models
from formbot.comparison.clustering import Section
from formbot.criteria.balance import graded
from formbot.criteria.cohort import focuses
from formbot.model.arrays import Indices
from formbot.model.comparisons import (
    MODEL_TITLES,
    SAMPLE,
    SURE,
    WITH_GPA,
    WITHOUT_GPA,
    Alternative,
    Comparisons,
    Doubt,
    GpaTrial,
    team_title,
)
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem
from formbot.model.settings import Settings
from formbot.model.teams import UNPLACED, Assignment

Forming = Callable[[Problem], Assignment]

SMALL = 100  # classes that can afford to be formed by each model, and with a second new seed


def compare(
    problem: Problem, assignment: Assignment, form: Forming, progress: Callable[[str], None]
) -> Comparisons:
    """`assignment` is what `form` made of `problem`."""
    students = problem.classroom.students
    sections = _sample(assignment)
    sampled = np.sort(np.concatenate([members for members, _ in sections]))
    order = np.concatenate([sampled, np.setdiff1d(np.arange(len(students)), sampled)])
    found = Comparisons([students[student].key for student in order])
    if 1 < len(assignment.teams) < len(students):
        _add_alternatives(found, order, problem, assignment, form, progress)
        progress("Running the Teammate Matcher paper's models")
        _add_models(found, sampled, sections, problem)
    else:
        found.notes.append("There are no alternatives: this class can be split in only one way.")
    if not features.lacking("gmm", problem.classroom):
        _add_archetypes(found, order, problem)
    return found


def _sample(assignment: Assignment) -> list[Section]:
    """Whole teams, a section at a time, so that the models and the teams in use are measured alike."""
    teams: dict[str, list[Indices]] = {}
    for team, members in zip(assignment.teams, assignment.members(), strict=True):
        if len(members):
            teams.setdefault(team.section, []).append(members)
    sections, room, rng = [], SAMPLE, np.random.default_rng(0)
    for section in teams.values():
        shuffled = [section[team] for team in rng.permutation(len(section))]
        taken = shuffled[: np.searchsorted(np.cumsum([len(team) for team in shuffled]), room, "right")]
        if taken:
            sections.append((np.sort(np.concatenate(taken)), len(taken)))
            room -= len(sections[-1][0])
        if len(taken) < len(section):
            break
    return sections or [(np.arange(SAMPLE), 1)]


def _add_alternatives(
    found: Comparisons,
    order: Indices,
    problem: Problem,
    assignment: Assignment,
    form: Forming,
    progress: Callable[[str], None],
) -> None:
    room = problem.classroom
    own = problem.settings
    if own.model in MODEL_TITLES:
        own = replace(own, model="formbot")
    wanted = {WITH_GPA: own, WITHOUT_GPA: _without_gpa(own)} if graded(problem) else {"formbot's own": own}
    reseeds = 0
    if room.wishes:
        found.notes.append(
            "Projects decide these teams, so there is no alternative by focus or by the paper's models."
        )
    elif len(room.students) > SAMPLE:
        found.notes.append(f"Above {SAMPLE:,} students, an alternative for each focus would take too long.")
    else:
        wanted |= dict(_variations(problem, own))
        reseeds = 2 if len(room.students) <= SMALL else 1

    formed = {}
    for title, settings in wanted.items():
        progress(f"Comparing: {title}")
        changed = replace(problem, settings=settings)
        try:
            teams = formed[title] = assignment if settings == problem.settings else form(changed)
        except FormbotError as error:
            found.notes.append(f"{title} could not be formed. {error}")
            continue
        names = [team_title(team) for team in teams.teams]
        grouping = teams.team_of[order].tolist()
        found.alternatives.append(
            Alternative(title, settings.model, settings.focus, bool(graded(changed)), names, grouping)
        )

    if {WITH_GPA, WITHOUT_GPA} <= formed.keys():
        others = (
            form(replace(problem, settings=replace(own, seed=own.seed + 1 + n))) for n in range(reseeds)
        )
        with_gpa, without = formed[WITH_GPA].team_of, formed[WITHOUT_GPA].team_of
        found.trials.append(_trial("formbot", with_gpa, without, (other.team_of for other in others)))


def _without_gpa(settings: Settings) -> Settings:
    return replace(settings, gpa=False, focus="balanced" if settings.focus == "gpa" else settings.focus)


def _variations(problem: Problem, own: Settings) -> Iterator[tuple[str, Settings]]:
    for focus in dict.fromkeys(["balanced", *focuses(problem.classroom, own)]):
        if focus != own.focus:
            title = {"balanced": "Balanced", "gpa": "Focus on GPA"}.get(focus, f"Focus on {focus}")
            yield title, replace(own, focus=focus)
    for model, title in MODEL_TITLES.items():
        if len(problem.classroom.students) <= SMALL and not features.lacking(model, problem.classroom):
            yield f"{title}, {'dealt out' if model == 'gmm' else 'repaired'}", replace(own, model=model)


def _add_models(found: Comparisons, sampled: Indices, sections: list[Section], problem: Problem) -> None:
    room, seed = problem.classroom, problem.settings.seed
    habits, skills = features.compatibility(room), features.skills(room)
    if not (habits.varies or skills.varies):
        return
    points = habits.points[habits.answered(sampled)]
    if counts := models.group_counts(points):
        labels = {
            model: clustering.by_similarity(model, habits, sections, seed)[sampled]
            for model in models.SIMILARITY_MODELS
        }
        found.models |= {model: groups.tolist() for model, groups in labels.items()}
        widths = (silhouette_score(points, models.kmeans(points, count, seed)) for count in counts)
        found.silhouettes = _rounded(widths)
        if grades := graded(problem):
            with_gpa = clustering.by_similarity(
                "kmeans", features.compatibility(room, *grades), sections, seed
            )
            seeds = range(seed + 1, seed + 5)
            others = (clustering.by_similarity("kmeans", habits, sections, other)[sampled] for other in seeds)
            found.trials.append(_trial("K-Means", labels["kmeans"], with_gpa[sampled], others))

    points = skills.points[np.concatenate([skills.answered(members) for members, _ in sections])]
    if models.group_counts(points):
        mixture = models.gmm(points, seed)
        found.models["gmm"] = clustering.by_mixture(mixture, skills, sections)[sampled].tolist()
        found.published_bics = _rounded(mixture.bics.values())


def _add_archetypes(found: Comparisons, order: Indices, problem: Problem) -> None:
    labels, mixture = clustering.archetypes(problem)
    found.archetypes, found.archetype_bics = labels[order].tolist(), _rounded(mixture.bics.values())
    positions = np.argsort(order)[labels != UNPLACED].tolist()
    found.doubts = [
        Doubt(position, round(float(shares.max()), 4), int(np.argsort(-shares, kind="stable")[1]))
        for position, shares in zip(positions, mixture.membership, strict=True)
        if shares.max() < SURE
    ]


def _trial(method: str, base: Indices, changed: Indices, reseeded: Iterable[Indices]) -> GpaTrial:
    first, *rest = _rounded(adjusted_rand_score(base, other) for other in (changed, *reseeded))
    return GpaTrial(method, first, rest)


def _rounded(values: Iterable[float]) -> list[float]:
    """Short, and valid JSON."""
    return [round(float(value), 4) if isfinite(value) else 0.0 for value in values]
