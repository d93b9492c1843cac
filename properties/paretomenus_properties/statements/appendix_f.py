"""Properties of Appendix F."""

from hypothesis import strategies as st

from paretomenus import no_regret_menu
from paretomenus.exact.linear import combine_matrices, uniform
from paretomenus.statements.appendix_f import zero_regret_parts
from paretomenus_properties.harness import Draw, exact, meets
from paretomenus_properties.oracles.brute_force import regret_by_maps
from paretomenus_properties.strategies.games import (
    LARGE,
    games,
    profiles,
    slim_games,
)
from paretomenus_properties.strategies.menus import points_of


@exact("lem-F.1", cases=["negative regret", "positive regret", LARGE], share=0.6)
def no_regret_profiles_are_averages_of_zero_regret_ones(draw: Draw) -> None:
    game = draw(games() if draw(st.integers(0, 5)) == 0 else slim_games())
    friendly = no_regret_menu(game).maximize(game.learner)
    inside = combine_matrices(uniform(2), [friendly, draw(points_of(no_regret_menu(game)))])
    profile = draw(st.just(inside) | profiles(game.shape))
    amount, parts = regret_by_maps(game.learner, profile), zero_regret_parts(game, profile)
    assert (parts is None) == meets("positive regret", amount > 0)
    if parts is not None:
        weights, vertices = zip(*parts, strict=True)
        assert min(weights) > 0 and combine_matrices(weights, vertices) == profile
        assert all(regret_by_maps(game.learner, vertex) == 0 for vertex in vertices)
        meets("negative regret", amount < 0)
