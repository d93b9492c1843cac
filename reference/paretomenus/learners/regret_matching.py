"""Regret matching: play each action in proportion to the positive part of its regret.

Run uncompiled on arrays of Fractions, these rules are exact.
"""

from math import sqrt

from paretomenus.kernels.compiler import compilable
from paretomenus.kernels.weights import add_regrets, match_regrets, positive_part
from paretomenus.learners.rule import ScoreLearner, Scores
from paretomenus.support.arrays import Floats


@compilable
def regret_matching(state: Scores, payoffs: Floats, strategy: Floats) -> Floats:
    regrets, _ = state
    add_regrets(regrets, payoffs, strategy)
    return match_regrets(regrets, strategy)


@compilable
def regret_matching_plus(state: Scores, payoffs: Floats, strategy: Floats) -> Floats:
    regrets, _ = state
    add_regrets(regrets, payoffs, strategy)
    return match_regrets(positive_part(regrets, regrets), strategy)


def regret_matching_bound(n_actions: int, horizon: int) -> float:
    """Regret is at most 2√(nT) for payoffs in [-1, 1], with or without the plus.

    >>> pm.learners.regret_matching_bound(n_actions=4, horizon=100)
    40.0
    """
    return 2 * sqrt(float(n_actions) * horizon)


class RegretMatching(ScoreLearner):
    """Play each action in proportion to its positive regret. It does not use the horizon.

    >>> pm.play(pm.learners.RegretMatching, [[1, 1, -1]] * 2).strategies[1]
    array([0.5, 0.5, 0. ])
    """

    def __init__(self, n_actions: int, horizon: int) -> None:
        super().__init__(regret_matching, n_actions)


class RegretMatchingPlus(ScoreLearner):
    """Regret matching that forgets negative regret at once.

    >>> pm.play(pm.learners.RegretMatchingPlus, [[1, 0], [0, 1], [0, 0]]).strategies[2].round(3)
    array([0.333, 0.667])
    """

    def __init__(self, n_actions: int, horizon: int) -> None:
        super().__init__(regret_matching_plus, n_actions)
