"""Menus on trees, with the shapes, ties and near ties that drawn games seldom have."""

from functools import partial
from itertools import permutations

import numpy as np
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import Matrix, combine_matrices, negated, uniform, unit
from paretomenus.games.profiles import product
from paretomenus.learners.informed.response_based import ResponseBased
from paretomenus.menus.menu import Hull
from paretomenus.statements.section_4 import with_best_profile
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import maximisers
from paretomenus_properties.oracles.maps import (
    cube,
    fractions,
)
from paretomenus_properties.statements.section_4 import worst_vertices
from paretomenus_properties.strategies.games import (
    distributions,
    perturbed_contracts,
    regular_games,
)
from paretomenus_properties.strategies.menus import BARELY
from paretomenus_properties.strategies.trees import SEEDS

TWO_TYPES = StrategyPolytope.of(cube(2))
SEATINGS = (TWO_TYPES, Simplex(2)), (Simplex(2), TWO_TYPES), (TWO_TYPES, TWO_TYPES)


def small_integers(draw: Draw, *shape: int) -> Numbers:
    """The entries are −1, 0 or 1, so ties are common."""
    return fractions(np.random.default_rng(draw(SEEDS)).integers(-1, 2, shape))


def pure_profiles(game: Game) -> list[Matrix]:
    xs, ys = (fractions(space.pure_strategies).tolist() for space in game.spaces)
    return [product(x, y) for x in xs for y in ys]


def on_a_tree(menu: Hull) -> Hull:
    """The learner gets a second decision, with one action that pays nothing."""
    game = menu.game
    spaces = game.spaces[0], StrategyPolytope((0, 0), (game.n, 1))
    tree = Game([(*row, 0) for row in game.learner], spaces=spaces)
    return pm.hull(tree, [[(*row, sum(row)) for row in point] for point in menu.vertices])


@exact("own-optimal", share=0.06, supporting=True)
def a_worst_vertex_that_barely_stands_out_is_found_on_a_tree(draw: Draw) -> None:
    """It lies near the middle of M_NSR's worst points, so hardly any direction leads to it."""
    game = draw(perturbed_contracts())
    least = pm.no_swap_regret_menu(game)
    worst = sorted(worst_vertices(least))
    spare = min(worst_vertices(pm.no_regret_menu(game)) - set(worst))
    added = combine_matrices([1 - BARELY, BARELY], [combine_matrices(uniform(2), worst), spare])
    for points, optimal in (least.vertices, True), ([*least.vertices, added], False):
        assert pm.pareto_optimality(on_a_tree(Hull(game, points))).optimal is optimal


@exact("own-optimal", supporting=True)
def a_needless_reply_is_found_at_either_minimax_strategy() -> None:
    """The second action is worth 0 on a stretch of x. The last ties with it at one end only."""
    for rows in permutations([[2, 0, -4, 1], [-4, 0, 2, -2]]):
        menu = Hull(game := Game(rows), pm.no_swap_regret_menu(game).vertices)
        needed = Hull(game, [v for v in menu.vertices if not any(row[3] for row in v)])
        assert solver.dominates(needed, menu)
        assert pm.pareto_optimality(on_a_tree(menu)).optimal is False


@exact("own-any-polytope", cases=["optimal", "dominated"], share=0.16, supporting=True)
def a_menu_with_regret_keeps_its_verdict_when_it_is_written_on_a_tree(draw: Draw) -> None:
    """One y answers every x. A tree may leave the verdict undecided, but never reverse it."""
    game, y = draw(regular_games(2, 2)), draw(distributions(2))
    constant = with_best_profile(Hull(game, [product(unit(2, i), y) for i in range(2)]))
    worst = maximisers(negated(game.learner), pure_profiles(game))
    for menu in (Hull(game, [*constant.vertices, *added]) for added in ([], worst)):
        verdict = pm.pareto_optimality(on_a_tree(menu)).optimal
        assert verdict in (None, pm.pareto_optimality(menu).optimal)
        meets("optimal" if verdict else "dominated", verdict is not None)


@simulated("own-feasible", cases=["it lacks part of M_NSR"], share=0.06, supporting=True)
def on_a_tree_the_fallback_has_a_smaller_menu_too(draw: Draw) -> None:
    """The menu has one y for every x. The optimizer's first move is mixed, and so no request."""
    x, y = draw(st.sampled_from(SEATINGS))
    game = Game(small_integers(draw, x.size, y.size).tolist(), spaces=(x, y))
    pure = pure_profiles(game)
    menu = Hull(game, pure[draw(st.integers(0, y.count - 1)) :: y.count])
    if meets("it lacks part of M_NSR", not solver.includes(menu, pm.no_swap_regret_menu(game))):
        moves = np.array([x.uniform(), *x.pure_strategies * 2])
        played = pm.play_game(pm.learner_for(menu), game, moves).strategies
        within = pm.play_game(partial(ResponseBased, menu=menu), game, moves[1:]).strategies
        assert np.array_equal(played[1:], within)
