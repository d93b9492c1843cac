"""The bridge between the two works: TreeSwap and Blum-Mansour have the same menu, M_NSR.

These are instances of the paper's Theorem 3.9. spec/bridge.md derives their bounds.
"""

from math import log, sqrt

import numpy as np

from paretomenus.games.game import Game
from paretomenus.games.profiles import swap_regret
from paretomenus.learners import BlumMansour, Hedge, blum_mansour_bound, hedge_bound
from paretomenus.playing.play import play
from paretomenus.statements.registry import conclude, statement, suppose
from paretomenus.statements.section_2 import suppose_mixed, suppose_normal_form
from paretomenus.statements.section_3 import Steering, tour_of_vertices
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Indices


@statement("thm-3.9")
def both_stay_in_the_menu(
    game: Game, xs: Floats, turns: Indices, depth: int, level: int
) -> list[tuple[Floats, float]]:
    """Theorem 3.9. Neither TreeSwap nor Blum-Mansour can be led out of the menu M_NSR.

    M_NSR holds the profiles without swap regret. The optimizer plays `xs[turns[k]]` at step k of K:
    against Blum-Mansour for one round, and against TreeSwap, which has D levels and plays K^D
    rounds, whenever the level `level` is in its k-th block. With n actions, the swap regret of the
    average profile is at most ((D − 1)ε + 2)/D for TreeSwap, where ε = √(2 ln n / K), and at most
    √n·ε for Blum-Mansour. Both vanish as K and D grow. Return each profile with its bound.
    """
    u_learner, epsilon = np.array(game.learner, float), sqrt(2 * log(game.n) / len(turns))
    suppose(abs(u_learner).max() <= 1, "the learner's payoffs lie in [−1, 1]")
    profiles = _average_profiles(game, xs, turns, depth, level)
    bounds = ((depth - 1) * epsilon + 2) / depth, sqrt(game.n) * epsilon
    for profile, bound in (found := list(zip(profiles, bounds, strict=True))):
        conclude(swap_regret(u_learner.tolist(), profile.tolist()) <= bound, "the bound is kept")
    return found


@statement("thm-3.9")
def both_reach_each_vertex(game: Game, steps: int, depth: int) -> dict[Steering, list[Floats]]:
    """Theorem 3.9. One optimizer leads both TreeSwap and Blum-Mansour to any vertex of M_NSR.

    M_NSR holds the profiles without swap regret. For each vertex, Lemma 3.8 gives a strategy to
    repeat and a radius, which shrinks with the learner's external regret. Blum-Mansour plays K
    rounds, and TreeSwap K^D, with no more external regret a round than Hedge has in K. Both end
    within that radius of the vertex, in the ℓ₁ norm. Return their profiles for each vertex.
    """
    suppose(abs(np.array(game.learner)).max() <= 1, "the learner's payoffs lie in [−1, 1]")
    regret, reached = max(hedge_bound(game.n, steps), blum_mansour_bound(game.n, steps)), {}
    for steering in tour_of_vertices(game, regret / steps):
        x = np.array([steering.x], float)
        reached[steering] = _average_profiles(game, x, np.zeros(steps, int), depth, level=1)
        for profile in reached[steering]:
            conclude(steering.is_met_by(profile), "play ends near the vertex")
    return reached


def play_by_digit(payoffs: Floats, turns: Indices, depth: int, level: int) -> Floats:
    """What TreeSwap over Hedge plays in K^D rounds, found without playing them.

    Write the round's number with D digits in base K, and let the rounds in which one digit is k pay
    `payoffs[turns[k]]`. That digit's level sees the same K payoffs in each of its lives. A slower
    level always sees their average, and a faster level sees one of them for a whole life. So a few
    runs of K steps give all. Row k of the result is the average play where the digit is k.
    """
    suppose(1 <= level <= depth, "the level is one of the D")
    branching, schedule = len(turns), payoffs.take(turns, axis=0)

    def against_constant(u: Floats) -> Floats:
        strategies = play(Hedge, np.tile(u, (branching, 1))).strategies
        return np.asarray(np.ones(branching) @ strategies / branching)

    slower = (level - 1) * against_constant(schedule.mean(axis=0))
    faster = (depth - level) * np.array(list(map(against_constant, payoffs))).take(turns, axis=0)
    return np.asarray((slower + play(Hedge, schedule).strategies + faster) / depth)


def _average_profiles(
    game: Game, xs: Floats, turns: Indices, depth: int, level: int
) -> list[Floats]:
    """The average profile of TreeSwap, and that of Blum-Mansour."""
    suppose_normal_form(game)
    suppose_mixed(xs)
    payoffs, moves = xs @ np.array(game.learner, float), xs.take(turns, axis=0)
    tree_swap = play_by_digit(payoffs, turns, depth, level)
    blum_mansour = play(BlumMansour, payoffs.take(turns, axis=0)).strategies
    return [moves.T @ strategies / len(turns) for strategies in (tree_swap, blum_mansour)]
