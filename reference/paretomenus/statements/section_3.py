"""Section 3: from learning algorithms to menus.

The menu of an algorithm at horizon T is the convex hull of the average profiles that an optimizer
can bring about, and its asymptotic menu M(A) is the limit of these. V_L(M, u_O) is the learner's
payoff at the optimizer's favourite point of M, with ties broken in the learner's favour.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product as tuples
from math import sqrt
from typing import TypeAlias

import numpy as np

from paretomenus.exact.linear import (
    Matrix,
    Vector,
    combine,
    combine_matrices,
    difference,
    dot,
    flatten,
    normalized,
    squared_distance,
    total,
    transpose,
    uniform,
)
from paretomenus.exact.lp import LinearProgram, summed, weighted_sum
from paretomenus.games.assumptions import best_incentive, weakly_dominated_actions
from paretomenus.games.game import Game
from paretomenus.games.profiles import (
    action_payoffs,
    against_pure,
    best_responses,
    learner_marginal,
    optimizer_marginal,
    product,
    regret,
    swap_regret,
)
from paretomenus.learners.informed.blackwell import Blackwell, blackwell_bound
from paretomenus.learners.informed.handshake import (
    Agreement,
    Handshake,
    handshake_moves,
    learner_for,
)
from paretomenus.learners.protocol import LearnerFactory
from paretomenus.menus.dominance import better_at
from paretomenus.menus.feasibility import feasibility, response
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.playing.history import History, average_profile_of
from paretomenus.playing.play import Optimizer, play, play_game
from paretomenus.statements.registry import ROUNDING, conclude, is_distribution, statement, suppose
from paretomenus.statements.section_2 import history_against, suppose_normal_form
from paretomenus.support.arrays import Floats


def squared_miss(profile: Matrix, target: Matrix) -> Fraction:
    """The squared Euclidean distance between two profiles."""
    return squared_distance(flatten(profile), flatten(target))


@statement("lem-3.1")
def finite_value(finite: Menu, limit: Menu, u_optimizer: Matrix, distance: Fraction) -> Fraction:
    """Lemma 3.1. What an algorithm earns in the limit, against an optimizer who best-responds with
    payoff u_O, is the value V_L(M, u_O) of its asymptotic menu M.

    `finite` is the algorithm's menu at one horizon, and lies within `distance` of M = `limit` in
    ℓ₁. Return what the learner earns at that horizon against a nearly best optimizer. Both of its
    bounds tend to V_L(M, u_O) as the distance tends to 0.
    """
    payoffs = flatten([*u_optimizer, *limit.game.learner])
    suppose(max(map(abs, payoffs)) <= 1, "all payoffs lie in [−1, 1]")
    is_near = lies_within(finite, distance, limit) and lies_within(limit, distance, finite)
    suppose(finite.game.learner == limit.game.learner and is_near, "the menus are that near")
    earned = value_with_slack(finite, u_optimizer, 2 * distance)
    at_least = limit.value(u_optimizer).learner - distance
    at_most = value_with_slack(limit, u_optimizer, 4 * distance) + distance
    conclude(at_least <= earned <= at_most, "the algorithm earns nearly the value of its menu")
    return earned


def lies_within(menu: Menu, distance: Fraction, other: Menu) -> bool:
    """Whether each profile of the menu is within this ℓ₁ distance of some profile of the other."""
    corners = list(map(flatten, other.vertices))
    for vertex in map(flatten, menu.vertices):
        if any(sum(map(abs, difference(vertex, corner))) <= distance for corner in corners):
            continue
        program = LinearProgram()
        gaps = program.variables(len(vertex))
        for gap, cell, aim in zip(gaps, other.add_profile(program), vertex, strict=True):
            program.require(gap >= cell - aim, gap >= aim - cell)
        if -program.optimum(-summed(gaps)).objective > distance:
            return False
    return True


def value_with_slack(menu: Menu, u_optimizer: Matrix, slack: Fraction) -> Fraction:
    """The learner's best payoff among the profiles within `slack` of the optimizer's best."""
    program = LinearProgram()
    profile = menu.add_profile(program)
    enough = menu.value(u_optimizer).optimizer - slack
    program.require(weighted_sum(flatten(u_optimizer), profile) >= enough)
    return program.optimum(weighted_sum(flatten(menu.game.learner), profile)).objective


@statement("def-3.2")
def menu_dominates(first: Menu, second: Menu) -> Matrix | None:
    """Definition 3.2. One menu Pareto-dominates another if it gives the learner at least as much
    against every optimizer payoff u_O, and strictly more against some u_O. A menu is Pareto-optimal
    if no asymptotic menu dominates it.

    Repaired: the printed inequalities point the wrong way.
    Return a u_O against which `first` gives more, or None if `first` does not dominate `second`.
    """
    suppose(first.game.learner == second.game.learner, "both menus are for the same u_L")
    is_never_worse = better_at(second, first) is None
    return better_at(first, second) if is_never_worse else None


@statement("thm-3.3")
def unanswerable_strategy(polytope: Menu, seconds: float = 600) -> Vector | None:
    """Theorem 3.3. A closed convex set of profiles is an asymptotic menu exactly when, for every
    strategy x of the optimizer, it contains x ⊗ y for some strategy y of the learner.

    Repaired: the optimizer needs at least two actions. This is the direction "only if". Return an x
    that has no such y, or None if every x has one. An optimizer who repeats that x brings about
    some x ⊗ y against any algorithm, so no algorithm has the polytope as its menu.
    """
    suppose(polytope.game.m >= 2, "the optimizer has at least two actions")
    condition = feasibility(polytope, seconds)
    if condition.feasible is None:
        raise TimeoutError(condition.reason)
    if x := condition.offending_x:
        conclude(sum(x) == 1 and min(x) >= 0, "x is a mixed strategy")
        conclude(response(polytope, x) is None, "the polytope contains no x ⊗ y")
    return x


@statement("thm-3.3")
def play_on_request(polytope: Menu, request: Matrix, horizon: int) -> History:
    """Theorem 3.3. A closed convex set of profiles is an asymptotic menu exactly when, for every
    strategy x of the optimizer, it contains x ⊗ y for some strategy y of the learner.

    Repaired: the optimizer needs at least two actions. This is the direction "if". Return the run
    in which the polytope's algorithm is led to any of its profiles, with an error of order 1/√T.
    Lemmas 3.4 and 3.5 show that it cannot be led out of the polytope.
    """
    game = polytope.game
    suppose(game.m >= 2, "the optimizer has at least two actions")
    suppose_normal_form(game)
    suppose(feasibility(polytope).feasible, "the polytope contains some x ⊗ y for every x")
    suppose(request in polytope, "the request is in the polytope")
    run = play_game(learner_for(polytope), game, handshake_moves(game, request, horizon))
    error = Agreement(game.m, game.n, horizon).error
    conclude(squared_miss(run.profile, request) <= error**2, "play ends near the request")
    return run


@statement("lem-3.4")
def play_near_polytope(polytope: Menu, optimizer: Optimizer, horizon: int) -> History:
    """Lemma 3.4. A closed convex set of profiles that has some x ⊗ y for every strategy x of the
    optimizer contains an asymptotic menu, namely that of Blackwell's approachability algorithm.

    Return T rounds of that algorithm against any optimizer.
    """
    suppose_normal_form(polytope.game)
    suppose(feasibility(polytope).feasible, "the polytope contains some x ⊗ y for every x")
    run = play_game(partial(Blackwell, menu=polytope), polytope.game, optimizer, horizon)
    conclude(polytope.squared_distance(run.profile) <= 2 / horizon, "play ends within √(2/T) of it")
    return run


@statement("lem-3.5")
def play_in_larger_set(
    menu: Menu, larger: Menu, request: Matrix, optimizer: Optimizer, horizon: int
) -> History:
    """Lemma 3.5. Every closed convex set of profiles that contains an asymptotic menu is itself an
    asymptotic menu.

    Repaired: the optimizer needs at least two actions, so that it can signal. The algorithm cycles
    through whichever profile of `larger` the optimizer requests, and falls back on an algorithm for
    `menu` if the optimizer strays. Return its run against any optimizer. Both errors are O(1/√T).
    """
    game = menu.game
    suppose(game.m >= 2, "the optimizer has at least two actions")
    suppose_normal_form(game)
    suppose(menu <= larger, "the larger set contains the menu")
    suppose(feasibility(menu).feasible, "the menu contains some x ⊗ y for every x")
    algorithm = partial(Handshake, menu=larger, fallback=partial(Blackwell, menu=menu))
    run, error = (
        play_game(algorithm, game, optimizer, horizon),
        Agreement(*game.shape, horizon).error,
    )
    if request in larger and np.array_equal(run.moves, handshake_moves(game, request, horizon)):
        conclude(squared_miss(run.profile, request) <= error**2, "any profile of it can be reached")
    leeway = error + blackwell_bound(horizon)
    conclude(larger.squared_distance(run.profile) <= leeway**2, "no optimizer leads play out of it")
    return run


@statement("thm-3.6")
def profile_of_play(u_learner: Matrix, rounds: Sequence[tuple[Vector, Vector]]) -> Matrix:
    """Theorem 3.6. The menu of a no-regret algorithm lies in M_NR, the profiles in which no fixed
    action would earn the learner more. That of a no-swap-regret algorithm lies in M_NSR, the
    profiles in which no replacement of its actions by others would.

    Return the average profile of some rounds (x, y). It breaks the constraints of those two sets by
    exactly the regret and the swap regret per round, which for such algorithms tend to 0.
    """
    n, seen = len(u_learner[0]), [(action_payoffs(u_learner, x), y) for x, y in rounds]

    def gain_per_round(replacement: Sequence[int]) -> Fraction:
        gains = (dot(y, [paid[k] for k in replacement]) - dot(y, paid) for paid, y in seen)
        return total(gains) / Fraction(len(rounds))

    profile = combine_matrices(uniform(len(rounds)), [product(x, y) for x, y in rounds])
    by_fixed_action = max(gain_per_round([k] * n) for k in range(n))
    conclude(regret(u_learner, profile) == by_fixed_action, "it breaks (2) by the regret")
    by_any_swap = max(map(gain_per_round, tuples(range(n), repeat=n)))
    conclude(swap_regret(u_learner, profile) == by_any_swap, "it breaks (3) by the swap regret")
    return profile


@statement("lem-3.7")
def best_response_parts(u_learner: Matrix, profile: Matrix) -> list[tuple[Fraction, Vector, int]]:
    """Lemma 3.7. M_NSR, the set of profiles with no swap regret, is the convex hull of the products
    x ⊗ j in which the learner's action j is a best response to the optimizer's strategy x.

    Return the parts (weight, x, j) of a profile: one for each action j that it plays.
    """
    suppose(is_distribution(flatten(profile)), "it is a profile")
    has_no_swap_regret = swap_regret(u_learner, profile) == 0
    columns = enumerate(transpose(profile))
    parts = [(total(column), normalized(column), j) for j, column in columns if total(column) > 0]
    weights = [weight for weight, _, _ in parts]
    average = combine_matrices(weights, [against_pure(x, j, len(profile[0])) for _, x, j in parts])
    conclude(total(weights) == 1 and average == profile, "the profile is an average of the x ⊗ j")
    best_responds = all(j in best_responses(u_learner, x) for _, x, j in parts)
    conclude(has_no_swap_regret == best_responds, "it is in M_NSR just when each j best-responds")
    return parts


@dataclass(frozen=True)
class Steering:
    """If the optimizer repeats x, the average profile ends within `radius` of the target, in ℓ₁."""

    target: Matrix
    x: Vector
    radius: float

    def run(self, learner: LearnerFactory, game: Game, horizon: int) -> History:
        """The learner's run against an optimizer who repeats x."""
        return play(learner, np.tile(np.array(combine(self.x, game.learner), float), (horizon, 1)))

    def profile_after(self, run: History) -> Floats:
        y = np.ones(len(run.strategies)) @ run.strategies / len(run.strategies)
        return np.outer(np.array(self.x, float), y)

    def is_met_by(self, profile: Floats) -> bool:
        return bool(abs(profile - np.array(self.target, float)).sum() <= self.radius)


