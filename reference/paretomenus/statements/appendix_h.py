"""Appendix H: global algorithms, which are not built for one learner payoff u_L.

These statements range over all games and all algorithms. The functions decide them on the games,
and the pool of algorithms, that they are given.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from paretomenus.exact.linear import Matrix
from paretomenus.games.assumptions import broken_assumptions
from paretomenus.games.examples import MAX_PERTURBATION, perturbed_payoffs
from paretomenus.games.game import Game
from paretomenus.learners.ftrl import Regulariser
from paretomenus.learners.global_algorithms import GlobalAlgorithm, game_agnostic, patched
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.trajectories import profile
from paretomenus.menus.dominance import better_at
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import without_vertex
from paretomenus.playing.history import History
from paretomenus.playing.play import play_game
from paretomenus.statements.appendix_c import Box, box_of_strict_gain
from paretomenus.statements.appendix_e import is_in_family
from paretomenus.statements.registry import conclude, statement, suppose
from paretomenus.statements.section_2 import suppose_normal_form
from paretomenus.statements.section_3 import menu_dominates
from paretomenus.statements.section_4 import payoff_defending_nsr
from paretomenus.statements.section_5 import trajectory_to_a_worst_point
from paretomenus.statements.section_5_ftrl import TunedFTRL
from paretomenus.support.arrays import Floats

Play: TypeAlias = tuple[Game, Floats]
"""A game, and the optimizer's T mixed strategies in it."""
Bound: TypeAlias = Callable[[int, int], float]
"""A bound on a total over T rounds, as a function of the learner's number of actions and T."""


@statement("def-H.1")
def history_of(algorithm: GlobalAlgorithm, game: Game, moves: Floats) -> History:
    """Definition H.1. A global algorithm G maps each learner payoff u_L to a learning algorithm
    G(u_L) for that game. Return the run of G(u_L) against the optimizer's `moves`.
    """
    suppose_normal_form(game)
    responses = play_game(algorithm.algorithm, game, moves).strategies
    conclude(responses.shape == (len(moves), game.n), "G(u_L) picks a strategy in every round")
    return History(moves @ np.array(game.learner, float), responses)


@statement("def-H.2")
def is_no_regret(algorithm: GlobalAlgorithm, plays: Sequence[Play], bound: Bound) -> bool:
    """Definition H.2. A global algorithm G is no-regret if G(u_L) is no-regret for every learner
    payoff u_L. Return whether its regret keeps to an o(T) bound in each given game and play.
    """
    runs = ((history_of(algorithm, game, xs), bound(game.n, len(xs))) for game, xs in plays)
    return all(run.regret <= allowed for run, allowed in runs)


@statement("def-H.3")
def is_no_swap_regret(algorithm: GlobalAlgorithm, plays: Sequence[Play], bound: Bound) -> bool:
    """Definition H.3. A global algorithm G is no-swap-regret if G(u_L) is no-swap-regret for every
    learner payoff u_L. Return whether its swap regret keeps to an o(T) bound in each given play.
    """
    runs = ((history_of(algorithm, game, xs), bound(game.n, len(xs))) for game, xs in plays)
    return all(run.swap_regret <= allowed for run, allowed in runs)


@statement("def-H.4")
def strictly_mean_based(regulariser: Regulariser, scale: float = 1) -> GlobalAlgorithm:
    """Definition H.4. A global algorithm G is strictly mean-based if G(u_L) is strictly mean-based
    for every learner payoff u_L.

    Narrowed: the paper does not define that term, and here it means follow the regularised leader
    with a rate that tends to 0. Return the G that runs it in every game, with η = scale/√T.
    """

    def menu(game: Game) -> Menu:
        """It is M_MB on family (5), by Theorem E.5. Elsewhere FTRL may concede more."""
        return Hull(game, mean_based_menu(game).vertices, is_in_family(game.learner), extreme=True)

    return game_agnostic("FTRL", TunedFTRL(regulariser, scale), menu)


@statement("def-H.5")
def gains_without_loss(
    first: GlobalAlgorithm, second: GlobalAlgorithm, games: Sequence[Game]
) -> dict[Game, Box]:
    """Definition H.5. One global algorithm Pareto-dominates another if it never earns the learner
    less, and for a set of learner payoffs u_L of positive measure it earns more against a set of
    optimizer payoffs u_O of positive measure.

    `games` is a sample of u_L. Return those in which `first` earns more, each with a box of such
    u_O. The result is empty if `first` does not dominate `second` on the sample.
    """
    gains = {}
    for game in games:
        menu, rival = first.menu(game), second.menu(game)
        suppose(menu.complete and rival.complete, "both algorithms' menus are known in each game")
        if better_at(rival, menu):
            return {}
        if u_optimizer := better_at(menu, rival):
            gains[game] = box_of_strict_gain(menu, rival, u_optimizer)
    return gains


@statement("lem-H.6")
def dominating_algorithm(
    algorithm: GlobalAlgorithm, better: Callable[[Game], Menu | None], games: Sequence[Game]
) -> GlobalAlgorithm:
    """Lemma H.6. A global algorithm G is Pareto-dominated exactly when G(u_L) is dominated for a
    set of learner payoffs u_L of positive measure.

    "Only if" is Definition H.5. For "if", `better` gives a dominating menu in the games of that
    set, and None in the rest. Return the algorithm that offers those menus, and elsewhere is G.
    """
    improved = {game: menu for game in games if (menu := better(game))}
    for game, menu in improved.items():
        suppose(menu_dominates(menu, algorithm.menu(game)), "the better menu dominates G(u_L)")
    rival = patched(algorithm, better)
    gains = gains_without_loss(rival, algorithm, games)
    conclude(set(gains) == set(improved), "the new algorithm gains in those games, and never loses")
    return rival


