"""The curved menus of game (4) that refute Conjecture 4.7. They are exact, though no polytopes.

Each is the convex hull of M_NSR and an arc c(s). A profile is written ((NA, NB, NC), (YA, YB, YC)).
`spec/conjecture_4_7.md` derives the inequalities, and `paretomenus verify conj-4.7` proves them.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import ClassVar

from paretomenus.exact.linear import ZERO, Matrix, combine_matrices, negated
from paretomenus.exact.numbers import MatrixLike, as_matrix
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.games.profile_space import is_profile
from paretomenus.games.profiles import payoff
from paretomenus.games.values import Outcome
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.support.errors import InputError

CONTROL_POINTS = (
    as_matrix([[0, "1/2", "1/6"], [0, 0, "1/3"]], "p"),
    as_matrix([[0, "3/4", 0], [0, 0, "1/4"]], "q"),
    as_matrix([[0, 0, 0], [0, 0, 1]], "YC"),
)
W = as_matrix([[0, 1, -3], [0, -2, 0]], "w")
"""It is at most 0 on M_NSR, and 3s(1 − s)/2 at c(s)."""
_NC = as_matrix([[0, 0, 1], [0, 0, 0]], "NC")
_B_FOR_A = as_matrix([[0, 1, 0], [0, -2, 0]], "six times the gain from swapping B for A")
_C_OVER_B = as_matrix([[0, 0, -2], [0, 0, 1]], "six times the loss from swapping C for B")
_FLAT_SIDES = (
    as_matrix([[1, 0, 0], [-2, 0, 0]], "NA − 2·YA"),
    as_matrix([[0, 2, 0], [0, -1, 0]], "2·NB − YB"),
    _C_OVER_B,
)


def arc(s: Fraction) -> Matrix:
    """c(s) = (1 − s)²·p + 2s(1 − s)·q + s²·YC."""
    return combine_matrices([(1 - s) * (1 - s), 2 * s * (1 - s), s * s], CONTROL_POINTS)


def peaks(u: Matrix, start: Fraction) -> list[Fraction]:
    """The s from `start` on at which u(c(s)) may be greatest. It is quadratic in s."""
    first, middle, last = (payoff(u, point) for point in CONTROL_POINTS)
    bend = 2 * middle - first - last
    if bend > 0 and start < (top := (middle - first) / bend) < 1:
        return [top]
    return [start, Fraction(1)]


def tangent(ratio: Fraction) -> Matrix:
    """A half-space that holds every curved menu, and touches c(s) where s/(1 − s) = `ratio`."""
    return combine_matrices([18 * ratio * ratio, -4 * ratio - 1, Fraction(3)], [_NC, W, _C_OVER_B])


@cache
def flat_corners() -> tuple[Matrix, ...]:
    """The six vertices of M_NSR. One of them is c(1) = YC."""
    return tuple(no_swap_regret_menu(CONTRACT).vertices)


@dataclass(frozen=True)
class CurvedMenu:
    """The convex hull of M_NSR and the points c(s) with `start` ≤ s ≤ 1.

    >>> from paretomenus.menus.curved import CurvedMenu
    >>> CurvedMenu().value([[0, 1, -3], [0, -2, 0]]).learner
    Fraction(1, 8)
    >>> [[0, "3/4", 0], [0, 0, "1/4"]] in CurvedMenu()
    False
    """

    start: Fraction = ZERO
    game: ClassVar[Game] = CONTRACT

    def __post_init__(self) -> None:
        if not (isinstance(self.start, Fraction | int) and 0 <= self.start < 1):
            raise InputError(f"the arc starts at a Fraction in [0, 1), not at {self.start!r}")

    def maximize(self, *objectives: MatrixLike) -> Matrix:
        """A profile that maximises the first objective; the next ones break ties."""
        goals = [CONTRACT.matrix(u, "objective") for u in objectives]
        on_the_arc = (arc(s) for u in goals for s in peaks(u, self.start))
        candidates = [*flat_corners(), *on_the_arc]
        return max(candidates, key=lambda point: [payoff(u, point) for u in goals])

    def support(self, u: MatrixLike) -> Fraction:
        """The greatest value of u on the menu."""
        return self.value(u).optimizer

    def value(self, u_optimizer: MatrixLike) -> Outcome:
        """The optimizer's choice, with ties to the learner. `.learner` is V_L(M, u_O)."""
        u = CONTRACT.matrix(u_optimizer, "u_O")
        return Outcome.at(self.maximize(u, CONTRACT.learner), CONTRACT, u)

    def separating_payoff(self, profile: Matrix) -> Matrix | None:
        """A payoff that is positive at the profile and nowhere on the menu; None if it is inside.

        Three flat sides are those of M_NSR, and one passes through c(start). Of the infinitely many
        tangents, it is enough to try the one that the profile comes nearest to breaking.
        """
        end = arc(self.start)
        weights = [payoff(_B_FOR_A, end), -payoff(_C_OVER_B, end)]
        sides = [*_FLAT_SIDES, combine_matrices(weights, [_C_OVER_B, _B_FOR_A])]
        if (height := payoff(W, profile)) > 0:
            on_nc = payoff(_NC, profile)
            ratio = height / (9 * on_nc) if on_nc else payoff(_C_OVER_B, profile) / height
            sides.append(tangent(ratio))
        return next((negated(side) for side in sides if payoff(side, profile) < 0), None)

    def __contains__(self, profile: MatrixLike) -> bool:
        point = CONTRACT.matrix(profile, "profile")
        return is_profile(CONTRACT, point) and self.separating_payoff(point) is None
