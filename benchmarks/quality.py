"""How good the optimiser's teams are, on seeds that it was not tuned on."""

import time
from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks.bound import measure
from benchmarks.classes import ORDINARY, Shape, availability, make_class, planted_rules
from formbot.criteria.avoid import AvoidRequests
from formbot.criteria.evaluation import evaluate
from formbot.criteria.meeting import CanMeet
from formbot.model.problem import Problem
from formbot.model.settings import Settings
from formbot.model.teams import Assignment
from formbot.solver.forming import form

SEEDS = range(101, 106)
SPARSE = Shape(times=8, free=0.2)
SHAPES = {
    "ordinary": ORDINARY,
    "sparse availability": SPARSE,
    "half-hour grid": Shape(times=28, free=0.35),
    "many requests": Shape(askers=0.9, asks=5, avoiders=0.4),
    "a minority, and non-responders": Shape(minority=0.25, silent=0.1, skills=8),
}
# The form, students, team size and number of classes.
GAP_CASES = [
    ("ordinary", 60, 4, 5),
    ("ordinary", 120, 4, 5),
    ("ordinary", 200, 4, 3),
    ("sparse availability", 60, 5, 5),
    ("sparse availability", 120, 5, 5),
    ("sparse availability", 200, 5, 1),  # the bound takes minutes
    *((name, 120, 4, 5) for name in list(SHAPES)[2:]),
    ("ordinary", 120, 2, 5),
    ("ordinary", 120, 3, 5),
]


def serious_misses(problem: Problem, found: Assignment) -> int:
    return sum(map(evaluate(problem, found).total_misses, (AvoidRequests, CanMeet)))


def timed(problem: Problem) -> tuple[Assignment, float]:
    started = time.process_time()
    return form(problem), time.process_time() - started


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def sized(size: int) -> Settings:
    return Settings(team_size=(size, size))


def proofs() -> None:
    heading("Form", "Proven best", "Median seconds", "Longest")
    for name, shape in SHAPES.items():
        runs = [
            timed(Problem(make_class(count, seed, shape), sized(size)))
            for count, size, seed in product((23, 31, 38, 40), (2, 3, 4), SEEDS)
        ]
        seconds = [each for _, each in runs]
        proven = sum(found.proven for found, _ in runs)
        row(name, f"{proven} of {len(runs)}", f"{np.median(seconds):.2f}", f"{max(seconds):.1f}")


def gaps(cases: list[tuple[str, int, int, int]]) -> None:
    heading("Form", "Students", "Size", "Classes", "Mean gap", "Worst", "Goal misses", "Seconds")
    for name, count, size, classes in cases:
        found_gaps, seconds, misses = [], [], 0
        for seed in SEEDS[:classes]:
            problem = Problem(make_class(count, seed, SHAPES[name]), sized(size))
            found, took = timed(problem)
            found_gaps.append(measure(problem, found).gap)
            seconds.append(took)
            misses += serious_misses(problem, found)
        mean, worst = f"{np.mean(found_gaps):.1%}", f"{max(found_gaps):.1%}"
        row(name, count, size, len(seconds), mean, worst, misses, f"{np.mean(seconds):.2f}")


def planted_class(count: int, size: int, seed: int) -> Problem:
    """Scarce free time, many avoid requests and tight rules, all built round teams that satisfy them."""
    rng = np.random.default_rng([seed, count, size])
    team_of = rng.permutation(count) // size
    free = rng.random((count, 56)) < 0.015 * size
    free[np.arange(count), rng.integers(56, size=count // size)[team_of]] = True
    room = make_class(count, seed, Shape(avoiders=0.3, one_mode=0))
    avoids = tuple((asker, other) for asker, other in room.avoids if team_of[asker] != team_of[other])
    room = replace(room, availability=availability(free, np.ones(count, bool), 8), avoids=avoids)
    return Problem(
        room, sized(size), planted_rules(team_of, np.zeros(count, np.intp), count // 4, count // 12, seed)
    )


def planted() -> None:
    heading("Students", "Every goal of the planted teams met", "Median seconds", "Longest")
    for count in (60, 120, 200):
        met, seconds = 0, []
        for size, seed in product((2, 4, 5, 6, 8), SEEDS):
            problem = planted_class(count // size * size, size, seed)
            found, took = timed(problem)
            met += not serious_misses(problem, found)
            seconds.append(took)
        row(count, f"{met} of {len(seconds)}", f"{np.median(seconds):.2f}", f"{max(seconds):.1f}")


def large() -> None:
    heading(
        "Students", "Sections", "Teams that can meet", "Avoid requests broken", "Askers granted", "Seconds"
    )
    for count, sections in (1_000, 1), (5_000, 1), (5_000, 100), (10_000, 1):
        problem = Problem(make_class(count, SEEDS[0], Shape(sections=sections)), Settings())
        found, took = timed(problem)
        figures = evaluate(problem, found).figures
        meet = f"{figures['teams_that_can_meet']:,} of {figures['teams']:,}"
        granted = figures["askers_granted"] / len({asker for asker, _ in problem.classroom.wants})
        row(f"{count:,}", sections, meet, figures["avoid_requests_broken"], f"{granted:.0%}", f"{took:.1f}")


def main() -> None:
    form(Problem(make_class(8, 0), Settings()))  # so that imports are not timed
    proofs()
    gaps(GAP_CASES)
    planted()
    large()


if __name__ == "__main__":
    main()
