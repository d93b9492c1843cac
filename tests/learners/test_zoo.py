from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from paretomenus import InputError, play
from paretomenus import learners as zoo
from paretomenus.kernels.weights import project
from paretomenus.learners import solver
from paretomenus.learners.regret_matching import regret_matching
from paretomenus.learners.regularisers import nested_entropy

COMPILED = [
    zoo.Hedge,
    zoo.LazyGradientDescent,
    zoo.AgileGradientDescent,
    zoo.OptimisticHedge,
    zoo.AnytimeHedge,
    zoo.RegretMatching,
    zoo.RegretMatchingPlus,
    zoo.FollowTheLeader,
    zoo.BlumMansour,
    zoo.InternalRegret,
]


def noise(horizon, n):
    return np.random.default_rng(0).uniform(-1, 1, (horizon, n))


def phases(n=8):
    """Each action in turn pays 1, for ever longer."""
    return (2 * np.eye(n) - 1).repeat(30 + 20 * np.arange(n), axis=0)


class Stepped:
    """Hides a learner's rule, so that `play` steps it as it would a user's."""

    def __init__(self, factory, n_actions, horizon):
        learner = factory(n_actions, horizon)
        self.strategy, self.observe = learner.strategy, learner.observe


@pytest.mark.parametrize("n", [1, 4, 40])
@pytest.mark.parametrize("factory", COMPILED)
def test_the_compiled_loop_plays_what_stepping_plays(factory, n):
    strategies = play(factory, noise(60, n)).strategies
    assert np.allclose(strategies, play(partial(Stepped, factory), noise(60, n)).strategies)
    assert np.allclose(strategies.sum(axis=1), 1) and strategies.min() >= 0


@pytest.mark.parametrize(
    "payoffs", [phases(), noise(500, 3), np.tile([[1, -1], [-1, 1]], (300, 1))]
)
@pytest.mark.parametrize(
    ("factory", "bound", "measure"),
    [
        (zoo.Hedge, zoo.hedge_bound, "regret"),
        (zoo.LazyGradientDescent, partial(zoo.ftrl_bound, regulariser=zoo.QUADRATIC), "regret"),
        (zoo.RegretMatching, zoo.regret_matching_bound, "regret"),
        (zoo.RegretMatchingPlus, zoo.regret_matching_bound, "regret"),
        (zoo.BlumMansour, zoo.blum_mansour_bound, "swap_regret"),
        (zoo.InternalRegret, lambda n, T: n * zoo.internal_regret_bound(n, T), "swap_regret"),
    ],
)
def test_regret_is_within_its_bound(factory, bound, measure, payoffs):
    assert getattr(play(factory, payoffs), measure) <= bound(*payoffs.shape[::-1])


def test_hedge_has_swap_regret_where_blum_mansour_may_not():
    assert play(zoo.Hedge, phases()).swap_regret == pytest.approx(929.5, abs=0.1)
    assert zoo.blum_mansour_bound(8, 800) == pytest.approx(163.1, abs=0.1)


def test_hedge_comes_back_from_beyond_the_range_of_floats():
    payoffs = np.array([[0, 1], [1, 0]]).repeat([800, 801], axis=0)
    assert play(partial(zoo.Hedge, rate=1), payoffs).strategies[-1].tolist() == [0.5, 0.5]


def test_a_users_regulariser_agrees_with_the_closed_form():
    own = partial(zoo.FTRL, regulariser=zoo.Regulariser(lambda y: y @ y / 2))
    lazy = play(zoo.LazyGradientDescent, noise(40, 3))
    assert np.allclose(play(own, noise(40, 3)).strategies, lazy.strategies, atol=1e-5)


def test_the_projection_is_nearer_than_any_vertex_direction():
    for point in 2 * noise(200, 6):
        nearest = project(point, 1.0, np.empty(6))
        assert nearest.sum() == pytest.approx(1)
        assert ((np.eye(6) - nearest) @ (point - nearest)).max() < 1e-12


def test_regret_matching_is_exact_on_fractions():
    regrets, strategy = np.array([Fraction(0)] * 3), np.array([Fraction(1, 3)] * 3)
    payoffs = np.array([Fraction(1), Fraction(1, 2), Fraction(-1)])
    played = regret_matching((regrets, 1), payoffs, strategy)
    assert played.tolist() == [Fraction(5, 7), Fraction(2, 7), 0]


def test_blum_mansour_is_gordon_greenwald_marks_over_any_inner_learner():
    expected = play(partial(zoo.BlumMansour, inner=zoo.Hedge), phases(3)).strategies
    swaps = zoo.Swaps(3, partial(Stepped, zoo.Hedge))
    generic = play(lambda n, T: zoo.GordonGreenwaldMarks(swaps, T), phases(3))
    assert np.allclose(generic.strategies, expected)
    assert swaps.regret(generic.payoffs.T @ generic.strategies) == pytest.approx(
        generic.swap_regret
    )


