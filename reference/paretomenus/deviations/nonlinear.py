"""Sets of nonlinear maps. They may have no fixed point, so their learners play expected ones."""

from functools import partial
from math import ceil, sqrt

from paretomenus.deviations.base import Proposal, TreeDeviations
from paretomenus.deviations.fixed_points import expected_fixed_point
from paretomenus.trees.arrays import read_only
from paretomenus.trees.mixtures import Mixture, as_mixture
from paretomenus.trees.problem import TreeProblem


class NonlinearDeviations(TreeDeviations):
    """An expected fixed point averages L = `iterates` points; by default ⌈√t⌉ in round t."""

    def __init__(self, problem: TreeProblem, iterates: int | None = None) -> None:
        super().__init__(problem)
        self.iterates = iterates

    def length(self, round_number: int) -> int:
        return self.iterates or ceil(sqrt(round_number))

    def fixed_point(self, deviation: Proposal, /) -> Mixture:
        """The orbit may start anywhere. It starts one step on from where the last one ended."""
        flow, round_number, last_play = deviation
        step = partial(self.apply, flow)
        last = self.problem.uniform() if last_play is None else as_mixture(last_play).points[-1]
        play = expected_fixed_point(step, step(last), self.length(round_number))
        return Mixture(*map(read_only, play))  # The learner keeps it, and learns from it.

    def fixed_point_bound(self, horizon: int) -> float:
        """What the errors of the expected fixed points can cost: 2/L a round."""
        return 2 * horizon / self.iterates if self.iterates else 4 * sqrt(horizon)

    def regret_bound(self, horizon: int) -> float:
        return super().regret_bound(horizon) + self.fixed_point_bound(horizon)
