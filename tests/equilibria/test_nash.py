import numpy as np
import pytest

from paretomenus.equilibria.gaps import equilibrium_gaps
from paretomenus.equilibria.learn import learn
from paretomenus.equilibria.nash import nash
from paretomenus.games.building import Decision, build_tree
from paretomenus.games.bundled import BUNDLED
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.support.errors import TooLargeError


@pytest.mark.parametrize("algorithm", ["cfr", "cfr+", "discounted", "predictive"])
def test_each_variant_solves_kuhn_poker(algorithm):
    game = BUNDLED["kuhn"].build()
    run = nash(game, gap=1e-3, algorithm=algorithm)
    assert run.gap == pytest.approx(sum(equilibrium_gaps(game, "external", [(1, run.strategies)])))
    assert run.gap <= 1e-3
    assert run.payoffs == pytest.approx((-1 / 18, 1 / 18), abs=1e-3)


def test_leduc_poker_takes_few_rounds(run_json):
    result = run_json("nash", "leduc", "--gap", 2e-3)
    assert result["gap"] <= 2e-3 and result["rounds"] < 400
    assert result["payoffs"][0] == pytest.approx(-0.0856, abs=2e-3)


def test_a_constant_sum_table():
    a = np.array([[-1, -4, 0], [-3, -2, 0]]) * 1000
    run = nash(NormalFormGame.from_arrays(a, 7 - a), gap=1e-3)
    assert run.payoffs == pytest.approx((-2500, 2507), abs=1e-3)
    assert run.behaviour[0][0] == pytest.approx([1 / 4, 3 / 4], abs=1e-5)
    assert run.behaviour[1][0] == pytest.approx([1 / 2, 1 / 2, 0], abs=1e-5)


def test_a_deep_tree():
    tree = [0, 0]
    for level in reversed(range(5000)):
        tree = Decision(level % 2, str(level), {"stop": [1, -1], "go": tree})
    game = build_tree(tree)
    assert nash(game, gap=1e-3).payoffs == pytest.approx((1, -1), abs=1e-3)
    assert learn(game, "external", rounds=50).payoffs == pytest.approx((1, -1), abs=0.1)


def test_payoffs_beyond_floats_are_refused():
    with pytest.raises(TooLargeError, match="range of floats"):
        nash(NormalFormGame.from_arrays([[10**400, 0]], [[-(10**400), 0]]))


@pytest.mark.parametrize(("game", "cause"), [("chicken", "constant-sum"), ("kuhn3", "two players")])
def test_other_games_are_refused(run, game, cause):
    result = run("nash", game)
    assert result.exit_code == 2
    assert cause in result.stderr
