"""One construction gives the menu of any set of deviations, on any two spaces."""

from fractions import Fraction
from random import Random

import pandas as pd
import pytest

import paretomenus as pm
from paretomenus.deviations.named import deviations_named
from paretomenus.exact.linear import combine_matrices, negated, uniform
from paretomenus.games.game import Game
from paretomenus.games.values import zero_sum
from paretomenus.menus.deviation_menu import DeviationMenu
from paretomenus.menus.extended import Extended
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.trees.spaces import Simplex, StrategyPolytope

TWO_TYPES = StrategyPolytope((0, 0), (2, 2))


def menu_of(game, name):
    return DeviationMenu(game, deviations_named(name, game.spaces[1].problem), name)


def payoffs(menu):
    outcome = menu.value()
    return outcome.optimizer, outcome.learner


@pytest.mark.parametrize("seed", range(12))
def test_the_papers_two_menus_are_instances(seed):
    random = Random(seed)
    m, n = random.randint(1, 4), random.randint(1, 4)
    game = Game(*([[random.randint(-4, 4) for _ in range(n)] for _ in range(m)] for _ in "LO"))
    assert payoffs(menu_of(game, "external")) == payoffs(no_regret_menu(game))
    for name in ("trigger", "swap"):
        assert payoffs(menu_of(game, name)) == payoffs(no_swap_regret_menu(game))


def test_each_set_has_its_own_menu_against_a_learner_with_types():
    learner = [[2, 0, 1, 0], [-1, 0, -1, 0], [1, 0, -1, 0]]
    game = Game(learner, [[-1, 0, 1, 0], [0] * 4, [0] * 4], spaces=(Simplex(3), TWO_TYPES))
    values = [payoffs(menu_of(game, name))[0] for name in ("swap", "linear", "trigger", "external")]
    assert values == [0, Fraction(1, 4), Fraction(1, 3), Fraction(1, 2)]


def test_minimax_play_on_trees_is_a_saddle_point():
    random = Random(0)
    space = StrategyPolytope((0, 2, 2), (2, 2, 3))
    u = [[random.randint(-5, 5) for _ in range(space.size)] for _ in range(4)]
    found = zero_sum(Game(u, spaces=(TWO_TYPES, space)))

    def paid(x, y):
        return sum(x[i] * u[i][j] * y[j] for i in range(4) for j in range(space.size))

    assert max(paid(found.x, y) for y in space.pure_strategies) == found.value
    assert min(paid(x, found.y) for x in TWO_TYPES.pure_strategies) == found.value


def test_with_one_decision_a_trigger_gains_from_one_swap_and_not_from_all():
    game, mismatched = pm.Game([[1, 0], [0, 1]]), [[0, "1/3"], ["2/3", 0]]
    trigger, swap = (pm.deviation_menu(game, name) for name in ("trigger", "swap"))
    assert trigger == swap
    assert (3 * trigger.regret(mismatched), swap.regret(mismatched)) == (2, 1)


@pytest.mark.parametrize("name", ["nr", "trigger", "nsr"])
def test_regret_matches_the_labels_of_a_data_frame(name):
    game = Game([[1, 0], [0, 2]], rows=["a", "b"], columns=["left", "right"])
    best = pd.DataFrame([[0, 1], [0, 0]], index=["a", "b"], columns=["right", "left"])
    menu = pm.deviation_menu(game, name)
    assert best in menu and menu.regret(best) == pm.profile_swap_regret(game, best) == 0


def test_an_added_profile_between_two_that_tie_is_not_given_as_a_vertex():
    game = pm.read_game("contract")
    least, level = no_swap_regret_menu(game), ((Fraction(0),) * 3,) * 2
    for end in set(no_regret_menu(game).vertices) - set(least.vertices):
        for start in least.vertices:
            menu = Extended(game, [combine_matrices(uniform(2), [start, end]), end])
            for u in level, negated(game.learner):
                assert menu.vertex(u) in menu.vertices
