"""The learners on either side of Definitions 2.2 and 2.3: their rules, rates and bounds."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import isclose, log, sqrt
from unittest.mock import patch

import numpy as np

from paretomenus import learners, play
from paretomenus.kernels.weights import decay
from paretomenus.learners import ENTROPY, FTRL, QUADRATIC, Regulariser, ftrl_bound, solver
from paretomenus.learners.regret_matching import regret_matching, regret_matching_plus
from paretomenus.playing.history import History
from paretomenus.statements.section_2 import mean_based_violation, regularised_leader
from paretomenus.support.arrays import Floats
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles.maps import fractions
from paretomenus_properties.oracles.simulation import totals_before
from paretomenus_properties.oracles.update_rules import (
    MAXIMISERS,
    assert_close,
    awkward_runs,
    exponential_weights,
    nearest_strategies,
    spread_and_sensitivity,
    stepped,
    stepped_and_looped,
)

SIZES = (2, 3), (1, 4, 7, 20, 70), (5, 9, 300)
HORIZONS = 1, 7, 40, 10**4 + 1, 10**12
RATES = 2.0**-30, 0.05, 0.7, 3, 50.0
NAMED = {ENTROPY: learners.Hedge, QUADRATIC: learners.LazyGradientDescent}


def runs_with_options(draw: Draw) -> list[tuple[Floats, int, float]]:
    """Payoffs, a horizon that need not be their number, and a rate."""
    rng = generator(draw)
    tables = [payoffs for sizes in SIZES for payoffs in awkward_runs(rng, 40, sizes)]
    horizons, rates = (rng.permutation(30) % 5 for _ in range(2))
    return [(u, HORIZONS[i], RATES[j]) for u, i, j in zip(tables, horizons, rates, strict=True)]


def default_rate(regulariser: Regulariser, n: int, horizon: int) -> float:
    spread, sensitivity = spread_and_sensitivity(regulariser, max(n, 2))
    return sqrt(2 * spread / (sensitivity * horizon))


def leads(payoffs: Floats) -> Floats:
    """The totals before each round, less the greatest of them."""
    totals = totals_before(payoffs)
    return np.asarray(totals - totals.max(axis=1, keepdims=True))


@simulated("def-2.3", share=0.02, supporting=True)
def stepped_or_looped_ftrl_plays_the_maximiser_of_each_regulariser(draw: Draw) -> None:
    for payoffs, horizon, rate in in_turn(runs_with_options(draw)):
        n = payoffs.shape[1]
        for regulariser, maximiser in MAXIMISERS.items():
            build = NAMED.get(regulariser, partial(FTRL, regulariser=regulariser))
            least = 1e-12 if regulariser is QUADRATIC else 1e-30
            for chosen, used in (rate, rate), (None, default_rate(regulariser, n, horizon)):
                expected = maximiser(used * leads(payoffs))
                played = stepped_and_looped(build(n, horizon, rate=chosen), payoffs)
                assert_close(played, expected, least)
                if n <= 20:
                    found = regularised_leader(payoffs[:-1].sum(axis=0), regulariser, used)
                    assert_close(found, expected[-1], least)


@simulated("def-2.3", share=0.02, supporting=True)
def after_a_long_run_no_lead_is_forgotten(draw: Draw) -> None:
    """The last action leads by ever more, and then falls as far behind."""
    payoffs = np.repeat([[-1, 0, 1], [1, 0.5, -1]], [50_000, 90_000], axis=0)
    payoffs += generator(draw).integers(-1, 2, payoffs.shape) / 4
    lead, sample = leads(payoffs), np.r_[: len(payoffs) : 97, -1]
    for regulariser, maximiser in MAXIMISERS.items():
        played = play(partial(FTRL, regulariser=regulariser, rate=0.1), payoffs).strategies
        assert_close(played[sample], maximiser(0.1 * lead[sample]), 1e-12)
    assert (play(learners.FollowTheLeader, payoffs).strategies.argmax(1) == lead.argmax(1)).all()
    assert_matches_regrets(play(learners.RegretMatching, payoffs).strategies, payoffs, plus=False)
    short = payoffs[::16]
    assert_matches_regrets(stepped(learners.RegretMatchingPlus(3, 1), short), short, plus=True)


@simulated("def-2.3", supporting=True)
def exponential_weights_have_twelve_digits_and_never_overflow() -> None:
    for deficits, error in (np.linspace(0, 50, 201), 2e-12), (np.linspace(50, 700, 14), 1e-2):
        assert abs(np.array(list(map(decay, deficits))) * np.exp(deficits) - 1).max() <= error
    for regulariser in MAXIMISERS:
        learner = FTRL(3, 1, regulariser, rate=1e150)
        learner.observe([-1e150, -1e150, -1e140])
        assert_close(learner.strategy(), np.eye(3)[2])
        for shift in -(2.0**50), 2.0**50:  # Only the differences of the totals count.
            found = regularised_leader(shift + np.array([0, 1, 1]), regulariser, 9.0)
            assert_close(found, MAXIMISERS[regulariser](np.array([0.0, 9, 9])))


def assert_matches_regrets(played: Floats, payoffs: Floats, plus: bool) -> None:
    """With the plus, a regret is measured from the lowest point that its sum has reached."""
    regrets = totals_before(payoffs - (played * payoffs).sum(axis=1, keepdims=True))
    positive = np.maximum(regrets - plus * np.minimum.accumulate(regrets), 0)
    rounding = 1e-13 * abs(payoffs).sum()
    assert abs(played * positive.sum(axis=1, keepdims=True) - positive).max() <= rounding
    assert played.min() >= 0 and abs(played.sum(axis=1) - 1).max() <= 1e-12
    nothing_to_learn = totals_before(np.ptp(payoffs, axis=1)) == 0
    assert np.ptp(played[nothing_to_learn]) == 0


@simulated("def-2.2", share=0.02, supporting=True)
def each_relative_of_hedge_follows_its_published_rule(draw: Draw) -> None:
    for payoffs, horizon, rate in in_turn(runs_with_options(draw)):
        (rounds, n), lead = payoffs.shape, leads(payoffs)
        of_hedge, of_descent = (default_rate(each, n, horizon) for each in (ENTROPY, QUADRATIC))
        hoped = lead + np.vstack([np.zeros(n), payoffs[:-1]])
        hoped -= hoped.max(axis=1, keepdims=True)
        for chosen in rate, None:
            played = stepped(learners.OptimisticHedge(n, horizon, chosen), payoffs)
            assert_close(played, exponential_weights((chosen or of_hedge / 2) * hoped))
            played = stepped(learners.AgileGradientDescent(n, horizon, chosen), payoffs)
            moved = np.vstack([np.zeros(n), played[:-1] + (chosen or of_descent) * payoffs[:-1]])
            assert_close(played, nearest_strategies(moved), 1e-14 * (1 + abs(moved).max()))

        anytime = learners.AnytimeHedge(n, horizon)
        anytime.state[0][-1] += horizon - 1  # So many rounds have passed, and paid nothing.
        rates = default_rate(ENTROPY, n, 1) / np.sqrt(horizon + np.arange(rounds))
        assert_close(stepped(anytime, payoffs), exponential_weights(rates[:, np.newaxis] * lead))

        played = stepped_and_looped(learners.FollowTheLeader(n, horizon), payoffs)
        assert (played == np.eye(n)[lead.argmax(axis=1)]).all()
        noise = sqrt(horizon) * np.random.default_rng(n % 3).standard_normal((rounds, n))
        played = stepped(learners.FollowThePerturbedLeader(n, horizon, n % 3), payoffs)
        assert (played == np.eye(n)[(lead + noise).argmax(axis=1)]).all()

        played = stepped_and_looped(learners.RegretMatching(n, horizon), payoffs)
        assert_matches_regrets(played, payoffs, plus=False)
        played = stepped(learners.RegretMatchingPlus(n, horizon), payoffs)
        assert_matches_regrets(played, payoffs, plus=True)


@exact("def-2.2", share=0.02, supporting=True)
def on_fractions_regret_matching_is_exact(draw: Draw) -> None:
    payoffs = fractions([[0] * 3, *generator(draw).integers(-9, 10, (5, 3))]) / 7
    for rule in regret_matching, regret_matching_plus:
        state, regrets, y = (payoffs[0].copy(), 1.0), payoffs[0], fractions([1, 0, 0])
        for u in payoffs:
            regrets = regrets + u - u @ y
            positive = np.maximum(regrets, 0)
            regrets = positive if rule is regret_matching_plus else regrets
            y = rule(state, u, y)
            assert all(y == (positive / sum(positive) if any(positive) else Fraction(1, 3)))


@simulated("def-2.2", supporting=True)
def learners_that_forget_are_not_mean_based() -> None:
    turning = np.repeat([[1.0, -1], [-1, 1]], [100, 50], axis=0)
    for forgetful in learners.AgileGradientDescent, learners.RegretMatchingPlus:
        history = History(turning, stepped(forgetful(2, 150), turning))
        assert history.regret <= learners.regret_matching_bound(2, 150)
        first = int((history.strategies[100:, 1] > 0.6).argmax()) + 100
        assert mean_based_violation(history, gamma=0.6) == (first, 1)


@simulated("def-2.3", supporting=True)
def each_published_bound_is_the_one_derived() -> None:
    for n, T in in_turn(product((1, 2, 3, 10, 150), HORIZONS)):
        squares = {
            learners.regret_matching_bound: 4 * n,
            learners.blum_mansour_bound: 2 * n * log(n),
            learners.internal_regret_bound: 4 * log(n),
            learners.exp3_bound: 8 * n * log(n),
            learners.bandit_blum_mansour_bound: 8 * n**2 * log(n),
        }
        assert all(isclose(bound(n, T) ** 2, square * T) for bound, square in squares.items())
        assert learners.follow_the_leader_bound(T - 1) == 2 * (T - 1)
        for epsilon in 0, 0.3, 2.5:
            assert isclose(
                learners.tree_swap_bound(T, n, epsilon), T * (epsilon + (2 - epsilon) / n)
            )
        for regulariser, rate in product(MAXIMISERS if n > 1 else (), (None, 1e-9, 3)):
            spread, sensitivity = spread_and_sensitivity(regulariser, n)
            used = rate or default_rate(regulariser, n, T)
            bound = spread / used + used * T * sensitivity / 2
            assert isclose(ftrl_bound(n, T, regulariser, rate), bound)
            assert regulariser is not ENTROPY or isclose(learners.hedge_bound(n, T, rate), bound)
        assert n == 1 or isclose(ftrl_bound(n, T), sqrt(2 * T * log(n)))
        assert FTRL(n, T).rate == learners.Hedge(n, T).rate


@simulated("lem-5.12", share=0.02, supporting=True)
def each_closed_form_is_as_sharp_a_maximum_as_its_modulus_promises(draw: Draw) -> None:
    """With many actions, the iterations of the quadratic and of Tsallis's take many steps."""
    rng = generator(draw)
    shapes = [-(np.linspace(0, 1, n) ** power) for n, power in ((50, 1), (200, 4), (1000, 0.5))]
    shapes += [rng.integers(-3, 4, n) / 3 for n in (1, 2, 3, 6)] + [-np.geomspace(1, 1e-18, 60)]
    for scores, rate, regulariser in in_turn(product(shapes, (0.05, 3.0), MAXIMISERS)):
        y = regulariser.maximiser(scores, rate, np.empty(n := len(scores)))
        assert_close(y, MAXIMISERS[regulariser](rate * scores), 1e-13)
        for j, step in product({0, min(1, n - 1), n // 2, n - 1}, (1e-4, 1e-2, 1)):
            z = y + step * (np.eye(1, n, j)[0] - y)
            loss = rate * scores @ (y - z) - regulariser.value(y) + regulariser.value(z)
            distance = np.linalg.norm(z - y, regulariser.norm)
            assert loss >= regulariser.modulus / 2 * distance**2 - 1e-12


@simulated("def-2.3", share=0.02, supporting=True)
def the_solver_agrees_with_each_closed_form_however_long_the_lead(draw: Draw) -> None:
    """A multiple of a regulariser, at that multiple of the rate, has the same maximiser."""
    rng, sizes = generator(draw), (1, 2, 3, 3, 4, 5, 14)
    cases = zip(sizes, (1, 1, 1, 100, 1e4, 1e12, 10), (1, 1e6, 1e3, 1, 30, 1, 1), strict=True)
    for regulariser, (n, lead, steepness) in in_turn(product(MAXIMISERS, cases)):
        solved = _steeper(regulariser, steepness)
        scores = -lead * rng.random(n) - 1e6
        scores[rng.integers(n)] = scores.max() - 0.3  # Two actions are close.
        for start in np.full(n, 1 / n), np.eye(n)[scores.argmin()]:
            found = solved.maximiser(scores, 0.5 * steepness, start)
            assert abs(found - MAXIMISERS[regulariser](0.5 * scores)).max() <= 2e-6
            assert found.min() >= 0 and isclose(found.sum(), 1)
        if n > 1:
            spread, sensitivity = spread_and_sensitivity(regulariser, n)
            assert isclose(ftrl_bound(n, 8, solved), 4 * sqrt(spread * sensitivity))
            assert isclose(ftrl_bound(n, 8, solved, steepness), spread + 4 * sensitivity)


@simulated("def-2.3", supporting=True)
def the_solver_passes_kinks_in_single_weights() -> None:
    """R = ‖y‖²/2 + 0.3·‖y − c‖₁ is built to be best at y, whose heaviest weight is at its kink."""
    y, c = np.array([0.4, 0.3, 0.2, 0.1]), np.array([0.4, 0.2, 0.3, 0.1])
    kinked = Regulariser(lambda z: float(z @ z / 2 + 0.3 * abs(z - c).sum()))
    scores = y + 0.3 * np.array([0.5, 1, -1, -0.5])
    for start in c, y + np.array([0, 1, -1, 0]) / 100:
        assert abs(kinked.maximiser(scores, 1, start) - y).max() <= 2e-6
        with patch.object(solver, "_proposal", lambda _gains, _value, z: z):
            assert abs(kinked.maximiser(scores, 1, start) - y).max() <= 2e-6


@simulated("def-2.3", share=0.02, supporting=True)
def the_solver_passes_kinks_that_join_several_weights(draw: Draw) -> None:
    """R = ‖y‖²/2 + K is best at y if the scores are y plus a subgradient of K there."""
    rng, y = generator(draw), np.array([0.3, 0.3, 0.3, 0.1, 0])
    planes, signs = rng.normal(size=(2, 5)), rng.uniform(-1, 1, 2)
    kinks: list[tuple[Callable[[Floats], float], Floats]] = [
        (np.max, np.append(rng.dirichlet(np.ones(3)), [0, 0])),
        (lambda z: abs(planes @ (z - y)).sum(), signs @ planes),
    ]
    for (kink, subgradient), lead in in_turn(zip(kinks, (0.1, 1e12), strict=True)):
        kinked = Regulariser(lambda z, kink=kink: float(z @ z / 2 + kink(z)))  # type: ignore[misc]
        found = kinked.maximiser(y + subgradient - lead * (y == 0), 1, np.eye(5)[-1])
        assert abs(found - y).max() <= 2e-6 and found.min() >= 0 and isclose(found.sum(), 1)


def _steeper(plain: Regulariser, factor: float) -> Regulariser:
    """It has no closed form."""
    return Regulariser(lambda y: factor * plain.value(y), factor * plain.modulus, plain.norm)


@simulated("def-2.3", share=0.02, supporting=True)
def a_regulariser_of_one_s_own_has_its_own_rate_bound_and_closed_form(draw: Draw) -> None:
    """R = ‖y − c‖², which is least at c and greatest at the vertex farthest from c."""
    rng, horizon = generator(draw), 8
    for j in 0, 31, 59:  # A linear term makes one vertex of many the highest.
        tilted = Regulariser(lambda y, j=j: float(y @ y / 2 + y[j]))  # type: ignore[misc]
        assert isclose(tilted.spread(60), 3 / 2 - 1 / 118)
    for n in 2, 3, 4, 9:  # A steep axis may hold the highest vertex, wherever the centre is.
        c = rng.dirichlet(np.full(n, 9))
        for w in 1 + rng.random(n) + 9 * np.eye(n)[[c.argmax(), rng.integers(n)]]:
            uneven = Regulariser(partial(_weighted_square, w, c))
            assert isclose(uneven.spread(n), max(map(uneven.value, np.eye(n))), abs_tol=1e-8)
    for n in 2, 5, 11:
        c, payoffs = rng.dirichlet(np.ones(n)), rng.uniform(-1, 1, (horizon, n))
        solved = Regulariser(lambda y, c=c: float((y - c) @ (y - c)))  # type: ignore[misc]
        closed = replace(solved, closed_form=partial(_nearest_to_a_step_from, c), modulus=2)
        spread = 1 - 2 * c.min() + c @ c
        for own, sensitivity in (solved, n), (closed, n / 2), (replace(closed, norm=1), 1 / 2):
            rate = sqrt(2 * spread / (sensitivity * horizon))
            assert isclose(ftrl_bound(n, horizon, own), 2 * spread / rate)
            played = play(partial(FTRL, regulariser=own), payoffs).strategies
            assert abs(played - nearest_strategies(c + rate / 2 * leads(payoffs))).max() <= 2e-6


def _weighted_square(curvature: Floats, centre: Floats, y: Floats) -> float:
    return float(curvature @ (y - centre) ** 2)


def _nearest_to_a_step_from(centre: Floats, scores: Floats, rate: float, _: Floats) -> Floats:
    return nearest_strategies(centre + rate / 2 * scores)