def test_tree_swap_shows_each_level_its_blocks_average():
    payoffs, learner = noise(16, 3), zoo.TreeSwap(3, 16, depth=2)
    slow = play(zoo.Hedge, payoffs.reshape(4, 4, 3).mean(axis=1)).strategies.repeat(4, axis=0)
    fast = np.vstack([play(zoo.Hedge, block).strategies for block in payoffs.reshape(4, 4, 3)])
    for t, row in enumerate(payoffs):
        assert np.allclose(learner.points(), [slow[t], fast[t]])
        learner.observe(row)


def test_the_perturbed_leader_draws_actions_and_learns():
    history = play(partial(zoo.FollowThePerturbedLeader, seed=0), np.tile([0, 1], (2000, 1)))
    assert set(history.strategies.flat) == {0, 1} and 0 < history.regret < 2 * (2 * 2000) ** 0.5


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        ([[1, 1e-17], [2e-17, 1]], [2 / 3, 1 / 3]),
        ([[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]], [1 / 4, 1 / 2, 1 / 4]),
        ([[0, 1, 0], [0, 1, 0], [0, 0, 1]], [0, 1, 0]),
        ([[1, 5e-324], [1, 0]], [1, 0]),
    ],
)
def test_stationary_distributions_of_awkward_chains(chain, expected):
    assert zoo.stationary_distribution(chain) == pytest.approx(expected)


