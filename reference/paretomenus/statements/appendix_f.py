"""Appendix F.5: the extreme points of M_NR."""

from fractions import Fraction

from paretomenus.exact.linear import Matrix, flatten
from paretomenus.exact.polytopes import convex_weights
from paretomenus.games.game import Game
from paretomenus.games.profiles import regret
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.statements.registry import conclude, is_distribution, statement, suppose
from paretomenus.statements.section_2 import suppose_normal_form


@statement("lem-F.1")
def zero_regret_parts(game: Game, profile: Matrix) -> list[tuple[Fraction, Matrix]] | None:
    """Lemma F.1. M_NR, the set of profiles with regret at most 0, is the convex hull of the
    profiles whose regret is exactly 0.

    Return the profile as an average of such profiles, or None if it lies outside M_NR.
    """
    suppose_normal_form(game)
    suppose(is_distribution(flatten(profile)), "it is a profile")
    vertices = list(no_regret_menu(game).vertices)
    conclude(all(regret(game.learner, v) == 0 for v in vertices), "each vertex has regret 0")
    weights = convex_weights(flatten(profile), [flatten(vertex) for vertex in vertices])
    conclude((weights is None) == (regret(game.learner, profile) > 0), "their hull is all of M_NR")
    if weights is None:
        return None
    return [(weight, vertex) for weight, vertex in zip(weights, vertices, strict=True) if weight]
