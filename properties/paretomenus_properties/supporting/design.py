"""The menu designed for a belief about the optimizer."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, islice

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, dot, negated
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.games.examples import CONTRACT
from paretomenus.games.tree_examples import opt_out
from paretomenus.menus.design import MAX_OPTIMIZERS
from paretomenus.menus.least import least_menu
from paretomenus.support.errors import InputError
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets
from paretomenus_properties.oracles.brute_force import learner_value, maximisers, worth
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.oracles.verdicts import (
    outside,
    pure_profiles,
    pure_strategies,
    worst_vertices,
)
from paretomenus_properties.strategies.awkward import (
    HAIR,
    PAYOFFS,
    awkward_games,
    awkward_tree_games,
    integers,
)
from paretomenus_properties.strategies.related import RELATIONS
from paretomenus_properties.supporting.optimality import (
    games_with_needless_actions,
    in_other_units,
    matrix,
    with_averages,
)


def most_to_expect(least: Menu, weights: Sequence[Fraction], us: Sequence[Matrix]) -> Fraction:
    """Each optimizer gets a no-regret play that it likes no less than the rest, or than `least`."""
    game, program = least.game, LinearProgram()
    xs, ys = (np.array(pure_strategies(game, seat), int).astype(object) for seat in (0, 1))
    own, *paid = (xs @ np.array(u) @ ys.T for u in (game.learner, *us))
    plays = [program.distribution(own.size) for _ in us]
    for play, u, table in zip(plays, us, paid, strict=True):
        program.require(*(weighted_sum((own.T - fixed).T.flat, play) >= 0 for fixed in own.T))
        rivals = [weighted_sum(table.flat, other) for other in plays if other is not play]
        floor = max(worth(u, vertex) for vertex in least.vertices)
        liked = weighted_sum(table.flat, play)
        program.require(liked >= floor, *(liked >= rival for rival in rivals))
    earned = [weighted_sum(own.flat, play) for play in plays]
    return program.optimum(weighted_sum(weights, earned)).objective


def belief_of(rng: Generator, game: Game, count: int) -> list[tuple[Fraction, Matrix]]:
    """Some weights are 0 or tiny. The last optimizer may be hostile, or repeat the first.

    Or it is related in another way to the learner, or to the first.
    """
    kinds = [*PAYOFFS.values(), *[PAYOFFS["distinct"]] * len(PAYOFFS)]
    us = [matrix(kinds[k](rng, game.shape)) for k in rng.integers(len(kinds), size=count)]
    relation = list(RELATIONS.values())[rng.integers(len(RELATIONS))]
    relatives = ([matrix(relation(rng, np.array(u)))] for u in (game.learner, us[0]))
    us += [[negated(game.learner)], us[:1], [], *relatives][rng.integers(5)]
    weights = [HAIR, *(Fraction(thirds, 3) for thirds in (0, 1, 3, 6, 20))]
    return [(weights[rng.integers(6)] if k else Fraction(5), u) for k, u in enumerate(us)]


def assert_is_the_best_design(game: Game, belief: list[tuple[Fraction, Matrix]]) -> None:
    given = iter(belief) if len(belief) % 2 else pm.Belief(*zip(*belief, strict=True))
    designed, least = pm.design(game, given), least_menu(game)
    menu, nsr, us = designed.menu, pm.no_swap_regret_menu(game), tuple(u for _, u in belief)
    weights = tuple(weight / sum(w for w, _ in belief) for weight, _ in belief)
    assert designed.belief == pm.Belief(weights, us) and designed.is_best == least.is_unique

    # It is Pareto-optimal by Result P.1: it has no regret, and adds no worst point to M_least.
    best = maximisers(game.learner, pure_profiles(game))
    assert menu.game == game and menu.complete
    assert not menu.between_regret_menus or not outside(menu, nsr.vertices)
    assert not outside(menu, [*least.menu.vertices, *best])
    assert worst_vertices(menu) - set(best) == worst_vertices(least.menu) - set(best)
    assert all(vertex in pm.no_regret_menu(game) for vertex in menu.vertices)
    if least.is_unique or game.is_normal_form:
        assert pm.pareto_optimality(menu).optimal is True

    for outcome, u in zip(designed.outcomes, us, strict=True):
        assert outcome.learner == learner_value(menu, u) == worth(game.learner, outcome.profile)
        assert outcome.optimizer == max(worth(u, vertex) for vertex in menu.vertices)
    assert designed.learner == dot(weights, [outcome.learner for outcome in designed.outcomes])
    assert designed.learner == most_to_expect(least.menu, weights, us)
    assert designed.no_swap_regret_learner == dot(weights, [learner_value(nsr, u) for u in us])
    meets("it beats M_NSR", designed.learner > designed.no_swap_regret_learner)


@exact("thm-4.1", cases=["it beats M_NSR"], share=0.02, supporting=True)
def in_any_game_the_design_is_optimal_and_best_against_its_belief(draw: Draw) -> None:
    rng = generator(draw)
    trees = [*islice(awkward_tree_games(rng, 4), int(rng.integers(2)), None, 2)]
    trees.append(opt_out().as_game())  # Its least menu leaves out some plans.
    for game in in_turn(chain(awkward_games(rng, 4), games_with_needless_actions(rng), trees)):
        assert_is_the_best_design(game, belief_of(rng, game, int(rng.integers(1, 4))))


@exact("thm-4.1", cases=["it beats M_NSR"], share=0.02, supporting=True)
def the_design_is_best_where_many_optimizers_want_swap_regret(draw: Draw) -> None:
    """Their offers compete. Those who want a worst point of M_NR must not get it.

    In the last beliefs two optimizers differ only by a bonus for one action, or for one cell.
    That bonus is just enough to make the cell a favourite in M_NSR, but an offer may still tempt.
    """
    rng = generator(draw)
    guessing = np.identity(3, int).tolist()
    games = [
        (in_other_units(rng, with_averages(rows, *[(0, 1)] * needless)), 3)
        for rows in (guessing, CONTRACT.learner)
        for needless in (0, 1)
    ]
    for game, count in in_turn([*games, (CONTRACT, 14)]):
        nsr, nr = pm.no_swap_regret_menu(game), pm.no_regret_menu(game)
        beyond = [vertex for vertex in nr.vertices if vertex not in nsr]
        belief = []
        for k in rng.integers(len(beyond), size=count):
            towards = np.array(beyond[k]) - np.array(nsr.nearest(beyond[k]))
            belief.append((Fraction(int(rng.integers(1, 30)), 7), matrix(towards)))
        assert_is_the_best_design(game, [*belief, (Fraction(0), negated(game.learner))])
    lured = np.array([[0, -1, 0], [0, 1, 0]], object)  # Alone, it is worth an offer.
    for action in in_turn([*np.identity(3, int), *np.identity(2, int)[:, :, np.newaxis]]):
        us = lured + 9 * action, lured
        assert_is_the_best_design(CONTRACT, [(Fraction(1), matrix(u)) for u in us])
    nsr = pm.no_swap_regret_menu(CONTRACT)
    for cell in in_turn(filter(nsr.__contains__, pure_profiles(CONTRACT))):
        bonus = nsr.value(lured).optimizer - worth(matrix(lured), cell)
        content = matrix(lured + bonus * np.array(cell))
        assert_is_the_best_design(CONTRACT, [(Fraction(1), matrix(lured)), (Fraction(9), content)])


@exact("thm-4.1", share=0.02, supporting=True)
def a_belief_weighs_each_of_its_many_optimizers(draw: Draw) -> None:
    rng, menu = generator(draw), pm.hull(CONTRACT, pm.no_regret_menu(CONTRACT).vertices)
    weights = [Fraction(1, k + 1) for k in range(MAX_OPTIMIZERS)]
    us = [matrix(u) for u in integers(rng, (MAX_OPTIMIZERS, *CONTRACT.shape), 1)]
    belief = pm.Belief.of(CONTRACT, zip(weights, us, strict=True))
    earned = dot(weights, [learner_value(menu, u) for u in us])
    assert belief.learner_value(menu) == earned / sum(weights)
    for no_weights in [], [0, 0], [1, -HAIR], [-1, -1]:
        assert refuses(InputError, pm.design, CONTRACT, zip(no_weights, us, strict=False))
