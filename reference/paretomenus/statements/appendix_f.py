"""Appendix F.5: the extreme points of M_NR."""

from fractions import Fraction

from paretomenus.exact.linear import Matrix, flatten
from paretomenus.exact.polytopes import convex_weights
from paretomenus.games.game import Game
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.statements.registry import statement


@statement("lem-F.1")
def zero_regret_parts(game: Game, profile: Matrix) -> list[tuple[Fraction, Matrix]] | None:
    """The profile as an average of profiles with regret exactly 0; None if it is outside M_NR."""
    vertices = list(no_regret_menu(game).vertices)
    weights = convex_weights(flatten(profile), [flatten(vertex) for vertex in vertices])
    if weights is None:
        return None
    return [(weight, vertex) for weight, vertex in zip(weights, vertices, strict=True) if weight]