_CENTRE = perturbed_payoffs([MAX_PERTURBATION * quarters / 4 for quarters in (3, 1, 2, 2, 2, 2)])
BOX_IN_FAMILY = Box(_CENTRE, MAX_PERTURBATION / 5)
"""A box of learner payoffs inside family (5), which therefore has positive measure."""


@statement("cor-H.7")
def algorithm_dominating_ftrl(ftrl: GlobalAlgorithm, game: Game) -> GlobalAlgorithm:
    """Corollary H.7. Every strictly mean-based global algorithm is Pareto-dominated.

    Narrowed: the paper does not define that term, and here it means follow the regularised leader
    with a rate that tends to 0. Return the algorithm that offers Corollary E.6's menu on family
    (5), a set of positive measure, and elsewhere is FTRL. `game` is any game of the family.
    """
    suppose(is_in_family(game.learner), "the game is of family (5)")

    def better(game: Game) -> Menu | None:
        if not is_in_family(game.learner):
            return None
        worst_point = profile(trajectory_to_a_worst_point(game.learner), game.n)
        return without_vertex(mean_based_menu(game), worst_point)

    rival = patched(ftrl, better)
    conclude(game in gains_without_loss(rival, ftrl, [game]), "it dominates FTRL in that game")
    return rival


@statement("cor-H.8")
def payoff_at_which_rival_loses(rival: GlobalAlgorithm, game: Game) -> Matrix | None:
    """Corollary H.8. Every no-swap-regret global algorithm is Pareto-optimal.

    Its menu is M_NSR in every game where the learner has one best pair of actions φ⁺ and no weakly
    dominated action, as in almost all. In such a game, return an optimizer payoff against which a
    rival earns less, or None if the menus agree.
    """
    suppose(not broken_assumptions(game), "φ⁺ is unique, and no action is weakly dominated")
    menu, nsr = rival.menu(game), no_swap_regret_menu(game)
    u = None if menu == nsr else payoff_defending_nsr(menu)
    conclude(u is None or menu.value(u).learner < nsr.value(u).learner, "the rival loses at u_O")
    return u


@statement("def-H.9")
def round_revealing_the_game(algorithm: GlobalAlgorithm, first: Play, second: Play) -> int | None:
    """Definition H.9. A game-agnostic algorithm sees only what each of its actions would have paid
    in each round. It sees neither the payoff matrix u_L nor the optimizer's number of actions.

    So it plays alike in two games that show it the same payoffs. Return the first round in which
    this algorithm does not, or None.
    """
    one, other = history_of(algorithm, *first), history_of(algorithm, *second)
    suppose(np.array_equal(one.payoffs, other.payoffs), "both plays show it the same payoffs")
    rounds = np.flatnonzero((one.strategies != other.strategies).any(axis=1))
    return int(rounds[0]) if rounds.size else None


@statement("def-H.10")
def dominating_agnostic_rivals(
    algorithm: GlobalAlgorithm, pool: Sequence[GlobalAlgorithm], games: Sequence[Game]
) -> list[GlobalAlgorithm]:
    """Definition H.10. A game-agnostic algorithm is Pareto-optimal over game-agnostic algorithms if
    no game-agnostic algorithm dominates it. Return those of the pool that do, on these games.
    """
    suppose(algorithm.is_game_agnostic, "the algorithm is game-agnostic")
    agnostic = (rival for rival in pool if rival.is_game_agnostic)
    return [rival for rival in agnostic if gains_without_loss(rival, algorithm, games)]


@statement("lem-H.11")
def dominating_rivals(
    algorithm: GlobalAlgorithm, pool: Sequence[GlobalAlgorithm], games: Sequence[Game]
) -> list[GlobalAlgorithm]:
    """Lemma H.11. A game-agnostic algorithm that is Pareto-optimal among all global algorithms is
    Pareto-optimal over game-agnostic ones. Return all of the pool that dominate it on these games.
    """
    suppose(algorithm.is_game_agnostic, "the algorithm is game-agnostic")
    rivals = [rival for rival in pool if gains_without_loss(rival, algorithm, games)]
    if not rivals:
        conclude(not dominating_agnostic_rivals(algorithm, pool, games), "its class has no rival")
    return rivals


@statement("cor-H.12")
def payoff_at_which_agnostic_rival_loses(rival: GlobalAlgorithm, game: Game) -> Matrix | None:
    """Corollary H.12. Every game-agnostic no-swap-regret algorithm is Pareto-optimal over
    game-agnostic algorithms, which see only what each of their actions would have paid.

    Its menu is M_NSR in almost every game. In such a game, return an optimizer payoff against which
    a game-agnostic rival earns less, or None if their menus agree.
    """
    suppose(rival.is_game_agnostic, "the rival is game-agnostic")
    menu, nsr = rival.menu(game), no_swap_regret_menu(game)
    u = payoff_at_which_rival_loses(rival, game)
    conclude(menu.value(u).learner < nsr.value(u).learner if u else menu == nsr, "it cannot win")
    return u