Tour: TypeAlias = dict[Steering, Floats]
"""Ways to some vertices, each with the average profile that it brought about."""


def steering_to(game: Game, vertex: Matrix, average_regret: float) -> Steering:
    """How to lead any learner with this much regret per round to a vertex x ⊗ j of M_NSR.

    Moving x a step δ towards a strategy against which j leads by g makes j lead by δg, so the
    learner's weight off j is at most regret/(δg). The step balances that against δ.
    """
    suppose_normal_form(game)
    incentive = best_incentive(game, learner_marginal(vertex).index(Fraction(1)))
    suppose(incentive.lead > 0, "j is the only best response to some strategy")
    step = Fraction(min(1, max(ROUNDING, sqrt(average_regret / incentive.lead))))
    x = combine([1 - step, step], [optimizer_marginal(vertex), incentive.x])
    return Steering(vertex, x, 2 * step + 2 * average_regret / (step * incentive.lead))


def tour_of_vertices(game: Game, average_regret: float) -> list[Steering]:
    """How to lead any learner with this much regret per round to each vertex of M_NSR."""
    return [steering_to(game, v, average_regret) for v in no_swap_regret_menu(game).vertices]


@statement("lem-3.8")
def steered_to_vertex(
    game: Game, learner: LearnerFactory, vertex: Matrix, average_regret: float, horizon: int
) -> Tour:
    """Lemma 3.8. The menu of every no-regret algorithm contains M_NSR, the set of profiles with no
    swap regret. This uses the standing assumption that no action is weakly dominated.

    Return a strategy whose repetition leads the learner to a given vertex of M_NSR, to within a
    radius that tends to 0 with the square root of its regret per round, and the profile reached.
    """
    suppose(not weakly_dominated_actions(game), "no action is weakly dominated")
    suppose(vertex in no_swap_regret_menu(game).vertices, "the target is a vertex of M_NSR")
    steering = steering_to(game, vertex, average_regret)
    run = steering.run(learner, game, horizon)
    suppose(run.regret <= average_regret * horizon, "the learner keeps its regret bound")
    conclude(steering.is_met_by(reached := steering.profile_after(run)), "it ends near the vertex")
    return {steering: reached}


