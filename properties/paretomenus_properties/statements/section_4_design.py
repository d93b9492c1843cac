"""Further properties of Section 4: the recipe of Section 1.2."""

from collections.abc import Sequence
from fractions import Fraction

from hypothesis import strategies as st

from paretomenus.exact.linear import Matrix, flatten, transpose
from paretomenus.exact.smt import is_distribution, linear_form, real, reals
from paretomenus.games.assumptions import weakly_dominated_actions
from paretomenus.games.game import Game
from paretomenus.menus.design import Design, design
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import pareto_optimality
from paretomenus_properties.harness import Draw, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import learner_value, regret_by_maps, worth
from paretomenus_properties.statements.section_4 import worst_vertices
from paretomenus_properties.strategies.games import (
    contested_games,
    games,
    payoff_matrices,
    perturbed_contracts,
)

Entries = Sequence[tuple[int, Matrix]]


def beliefs(game: Game) -> st.SearchStrategy[Entries]:
    weighted = st.tuples(st.integers(1, 3), payoff_matrices(game.shape))
    return st.lists(weighted, min_size=2, max_size=3)


def expected_value(menu: Menu, belief: Entries) -> Fraction:
    earned = sum((weight * learner_value(menu, u) for weight, u in belief), Fraction(0))
    return earned / sum(weight for weight, _ in belief)


def some_offers_earn_more(least: Menu, belief: Entries, earned: Fraction) -> bool:
    """No-regret profiles, one an optimizer, that it likes no less than the rest or than `least`."""
    game, weights = least.game, [Fraction(weight) for weight, _ in belief]
    offers = [reals(f"offer{k}_", game.m * game.n) for k in range(len(belief))]
    conditions = [is_distribution(own) for own in offers]
    for (_, u), own in zip(belief, offers, strict=True):
        conditions += [linear_form(flatten(h), own) >= 0 for h in no_regret_menu(game).half_spaces]
        rivals = [linear_form(flatten(u), other) for other in offers]
        rivals += [real(worth(u, vertex)) for vertex in least.vertices]
        conditions += [linear_form(flatten(u), own) >= rival for rival in rivals]
    values = [linear_form(flatten(game.learner), own) for own in offers]
    earns_more = linear_form(weights, values) > real(earned * sum(weights))
    return solver.satisfiable(*conditions, earns_more)


def assert_is_the_best_extension(designed: Design, least: Menu, belief: Entries) -> None:
    menu, game = designed.menu, least.game
    assert solver.includes(menu, least) and worst_vertices(menu) == worst_vertices(least)
    assert all(regret_by_maps(game.learner, vertex) <= 0 for vertex in menu.vertices)
    assert sorted(Hull(game, menu.vertices).vertices) == sorted(menu.vertices)
    values = [learner_value(menu, u) for _, u in belief]
    assert [outcome.learner for outcome in designed.outcomes] == values
    assert designed.learner == expected_value(menu, belief)
    assert not some_offers_earn_more(least, belief, designed.learner)


@exact("thm-4.1", cases=["it beats M_NSR"], share=0.4, supporting=True)
def the_menu_designed_for_a_belief_is_optimal_and_best_against_it(draw: Draw) -> None:
    game = draw(perturbed_contracts() | contested_games(2))
    belief, least = draw(beliefs(game)), no_swap_regret_menu(game)
    designed = design(game, belief)
    assert_is_the_best_extension(designed, least, belief)
    assert designed.is_best
    meets("it beats M_NSR", designed.learner > expected_value(least, belief))


@exact("lem-4.4", cases=["a copy of an action", "an average of two"], share=0.3, supporting=True)
def a_design_needs_no_weakly_dominated_action(draw: Draw) -> None:
    """A last action is added, which ties with the first two where they tie, or copies one."""
    base = draw(contested_games(2, 2))
    share = draw(st.sampled_from([Fraction(1), Fraction(1, 2)]))
    game = Game([(a, b, share * a + (1 - share) * b) for a, b in base.learner])
    belief, vertices = draw(beliefs(game)), no_swap_regret_menu(game).vertices
    least = Hull(game, [vertex for vertex in vertices if not any(transpose(vertex)[2])])
    designed = design(game, belief)
    assert_is_the_best_extension(designed, least, belief)
    assert designed.is_best is (share < 1) and pareto_optimality(designed.menu).optimal
    meets("an average of two" if share < 1 else "a copy of an action")


@exact("lem-4.4", cases=["an action is weakly dominated"], share=0.3, supporting=True)
def in_any_game_the_design_is_found_to_be_optimal(draw: Draw) -> None:
    game = draw(games(2, (2, 3)))
    if draw(st.booleans()):
        game = Game([(*row, row[0]) for row in game.learner])
    assert pareto_optimality(design(game, draw(beliefs(game))).menu).optimal
    meets("an action is weakly dominated", bool(weakly_dominated_actions(game)))
