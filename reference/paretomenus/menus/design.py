"""The best no-regret menu for a belief about the optimizer: the recipe of Section 1.2."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from paretomenus.exact.linear import Matrix, Vector, dot, normalized, primitive, reshape
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.exact.numbers import MatrixLike, NumberLike, as_vector
from paretomenus.games.assumptions import best_profiles, weakly_dominated_actions
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.profiles import payoff
from paretomenus.games.regions import integer_payoffs
from paretomenus.games.values import Outcome, zero_sum
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions, least_menu
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.support.notebook import Displayed

MAX_OPTIMIZERS = 200
NAME = "the designed menu"


@dataclass(frozen=True)
class Belief:
    """A distribution over optimizers' payoffs: Appendix B's generalised optimizer. `of` builds one.

    >>> pm.Belief.of(pm.Game([[1, 0]]), [(1, [[0, 1]]), (3, [[1, 0]])]).weights
    (Fraction(1, 4), Fraction(3, 4))
    """

    weights: Vector
    optimizers: tuple[Matrix, ...]

    @classmethod
    def of(cls, game: AnyGame, entries: Iterable[tuple[NumberLike, MatrixLike]]) -> "Belief":
        """From (weight, u_O) pairs. Weights are relative: they are scaled to sum to 1."""
        game = as_game(game)
        pairs = [
            (weight, game.matrix(u, f"optimizer {position}"))
            for position, (weight, u) in enumerate(entries, start=1)
        ]
        if len(pairs) > MAX_OPTIMIZERS:
            raise TooLargeError(f"{len(pairs)} optimizers pass the limit of {MAX_OPTIMIZERS}")
        weights = as_vector([weight for weight, _ in pairs], "weights")
        if min(weights) < 0 or not any(weights):
            raise InputError("weights must be non-negative, and not all 0")
        return cls(normalized(weights), tuple(u for _, u in pairs))

    def learner_value(self, menu: Menu) -> Fraction:
        """V_L(M, O): the learner's expected payoff."""
        return dot(self.weights, [menu.value(u).learner for u in self.optimizers])


@dataclass(frozen=True)
class Design(Displayed):
    """A menu that `design` made for a belief, and what it earns.

    >>> game = pm.read_game("contract")
    >>> best = pm.design(game, [(1, game.optimizer), (3, game.learner)])
    >>> best.learner >= best.no_swap_regret_learner
    True
    """

    menu: Menu
    learner: Fraction
    """The learner's expected payoff under the belief."""
    outcomes: tuple[Outcome, ...]
    """What each optimizer of the belief picks from the menu."""
    is_best: bool
    """False if two useful actions are equal: keeping the other of them might then earn more."""
    belief: Belief

    @cached_property
    def no_swap_regret_learner(self) -> Fraction:
        """What the learner would expect on M_NSR."""
        return self.belief.learner_value(no_swap_regret_menu(self.menu.game))


def design(game: AnyGame, belief: Belief | Iterable[tuple[NumberLike, MatrixLike]]) -> Design:
    """Design the no-regret menu that earns the learner most under a belief about the optimizer.

    It extends the least no-regret menu by a profile for each optimizer that is worth one.

    >>> game = pm.read_game("contract")
    >>> pm.design(game, [(1, game.optimizer)]).learner
    Fraction(1, 6)
    """
    game = as_game(game)
    full = no_swap_regret_menu(game)
    if isinstance(belief, Belief):
        belief = zip(belief.weights, belief.optimizers, strict=True)
    belief = Belief.of(game, belief)
    weak = weakly_dominated_actions(game)
    least, is_best = least_menu(game) if weak else (full, True)
    # An offer worth only U_ZS does no better than the least menu, and Theorem 4.1 forbids it.
    floor = zero_sum(game).value
    offers = [offer for offer in _best_offers(least, belief) if payoff(game.learner, offer) > floor]
    menu: Menu
    if not weak:
        menu = Extended(game, offers, NAME)
    elif isinstance(least, WithActions):
        menu = Extended(game, [*best_profiles(game), *offers], NAME, least)
    else:
        menu = Hull(game, [*least.vertices, *best_profiles(game), *offers], name=NAME)
    outcomes = tuple(menu.value(u) for u in belief.optimizers)
    expected = dot(belief.weights, [outcome.learner for outcome in outcomes])
    return Design(menu, expected, outcomes, is_best, belief)


def _best_offers(least: Menu, belief: Belief) -> list[Matrix]:
    """The best offers such that each optimizer likes its own no less than the rest of the menu."""
    game, program = least.game, LinearProgram()
    optimizers = [integer_payoffs(u) for u in belief.optimizers]
    offers = [no_regret_menu(game).add_profile(program) for _ in optimizers]
    worth = [[weighted_sum(u.flat, offer) for offer in offers] for u in optimizers]
    for k, u in enumerate(optimizers):
        program.require(worth[k][k] >= least.value(u).optimizer)
    program.require(*(worth[k][k] >= worth[k][j] for k, j in permutations(range(len(offers)), 2)))
    earned = [weighted_sum(integer_payoffs(game.learner).flat, offer) for offer in offers]
    solution = program.optimum(weighted_sum(primitive(belief.weights), earned))
    return [reshape(solution.values(offer), game.n) for offer in offers]
