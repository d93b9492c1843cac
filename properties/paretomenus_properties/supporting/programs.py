"""The solvers that every exact answer rests on: linear programs, and the search through paths."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

from paretomenus.exact import simplex
from paretomenus.exact.lp import InfeasibleError, Linear, LinearProgram, Solution, weighted_sum
from paretomenus.exact.paths import find_failure, find_success, prove_at_every_size
from paretomenus.prover.indices import Indices
from paretomenus.prover.symbolic import assume, unknown
from paretomenus.support.errors import Undecided
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets
from paretomenus_properties.oracles.polyhedra import rays
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, integers
from paretomenus_properties.strategies.proposals import PROPOSERS, proposing

VERDICTS = "infeasible", "unbounded", "optimal"


class Written:
    """A program, kept also as rows h that say h · (x, 1) ≥ 0, or = 0. The first x are free."""

    def __init__(self, width: int, free: int = 0) -> None:
        self.program, self.free = LinearProgram(), free
        self.x = self.program.variables(free, free=True) + self.program.variables(width - free)
        self.rows, self.is_equation = np.empty((0, width + 1), object), np.empty(0, bool)

    def expression(self, row: Numbers) -> Linear:
        return weighted_sum(row, [*self.x, 1])

    def require(self, rows: Numbers, equations: int = 0) -> None:
        """Each row is spelt in another way, with its terms shared out between the two sides."""
        for k, row in enumerate(rows):
            whole, twice = self.expression(row), weighted_sum([2, -1], [self.x[0]] * 2)
            spellings = (
                weighted_sum(row[:-1], self.x) >= -row[-1],
                1 - whole <= 1,
                twice - 3 * whole <= self.x[0],
                (whole + twice) * Fraction(1, 7) + whole >= -twice * Fraction(-1, 7),
            )
            self.program.require((whole + 1).equals(1) if k < equations else spellings[k % 4])
            factor = 1 if k < equations else (1, 1, 3, Fraction(8, 7))[k % 4]
            self.rows = np.vstack([self.rows, factor * row])
        self.is_equation = np.append(self.is_equation, np.arange(len(rows)) < equations)

    def by_listing(self, goals: Numbers) -> tuple[Fraction, ...] | str:
        """The best values in turn among the vertices, unless a ray without end does better."""
        split = np.identity(len(self.x) + 1, object)
        split = np.hstack([-split[:, : self.free], split])
        cuts = np.vstack([self.rows, -self.rows[self.is_equation]]) @ split
        found = [split @ ray for ray in rays(split.shape[1], cuts).values()]
        if not (values := [tuple(goals @ z / z[-1]) for z in found if z[-1]]):
            return "infeasible"
        is_endless = any(tuple(goals @ z) > (0,) * len(goals) for z in found if not z[-1])
        return "unbounded" if is_endless else max(values)

    def assert_is_certified(self, solution: Solution, goal: Numbers) -> None:
        """The point is feasible, and the multipliers show that none is better."""
        z, prices = np.array([*solution.values(self.x), 1]), np.array(solution.multipliers)
        slacks, bound = self.rows @ z, goal + prices @ self.rows
        assert min(z[self.free :]) >= 0 and min(slacks) >= 0 and not any(slacks[self.is_equation])
        assert all(prices[~self.is_equation] >= 0) and all(bound[:-1] <= 0)
        assert not any(bound[: self.free]) and bound[-1] == goal @ z == solution.objective


def assert_is_solved(written: Written, goals: Numbers) -> None:
    objectives, expected = list(map(written.expression, goals)), written.by_listing(goals)
    meets(expected if isinstance(expected, str) else "optimal")
    try:
        solution = written.program.maximize(*objectives)
    except simplex.UnboundedError:
        assert expected == "unbounded"
        return
    assert (solution.values(objectives) if solution else "infeasible") == expected
    if solution:
        written.assert_is_certified(solution, goals[0])


def as_if_large() -> AbstractContextManager[Any]:
    """Every program counts as wide, and as one on which the simplex method stalls."""
    return patch.multiple(
        simplex, INTERIOR_WIDTHS=range(99), finishes_within=lambda *_: False, LONG_DIVISION_FROM=1
    )


@exact("lem-3.1", cases=VERDICTS, share=0.02, supporting=True)
def a_program_has_the_optimum_of_its_best_vertex_whatever_floats_propose(draw: Draw) -> None:
    """One program is solved as it grows, until a last row misses its optimum by a hair."""
    rng = generator(draw)
    for kind, proposer in in_turn(product(PAYOFFS, PROPOSERS)):
        written, rows = Written(4, free=int(rng.integers(3))), PAYOFFS[kind](rng, (4, 5))
        inside = abs(integers(rng, (4,), 1))
        rows[:, -1] = abs(rows[:, -1]) * [0, 0, 1, 1] - rows[:, :-1] @ inside
        box = np.hstack([np.vstack([np.identity(4, int)[:2], [-1] * 4]), [[1], [2], [5]]])
        goals = np.vstack([rows[3] * -1, integers(rng, (1, 5), 1), PAYOFFS[kind](rng, (1, 5))])
        with proposing(proposer):
            written.require(rows, equations=int(rng.integers(3)))
            assert_is_solved(written, goals[1:])
            written.require(box * Fraction(1))
            assert_is_solved(written, goals)
            best = written.program.optimum(goal := written.expression(goals[2])).objective
            if proposer == "sound" and kind in ("distinct", "contested", "tied", "zeros and ones"):
                (highs := written.program.in_floats(goal)).run()
                assert abs(highs.getObjectiveValue() + goal.constant - best) < 1e-8
            written.require(goals[2:] - [0, 0, 0, 0, best + HAIR**3 * int(rng.integers(-1, 2))])
            assert_is_solved(written, goals[1:2])


@exact("lem-3.1", cases=VERDICTS, share=0.02, supporting=True)
def the_answer_is_the_same_from_every_basis_even_a_singular_one(draw: Draw) -> None:
    """Two columns are alike, so no basis holds both. The origin is not feasible."""
    rng = generator(draw)
    for last in in_turn([[-1, -1, -2, 9], [-1, -1, -2, 0], [1, 1, 1, 0]]):
        written, goals = Written(3), abs(integers(rng, (2, 4), 9)) + 1
        written.require(np.array([[2, 2, 1, -3], [0, 0, 3, -1], last]) * Fraction(1))
        for basis in in_turn(combinations(range(6), 3)):
            proposed = partial(np.isin, range(6), basis)
            with patch.object(simplex, "_optimal_basis", lambda *_, mask=proposed: mask()):
                assert_is_solved(written, goals)


@exact("lem-3.1", supporting=True)
def a_constraint_may_have_no_variable_and_a_solution_outlives_its_program() -> None:
    program = LinearProgram()
    x, y = program.distribution(2)
    program.require(x - x >= 0, (y * 0 + 1).equals(1), 3 * x <= 2)
    small = weighted_sum(np.array([100, 100], np.int8), [x, y]) * 100
    solution = program.optimum(small + x)
    program.require(x - x >= HAIR)
    assert program.maximize() is None and refuses(InfeasibleError, program.optimum, x)
    assert solution.objective == 10**4 + Fraction(2, 3) and solution[x + 1] == Fraction(5, 3)
    assert solution.multipliers[3:] == (Fraction(1, 3),)


@exact("lem-3.1", supporting=True)
def a_free_variable_that_costs_nothing_is_left_to_the_next_objective() -> None:
    """Its bounds come as machine integers, which would overflow over a common denominator."""
    seven: Any = np.int64(7)
    for proposer, side in in_turn(product(PROPOSERS, (1, -1))):
        program = LinearProgram()
        [x], [y] = program.variables(1, free=True), program.variables(1)
        program.require(weighted_sum(np.array([side * 2**62]), [x]) <= Fraction(1, seven))
        with proposing(proposer):
            assert program.optimum(-y, side * x)[x] == Fraction(side, 7 * 2**62)


def proposals() -> Iterator[Callable[..., Any]]:
    """The interior-point method as it is, and as it would be on another cost or other bounds."""
    from paretomenus.exact.interior import centre  # It loads SciPy.

    yield centre
    yield lambda cost, *rest: centre(cost + np.cos(range(len(cost))) / 99, *rest)
    yield lambda cost, places, entries, b: centre(cost[::-1], places, entries, b)
    yield lambda cost, places, entries, b: centre(cost, places, entries, b[::-1])


def packing(
    rng: Generator, height: int, width: int, size: int, twice: bool
) -> tuple[Written, Numbers]:
    """Some goods share scarce means. With `twice`, more limits are tight than a basis holds."""
    written, rows = Written(width), -abs(integers(rng, (height, width + 1), size)) - 1
    rows[:, -1] *= -width
    written.require(np.vstack([rows] * (1 + twice)))
    return written, (abs(integers(rng, (width + 1,), size)) + 1) / 3


@exact("lem-3.1", share=0.02, supporting=True)
def the_methods_for_large_programs_give_certified_optima(draw: Draw) -> None:
    """They are the interior-point method and long division, here let loose on small programs."""
    rng = generator(draw)
    shapes = [(5, 6, 9, True), (4, 7, 99, False), (9, 14, 2**62, False)]
    for shape, centre in in_turn(product(shapes, proposals())):
        written, goal = packing(rng, *shape)
        with (
            patch.multiple(
                simplex, INTERIOR_WIDTHS=range(99), USUAL_PIVOTS=0, LONG_DIVISION_FROM=1
            ),
            patch("paretomenus.exact.interior.centre", centre),
        ):
            written.assert_is_certified(written.program.optimum(written.expression(goal)), goal)
            # A whole facet is optimal, and the next objective must still be heeded.
            tied = written.expression(-written.rows[0]), written.expression(goal)
            found = written.program.optimum(*tied).values(tied)
        assert found == written.program.optimum(*tied).values(tied)
    # The first unknown is a loss. A last row holds it above or at −1 or 1, or asks too much of it.
    for free, equations, floor in in_turn(product((0, 1), (0, 1), (-1, 1, 999))):
        written, (packed, goal) = Written(3, free), packing(rng, 2, 3, 9, twice=False)
        written.require(packed.rows)
        goals = np.array([goal * [-99, 1, 1, 1]])
        with as_if_large():
            if floor > 1:
                assert_is_solved(written, goals)
            written.require(np.array([[1, 0, 0, -floor]]) * Fraction(1), equations)
            assert_is_solved(written, goals)


@exact("lem-3.1", supporting=True)
def exact_pivots_alone_cross_the_cube_of_klee_and_minty() -> None:
    """It has 256 vertices, and leads a greedy rule through many of them."""
    written, k = Written(8), np.arange(8).astype(object)
    sides = np.tril(2 * 2 ** abs(k[:, None] - k), -1) + np.identity(8, int)
    written.require(np.column_stack([-sides, 5 ** (k + 1)]))
    goal = np.append(2 ** k[::-1], 0)
    with proposing("idle"):
        written.assert_is_certified(written.program.optimum(written.expression(goal)), goal)


@exact("lem-3.1", share=0.02, supporting=True)
def long_division_solves_a_system_or_declines(draw: Draw) -> None:
    """It declines only long entries, and systems that are singular or nearly so."""
    from paretomenus.exact.long_division import divide  # It loads SciPy.

    rng = generator(draw)
    for size, bits, digits in in_turn(product((1, 5, 12, 25), (1, 3, 10, 40), (1, 40))):
        a = rng.integers(-(2**bits), 2**bits, (size, size)).astype(object)
        b = rng.integers(-9, 10, size).astype(object) * 10**digits + 1
        steady = a + 2 * size * 2**bits * np.identity(size, int)
        shaky = (np.tril(a, -1) + np.identity(size, int)) @ (np.triu(a, 1) + np.identity(size, int))
        for table in steady, shaky, steady[[0] * size]:
            rows, columns = table.nonzero()
            entries = table[rows, columns].tolist()
            solve = partial(divide, rows.tolist(), columns.tolist(), entries, list(b))
            found = solve()
            assert found or table is not steady or bits > 16
            with patch("paretomenus.exact.long_division.SPARE_BITS", -99):  # Floats are overrated.
                rash = solve()
            for x, unit in filter(None, (found, rash)):
                assert unit > 0 and (table @ x == b * unit).all()


def clipped(x: Fraction) -> Fraction:
    return max(Fraction(-1), min(x, Fraction(1)))


def differs(needle: Fraction, wanted: bool) -> None:
    """It has three paths. The needle lies on one of them, if it is within the hypothesis."""
    x = unknown("x")
    assume(-3 < x < 3)
    assert (x + clipped(x) != needle + clipped(needle)) == wanted


def is_no_root_of_two(wanted: bool) -> None:
    x = unknown("x")
    assert (x * x != 2) == wanted


def looks_unlike_seven(look: Callable[[Any], object], wanted: bool, *_: Indices) -> None:
    """The unknown leaves exact arithmetic, so its one path hides the input x = 7."""
    is_unlike = True
    with suppress(TypeError, AttributeError):
        is_unlike = look(unknown("x")) != look(Fraction(7))
    assert is_unlike == wanted


def stays_below_fifty(step: Fraction, n: Indices) -> None:
    assert n.induction(Fraction(0), lambda count: count + step, lambda count: count < 50) < 50


@exact("lem-3.1", supporting=True)
def the_search_through_paths_finds_a_single_input_if_there_is_one() -> None:
    """An input that no Fractions can confirm, or that needs a large size, leaves it undecided."""
    for search, wanted in (find_failure, True), (find_success, False):
        for needle in in_turn([HAIR - 3, HAIR, 3 - HAIR, Fraction(3)]):
            model = search(partial(differs, needle, wanted))
            assert (model and model.values) == ([("x", needle)] if needle < 3 else None)
        assert refuses(Undecided, search, partial(is_no_root_of_two, wanted))
    looks: list[Any] = [str, hash, float, round, lambda x: x + 0.5, lambda x: x.numerator]
    for look in in_turn(looks):
        assert refuses(Undecided, find_failure, partial(looks_unlike_seven, look, True))
        assert refuses(Undecided, find_success, partial(looks_unlike_seven, look, False))
        assert refuses(Undecided, prove_at_every_size, partial(looks_unlike_seven, look, True), "n")
    assert prove_at_every_size(partial(stays_below_fifty, Fraction(0)), ["n"]) == {"n"}
    assert refuses(Undecided, prove_at_every_size, partial(stays_below_fifty, HAIR), ["n"])
