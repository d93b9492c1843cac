"""Further properties of Section 4: the verdict on any polytope, and the recipe of Section 1.2."""

from fractions import Fraction

import z3
from hypothesis import strategies as st

from paretomenus.exact.linear import Matrix, flatten
from paretomenus.exact.smt import linear_form, real, reals
from paretomenus.games.game import Game
from paretomenus.menus.design import Belief, design
from paretomenus.menus.feasibility import feasibility
from paretomenus.menus.menu import Hull
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import pareto_optimality
from paretomenus.statements.section_4 import with_best_profile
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
from paretomenus_properties.strategies.menus import menus, polytopes, shaved


@exact("lem-4.4", cases=["optimal", "a worst vertex is spare", "no menu"])
def any_polytope_is_optimal_just_when_no_worst_vertex_can_be_cut_off(draw: Draw) -> None:
    """The criterion of spec/any-polytope.md. The games need not meet the standing assumptions."""
    game = draw(games(2, 2))
    menu = draw(menus(game) | polytopes(game))
    menu = with_best_profile(menu) if draw(st.integers(0, 3)) < 3 else menu
    verdict = pareto_optimality(menu)
    better, spare = verdict.dominated_by, verdict.spare_vertex
    assert pareto_optimality(Hull(game, menu.vertices, complete=False)).optimal is None
    if meets("no menu", not feasibility(menu).feasible):
        assert verdict.optimal is False and better is None
    elif meets("optimal", verdict.optimal is True):
        assert not solver.dominates(with_best_profile(menu), menu)
        for vertex in worst_vertices(menu):
            smaller = shaved(menu, vertex, Fraction(1, 100))
            assert not (feasibility(smaller).feasible and solver.dominates(smaller, menu))
    elif verdict.optimal is False:
        assert better is not None and feasibility(better).feasible
        assert solver.dominates(better, menu)
        assert (spare is None) == solver.includes(better, menu)
        if spare is not None:
            assert spare in worst_vertices(menu) and not solver.holds(better, spare)
            meets("a worst vertex is spare")


@exact("lem-4.2")
def with_one_optimizer_action_only_the_best_points_are_optimal() -> None:
    game = Game([[1, 0, 1]])
    for weights, optimal in ((1, 0, 0), True), ((0, 1, 0), False), ((0, 0, 1), True):
        menu = Hull(game, [(tuple(map(Fraction, weights)),)])
        verdict = pareto_optimality(menu)
        assert verdict.optimal is optimal
        if not optimal:
            better = verdict.dominated_by
            assert better and len(better.vertices) == 1 and solver.dominates(better, menu)


def some_offers_earn_more(game: Game, belief: Belief, earned: Fraction) -> bool:
    """No-regret profiles, one for each optimizer, that it likes no less than the rest or M_NSR."""
    offers = [reals(f"offer{k}_", game.m * game.n) for k in range(len(belief.weights))]
    conditions = [cell >= 0 for cell in flatten(offers)] + [z3.Sum(own) == 1 for own in offers]
    for u, own in zip(belief.optimizers, offers, strict=True):
        conditions += [linear_form(flatten(h), own) >= 0 for h in no_regret_menu(game).half_spaces]
        rivals = [linear_form(flatten(u), other) for other in offers]
        rivals += [real(worth(u, vertex)) for vertex in no_swap_regret_menu(game).vertices]
        conditions += [linear_form(flatten(u), own) >= rival for rival in rivals]
    values = [linear_form(flatten(game.learner), own) for own in offers]
    return solver.satisfiable(*conditions, linear_form(belief.weights, values) > real(earned))


@exact("thm-4.1", cases=["it beats M_NSR"], share=0.4)
def the_menu_designed_for_a_belief_is_optimal_and_best_against_it(draw: Draw) -> None:
    game = draw(perturbed_contracts() | contested_games(2))
    drawn = st.tuples(st.integers(1, 3), payoff_matrices(game.shape))
    entries: list[tuple[int, Matrix]] = draw(st.lists(drawn, min_size=2, max_size=3))
    designed, least = design(game, entries), no_swap_regret_menu(game)
    menu, mass = designed.menu, sum(weight for weight, _ in entries)
    assert solver.includes(menu, least) and worst_vertices(menu) == worst_vertices(least)
    assert all(regret_by_maps(game.learner, vertex) <= 0 for vertex in menu.vertices)
    assert sorted(Hull(game, menu.vertices).vertices) == sorted(menu.vertices)

    values = [learner_value(menu, u) for _, u in entries]
    assert [outcome.learner for outcome in designed.outcomes] == values
    assert designed.learner * mass == sum(w * learner_value(menu, u) for w, u in entries)
    belief = Belief.of(game, entries)
    assert not some_offers_earn_more(game, belief, designed.learner)
    meets("it beats M_NSR", designed.learner > belief.learner_value(least))
