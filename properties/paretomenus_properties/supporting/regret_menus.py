"""The menus of sets of deviations where they are too large to list: values, regrets and limits."""

from fractions import Fraction
from itertools import combinations, cycle, permutations, product
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import Matrix, negated
from paretomenus.menus.sizes import within_reach
from paretomenus.support.errors import TooLargeError
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles import maps
from paretomenus_properties.oracles.brute_force import worth
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import (
    HAIR,
    PAYOFFS,
    TREES,
    awkward_games,
    distribution,
    integers,
)
from paretomenus_properties.strategies.known_menus import (
    TWO_TYPES,
    between,
    disguised,
    large_tree_games,
)
from paretomenus_properties.strategies.related import related_games
from paretomenus_properties.supporting.menu_classes import assert_lists


def assert_has_its_values(plays: Plays, name: str, *optimizers: Matrix) -> None:
    game, menu = plays.game, pm.deviation_menu(plays.game, name)
    for u in optimizers:
        outcome = menu.value(u)
        assert (outcome.optimizer, outcome.learner) == plays.values(name, u, game.learner)
        assert worth(u, outcome.profile) == outcome.optimizer and outcome.profile in menu


def assert_has_its_inequalities(game: Game) -> None:
    """(2) and (3), as they are printed."""
    u, only = np.array(game.learner), np.identity(game.n, int)
    losses = [u - u[:, [k]] for k in range(game.n)]
    swaps = (losses[k] * only[j] for j, k in permutations(range(game.n), 2))
    assert sorted(pm.no_regret_menu(game).half_spaces) == sorted(map(as_rows, losses))
    assert sorted(pm.no_swap_regret_menu(game).half_spaces) == sorted(map(as_rows, swaps))


def assert_has_its_regret(rng: Generator, plays: Plays, name: str) -> None:
    """At any play, and a hair from the optimizer's choice towards it.

    For swaps there is a product too, and for constants the best replies, whose regret is negative.
    """
    game, menu = plays.game, pm.deviation_menu(plays.game, name)
    played = plays.profile(distribution(rng, plays.u.size))
    independent = plays.profile(np.outer(*(distribution(rng, count) for count in plays.u.shape)))
    near = between(menu.value().profile, played, HAIR)
    best = plays.profile(np.identity(len(plays.ys), int)[plays.u.argmax(axis=1)].astype(object))
    further = {"swap": [independent], "external": [as_rows(np.array(best) / len(plays.xs))]}
    for profile in near, played, *further.get(name, []):
        regret = plays.regret(name, profile)
        assert menu.regret(profile) == regret and (profile in menu) == (regret <= 0)
    assert name != "swap" or pm.profile_swap_regret(game, played) == menu.regret(played)


@exact("lem-D.2", share=0.02, supporting=True)
def in_normal_form_values_and_regrets_are_those_of_the_inequalities(draw: Draw) -> None:
    """Some optimizers are hostile, or nearly, or related to the learner in another way."""
    rng, others = generator(draw), cycle(["trigger", "linear", "degree-2"])
    for game in in_turn(awkward_games(rng, most=7)):
        plays, hostile = Plays(game), np.array(negated(game.learner))
        for name in "external", "swap":
            assert_has_its_values(plays, name, game.optimizer_payoffs())
            [harm] = plays.values(name, as_rows(hostile))
            assert pm.deviation_menu(game, name).minimum_value == -harm == pm.zero_sum(game).value
            assert_has_its_regret(rng, plays, name)
        assert_has_its_inequalities(game)
        played, name = plays.profile(distribution(rng, plays.u.size)), next(others)
        assert pm.deviation_menu(game, name) == pm.no_swap_regret_menu(game)
        regret = plays.regret("swap" if name != "trigger" else name, played)
        assert pm.deviation_menu(game, name).regret(played) == regret
    # In the wide games some actions are never best responses, yet M_NR may play them.
    for shape, name in ((3, 3), "swap"), ((2, 7), "external"), ((3, 6), "external"):
        for game in in_turn(related_games(rng, shape)):
            assert_has_its_values(Plays(game), name, game.optimizer_payoffs())


