"""formbot's search against the team-formation package, on that package's own objective.

team-formation needs Python 3.12, so it runs in an environment of its own:

    python3.12 -m venv .peer && .peer/bin/pip install team-formation==2.0.1
    FORMBOT_PEER_PYTHON=.peer/bin/python python -m benchmarks.peer
"""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.classes import make_class
from formbot.criteria.batch import Array, Batch, padded
from formbot.criteria.criterion import Cost, Level
from formbot.model.classroom import Classroom
from formbot.model.problem import Problem
from formbot.model.settings import Settings
from formbot.solver.forming import form, polish

SIZE = 5
SECONDS = 60
CONSTRAINTS = [
    ("gender", "diversify", 1),
    ("function", "cluster", 1),
    ("hours", "cluster", 2),
    ("years", "cluster_numeric", 1),
    ("firm", "different", 1),
]

Roster = dict[str, list[Any]]


def make_roster(count: int, seed: int) -> Roster:
    rng = np.random.default_rng([seed, count])
    return {
        "gender": rng.choice(3, count, p=[0.42, 0.53, 0.05]).tolist(),
        "function": rng.integers(5, size=count).tolist(),
        "hours": [sorted({*rng.integers(6, size=2).tolist()}) for _ in range(count)],
        "years": rng.integers(10, size=count).tolist(),
        "firm": rng.integers(12, size=count).tolist(),
    }


def criterion(answers: list[Any], kind: str, weight: int) -> Cost:
    """One of team-formation's four kinds of cost."""
    has = np.array(
        [[value in np.atleast_1d(each) for value in np.unique(np.hstack(answers))] for each in answers]
    )
    counts, targets = padded(has.astype(np.int8)), np.round(has.mean(0) * SIZE)[:-1].astype(np.int8)
    numbers = padded(np.array([np.max(each) for each in answers], np.int16))

    def cost(teams: Batch) -> Array:
        if kind == "diversify":
            return np.abs(teams.total(counts)[:-1].T - targets).T.sum(0)
        if kind == "cluster":
            return SIZE - teams.total(counts).max(0)
        if kind == "different":
            return (teams.total(counts) - 1).clip(0).sum(0)
        return teams.fold(np.maximum, numbers) - teams.fold(np.minimum, numbers)

    return Cost(Level.PREFERENCES, lambda teams: weight * cost(teams))


def cost_of(criteria: list[Cost], team_of: Array) -> int:
    teams = Batch(np.argsort(team_of).reshape(-1, SIZE).T, empty=len(team_of))
    return int(sum(each.of_teams(teams).sum() for each in criteria))


def run_peer(python: str, roster: Roster) -> dict[str, Any]:
    job = json.dumps({"roster": roster, "constraints": CONSTRAINTS, "size": SIZE, "seconds": SECONDS})
    script = str(Path(__file__).with_name("peer_solve.py"))
    done = subprocess.run([python, script], input=job, capture_output=True, encoding="utf-8", check=True)
    return dict(json.loads(done.stdout.splitlines()[-1]))


def main() -> None:
    python = os.environ.get("FORMBOT_PEER_PYTHON")
    if not python:
        print("team-formation is not run: set FORMBOT_PEER_PYTHON (see docs/benchmarks.md).")
    print(
        f"| Students | Random | team-formation, {SECONDS} s | formbot | formbot's seconds |\n"
        + "|---" * 5
        + "|"
    )
    for count in (15, 180, 1_000):
        roster = make_roster(count, seed=101)
        criteria = [criterion(roster[name], kind, weight) for name, kind, weight in CONSTRAINTS]
        problem = Problem(Classroom(make_class(count, 0).students), Settings(team_size=(SIZE, SIZE)))
        started = time.perf_counter()
        start = form(problem)
        ours = cost_of(criteria, polish(problem, start, extra=criteria).team_of)
        seconds = time.perf_counter() - started
        theirs: int | str = "not run"
        if python and (result := run_peer(python, roster)):
            theirs = cost_of(criteria, np.array(result["team_of"]))
            # Short of the optimum, its model can overstate a team's range. It gets the true, lower cost.
            assert theirs == result["cost"] or (theirs < result["cost"] and not result["optimal"])
        elif python:
            theirs = "no teams found"
        print(
            f"| {count:,} | {cost_of(criteria, start.team_of)} | {theirs} | {ours} | {seconds:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
