"""Appendix D: inconsistent algorithms, whose menus at finite horizons need not converge."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import TypeVar

import numpy as np

from paretomenus.games.assumptions import weakly_dominated_actions
from paretomenus.games.game import Game
from paretomenus.games.profiles import payoff
from paretomenus.learners.informed.appendix_a import Example
from paretomenus.learners.informed.finite_horizon import finite_horizon_menu
from paretomenus.learners.informed.protocol import Algorithm
from paretomenus.learners.protocol import LearnerFactory, Strategy
from paretomenus.menus.menu import Menu, squared_hausdorff_distance
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.playing.history import History
from paretomenus.statements.registry import ROUNDING, conclude, statement, suppose
from paretomenus.statements.section_2 import suppose_normal_form
from paretomenus.statements.section_3 import Tour, tour_of_vertices

Setting = TypeVar("Setting")
Built = TypeVar("Built")


def by_horizon(
    algorithms: Sequence[Callable[[Setting, int], Built]],
) -> Callable[[Setting, int], Built]:
    """Run algorithm number T mod k at horizon T. This is how an algorithm can be inconsistent."""
    return lambda setting, horizon: algorithms[horizon % len(algorithms)](setting, horizon)


class Spliced:
    """It runs an algorithm afresh for each of some horizons in turn."""

    def __init__(self, algorithm: Algorithm, game: Game, horizons: Sequence[int]) -> None:
        self._learners, self._left = [algorithm(game, each) for each in horizons], list(horizons)
        self.reacts_to_support_only = all(
            getattr(learner, "reacts_to_support_only", False) for learner in self._learners
        )

    def strategy(self) -> Strategy:
        return self._learners[0].strategy()

    def observe(self, x: object) -> None:
        self._learners[0].observe(x)
        self._left[0] -= 1
        if not self._left[0]:
            del self._learners[0], self._left[0]


def greedy_parts(horizon: int, subsequence: Sequence[int]) -> list[int]:
    """The longest T_i that fits, again and again. Rounds in which none fits are a last part."""
    longest = max((each for each in subsequence if each <= horizon), default=horizon)
    return [longest, *greedy_parts(horizon - longest, subsequence)] if horizon else []


@statement("thm-D.1")
def menu_of_spliced_algorithm(
    game: Game, algorithms: Sequence[type[Example]], subsequence: Sequence[int], horizon: int
) -> Menu:
    """Theorem D.1. The menus of any algorithm at horizons T = 1, 2, … have a limit point in the
    Hausdorff metric, and every limit point is an asymptotic menu.

    The algorithm here runs number T mod k of k algorithms from Appendix A, so its menus converge
    along any horizons T_i with one remainder. The paper's consistent algorithm runs it for the
    longest T_i that fits, and starts again on the rest. Return its menu at any horizon. That a
    limit point always exists is argued, by compactness.
    """
    remainder, *others = {each % len(algorithms) for each in subsequence}
    suppose(not others, "the menus converge along the subsequence")
    parts, limit = greedy_parts(horizon, subsequence), algorithms[remainder].asymptotic_menu(game)
    spliced = Spliced(by_horizon(algorithms), game, parts)
    finite = finite_horizon_menu(lambda *_: spliced, game, horizon)
    # Each part differs from the limit by one round at most, and so does each round left over.
    lost = sum(1 if part in subsequence else part for part in parts)
    is_near = squared_hausdorff_distance(finite, limit) <= 2 * Fraction(lost, horizon) ** 2
    conclude(is_near, "at every horizon its menu is near the limit point")
    return finite


@statement("lem-D.2")
def play_near_regret_menu(game: Game, run: History, bound: float, swaps: bool) -> None:
    """Lemma D.2. Every limit point of the menus of a no-regret algorithm lies in M_NR, the set of
    profiles with no regret. For a no-swap-regret algorithm, every limit point lies in M_NSR.

    `run` is one play at any horizon. `bound` is the algorithm's bound there on its regret per
    round, or with `swaps` on its swap regret, and tends to 0 along every subsequence.
    """
    suppose_normal_form(game)
    history = History(run.moves @ np.array(game.learner, float), run.strategies)
    incurred = history.swap_regret if swaps else history.regret
    suppose(incurred <= bound * len(run.moves), "the algorithm keeps its bound")
    reached = run.profile
    menu = no_swap_regret_menu(game) if swaps else no_regret_menu(game)
    for constraint in menu.half_spaces:
        excess = -payoff(constraint, reached)
        conclude(excess <= bound + ROUNDING, "play is within that bound of the menu")


@statement("cor-D.3")
def tour_at_every_horizon(
    game: Game, learner: LearnerFactory, bounds: Mapping[int, float]
) -> dict[int, Tour]:
    """Corollary D.3. Every no-swap-regret algorithm is consistent: its menus at finite horizons
    converge, and their limit is the no-swap-regret menu M_NSR.

    `bounds` gives its swap regret per round at some horizons. One way to each vertex of M_NSR
    serves at all of them. So every limit point contains M_NSR, and by Lemma D.2 no more. Return
    what is reached at each horizon.
    """
    suppose(not weakly_dominated_actions(game), "no action is weakly dominated")
    tours: dict[int, Tour] = {horizon: {} for horizon in bounds}
    for steering, horizon in product(tour_of_vertices(game, max(bounds.values())), bounds):
        run = steering.run(learner, game, horizon)
        suppose(run.swap_regret <= bounds[horizon] * horizon, "the learner keeps its bound")
        tours[horizon][steering] = reached = steering.profile_after(run)
        conclude(steering.is_met_by(reached), "play ends near each vertex")
    return tours
