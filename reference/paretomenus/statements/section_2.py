"""Section 2: the model.

An optimizer with m actions and a learner with n actions play one game for T rounds. The learner's
payoffs are u_L, and the optimizer's are u_O. A profile (the paper's CSP) is a distribution over
pairs of actions, and x ⊗ y is the profile of playing the mixed strategies x and y independently.
"""

from functools import reduce
from math import e, log

import numpy as np

from paretomenus.exact.linear import Matrix
from paretomenus.games.game import Game
from paretomenus.learners.ftrl import Regulariser
from paretomenus.learners.informed.appendix_a import Example
from paretomenus.learners.protocol import LearnerFactory
from paretomenus.menus.dominance import better_at
from paretomenus.playing.history import History, average_profile_of
from paretomenus.playing.play import play
from paretomenus.statements.appendix_c import Box, box_of_strict_gain
from paretomenus.statements.registry import ROUNDING, conclude, statement, suppose
from paretomenus.support.arrays import Floats


def suppose_normal_form(game: Game) -> None:
    """The paper's model. What holds on trees is stated in `beyond_trees`."""
    suppose(game.is_normal_form, "the game is in normal form")


def suppose_mixed(strategies: Floats) -> None:
    """Each row is a distribution, up to rounding."""
    excess = abs(strategies @ np.ones(strategies.shape[1]) - 1).max()
    suppose(max(excess, -strategies.min()) <= ROUNDING, "each move is a mixed strategy")


@statement("def-2.1")
def algorithm_dominates(game: Game, first: type[Example], second: type[Example]) -> Box | None:
    """Definition 2.1. One algorithm Pareto-dominates another if it earns the learner at least as
    much against every optimizer payoff u_O, and more against a set of u_O of positive measure.

    The algorithms are among Appendix A's, whose asymptotic menus are known, and Lemma 3.1 reads
    their values off those menus. Return such a set of u_O, or None if `first` does not dominate.
    """
    menu, rival = first.asymptotic_menu(game), second.asymptotic_menu(game)
    is_never_worse = better_at(rival, menu) is None
    if is_never_worse and (u_optimizer := better_at(menu, rival)):
        return box_of_strict_gain(menu, rival, u_optimizer)
    return None


@statement("def-2.2")
def mean_based_violation(history: History, gamma: float) -> tuple[int, int] | None:
    """Definition 2.2. An algorithm is mean-based if, for some γ(T) that tends to 0, an action whose
    total payoff so far trails the leader's by γT is played with probability at most γ.

    Repaired: as printed γ depends on the round and not on the horizon T, which excludes FTRL.
    Return the first round and action at which this run breaks the rule, or None if it never does.
    """
    horizon, totals = len(history.payoffs), history.payoffs.cumsum(axis=0) - history.payoffs
    trails = reduce(np.maximum, totals.T)[:, np.newaxis] - totals >= gamma * horizon
    rounds, actions = np.nonzero(trails & (history.strategies > gamma))
    return (int(rounds[0]), int(actions[0])) if rounds.size else None


@statement("def-2.3")
def regularised_leader(totals: Floats, regulariser: Regulariser, rate: float) -> Floats:
    """Definition 2.3. Follow the regularised leader (FTRL) plays the mixed strategy y that
    maximises ⟨totals, y⟩ − R(y)/η. Here `totals` are the actions' payoffs so far, the regulariser R
    is bounded and strongly convex, and the rate η depends on the horizon T alone.

    Repaired: η must tend to 0. As printed only ηT → ∞ is required, which allows linear regret.
    """
    suppose(rate > 0 and regulariser.modulus > 0, "η is positive and R is strongly convex")

    def objective(y: Floats) -> float:
        return float((totals - totals.max()) @ y - regulariser.value(y) / rate)

    n, small_step = len(totals), 1e-3
    leader = regulariser.maximiser(totals, rate, np.full(n, 1 / n))
    # The objective is concave, so it is greatest where no step towards a pure strategy raises it.
    nearby = leader + small_step * (np.eye(n) - leader)
    conclude(max(map(objective, nearby)) <= objective(leader) + ROUNDING, "y is the maximiser")
    return leader


def hedge_gamma(horizon: int, rate: float) -> float:
    """A γ for Definition 2.2. Under Hedge, trailing by γT leaves a weight of exp(−ηγT) ≤ γ."""
    return log(max(rate * horizon, e)) / (rate * horizon)


def history_against(learner: LearnerFactory, game: Game, moves: Floats) -> History:
    """The learner's run against `moves`, which are the optimizer's T mixed strategies."""
    suppose_normal_form(game)
    suppose_mixed(moves)
    return play(learner, moves @ np.array(game.learner, float))


def profile_against(learner: LearnerFactory, game: Game, moves: Floats) -> Matrix:
    """The average of x_t ⊗ y_t when the optimizer plays `moves` against the learner."""
    return average_profile_of(moves, history_against(learner, game, moves).strategies)
