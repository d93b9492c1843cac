"""Section 5.3: in game (4), and in family (5), the menu of FTRL is M_MB.

The explicit constants are for the entropy and the quadratic regulariser. Under both, an action
that trails another by d has weight at most exp(−ηd), and removing it lowers no other weight.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from paretomenus.exact.linear import Matrix, combine_matrices
from paretomenus.exact.numbers import as_matrix
from paretomenus.games.game import Game
from paretomenus.learners.ftrl import ENTROPY, FTRL, QUADRATIC, Regulariser, ftrl_bound
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.states import A, B, C, gap_rates, separation_rate
from paretomenus.menus.intersection import cut_out
from paretomenus.menus.menu import Hull, Menu
from paretomenus.statements.registry import statement
from paretomenus.statements.section_2 import hedge_gamma
from paretomenus.statements.section_4 import dominating_menu
from paretomenus.support.errors import AssumptionError


@dataclass(frozen=True, repr=False)
class TunedFTRL:
    """FTRL with η_T = scale/√T. Calling it builds the learner."""

    regulariser: Regulariser
    scale: float = 1

    def rate(self, horizon: int) -> float:
        return float(self.scale / horizon**0.5)

    def __call__(self, n_actions: int, horizon: int) -> FTRL:
        return FTRL(n_actions, horizon, self.regulariser, self.rate(horizon))

    def __repr__(self) -> str:
        return f"<FTRL with R = {self.regulariser.value.__name__} and η = {self.scale}/√T>"


@dataclass(frozen=True)
class Tolerances:
    gamma: float
    """An action that trails by γT has weight at most γ."""
    regret: float
    """ρ(T): total regret lies between 0 and this."""
    zeta: float
    """Removing an action that trails by γT moves the strategy by at most ζ/T, in ℓ₁."""


@statement("lem-5.12")
def ftrl_tolerances(learner: TunedFTRL, n: int, horizon: int, width: float = 2) -> Tolerances:
    """γ, ρ and ζ, if no two actions' payoffs in one round differ by more than `width`.

    FTRL ignores a common shift, so it plays as it would on [−1, 1] at the rate η·width/2.
    """
    if learner.regulariser not in (ENTROPY, QUADRATIC):
        raise AssumptionError("these constants are for the entropy and the quadratic regulariser")
    rate = learner.rate(horizon)
    gamma = hedge_gamma(horizon, rate)
    regret = width / 2 * ftrl_bound(n, horizon, learner.regulariser, rate * width / 2)
    return Tolerances(gamma, regret, zeta=2 * gamma * horizon)


def gain_error(game: Game, learner: TunedFTRL, horizon: int) -> Fraction:
    """How far, per round, what A gains over B where it is played can be from max(0, A's gap).

    For FTRL on A and B alone that is just its regret. After t rounds A or C trails B by st/2,
    where s is the separation rate, so the third action changes A's weight by at most exp(−ηst/2).
    The same holds for C.
    """
    width = float(abs(gap_rates(game)).max())
    stray_weight = 1 + 2 / (learner.rate(horizon) * separation_rate(game))
    error = ftrl_tolerances(learner, 2, horizon, width).regret + width * stray_weight
    return Fraction(ceil(error), horizon)


@statement("thm-5.13")
@statement("thm-E.5")
def polytope_around_ftrl(game: Game, error: Fraction) -> Hull:
    """It holds M(A^T), given the `gain_error`. With no error it is M_MB.

    It is the hull of three polytopes, one for each action that may lead at the end.
    """
    regions = (
        cut_out(game, [h for side in (A, C) for h in _gain_cuts(game, side, side == leader, error)])
        for leader in (A, B, C)
    )
    return Hull(game, [vertex for region in regions for vertex in region.vertices])


def _gain_cuts(game: Game, side: int, leads: bool, error: Fraction) -> list[Matrix]:
    """The gap has the sign that `leads` says, and the gain is within `error` of max(0, gap)."""
    rates = [row[side] - row[B] for row in game.learner]
    gap = [[rate] * game.n for rate in rates]
    gain = [[rate * (j == side) for j in range(game.n)] for rate in rates]
    mass = [[Fraction(1)] * game.n] * game.m
    one, zero, counts = Fraction(1), Fraction(0), Fraction(leads)
    weights = [(one if leads else -one, zero, zero), (counts, -one, error), (-counts, one, error)]
    return [combine_matrices(each, [gap, gain, mass]) for each in weights]


@statement("cor-5.14")
@statement("cor-E.6")
def menu_dominating_ftrl(game: Game) -> tuple[Menu, Matrix]:
    """M_MB without the vertex of Theorem 5.3, and a u_O that then turns from that vertex to YC."""
    better = dominating_menu(mean_based_menu(game))
    if better is None:
        raise AssumptionError("in this game M_MB has the minimum-value set of M_NSR")
    return better, as_matrix([[-1, 1, 0], [-1, -1, "1/2"]], "u_O")
