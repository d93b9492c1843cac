"""Properties of Appendix B."""

from hypothesis import strategies as st

from paretomenus.menus.design import Belief
from paretomenus.statements.appendix_b import single_optimizer_favouring
from paretomenus.statements.section_4 import with_best_profile
from paretomenus_properties.harness import Draw, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import learner_value
from paretomenus_properties.strategies.games import (
    LARGE,
    distributions,
    payoff_matrices,
    slim_games,
)
from paretomenus_properties.strategies.menus import menus


@exact(
    "lem-B.1",
    cases=["the distribution favours the first", "no single optimizer does", LARGE],
    share=0.4,
)
def a_distribution_favours_a_menu_only_if_one_of_its_optimizers_does(draw: Draw) -> None:
    game = draw(slim_games())
    menu = draw(menus(game))
    other = with_best_profile(menu) if draw(st.booleans()) else draw(menus(game))
    first, second = draw(st.permutations([other, menu]))
    us = draw(st.lists(payoff_matrices(game.shape), min_size=2, max_size=6))
    belief = Belief(draw(distributions(len(us))), tuple(us))
    gains = [learner_value(first, u) - learner_value(second, u) for u in us]
    gain = sum(weight * each for weight, each in zip(belief.weights, gains, strict=True))
    assert belief.learner_value(first) - belief.learner_value(second) == gain

    witness = single_optimizer_favouring(first, second, belief)
    assert (witness is not None) == meets("the distribution favours the first", gain > 0)
    assert single_optimizer_favouring(first, first, belief) is None
    assert witness is None or gains[us.index(witness)] == max(gains) > 0
    if meets("no single optimizer does", not solver.is_ever_better(first, second)):
        assert gain <= 0
