"""Appendices E.1 to E.3: the results of Section 5 hold on a family of games.

Family (5) adds between 0 and 1/100 to each of the learner's payoffs in game (4), and more to NA
than to YA. The optimizer's actions are N and Y, and the learner's are A, B and C.
"""

from fractions import Fraction

from paretomenus.exact.linear import Matrix, Vector, difference, total
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION
from paretomenus.games.game import Game
from paretomenus.games.profiles import (
    action_payoffs,
    best_responses,
    optimizer_marginal,
    payoff,
    swap_regret,
)
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.states import A, B, C, tying_mix
from paretomenus.mean_based.trajectories import Trajectory, is_valid, profile
from paretomenus.menus.menu import Menu
from paretomenus.statements import section_5_ftrl
from paretomenus.statements.registry import (
    ROUNDING,
    conclude,
    exists,
    is_distribution,
    statement,
    suppose,
)
from paretomenus.statements.section_4 import dominating_menu
from paretomenus.statements.section_5 import trajectory_to_a_worst_point
from paretomenus.statements.section_5_ftrl import LURING_PAYOFF, TunedFTRL
from paretomenus.statements.section_5_polytope import vertices_with_trajectories
from paretomenus.support.arrays import Floats


def is_in_family(u_learner: Matrix, epsilon: Fraction = MAX_PERTURBATION) -> bool:
    """Whether u_L is of the form (5), with no payoff raised by more than ε."""
    if (len(u_learner), len(u_learner[0])) != CONTRACT.shape:
        return False
    at_n, at_y = map(difference, u_learner, CONTRACT.learner)
    most = min(epsilon, MAX_PERTURBATION)
    return all(0 <= shift <= most for shift in at_n + at_y) and at_n[A] > at_y[A]


@statement("cor-E.1")
def no_regret_slacks(u_learner: Matrix, trajectory: Trajectory[Fraction]) -> Vector:
    """Corollary E.1. The mean-based menu M_MB lies in M_NR, the set of profiles with no regret.

    M_NR is closed and convex, so it is enough that it holds the profile of each valid trajectory.
    Return how much more the learner earns there than each fixed action would.
    """
    suppose(trajectory.start is None and is_valid(u_learner, trajectory), "the trajectory is valid")
    reached = profile(trajectory, len(u_learner[0]))
    fixed = action_payoffs(u_learner, optimizer_marginal(reached))
    slacks = difference([payoff(u_learner, reached)] * len(fixed), fixed)
    conclude(all(slack >= 0 for slack in slacks), "no fixed action would earn more")
    return slacks


@statement("lem-E.2")
def value_of_trajectory(u_learner: Matrix, trajectory: Trajectory[Fraction]) -> Fraction:
    """Lemma E.2. Along a valid trajectory the learner earns exactly what its best response to the
    optimizer's average strategy would earn, so its regret is 0. Return that payoff.
    """
    suppose(trajectory.start is None and is_valid(u_learner, trajectory), "the trajectory is valid")
    reached = profile(trajectory, len(u_learner[0]))
    best_fixed = max(action_payoffs(u_learner, optimizer_marginal(reached)))
    conclude(payoff(u_learner, reached) == best_fixed, "it earns what the best fixed action would")
    return best_fixed


@statement("thm-E.3")
def worst_point_with_swap_regret(game: Game) -> Trajectory[Fraction]:
    """Theorem E.3. In every game of family (5), one of the points of the mean-based menu M_MB at
    which the learner earns least lies outside the no-swap-regret menu M_NSR.

    Return a trajectory of two segments that reaches it.
    """
    suppose(is_in_family(u := game.learner), "the game is of family (5)")
    point = profile(trajectory := trajectory_to_a_worst_point(u), game.n)
    conclude(is_valid(u, trajectory), "the point lies in M_MB")
    conclude(payoff(u, point) == mean_based_menu(game).minimum_value, "no point of M_MB is worse")
    conclude(swap_regret(u, point) >= Fraction(1, 24), "it has swap regret, so is not in M_NSR")
    return trajectory


@statement("thm-E.4")
def mean_based_polytope(game: Game) -> dict[Matrix, Trajectory[Fraction]]:
    """Theorem E.4. In every game of family (5) the mean-based menu M_MB, the closed convex hull of
    the profiles of all valid trajectories, is a polytope. Family (5) raises each of the learner's
    payoffs in game (4) by at most 1/100.

    Return each vertex with a trajectory of at most three segments that reaches it. The paper does
    not count the vertices and facets; there are eight of each.
    """
    suppose(is_in_family(game.learner), "the game is of family (5)")
    reached, menu = vertices_with_trajectories(game), mean_based_menu(game)
    conclude(set(reached) == set(menu.vertices), "M_MB is the hull of these short trajectories")
    conclude(all(len(way.segments) <= 3 for way in reached.values()), "none has over 3 segments")
    conclude(len(reached) == len(menu.half_spaces) == 8, "it has eight vertices and eight facets")
    return reached


