"""An allocation in a few sentences, and in figures."""

from typing import Any

import numpy as np

from formbot.capstone import kropko
from formbot.capstone.results import ProjectResults
from formbot.capstone.satisfaction import Satisfaction
from formbot.model.words import counted, listed

AIMS = {
    "fair": "the worst-off",
    "total": "the total",
    "first-choices": "first choices",
}


def project_figures(results: ProjectResults) -> dict[str, Any]:
    scale, settings, project_of = results.scale, results.problem.settings, results.project_of
    gain = kropko.project_means(scale, project_of).gain
    return {
        "kind": "rating" if scale.rating else "rank",
        "objective": "kropko" if settings.model == "kropko" else settings.objective,
        "optimal": bool(results.assignment.optimal),
        "counts": dict(zip(scale.labels, scale.counts(project_of).tolist(), strict=True)),
        "total": scale.total(project_of),
        "mean_difference": None if np.isnan(gain) else round(gain, 4),
        "unanswered": int((~scale.answered).sum()),
        "closed": results.closed,
    }


def project_headlines(results: ProjectResults) -> list[str]:
    scale, counts = results.scale, results.scale.counts(results.project_of)
    if not counts.any():
        return ["Nobody has said which projects they want."]
    used = np.flatnonzero(counts)
    who = counted(int(counts.sum()), "student") + " who answered" * (not scale.answered.all())
    best, worst = _got(scale, used[0]), _got(scale, used[-1])
    if len(used) == 1:
        lines = [f"{'All ' * int(counts.sum() > 1)}{who} got {best}."]
    elif scale.blank and used[-1] == scale.levels - 1:
        lines = [f"{counts[used[0]]:,} of {who} got {best}, and {counts[used[-1]]:,} got {worst}."]
    else:
        lines = [f"{counts[used[0]]:,} of {who} got {best}, and nobody did worse than {worst}."]
    if results.assignment.optimal:
        settings, given = results.problem.settings, ["sizes", "limits", "rules"]
        given += ["team goals"] * settings.goals_first
        given += ["students' lists"] * (scale.unranked and settings.objective != "fair")
        lines.append(f"Within the {listed(given)}, no allocation is better for {AIMS[settings.objective]}.")
    if closed := results.closed:
        total = counted(len(results.projects), "project")
        names = f": {listed(closed)}" if len(closed) <= 3 else ""
        lines.append(f"{len(closed):,} of {total} did not run{names}. The Allocation tab says why.")
    return lines


def _got(scale: Satisfaction, level: int) -> str:
    if scale.blank and level == scale.levels - 1:
        return f"a project they did not {'rate' if scale.rating else 'rank'}"
    return f"a project they rated {scale.points[level]:g}" if scale.rating else f"their {scale.labels[level]}"
