"""Lemma 5.10: the trajectories with one sequence of responses, as a linear program.

The unknowns are the states, scaled so that the displacements y_i = t_i·x_i have mass 1 in all. For
a spiral the paper's program omits X_k = λX₀, which is not linear. It becomes so once the starting
ray is fixed: X₀ = s·ray and Σ y_i = ray. The solutions with s = 0 are trajectories from the origin.
If the ray has any spiral, they are the limits of its spirals as λ = 1 + 1/s grows.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from paretomenus.exact.linear import Matrix, Vector, flatten, normalized, transpose
from paretomenus.exact.lp import Linear, LinearProgram, Solution, summed, weighted_sum
from paretomenus.games.game import Game
from paretomenus.games.regions import integer_payoffs
from paretomenus.mean_based.trajectories import Trajectory, in_cone, segment_along
from paretomenus.support.errors import InputError


def cone_normals(game: Game, response: int) -> list[list[int]]:
    """For each other action, the response's lead over it, row by row, in integer units."""
    u = integer_payoffs(game.learner)
    return [(u[:, response] - u[:, j]).tolist() for j in range(game.n) if j != response]


class FingerprintProgram:
    """The valid trajectories with a fingerprint or, given a ray, the spirals that start on it.

    A segment may have no duration, and is then left out of the trajectory that is returned.
    """

    def __init__(self, game: Game, fingerprint: Sequence[int], ray: Vector | None = None) -> None:
        self.fingerprint = tuple(fingerprint)
        if not set(fingerprint) <= set(range(game.n)):
            raise InputError(f"the responses are 0 to {game.n - 1}, not all of {self.fingerprint}")
        self.program = program = LinearProgram()
        [self.offset] = program.variables(1)
        direction = (Fraction(0),) * game.m if ray is None else normalized(ray)
        self.start = [self.offset * weight for weight in direction]
        states = [self.start, *(program.variables(game.m) for _ in self.fingerprint)]
        self.displacements = [
            [a - b for a, b in zip(after, before, strict=True)]
            for before, after in pairwise(states)
        ]
        program.require(*(y >= 0 for y in flatten(self.displacements)))
        if ray is None:
            program.require(self.offset.equals(0), summed(states[-1]).equals(1))
        else:
            ends = (mass + weight for mass, weight in zip(self.start, direction, strict=True))
            program.require(*map(Linear.equals, states[-1], ends))

        normals = {response: cone_normals(game, response) for response in set(self.fingerprint)}
        for response, ends_of_segment in zip(self.fingerprint, pairwise(states), strict=True):
            for state in ends_of_segment:
                program.require(*(weighted_sum(lead, state) >= 0 for lead in normals[response]))

    def payoff(self, u: Matrix) -> Linear:
        """u(Prof(τ))."""
        columns = [transpose(u)[response] for response in self.fingerprint]
        return weighted_sum(flatten(columns), flatten(self.displacements))

    def trajectory(self, solution: Solution) -> Trajectory[Fraction]:
        steps = zip(map(solution.values, self.displacements), self.fingerprint, strict=True)
        segments = tuple(segment_along(step, response) for step, response in steps if any(step))
        return Trajectory(segments, solution.values(self.start) if solution[self.offset] else None)


def best_trajectory(
    game: Game,
    u: Matrix,
    fingerprint: Sequence[int],
    ray: Vector | None = None,
    ties_by: Matrix | None = None,
) -> Trajectory[Fraction] | None:
    """The trajectory, or the spiral on `ray`, that is best for u; None if there is none.

    Where spirals only approach their best profile, the result is a trajectory that attains it.
    """
    if ray is not None and not in_cone(game.learner, ray, fingerprint[0]):
        return None
    family = FingerprintProgram(game, fingerprint, ray)
    fastest_growth = [] if ray is None else [-family.offset]
    payoffs = [family.payoff(each) for each in (u, ties_by) if each]
    solution = family.program.maximize(*payoffs, *fastest_growth)
    return None if solution is None else family.trajectory(solution)
