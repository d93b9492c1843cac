"""Menus from their definitions: distributions over pairs of pure strategies, and linear cuts.

A small menu is listed, by cutting the simplex of those distributions. A larger one is a program.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from flint import fmpz_mat

from paretomenus.exact.linear import Matrix, flatten, primitive, reshape
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.exact.polytopes import extreme_points
from paretomenus.games.game import Game
from paretomenus.games.replies import replies
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.oracles import maps
from paretomenus_properties.oracles.brute_force import maximisers
from paretomenus_properties.oracles.polyhedra import rays


def as_rows(array: Any) -> Matrix:
    return tuple(map(tuple, maps.fractions(array)))


def rank(rows: Numbers) -> int:
    return int(fmpz_mat([primitive(row) for row in rows]).rank())


def corners(size: int, cuts: Iterable[Numbers]) -> list[Numbers]:
    """The vertices of the distributions z with cut · z ≥ 0."""
    found = rays(size, (cut.flat for cut in cuts)).values()
    return [np.array(ray, object) * Fraction(1, sum(ray)) for ray in found]


class Polytope:
    """The hull of some matrices, which are known to be its vertices if it is `listed`."""

    def __init__(self, points: Iterable[Any], listed: bool = False) -> None:
        self.vertices = list(map(as_rows, points))
        if not listed:
            width = len(self.vertices[0][0])
            self.vertices = [reshape(v, width) for v in extreme_points(map(flatten, self.vertices))]
        self.centre: Numbers = np.array(self.vertices).sum(axis=0) / len(self.vertices)
        self._inside = dict.fromkeys(self.vertices, True)

    def best(self, *objectives: Matrix) -> list[Matrix]:
        points = self.vertices
        for u in objectives:
            points = maximisers(u, points)
        return points

    def mixture(self, program: LinearProgram) -> list[Linear]:
        weights = program.distribution(len(self.vertices))
        cells = zip(*map(flatten, self.vertices), strict=True)
        return [weighted_sum(cell, weights) for cell in cells]

    def holds(self, point: Matrix) -> bool:
        if point not in self._inside:
            program = LinearProgram()
            program.require(*map(Linear.equals, self.mixture(program), flatten(point)))
            self._inside[point] = program.maximize() is not None
        return self._inside[point]

    def includes(self, other: "Polytope") -> bool:
        return all(map(self.holds, other.vertices))

    def last_towards(self, point: Matrix) -> Numbers:
        """The end of the way from the centre to this point, or where it leaves the polytope."""
        program, way = LinearProgram(), np.array(point) - self.centre
        [t] = program.variables(1)
        moved = (t * step + start for step, start in zip(way.flat, self.centre.flat, strict=True))
        program.require(t <= 1, *map(Linear.equals, self.mixture(program), moved))
        return np.asarray(self.centre + program.optimum(t).objective * way)


@cache
def listed_maps(problem: TreeProblem, name: str) -> Indices:
    """A linear map keeps every linear relation among the pure strategies."""
    pure = problem.pure_strategies.astype(int)
    if name != "linear":
        return maps.trigger_maps(problem) if name == "trigger" else maps.constant_maps(len(pure))
    relations = np.array(fmpz_mat(pure.T.tolist()).nullspace()[0].tolist()).astype(int)
    every = maps.all_maps(len(pure))
    return np.asarray(every[~(relations.T @ pure[every]).any(axis=(1, 2))])


class Plays:
    """The distributions μ over a game's pairs of pure strategies. `xs` and `ys` list those."""

    def __init__(self, game: Game) -> None:
        self.game, self.problem = game, game.spaces[1].problem
        self.xs, self.ys = (np.array(space.pure_strategies, object) for space in game.spaces)
        self.pure = [as_rows(np.outer(x, y)) for x in self.xs for y in self.ys]
        self.u = self.payoffs(game.learner)

    def payoffs(self, u: Matrix) -> Numbers:
        return np.asarray(self.xs @ np.array(u) @ self.ys.T)

    def profile(self, mu: Numbers) -> Matrix:
        return as_rows(self.xs.T @ mu.reshape(self.u.shape) @ self.ys)

    def _meeting(self, cuts: Iterable[Numbers]) -> Polytope:
        is_one_to_one = rank(self.xs) * rank(self.ys) == self.u.size
        return Polytope(map(self.profile, corners(self.u.size, cuts)), listed=is_one_to_one)

    def cut_out(self, half_spaces: Iterable[Matrix]) -> Polytope:
        return self._meeting(map(self.payoffs, half_spaces))

    def menu(self, name: str) -> Polytope:
        """No map of the set gains. Swaps act on each pure reply's column of μ by itself."""
        if name == "swap":
            return self.with_replies(np.identity(len(self.ys), int))
        return self._meeting(self.u - self.u[:, f] for f in listed_maps(self.problem, name))

    @cached_property
    def regions(self) -> list[list[Numbers]]:
        """For each pure strategy, the vertices of the x to which it is a best response."""
        regions, is_listed = [], rank(self.xs) == len(self.xs)
        for own in self.u.T:
            found = [[z @ self.xs] for z in corners(len(self.xs), own - self.u.T)]
            regions.append([np.array(x) for [x] in found and Polytope(found, is_listed).vertices])
        return regions

    def with_replies(self, weights: Numbers) -> Polytope:
        """The hull of the x ⊗ y, for each y that a row mixes from equal best responses to x."""
        ys = ((int(np.argmax(row)), row @ self.ys) for row in weights)
        return Polytope((np.outer(x, y) for j, y in ys for x in self.regions[j]), listed=True)

    def needed(self) -> list[list[int]]:
        """The classes of equal pure strategies that are the only best responses to some x."""
        classes, order = set(), replies(self.game)
        for j, region in filter(itemgetter(1), enumerate(self.regions)):
            earned = np.sum(region, axis=0) @ np.array(self.game.learner) @ self.ys.T
            best: list[int] = np.flatnonzero(earned == earned[j]).tolist()
            if (self.u[:, best] == self.u[:, [j]]).all():
                classes.add(tuple(sorted(best, key=lambda k: order.index(self.ys[k].tolist()))))
        return sorted(list(equal) for equal in classes)

    def _gain(self, name: str) -> tuple[LinearProgram, Numbers, Linear, int]:
        """μ, and a ceiling on what a deviation gains there, in the unit that comes last."""
        program, pure = LinearProgram(), self.problem.pure_strategies
        mu = np.array(program.distribution(self.u.size)).reshape(self.u.shape)
        *entries, unit = primitive([*flatten(self.game.learner), 1])
        paid = np.zeros((len(self.xs), self.problem.size), object)
        paid[:, self.game.spaces[1].terminals] = self.xs @ np.array(
            reshape(entries, self.game.n), object
        )
        u, scale = paid @ pure.T.astype(object), abs(paid).max() or 1

        def most(options: Iterable[Linear]) -> Linear:
            ceiling = program.variables(1, free=True)[0] * scale
            program.require(*(ceiling >= option for option in options))
            return ceiling

        @cache
        def after(sequence: int, answers: tuple[int, ...]) -> Linear:
            told = mu[:, pure[:, answers].all(axis=1)]
            earned = weighted_sum(paid[:, sequence].repeat(told.shape[1]), told.flat)
            return summed([earned, *(facing(point, answers) for point in following(sequence))])

        @cache
        def facing(point: int, answers: tuple[int, ...]) -> Linear:
            """The player acts, or asks one mediator about a point after its latest answer."""
            options = [after(sequence, answers) for sequence in self.problem.options(point)]
            for k, latest in enumerate(answers):
                for asked in following(latest):
                    heard = (
                        (*answers[:k], a, *answers[k + 1 :]) for a in self.problem.options(asked)
                    )
                    options.append(summed(facing(point, tuple(sorted(each))) for each in heard))
            return most(options)

        def following(sequence: int) -> Sequence[int]:
            return list(map(int, np.flatnonzero(self.problem.parents == sequence)))

        if name == "swap":
            best = summed(most(weighted_sum(r, column) for r in u.T) for column in mu.T)
        elif name in ("external", "trigger"):
            best = most(
                weighted_sum(u[:, f].flat, mu.flat) for f in listed_maps(self.problem, name)
            )
        else:
            best = after(0, (0,) * (1 if name == "linear" else int(name.removeprefix("degree-"))))
        return program, mu, best - weighted_sum(u.flat, mu.flat), unit

    def values(self, name: str, *objectives: Matrix) -> tuple[Fraction, ...]:
        """The greatest value of each objective in turn, on the menu of these deviations."""
        program, mu, gain, _ = self._gain(name)
        program.require(gain <= 0)
        goals = [weighted_sum(self.payoffs(u).flat, mu.flat) for u in objectives]
        return program.optimum(*goals).values(goals)

    def regret(self, name: str, profile: Matrix) -> Fraction:
        """The least gain of the best deviation, over all μ with this profile."""
        program, mu, gain, unit = self._gain(name)
        cells = (weighted_sum(cell, mu.flat) for cell in np.kron(self.xs, self.ys).T)
        program.require(*map(Linear.equals, cells, flatten(profile)))
        return -program.optimum(-gain).objective / unit
