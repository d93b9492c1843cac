"""Appendix H: algorithms that are not built for one u_L.

Dominance quantifies over all games. The functions here decide it on the games that they are given.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from paretomenus.exact.linear import Matrix, difference, flatten
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION, perturbed_contract
from paretomenus.games.game import Game
from paretomenus.learners.ftrl import Regulariser
from paretomenus.learners.global_algorithms import GlobalAlgorithm, game_agnostic, patched
from paretomenus.learners.informed.protocol import InformedLearner, play_game
from paretomenus.learners.play import History
from paretomenus.learners.protocol import Array
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.menus.dominance import compare
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.statements.appendix_c import Box, box_of_strict_gain
from paretomenus.statements.registry import statement
from paretomenus.statements.section_4 import payoff_defending_no_swap_regret
from paretomenus.statements.section_5_ftrl import TunedFTRL, menu_dominating_ftrl
from paretomenus.support.errors import AssumptionError


@statement("def-H.1")
def algorithm_for(algorithm: GlobalAlgorithm, game: Game) -> Callable[[int], InformedLearner]:
    """G(u_L): a learner for each horizon."""
    return partial(algorithm.algorithm, game)


def history_of(algorithm: GlobalAlgorithm, game: Game, moves: Array) -> History:
    responses = play_game(algorithm.algorithm, game, moves).ys
    return History(moves @ np.array(game.learner, float), responses)


@statement("def-H.2")
def regret_in(algorithm: GlobalAlgorithm, game: Game, moves: Array) -> float:
    """The regret of G(u_L) a round. G is no-regret if, in every game, its maximum tends to 0."""
    return history_of(algorithm, game, moves).regret / len(moves)


@statement("def-H.3")
def swap_regret_in(algorithm: GlobalAlgorithm, game: Game, moves: Array) -> float:
    """Its swap regret a round. G is no-swap-regret if, in every game, the maximum tends to 0."""
    return history_of(algorithm, game, moves).swap_regret / len(moves)


def is_in_family(game: Game) -> bool:
    """Whether u_L is of the form (5)."""
    if game.shape != CONTRACT.shape:
        return False
    shifts = difference(flatten(game.learner), flatten(CONTRACT.learner))
    return all(0 <= shift <= MAX_PERTURBATION for shift in shifts) and shifts[0] > shifts[3]


@statement("def-H.4")
def strictly_mean_based(regulariser: Regulariser, scale: float = 1) -> GlobalAlgorithm:
    """The paper leaves the term undefined. Here it is FTRL with η_T → 0, in every game."""

    def menu(game: Game) -> Menu:
        """M_MB on family (5), by Theorem E.5. Elsewhere FTRL may concede more."""
        return Hull(game, mean_based_menu(game).vertices, is_in_family(game), extreme=True)

    return game_agnostic("FTRL", TunedFTRL(regulariser, scale), menu)


@statement("def-H.5")
def gains_without_loss(
    first: GlobalAlgorithm, second: GlobalAlgorithm, games: Sequence[Game]
) -> dict[Game, Box]:
    """The games where `first` does better, each with a box of u_O; none if it is ever worse."""
    gains = {}
    for game in games:
        menus = first.menu(game), second.menu(game)
        comparison = compare(*menus)
        if not comparison.complete:
            raise AssumptionError(f"only an inner bound of a menu is known in {game}")
        if comparison.second_better_at is not None:
            return {}
        if comparison.first_better_at is not None:
            gains[game] = box_of_strict_gain(*menus, comparison.first_better_at)
    return gains


@statement("lem-H.6")
def dominating_algorithm(
    algorithm: GlobalAlgorithm, better: Callable[[Game], Menu | None]
) -> GlobalAlgorithm:
    """It dominates G, if `better` gives a dominating menu on a set of games of positive measure."""
    return patched(algorithm, better)


@statement("cor-H.7")
def algorithm_dominating_ftrl(ftrl: GlobalAlgorithm) -> tuple[GlobalAlgorithm, Box]:
    """FTRL, patched on family (5); and a box of u_L inside that family."""

    def better(game: Game) -> Menu | None:
        return menu_dominating_ftrl(game)[0] if is_in_family(game) else None

    centre = perturbed_contract([MAX_PERTURBATION * Fraction(k, 4) for k in (3, 1, 2, 2, 2, 2)])
    return dominating_algorithm(ftrl, better), Box(centre.learner, MAX_PERTURBATION / 5)


@statement("cor-H.8")
@statement("cor-H.12")
def payoff_at_which_rival_loses(rival: GlobalAlgorithm, game: Game) -> Matrix | None:
    """A u_O at which any no-swap-regret algorithm beats the rival; None if their menus agree."""
    menu = rival.menu(game)
    return None if menu == no_swap_regret_menu(game) else payoff_defending_no_swap_regret(menu)


@statement("def-H.9")
def round_revealing_the_game(
    algorithm: GlobalAlgorithm, first: tuple[Game, Array], second: tuple[Game, Array]
) -> int | None:
    """A round in which G tells apart two games and plays that show it the same payoff vectors.

    A game-agnostic algorithm has none.
    """
    one, other = history_of(algorithm, *first), history_of(algorithm, *second)
    if not np.array_equal(one.payoffs, other.payoffs):
        raise AssumptionError("the two plays must show the learner the same payoffs")
    rounds = np.flatnonzero((one.strategies != other.strategies).any(axis=1))
    return int(rounds[0]) if rounds.size else None


@statement("def-H.10")
def dominating_agnostic_rivals(
    algorithm: GlobalAlgorithm, pool: Sequence[GlobalAlgorithm], games: Sequence[Game]
) -> list[GlobalAlgorithm]:
    """There is none if G is optimal among the game-agnostic algorithms of the pool."""
    return dominating_rivals(algorithm, [rival for rival in pool if rival.is_game_agnostic], games)


@statement("lem-H.11")
def dominating_rivals(
    algorithm: GlobalAlgorithm, pool: Sequence[GlobalAlgorithm], games: Sequence[Game]
) -> list[GlobalAlgorithm]:
    """They include the game-agnostic ones, so if there is none at all there is none of those."""
    return [rival for rival in pool if gains_without_loss(rival, algorithm, games)]