def test_a_stationary_distribution_of_fractions_is_exact():
    chain = [[0, 1], [Fraction(1, 2), Fraction(1, 2)]]
    assert zoo.stationary_distribution(chain).tolist() == [Fraction(1, 3), Fraction(2, 3)]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: play(zoo.Hedge, [1, 2]), "T × n"),
        (lambda: play(zoo.Hedge, [[0, 1], [np.nan, 0]]), "row 2, entry 1"),
        (lambda: zoo.Hedge(3, 10).observe([1, 0]), "3 finite numbers"),
        (lambda: zoo.Hedge(3, 0), "horizon"),
        (lambda: zoo.Hedge(3, 10, rate=-1), "rate"),
        (lambda: zoo.stationary_distribution([[1, 1], [0, 1]]), "sum to 1"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(InputError, match=message):
        action()


@pytest.mark.parametrize("leak", [1e-3, 1e-12, 1e-17])
def test_a_large_nearly_reducible_chain(leak):
    blocks = np.array([[1 - leak, leak], [2 * leak, 1 - 2 * leak]])
    chain = np.kron(blocks, np.full((50, 50), 1 / 50))
    assert zoo.stationary_distribution(chain)[:50].sum() == pytest.approx(2 / 3, rel=1e-12)
    x = zoo.Swaps(100).fixed_point(chain.T)
    assert abs(x @ chain - x).sum() < 1e-13


def test_a_large_periodic_chain_on_which_products_cycle_for_ever():
    star = np.zeros((100, 100))
    star[0, 1:], star[1:, 0] = 1 / 99, 1
    assert zoo.Swaps(100).fixed_point(star.T) == pytest.approx([1 / 2] + [1 / 198] * 99)


@pytest.mark.parametrize("factory", [zoo.Hedge, zoo.BlumMansour])
def test_compiled_play_agrees_with_numpys_exp_and_linear_algebra(factory):
    payoffs, n = phases(24)[::20], 24
    rate = (2 * np.log(n) / len(payoffs) * (1 if factory is zoo.Hedge else n)) ** 0.5
    totals = np.zeros((n, n))
    for played, u in zip(play(factory, payoffs).strategies, payoffs, strict=True):
        weights = np.exp(rate * totals)
        chain = weights / weights.sum(axis=1, keepdims=True)
        assert abs(played @ chain - played).sum() < 1e-11
        totals += u if factory is zoo.Hedge else np.outer(played, u)


@pytest.mark.parametrize("mixing", [1, 1e-3, 0])
def test_a_large_matrix_gives_its_fixed_point_however_slowly_it_mixes(mixing):
    random = np.random.default_rng(0)
    cycles = np.eye(100)[random.integers(100, size=100)]
    matrix = (mixing * random.dirichlet([1] * 100, 100) + (1 - mixing) * cycles).T
    x = zoo.Swaps(100).fixed_point(matrix)
    assert abs(matrix @ x - x).sum() < 1e-13 and x.sum() == pytest.approx(1)


@pytest.mark.parametrize("lead", [1e3, 1e6, 1e15])
def test_the_solver_finds_the_maximiser_after_a_long_lead(lead):
    solved = zoo.Regulariser(zoo.ENTROPY.value, norm=1)
    learner = zoo.FTRL(4, 10, solved, rate=1)
    learner.observe([0, -np.log(3), -lead, -lead / 2])
    assert learner.strategy() == pytest.approx([3 / 4, 1 / 4, 0, 0], abs=1e-6)


def test_the_solver_finds_the_maximiser_of_a_steep_regulariser_on_many_actions():
    weights = 1 / np.arange(1, 31) ** 2
    weights /= weights.sum()
    learner = zoo.FTRL(30, 10, zoo.Regulariser(lambda y: -2 * np.sqrt(y).sum()), rate=1)
    learner.observe(-(weights**-0.5))  # The gradient of R at these weights.
    assert learner.strategy() == pytest.approx(weights, abs=1e-6)


def test_the_solver_stops_at_a_kink():
    learner = zoo.FTRL(3, 10, zoo.Regulariser(lambda y: y @ y / 2 + y.max()), rate=1)
    learner.observe([1.2, 1, -5])
    assert learner.strategy() == pytest.approx([1 / 2, 1 / 2, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("kink", "subgradient"),
    [
        (np.max, [0.6, 0.3, 0.1, 0, 0]),
        (lambda y: abs(np.diff(y)).sum(), [0.5, -0.9, 1.4, 0, -1]),
        (lambda y: abs(y[0] + y[3] - 0.4) + abs(y[1] - 2 * y[3]), [0.3, -0.8, 0, 1.9, 0]),
    ],
)
@pytest.mark.parametrize("smooth", [zoo.ENTROPY, zoo.QUADRATIC])
def test_the_solver_follows_a_kink_that_joins_several_weights(kink, subgradient, smooth):
    weights = np.array([4, 4, 4, 2, 1]) / 15
    gradient = np.log(weights) if smooth is zoo.ENTROPY else weights
    learner = zoo.FTRL(5, 10, zoo.Regulariser(lambda y: smooth.value(y) + kink(y)), rate=1)
    learner.observe(gradient + subgradient)
    assert learner.strategy() == pytest.approx(weights, abs=1e-6)


def test_two_weights_that_a_kink_joins_leave_a_vertex_together():
    kinked = zoo.Regulariser(lambda y: zoo.ENTROPY.value(y) / 20 + abs(y[1] - y[2]))
    learner = zoo.FTRL(3, 10, kinked, rate=1)
    learner.observe([1, -1, -1])
    assert learner.strategy() == pytest.approx([1, 0, 0], abs=1e-6)
    learner.observe([-1, 1, 1])
    assert learner.strategy() == pytest.approx([1 / 3] * 3, abs=1e-6)


def test_a_regulariser_may_change_its_argument():
    def sorting(y):
        y.sort()
        return y @ y / 2

    learner = zoo.FTRL(3, 10, zoo.Regulariser(sorting), rate=1)
    learner.observe([0.5, 0.3, 0.2])
    assert learner.strategy() == pytest.approx([0.5, 0.3, 0.2], abs=1e-6)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("value", [lambda y: y @ np.log(y), lambda y: -np.log(y).sum()])
def test_there_is_no_default_rate_unless_the_regulariser_is_finite(value):
    with pytest.raises(InputError, match="not finite at a vertex"):
        zoo.FTRL(3, 10, zoo.Regulariser(value))


@pytest.mark.parametrize("lead", [0.1, 10, 30, 300])
@pytest.mark.parametrize(
    "value",
    [nested_entropy, lambda y: (y**1.1).sum() ** (2 / 1.1), lambda y: y @ y + abs(y - 0.1).sum()],
)
def test_the_slow_solver_is_kept_for_joint_kinks(value, lead, monkeypatch):
    monkeypatch.setattr(solver, "maximise_by_ellipsoids", lambda *_: pytest.fail("it ran"))
    learner = zoo.FTRL(10, 10, zoo.Regulariser(value), rate=1)
    learner.observe(scores := -lead * np.linspace(0, 1, 10))
    y = learner.strategy()
    gains = [scores @ (z - y) - value(z) + value(y) for z in 0.999 * y + 0.001 * np.eye(10)]
    assert max(gains) < 0.001 * 1e-6 * lead  # The solver promises each weight to 1e-6.


def test_a_norm_with_no_known_bound_is_refused():
    with pytest.raises(InputError, match="norm must be 1 or 2"):
        zoo.Regulariser(sum, norm=3)


def test_the_levels_of_tree_swap_outlast_a_horizon_just_past_a_power():
    assert zoo.TreeSwap(2, 400**5 + 1, depth=5).branching == 401


def test_each_column_of_blum_mansour_keeps_its_own_rate():
    rates = iter([2 * np.log(3), 2 * np.log(7)])
    learner = zoo.BlumMansour(2, 10, lambda n, horizon: zoo.Hedge(n, horizon, next(rates)))
    learner.observe([1, 0])  # The columns become (3/4, 1/4) and (7/8, 1/8).
    assert learner.strategy() == pytest.approx([7 / 9, 2 / 9])


def test_moves_whose_product_would_underflow_still_decide_the_distribution():
    """Each state leaves for the others alike, so its weight is inverse to its chance of leaving."""
    leaving = np.array([1e-240, 1e-120, 0.5, 2e-240, 4e-240])
    chain = np.diag(1 - leaving) + np.outer(leaving / 4, np.ones(5)) * (1 - np.eye(5))
    expected = 1 / leaving / (1 / leaving).sum()
    assert zoo.stationary_distribution(chain) == pytest.approx(expected, rel=1e-12, abs=0)