@statement("thm-E.5")
def ftrl_stays_in_the_menu(game: Game, ftrl: TunedFTRL, moves: Floats) -> list[tuple[float, float]]:
    """Theorem E.5. In every game of family (5), the asymptotic menu of every
    follow-the-regularised-leader algorithm is exactly the mean-based menu M_MB.

    Repaired: the rate must tend to 0, as this learner's does. This is the inclusion "⊆", against
    any T moves. Return how far play ends past each facet of M_MB, with a bound that tends to 0.
    """
    suppose(is_in_family(game.learner), "the game is of family (5)")
    past = section_5_ftrl.distances_past_facets(game, ftrl, moves)
    conclude(all(distance <= bound + ROUNDING for distance, bound in past), "play stays near M_MB")
    return past


@statement("thm-E.5")
def ftrl_reaches_vertices(game: Game, ftrl: TunedFTRL, horizon: int) -> list[tuple[float, float]]:
    """Theorem E.5. In every game of family (5), the asymptotic menu of every
    follow-the-regularised-leader algorithm is exactly the mean-based menu M_MB.

    Repaired: the rate must tend to 0, as this learner's does. This is the inclusion "⊇". Return
    how near to each vertex of M_MB an optimizer leads play, with a bound that tends to 0.
    """
    suppose(is_in_family(game.learner), "the game is of family (5)")
    misses = section_5_ftrl.distances_to_vertices(game, ftrl, horizon)
    conclude(all(distance <= bound for distance, bound in misses), "play nears every vertex")
    return misses


@statement("cor-E.6")
def menu_dominating_ftrl(game: Game) -> Menu:
    """Corollary E.6. In every game of family (5), every follow-the-regularised-leader (FTRL)
    algorithm is Pareto-dominated.

    Narrowed: the rate must tend to 0. FTRL then has the mean-based menu M_MB, by Theorem E.5.
    Return a menu that dominates M_MB: the hull of its vertices, less Theorem E.3's worst point.
    """
    suppose(is_in_family(game.learner), "the game is of family (5)")
    menu, u = mean_based_menu(game), LURING_PAYOFF
    better = exists(dominating_menu(menu), "an asymptotic menu dominates M_MB")
    conclude(better.value(u).learner > menu.value(u).learner, "it earns more against this u_O")
    return better


@statement("claim-E.7")
def minimax_mix(u_learner: Matrix, x: Vector, epsilon: Fraction = MAX_PERTURBATION) -> Vector:
    """Claim E.7. In a game of family (5) whose payoffs are within ε of game (4)'s, the optimizer
    has only one minimax strategy, and it plays N with probability 2/3 ± O(ε).

    Return that strategy, which makes A and B tie. `x` is any strategy with which to compare it.
    """
    suppose(is_in_family(u_learner, epsilon), "the game is of family (5)")
    suppose(is_distribution(x), "x is a mixed strategy")
    best = tying_mix(u_learner, A, B)
    conclude(total(best) == 1 and abs(best[0] - Fraction(2, 3)) <= 2 * epsilon, "N has 2/3 ± 2ε")
    answer = A if x[0] > best[0] else B
    conclude(answer in best_responses(u_learner, best), "A and B are best responses to it")
    conceded, held_to = (action_payoffs(u_learner, each)[answer] for each in (x, best))
    conclude(tuple(x) == best or conceded > held_to, "every other strategy concedes more")
    return best


@statement("obs-E.8")
def lead_of_b_when_a_and_c_tie(u_learner: Matrix, played: Vector) -> Fraction:
    """Observation E.8. In a game of family (5), once play has begun, the learner's actions A and C
    are never tied for the greatest total payoff.

    `played` counts the rounds of N and of Y so far. Return B's lead per round when A and C tie.
    """
    suppose(is_in_family(u_learner), "the game is of family (5)")
    suppose(all(count >= 0 for count in played) and total(played) > 0, "play has begun")
    conclude(not {A, C} <= set(best_responses(u_learner, played)), "A and C do not both lead")
    payoffs = action_payoffs(u_learner, tying_mix(u_learner, A, C))
    conclude(payoffs[B] > payoffs[A], "B is ahead of them wherever they tie")
    return payoffs[B] - payoffs[A]
