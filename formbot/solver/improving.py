"""Making one section's teams as good as they can be, from teams that keep the rules.

Where a proof is wanted, a short search and a small exact model come first, since they settle most small
classes. Otherwise it anneals, recombines if that is affordable, mends the goals that were traded away,
rescues any still missed, and tries the proof again. Every phase keeps the best teams so far.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from formbot.criteria.cohort import Cohort
from formbot.criteria.criterion import Cost, Level
from formbot.criteria.isolation import Groups
from formbot.criteria.meeting import Meetings
from formbot.criteria.objective import costs_of
from formbot.model.arrays import Bools, Indices
from formbot.model.classroom import Mode
from formbot.model.problem import Problem, Subproblem
from formbot.model.rules import Rule
from formbot.solver import costs
from formbot.solver.annealing import Objective, Schedule, Search, blocks_for, level_weights
from formbot.solver.feasibility import UndecidedError, seat
from formbot.solver.proof import prove
from formbot.solver.recombine import Recombiner
from formbot.solver.timetable import timetable

# Goals start light, since heavy ones freeze the preferences, and end heavy.
RISING = Schedule(heat=(0.16, 0.02), goal_weight=(0.3, 6), ratio=2, hints=True)
# Cool, so as to polish recombined teams and not melt them.
SETTLING = Schedule(heat=(0.06, 0.02), goal_weight=(2, 10), ratio=2, hints=True)
# Hot, to roam among equal counts of misses, with no preferences in the way.
GOALS_ONLY = Schedule(heat=(0.25, 0.1), goal_weight=(1, 1), ratio=3, hints=True, mending=True)
# Goals too heavy to trade: MENDING seeks the missed ones, and STRICT wins preferences back under them.
MENDING = Schedule(heat=(0.05, 0.02), goal_weight=(30, 30), ratio=15, hints=True, mending=True)
STRICT = Schedule(heat=(0.12, 0.02), goal_weight=(30, 30), ratio=15)

# Work is counted in steps, never timed. These are the seconds that the steps come to on one 2020s core.
CLASS_SIZES, SECONDS = (8, 30, 200, 1_000, 10_000), (0.03, 0.25, 0.55, 1.1, 8)
# A step's seconds: fixed, for each seat of each offer, and for each pair of seats in each team.
STEP_COST, OFFER_COST, PAIR_COST = 220e-6, 22e-9, 30e-9
ROUND_COST, GROWTH_COST = 1e-3, 25e-9  # of recombination: fixed, and for each (students * team size) squared
FEWEST_STEPS, BEFORE_PROOF = 60, 120
# Recombination gets up to half the seconds. With fewer rounds or steps than these, they all go to annealing.
FEWEST_ROUNDS, MOST_ROUNDS, STEPS_TO_RECOMBINE = 10, 24, 300
QUICK_PROOF, FULL_PROOF = 1_000, 100_000  # teams in the integer model
FULL_PROOF_STUDENTS, FULL_PROOF_SIZE = 40, 4  # the largest class and team that get the full proof
LAST_EFFORT = 300_000  # steps times students, where an exact model could not decide
SETTLED_SIZE = 12  # in larger teams, the exact models of goals are slow and seldom help
ROUNDINGS = 3  # fresh starts that are drawn from recombination
CHOSEN_EXACTLY, SECONDS_TO_CHOOSE = 80, 0.2  # the most students, and least effort, for an integer model of it


def objective_of(cohort: Cohort, extra: Sequence[Cost] = ()) -> Objective:
    previous = cohort.subproblem.previous
    moves = [] if previous is None else [costs.moves(previous)]
    return Objective([*extra, *moves, *costs.apart(cohort.relations), *costs_of(cohort)])


def improve(
    problem: Problem,
    subproblem: Subproblem,
    team_of: Indices,
    extra: Sequence[Cost] = (),
    effort: float = 1.0,
    proof: bool = False,
) -> tuple[Indices, bool]:
    """Teams that are no worse than those given, and whether they are proven best."""
    if subproblem.teams == 1 or (subproblem.largest.max() == 1 and not extra):
        return team_of, True
    solver = _Solver(problem, subproblem, team_of, extra, effort)
    proven = not solver.objective.terms
    if proof and not proven:
        solver.anneal(solver.objective, RISING, BEFORE_PROOF)
        if solver.missed():
            solver.anneal(solver.aims, GOALS_ONLY, BEFORE_PROOF)
        proven = solver.prove(QUICK_PROOF)
    if not proven:
        # The better the teams, the fewer a proof has to rule out.
        solver.search_widely()
        promised = subproblem.count <= FULL_PROOF_STUDENTS and subproblem.largest.max() <= FULL_PROOF_SIZE
        proven = proof and solver.prove(FULL_PROOF if promised else QUICK_PROOF, solver.kinds())
    return subproblem.team_of(solver.best), proven


class _Solver:
    def __init__(
        self,
        problem: Problem,
        subproblem: Subproblem,
        team_of: Indices,
        extra: Sequence[Cost],
        effort: float,
    ) -> None:
        cohort = Cohort(problem, subproblem)
        self.problem, self.subproblem, self.relations = problem, subproblem, cohort.relations
        self.objective = objective_of(cohort, extra)
        self.aims = Objective([each for each in self.objective.terms if each.level < Level.PREFERENCES])
        self.rng = np.random.default_rng([abs(problem.settings.seed), subproblem.count])
        self.search = Search(subproblem, self.rng, self.relations.wants)
        self.best = subproblem.seats(team_of)
        self.teams_alike = subproblem.interchangeable and not extra

        everyone = len(problem.classroom.students)
        self.seconds = effort * np.interp(everyone, CLASS_SIZES, SECONDS) * subproblem.count / everyone
        block, size = subproblem.teams / blocks_for(subproblem.teams), subproblem.largest.max()
        step = STEP_COST + (OFFER_COST * block + PAIR_COST * size) * block * size
        self.steps = max(FEWEST_STEPS, int(self.seconds / step))

    def prove(self, most: int, kinds: Sequence[Bools] = ()) -> bool:
        self.best, proven = prove(self.subproblem, self.objective, self.best, most, kinds)
        return proven

    def kinds(self) -> list[Bools]:
        """Those whom a goal draws together: by meeting mode, by group, and by both."""
        room, students = self.problem.classroom, self.subproblem.students
        modes = Meetings(room, students, a_week=1).modes
        ways = [modes == Mode.IN_PERSON_ONLY, modes == Mode.REMOTE_ONLY]
        groups = list(Groups(room, students, smallest=2).member.T[:8])
        return [*ways, *groups, *(way & group for way in ways for group in groups)]

    def search_widely(self) -> None:
        subproblem = self.subproblem
        round_ = ROUND_COST + GROWTH_COST * (subproblem.count * subproblem.largest.max()) ** 2
        rounds = min(MOST_ROUNDS, int(0.5 * self.seconds / round_))
        if self.teams_alike and rounds >= FEWEST_ROUNDS and self.steps >= STEPS_TO_RECOMBINE:
            self.anneal(self.objective, RISING, self.steps // 4)
            self.recombine(rounds)
        else:
            self.anneal(self.objective, RISING, self.steps)
        self.anneal(self.objective, MENDING, self.steps // 6)
        if self.missed():
            self.rescue_goals()

    def anneal(
        self, objective: Objective, schedule: Schedule, steps: int, start: Indices | None = None
    ) -> Indices:
        """Searches from `start` or the best teams so far, and keeps what it finds if that is better."""
        seats = self.search.anneal(objective, self.best if start is None else start, schedule, steps)
        if self.objective.score(self.subproblem, seats) < self.objective.score(self.subproblem, self.best):
            self.best = seats
        return seats

    def recombine(self, rounds: int) -> None:
        subproblem, steps = self.subproblem, self.steps // 9
        recombiner = Recombiner(
            subproblem, self.objective, level_weights(self.objective.levels, SETTLING, 2)[-1]
        )
        recombiner.add(self.best.T)
        recombiner.grow(rounds - 2 * ROUNDINGS)
        for _ in range(ROUNDINGS):
            recombiner.grow(2)
            if (start := recombiner.rounded(self.rng)) is not None:
                recombiner.add(self.anneal(self.objective, SETTLING, steps, subproblem.seats(start)).T)
        if subproblem.count <= CHOSEN_EXACTLY and self.seconds >= SECONDS_TO_CHOOSE:
            self.anneal(self.objective, STRICT, steps, subproblem.seats(recombiner.chosen(self.best)))

    def missed(self) -> dict[Level, int]:
        """The goals that are missed more often than their floors, and how often."""
        score = self.objective.score(self.subproblem, self.best)
        return {self.objective.levels[row]: int(score[row]) for row in self.objective.missed(score)}

    def rescue_goals(self) -> None:
        """Seeks the missed goals with no regard to preferences, and then wins those back."""
        before = self.aims.score(self.subproblem, self.best)
        self.anneal(self.aims, GOALS_ONLY, self.steps // 2)
        is_affordable = self.teams_alike and self.subproblem.largest[0] <= SETTLED_SIZE
        for level, settle in (Level.AVOID, self.without_avoided), (Level.MEET, self.with_more_meeting):
            if not is_affordable or level not in self.missed():
                continue
            try:
                if (start := settle()) is not None:
                    self.anneal(self.aims, MENDING, self.steps // 2, self.subproblem.seats(start))
            except UndecidedError:
                self.anneal(self.aims, GOALS_ONLY, min(3 * self.steps, LAST_EFFORT // self.subproblem.count))
        if self.aims.score(self.subproblem, self.best) < before:
            self.anneal(self.objective, STRICT, self.steps // 2)

    def without_avoided(self) -> Indices | None:
        """Teams in which avoid requests hold as if they were rules, but for those that rules overrule."""
        pairs = self.relations.avoids[np.not_equal(*self.subproblem.bond[self.relations.avoids].T)]
        rules = (*self.subproblem.rules, *(Rule("apart", tuple(pair)) for pair in pairs.tolist()))
        return seat(replace(self.subproblem, rules=rules), patience=0.2)

    def with_more_meeting(self) -> Indices | None:
        meetings = Meetings(self.problem.classroom, self.subproblem.students, self.problem.settings.meetings)
        team_of, avoids = self.subproblem.team_of(self.best), self.relations.avoids
        parted = [*self.subproblem.apart, *avoids[np.not_equal(*team_of[avoids].T)]]
        return timetable(self.subproblem, meetings, parted, self.missed()[Level.MEET])