@statement("thm-3.9")
def play_near_nsr(game: Game, learner: LearnerFactory, bound: float, moves: Floats) -> Matrix:
    """Theorem 3.9. The menu of every no-swap-regret algorithm is exactly M_NSR, the set of profiles
    with no swap regret.

    This is the inclusion "⊆". `bound` is the learner's bound on its swap regret per round, which
    tends to 0. Return the average profile against `moves`, which may be any play of the optimizer.
    """
    run = history_against(learner, game, moves)
    suppose(run.swap_regret <= bound * len(moves), "the learner keeps its swap regret bound")
    reached = average_profile_of(moves, run.strategies)
    excess = swap_regret(game.learner, reached)
    conclude(excess <= bound + ROUNDING, "play meets (3) to within that bound")
    return reached


@statement("thm-3.9")
def tour_of_nsr(game: Game, learner: LearnerFactory, bound: float, horizon: int) -> Tour:
    """Theorem 3.9. The menu of every no-swap-regret algorithm is exactly M_NSR, the set of profiles
    with no swap regret.

    This is the inclusion "⊇". `bound` is the learner's bound on its swap regret per round. Return a
    way to lead it to each vertex of M_NSR, to within a radius that tends to 0 with the bound.
    """
    suppose(not weakly_dominated_actions(game), "no action is weakly dominated")
    tour = {}
    for steering in tour_of_vertices(game, bound):
        run = steering.run(learner, game, horizon)
        suppose(run.swap_regret <= bound * horizon, "the learner keeps its swap regret bound")
        tour[steering] = steering.profile_after(run)
        conclude(steering.is_met_by(tour[steering]), "play ends near each vertex")
    return tour