@exact("lem-3.1", share=0.02, supporting=True)
def they_stay_so_with_many_actions_and_with_integers_of_any_length(draw: Draw) -> None:
    """M_NR's program drops cells by products of payoffs, which may not fit a machine integer."""
    rng = generator(draw)
    for shape in in_turn([(2, 30), (30, 3), (11, 11)]):
        game = Game(*(PAYOFFS[kind](rng, shape).tolist() for kind in ("contested", "distinct")))
        for name in "external", "swap":
            assert_has_its_values(Plays(game), name, game.optimizer_payoffs())
    for bits in in_turn([15, 29, 30, 31, 32, 33, 34, 36, 40, 53, 61, 62]):
        # In each row the two players' favourites are far apart, and the third cell is a compromise.
        cells = np.array([[(90, -90), (0, 70), (-90, 90)]] * 3, object)
        rows = np.array([np.roll(row, k, axis=0) for k, row in enumerate(cells)])
        own, rival = ((rows + integers(rng, rows.shape, 9)) * 2**bits // 100).transpose(2, 0, 1)
        assert_has_its_values(Plays(Game(own.tolist())), "external", as_rows(rival))


@exact("own-profile-swap", share=0.02, supporting=True)
def on_trees_they_are_those_of_the_plays_over_pure_pairs(draw: Draw) -> None:
    rng = generator(draw)
    pairs = cycle(
        combinations(rng.permutation(["external", "trigger", "linear", "swap"]).tolist(), 2)
    )
    for game in in_turn(large_tree_games(rng)):
        plays = Plays(game)
        for name in in_turn(next(pairs)):
            assert_has_its_values(plays, name, game.optimizer_payoffs())
            assert_has_its_regret(rng, plays, name)
    # Only the optimizer has a tree. Every wrong guess has a swap that gains, and a trigger has one.
    plays = Plays(
        Game([[1, 0, 0], [0, 1, 0], [0, 0, 2], [1, 1, 0]], spaces=(TWO_TYPES, Simplex(3)))
    )
    wrong = plays.profile((plays.u < plays.u.max(axis=1, keepdims=True)) * Fraction(1))
    wrong = as_rows(np.array(wrong) / worth(plays.game.mass, wrong))
    for name in "external", "trigger", "linear", "swap":
        assert pm.deviation_menu(plays.game, name).regret(wrong) == plays.regret(name, wrong)


@exact("own-chain", share=0.02, supporting=True)
def the_vertices_of_a_menu_on_a_larger_tree_span_it(draw: Draw) -> None:
    """They are in the menu, and it has no point beyond a facet of their hull."""
    rng = generator(draw)
    for name, tree in in_turn(
        product(["trigger", "linear"], ["types of unlike sizes", "three types"])
    ):
        game = disguised(rng, "contested", Simplex(2), TREES[tree])
        menu = pm.deviation_menu(game, name)
        listed = pm.hull(game, menu.vertices)
        assert_lists(menu, Polytope(menu.vertices))
        assert all(vertex in menu for vertex in menu.vertices)
        assert all(worth(h, menu.maximize(negated(h))) >= 0 for h in listed.half_spaces)


@exact("own-chain", share=0.02, supporting=True)
def each_set_of_deviations_has_a_regret_of_its_own(draw: Draw) -> None:
    """Each row meets one pure strategy, and pays for the sequences of another: its image.

    So only one play has this profile. On the last trees, the image's last bit is the parity of all
    four decisions. They are made at once, or two of them follow an action.
    """
    rng = generator(draw)
    with_parity = [StrategyPolytope(parents, (2,) * 4) for parents in ((0,) * 4, (0, 0, 1, 1))]
    for space in in_turn([*TREES.values(), *with_parity]):
        problem, pure = space.problem, maps.fractions(space.pure_strategies)
        told = np.zeros((space.count, problem.size), object)
        told[:, space.terminals] = pure[rng.permutation(space.count)] + integers(rng, pure.shape, 1)
        if space in with_parity:
            told[:, -1] = 9 * (-1) ** problem.pure_strategies[:, 1::2].sum(axis=1).astype(int)
        game = Game(told[:, space.terminals].tolist(), spaces=(Simplex(space.count), space))
        gains = maps.gains_from_rewards(told @ problem.pure_strategies.T)
        regrets = {s: maps.best_listed_gain(problem, s, gains) for s in ("external", "trigger")}
        for k in range(1, 4 if space in with_parity else 3):
            regrets[f"degree-{k}"] = maps.best_mediated_gain(problem, k, told)
        regrets["swap"] = maps.best_swap_gain(gains)
        profile = (pure / space.count).tolist()
        menus = {name: pm.deviation_menu(game, name) for name in regrets}
        assert space.count * pm.profile_swap_regret(game, profile) == regrets["swap"]
        for name, regret in in_turn(regrets.items()):
            if name in ("external", "trigger", "degree-1") or len(problem.widths) <= 3:
                assert space.count * menus[name].regret(profile) == regret
        for larger, smaller in combinations(regrets, 2):
            if regrets[larger] < regrets[smaller]:
                assert not menus[smaller].surely_contains(menus[larger])


@exact("own-chain", share=0.02, supporting=True)
def two_mediators_give_the_values_of_their_game(draw: Draw) -> None:
    rng, space = generator(draw), TREES["three types"]
    own, rival = integers(rng, (2, 3, space.size), 9).tolist()
    plays = Plays(Game(own, rival, spaces=(Simplex(3), space)))
    assert_has_its_values(plays, "degree-2", plays.game.optimizer_payoffs())


@exact("own-chain", supporting=True)
def a_menu_is_refused_just_when_it_needs_more_than_a_limit() -> None:
    """Against three actions, two types have 4 pure strategies and take 3 · 4 variables."""
    game = Game([[0] * 4] * 3, spaces=(Simplex(3), TWO_TYPES))
    sizes = {
        name: pm.deviation_menu(game, name).deviations.size for name in ("nr", "trigger", "linear")
    }
    limits = {
        "MAX_VARIABLES": dict.fromkeys(sizes, 12),
        "MAX_CONSTRAINTS": sizes,
        "MAX_PURE_STRATEGIES": {"nsr": 4},
    }
    for limit, needs in limits.items():
        for most in {need - short for need in needs.values() for short in (0, 1)}:
            with patch(f"paretomenus.menus.sizes.{limit}", most):
                fitting = [name for name in (*sizes, "nsr") if needs.get(name, 0) <= most]
                assert within_reach(game) == fitting
                for name in *sizes, "nsr":
                    refused = refuses(TooLargeError, pm.deviation_menu, game, name)
                    assert refused == (name not in fitting)
