"""Kropko's (2019) method of matching students to capstones, and his evaluation of a matching."""

import warnings
from dataclasses import dataclass

import numpy as np

from formbot.capstone.satisfaction import Satisfaction
from formbot.model.arrays import Bools, Floats, Indices
from formbot.model.teams import UNPLACED

KROPKO_SIZE = 3


def misfit(scale: Satisfaction) -> str:
    """Why the method does not apply, if it does not."""
    students, projects = scale.level.shape
    if not scale.rating:
        return "it needs ratings, and the form asks for a ranking"
    if students // KROPKO_SIZE > projects:
        enough = f"{students} students need {students // KROPKO_SIZE} projects, not {projects}"
        return f"it gives each project one team of three, so {enough}"
    if scale.answered.sum() < projects or students < KROPKO_SIZE:
        return "it needs at least three students, and as many answers as there are projects"
    if students % KROPKO_SIZE > students // KROPKO_SIZE:
        return "its two leftover students need two teams to join"
    return ""


def ratings_of(scale: Satisfaction) -> Floats:
    """Student by project, NaN for those who did not answer."""
    return np.append(scale.points, np.nan)[scale.level]


def match(ratings: Floats, seed: int) -> Indices:
    """Each student's project. Those who did not answer (rows of NaN) take the places that are left."""
    rng, answered = np.random.default_rng(abs(seed)), ~np.isnan(ratings[:, 0])
    centroids = _centroids(ratings[answered], int(rng.integers(2**31)))
    project_of = match_centroids(centroids, rng)
    distance = np.zeros(ratings.shape)
    for number, centroid in enumerate(centroids):
        distance[answered, number] = np.linalg.norm(ratings[answered] - centroid, axis=1)
    return project_of[match_students(distance, answered, rng)]


def _centroids(ratings: Floats, seed: int) -> Floats:
    """Step 2: as many clusters as projects, from one random start, as R's kmeans does by default."""
    from scipy.cluster.vq import kmeans2

    with warnings.catch_warnings(action="ignore"):  # a cluster may be empty where students answer alike
        centroids: Floats = kmeans2(ratings, ratings.shape[1], iter=50, minit="points", rng=seed)[0]
    return centroids


def match_centroids(centroids: Floats, rng: np.random.Generator) -> Indices:
    """Step 3: the least liked project goes to the centroid that likes it most, and so on."""
    project_of = np.empty(len(centroids), np.intp)
    rows, columns = list(range(len(centroids))), list(range(len(centroids)))
    while rows:
        left = centroids[np.ix_(rows, columns)]
        column = left.mean(0).argmin()
        row = np.lexsort((rng.random(len(rows)), left.mean(1).round(9), -left[:, column].round(9)))[0]
        project_of[rows.pop(row)] = columns.pop(column)
    return project_of


def match_students(distance: Floats, answered: Bools, rng: np.random.Generator) -> Indices:
    """Steps 4 and 5: the remotest centroid takes its nearest three, and so on; leftovers make fourths."""
    centroid_of = np.full(len(distance), UNPLACED)
    waiting = list(range(distance.shape[1]))
    while len(left := np.flatnonzero(centroid_of == UNPLACED)) >= KROPKO_SIZE:
        centroid = waiting.pop(distance[left][:, waiting].mean(0).argmax())
        nearest = np.lexsort((rng.random(len(left)), distance[left, centroid].round(9), ~answered[left]))
        centroid_of[left[nearest[:KROPKO_SIZE]]] = centroid
    threes = sorted(set(range(distance.shape[1])) - set(waiting))
    for student in left:
        centroid_of[student] = threes.pop(distance[student, threes].argmin())
    return centroid_of


@dataclass(frozen=True, eq=False)
class ProjectMeans:
    """Per project, the mean rating (or rank) from its own students and from everyone; NaN if none."""

    assigned: Floats
    overall: Floats
    differences: Floats  # how much better its own students like it

    @property
    def gain(self) -> float:
        """The mean difference, over the projects that run."""
        running = self.differences[~np.isnan(self.differences)]
        return float(running.mean()) if len(running) else np.nan


def project_means(scale: Satisfaction, project_of: Indices) -> ProjectMeans:
    got, projects = scale.got(project_of), scale.level.shape[1]
    counted = got < scale.levels
    sums = np.bincount(project_of[counted], scale.points[got[counted]], projects)
    points = np.append(scale.points, 0)
    with np.errstate(invalid="ignore"):
        assigned = sums / np.bincount(project_of[counted], minlength=projects)
        overall = np.array([points[column].sum() for column in scale.level.T]) / scale.answered.sum()
    return ProjectMeans(assigned, overall, assigned - overall if scale.rating else overall - assigned)
