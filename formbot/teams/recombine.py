"""A way out of the search's local best, for classes too large for a proof.

The set-partitioning LP is solved over teams near those that it already uses. Its answer is nearly whole,
so rounding it gives the search a better place to start than it finds alone.
"""

import numpy as np

from formbot.arrays import Floats, Indices
from formbot.teams.batch import Batch
from formbot.teams.partition import Partition, in_place, lawful, lowest
from formbot.teams.problem import Problem
from formbot.teams.search import Objective
from formbot.teams.seating import complete


class Recombiner:
    def __init__(self, problem: Problem, objective: Objective, weights: Floats) -> None:
        self.problem, self.objective, self.weights = problem, objective, weights
        self.partition = Partition(problem)
        self.teams = np.zeros((problem.largest[0], 0), np.intp)
        self.costs = np.zeros(0)

    def add(self, teams: Indices) -> None:
        """Takes in candidates (seat, team)."""
        costs = self.weights @ self.objective.costs(Batch(teams, empty=self.problem.count))
        self.partition.add(teams, costs)
        self.teams, self.costs = np.hstack([self.teams, teams]), np.append(self.costs, costs)

    def grow(self, rounds: int) -> None:
        """Adds the best teams that differ by one member from those that the LP likes most."""
        count, size = self.problem.count, len(self.teams)
        joiners = np.arange(count + 1)
        for _ in range(rounds):
            solution = self.partition.model.solve()
            prices, team, _ = self.partition.prices(solution.duals)
            liked = self.teams[:, lowest(self.costs - prices[self.teams].sum(0) - solution.values, count)]
            stayers = np.hstack([np.delete(liked, seat, axis=0) for seat in range(size)])
            batch = Batch(stayers[:, :, None], joiners[None, None], empty=count)
            reduced = np.tensordot(self.weights, self.objective.costs(batch), 1) - batch.total(prices) - team
            reduced[np.arange(stayers.shape[1]), stayers] = np.inf
            if self.problem.smallest[0] < size:
                reduced[batch.size < self.problem.smallest[0]] = np.inf
            else:
                reduced[:, count] = np.inf
            # Those who are bound to others can neither join nor leave alone.
            best = reduced.argmin(1)
            entering = np.vstack([stayers, best])
            gains = np.where(lawful(self.problem, entering), reduced.min(1), 0)
            order = lowest(gains, count)
            if not len(order := order[gains[order] < -1e-4]):
                return
            self.add(np.unique(np.sort(entering[:, order], axis=0), axis=1))

    def rounded(self, rng: np.random.Generator) -> Indices | None:
        """Teams that follow the LP's answer as far as they can."""
        problem, values = self.problem, self.partition.model.solve().values
        used = np.flatnonzero(values > 1e-6)
        seated: set[int] = set()
        chosen: list[list[int]] = []
        for team in self.teams.T[used[np.argsort(-values[used] * rng.uniform(0.6, 1, len(used)))]].tolist():
            if seated.isdisjoint(team) and len(chosen) < problem.teams:
                seated |= {*team} - {problem.count}
                chosen.append(team)
        return complete(problem, in_place(problem, np.array(chosen)))
