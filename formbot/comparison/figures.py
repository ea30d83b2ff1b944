"""What a spreadsheet cannot draw: the paper's dendrogram and biplot."""

import warnings
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np

from formbot.comparison import features
from formbot.comparison.geometry import principal_components
from formbot.model.arrays import Floats
from formbot.model.comparisons import SAMPLE
from formbot.model.errors import FormbotError
from formbot.model.problem import Problem
from formbot.model.teams import Assignment

NAMED_LEAVES = 80  # a larger class shows only the top of its tree
COLOURED_TEAMS = 10
ARROWS = 8
CROWDED = np.cos(np.radians(15))


def require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise FormbotError("Figures need matplotlib.", "Install it: pip install matplotlib")


def save_figures(problem: Problem, assignment: Assignment, folder: Path) -> list[Path]:
    """Writes the figures that the answers allow, which may be none."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    saved = []
    # Names and questions are text, even with dollar signs in them.
    with rc_context({"text.parse_math": False, "text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, draw in (("dendrogram", _dendrogram), ("biplot", _biplot)):
            figure = Figure(figsize=(11, 7), layout="constrained")
            if draw(figure.subplots(), problem, assignment):
                saved.append(folder / f"{name}.png")
                try:
                    folder.mkdir(parents=True, exist_ok=True)
                    figure.savefig(saved[-1], dpi=150)
                except OSError as error:
                    trouble = f"Could not write {saved[-1]}: {error.strerror}."
                    raise FormbotError(trouble, "Give --figures a folder that you can write to.") from error
    return saved


def _dendrogram(axes: Any, problem: Problem, assignment: Assignment) -> bool:
    space, students = features.compatibility(problem.classroom), problem.classroom.students
    if not space.varies:
        return False
    from scipy.cluster.hierarchy import dendrogram

    from formbot.comparison.models import ward_tree

    answered = np.flatnonzero(space.known)
    drawn = answered[features.sample(len(answered))]
    names = [students[student].shown[:40] for student in drawn]
    axes.figure.set_figheight(max(4, 1.5 + 0.2 * min(len(drawn), NAMED_LEAVES)))
    tree = ward_tree(space.points[drawn])
    dendrogram(tree, NAMED_LEAVES, "lastp", labels=names, orientation="right", leaf_font_size=9, ax=axes)
    note = f" (a sample of {SAMPLE:,})" if len(drawn) < len(answered) else ""
    axes.set_title(f"Who is alike in availability and work style{note}")
    counts = " A number in brackets counts students." if len(drawn) > NAMED_LEAVES else ""
    axes.set_xlabel(f"Ward distance: branches that join further left are more alike.{counts}")
    return True


def _biplot(axes: Any, problem: Problem, assignment: Assignment) -> bool:
    space = features.combined(problem.classroom)
    components = principal_components(space.points[space.known]) if space.varies else None
    if not components or len(components.shares) < 2:
        return False
    dots, team_of = components.scores[:, :2], assignment.team_of[space.known]
    for index, team in enumerate(assignment.teams[:COLOURED_TEAMS]):
        axes.scatter(*dots[team_of == index].T, s=60, label=team.name[:30], zorder=2)
    if (others := team_of >= COLOURED_TEAMS).any():
        axes.scatter(*dots[others].T, s=12, color="0.8", label="Other teams", zorder=1)

    loadings = components.loadings[:2].T
    lengths = np.linalg.norm(loadings, axis=1)
    reach = np.linalg.norm(dots, axis=1).max()
    shown: list[Floats] = []
    for feature in np.argsort(-lengths.round(6), kind="stable")[: np.count_nonzero(lengths.round(6))]:
        way = loadings[feature] / lengths[feature]
        # As in the paper, an arrow that would hide behind a longer one is left out.
        if len(shown) < ARROWS and all(way @ other < CROWDED for other in shown):
            shown.append(way)
            tip = way * reach * lengths[feature] / lengths.max()
            axes.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "->", "color": "0.3"})
            side, level = "left" if way[0] > 0 else "right", "bottom" if way[1] > 0 else "top"
            rim = way * reach * 1.05  # clear of every dot
            axes.plot(*np.transpose([tip, rim]), ":", color="0.6", linewidth=1)
            axes.text(*rim, fill(space.names[feature], 34, max_lines=4), ha=side, va=level, fontsize=8)
    axes.set(xlim=(-1.9 * reach, 1.9 * reach), ylim=(-1.35 * reach, 1.35 * reach), aspect="equal")
    axes.set_title("Students by team. An arrow points towards those who chose that answer or rated it high.")
    axes.set_xlabel(f"Pattern 1 ({components.shares[0]:.1%} of the variance)")
    axes.set_ylabel(f"Pattern 2 ({components.shares[1]:.1%} of the variance)")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return True
