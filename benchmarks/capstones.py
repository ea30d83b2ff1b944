"""Capstone matching against Kropko's method and the matchingproblems package."""

import numpy as np

from formbot.intake.classroom import Classroom, Student, Wishes


def simulate(rng, students=60, projects=20):
    """Kropko's simulated ratings: correlated normal scores around each project's quality, cut at fifths."""
    upper = np.triu(rng.uniform(-0.7, 0.7, (projects, projects)), 1)
    # The nearest positive semidefinite matrix has the negative eigenvalues set to zero.
    spread, axes = np.linalg.eigh(upper + upper.T + np.eye(projects))
    noise = rng.standard_normal((students, projects)) * np.sqrt(spread.clip(0))
    scores = rng.standard_normal(projects) + noise @ axes.T
    return 1.0 + np.searchsorted(np.quantile(scores, [0.2, 0.4, 0.6, 0.8]), scores)


def rankings(rng, students, projects, length):
    """Lists of `length` choices, with some projects much more wanted than others."""
    scores = rng.standard_normal(projects) + rng.gumbel(size=(students, projects))
    ranks = (-scores).argsort(1).argsort(1) + 1.0
    return np.where(ranks <= length, ranks, np.nan)


def classroom_of(kind, values):
    students = tuple(Student(f"s{n}", f"s{n}") for n in range(len(values)))
    return Classroom(students, wishes=Wishes(kind, tuple(f"P{n}" for n in range(values.shape[1])), values))
