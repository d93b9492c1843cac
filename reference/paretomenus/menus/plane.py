"""A menu seen in the plane of the two players' payoffs, as in the proof of Lemma 4.4."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from paretomenus.exact.linear import Matrix, flatten, negated, reshape
from paretomenus.games.game import Game
from paretomenus.games.values import Outcome
from paretomenus.menus.menu import Menu


@dataclass(frozen=True)
class Frontier:
    """The corners of the concave curve "most for the optimizer, given the learner's payoff"."""

    corners: tuple[Outcome, ...]
    """From the learner's worst to its best."""

    @property
    def tilts(self) -> list[Fraction]:
        """The t at which an optimizer with payoff u + t·u_L moves to the next corner."""
        return [_tie(left, right) for left, right in pairwise(self.corners)]

    def learner_value(self, t: Fraction) -> Fraction:
        """V_L(M, u + t·u_L)."""
        return max((c.optimizer + t * c.learner, c.learner) for c in self.corners)[1]


def tilted(game: Game, u: Matrix, t: Fraction) -> Matrix:
    """u + t·u_L: an optimizer who also cares about the learner, by t."""
    pairs = zip(flatten(u), flatten(game.learner), strict=True)
    return reshape([own + t * other for own, other in pairs], game.n)


def frontier(menu: Menu, u: Matrix) -> Frontier:
    """Two optimisations a corner, and no list of vertices."""
    game = menu.game
    corners = [Outcome.at(menu.maximize(negated(game.learner), u), game, u)]
    ahead = [Outcome.at(menu.maximize(game.learner, u), game, u)]
    while ahead and ahead[-1].learner > corners[-1].learner:
        t = _tie(corners[-1], ahead[-1])
        best = Outcome.at(menu.maximize(tilted(game, u, t), game.learner), game, u)
        if best.learner < ahead[-1].learner:
            ahead.append(best)
        else:
            corners.append(ahead.pop())
    return Frontier(tuple(corners))


def _tie(left: Outcome, right: Outcome) -> Fraction:
    return (left.optimizer - right.optimizer) / (right.learner - left.learner)
