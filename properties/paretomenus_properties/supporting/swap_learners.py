"""The learners with no swap regret, the stationary distributions that they play, and bandits."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import count, product
from math import log, sqrt
from random import Random
from typing import Any
from unittest.mock import Mock, patch

import numpy as np
from numpy.random import Generator

from paretomenus import TreeProblem, learners, play
from paretomenus.deviations.linear_regret import best_deviation
from paretomenus.learners import (
    BlumMansour,
    Hedge,
    InternalRegret,
    Learner,
    LearnerFactory,
    Swaps,
    TreeSwap,
    bandits,
    rule,
    stationary_distribution,
    swaps,
)
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.regret_steps import hedge_weights
from paretomenus_properties.oracles.update_rules import (
    assert_close,
    awkward_runs,
    exponential_weights,
    forms_of,
    stepped,
    stepped_and_looped,
)


def moves_of_each_kind(rng: Generator, n: int) -> Iterator[Numbers]:
    """Whole numbers, to which the chances of going from one state to another are in proportion."""
    dense, identity = rng.integers(1, 10, (n, n)).astype(object), np.eye(n, dtype=int)
    classes, order = rng.integers(3, size=n), rng.permutation(n)
    yield from (dense, identity, identity[order], identity[rng.integers(n, size=n)])
    yield from (np.triu(dense), np.tril(dense), dense * (rng.random((n, n)) < 2 / n) + identity)
    yield dense * (classes[:, np.newaxis] == classes)  # It has several closed classes.
    yield dense * (1 + 10**25 * (classes[:, np.newaxis] == classes).astype(object))
    yield dense * (identity[0][:, np.newaxis] != identity[0]) + (n == 1)  # It has period 2.
    yield dense + np.diag([10 ** (120 * int(k)) for k in classes])  # It seldom moves.
    yield (np.eye(n, k=1, dtype=int) * 10**4 + np.eye(n, k=-1, dtype=int)) * dense + identity
    if n in (4, 7, 19):
        ahead, star = np.roll(identity, 1, axis=1), identity[0] | identity[0][:, np.newaxis]
        ring = 2 * ahead + ahead.T  # It moves only between neighbours, but is not reversible.
        yield from (ring, ring * dense + identity, ahead * dense + identity, star * dense)
        yield from (dense + dense.T, dense[[0] * n])  # One is reversible, and one has no memory.
        yield 5 * ahead + 2 * identity[order] + identity  # Its columns have equal sums too.
        yield np.where(np.triu(dense, 2), 0, dense)  # It climbs by single steps, and falls by any.


@exact("phi-ggm", share=0.02, supporting=True)
def every_chain_has_a_stationary_distribution_that_balances_even_its_rarest_moves(
    draw: Draw,
) -> None:
    rng = generator(draw)
    for moves in in_turn(
        m for n in (1, 2, 3, 4, 7, 19, 20, 130) for m in moves_of_each_kind(rng, n)
    ):
        n, totals = len(moves), moves.sum(axis=1, keepdims=True)
        chain = np.array(moves / totals, float, order="F")
        if n <= 7 or (n == 20 and np.count_nonzero(moves) <= 3 * n):
            exactly = oracle.fractions(moves) / totals
            p = stationary_distribution(
                [exactly[0], *([q or 0 for q in row] for row in exactly[1:])]
            )
            assert sum(p) == 1 and min(p) >= 0 and all(p @ exactly == p)
            assert all(p == stationary_distribution(exactly)) and all(exactly.sum(axis=1) == 1)
        is_whole = n <= 7 and (totals == 1).all()
        forms: list[Any] = [*forms_of(chain)[:5], chain > 0] if is_whole else [chain, chain.copy()]
        for given in forms:
            kept, x = given.copy(), stationary_distribution(given)
            flows = x[:, np.newaxis] * kept * (1 - np.eye(n))
            assert_close(flows.sum(axis=0), flows.sum(axis=1), 1e-290)
            for y in x, Swaps(n).fixed_point(given.T):
                assert abs(y @ kept - y).sum() + abs(y.sum() - 1) <= 2e-14 and y.min() >= 0
            assert (given == kept).all()


@simulated("phi-blum-mansour", share=0.02, supporting=True)
def iteration_stops_only_at_a_fixed_point(draw: Draw) -> None:
    """A chain that leaks from one state, or towards one distribution, mixes at any speed."""
    rng = generator(draw)
    for n, leak in in_turn(product((24, 200), (1, 0.9, 0.7, 0.4, 1e-3, 1e-9, 1e-11))):
        from_one, target = np.eye(n), rng.dirichlet(np.ones(n))
        from_one[-1, -2:] = leak, 1 - leak
        for chain in from_one, from_one[::-1, ::-1], (1 - leak) * np.eye(n) + leak * target:
            x = Swaps(n).fixed_point(chain.T)
            assert abs(x @ chain - x).sum() <= 1.2e-14 and abs(x.sum() - 1) <= 1e-13


def assert_are_fixed(played: Floats, chains: Floats, tolerance: float) -> None:
    assert played.min() >= 0 and abs(played.sum(axis=1) - 1).max() <= 1e-12
    assert abs(np.einsum("ta,tab->tb", played, chains) - played).max() <= tolerance


def assert_is_blum_mansour(played: Floats, payoffs: Floats, rate: float) -> None:
    chains = hedge_weights(played[:, :, np.newaxis] * payoffs[:, np.newaxis], rate)
    assert_are_fixed(played, chains, 1e-11 + 1e-14 * rate * abs(payoffs).sum(axis=0).max())


def assert_is_hedge_over_replacements(played: Floats, payoffs: Floats, rate: float) -> None:
    gains = played[:, :, np.newaxis] * (payoffs[:, np.newaxis] - payoffs[:, :, np.newaxis])
    moved = hedge_weights(gains.reshape(len(gains), -1), rate).reshape(gains.shape)
    staying = np.eye(played.shape[1]) * (1 - moved.sum(axis=2, keepdims=True))
    assert_are_fixed(played, moved + staying, 1e-12 + 1e-14 * rate * abs(gains).sum(axis=0).max())


@simulated("phi-blum-mansour", share=0.02, supporting=True)
def stepped_or_looped_each_play_is_fixed_by_the_published_matrix(draw: Draw) -> None:
    rng = generator(draw)
    for payoffs in in_turn(
        [*awkward_runs(rng, 40, (2, 3, 5)), *awkward_runs(rng, 12, (1, 9, 24, 70, 150))]
    ):
        n, horizon = payoffs.shape[1], int(rng.choice([1, 5, 40, 10**6]))
        rate = sqrt(2 * log(n) / horizon)
        played = stepped_and_looped(BlumMansour(n, horizon), payoffs)
        assert_is_blum_mansour(played, payoffs, sqrt(n) * rate)
        played = stepped_and_looped(InternalRegret(n, horizon), payoffs)
        assert_is_hedge_over_replacements(played, payoffs, sqrt(2) * rate)

    # Each action leads for so long that the weights of the others become very small.
    n, horizon = 4, 70_000
    payoffs, rate = (2 * np.eye(n) - 1).repeat(horizon // n, axis=0), sqrt(2 * log(n) / horizon)
    assert_is_blum_mansour(play(BlumMansour, payoffs).strategies, payoffs, sqrt(n) * rate)
    played = play(InternalRegret, payoffs).strategies
    assert_is_hedge_over_replacements(played, payoffs, sqrt(2) * rate)


class Contrary(Hedge):
    """It has Hedge's rule, but methods of its own."""

    def observe(self, payoffs: object) -> None:
        super().observe(-np.asarray(payoffs))


class Hasty(Hedge):
    """Its first answer is a list of integers, and it writes over what it is shown."""

    has_seen = False

    def strategy(self) -> Any:
        return super().strategy() if self.has_seen else [0] * (len(self.current) - 1) + [1]

    def observe(self, payoffs: Any) -> None:
        super().observe(payoffs)
        self.has_seen, payoffs[:] = True, 7


def inner_learners() -> list[LearnerFactory]:
    """The last three build a different learner at each call."""
    calls = count(1)

    def with_a_head_start(n: int, horizon: int) -> Learner:
        (learner := Hedge(n, horizon)).observe(np.sin(next(calls) * np.arange(n)))
        return learner

    def with_a_method_replaced(n: int, horizon: int) -> Learner:
        learner = Hedge(n, horizon)
        vars(learner)["observe"] = lambda u: Hedge.observe(learner, -u)
        return learner

    own = replace(learners.ENTROPY, closed_form=lambda scores, *_: exponential_weights(scores))
    return [
        *(Hasty, with_a_method_replaced, InternalRegret, partial(learners.FTRL, regulariser=own)),
        partial(learners.FollowThePerturbedLeader, seed=1),
        *(Hedge, learners.AnytimeHedge, learners.OptimisticHedge, learners.AgileGradientDescent),
        *(learners.RegretMatchingPlus, learners.FollowTheLeader, Contrary),
        *(partial(learners.LazyGradientDescent, rate=0.3), partial(TreeSwap, depth=2)),
        with_a_head_start,
        lambda n, horizon: Hedge(n, horizon, rate=next(calls) % 7 + 1),
        lambda n, horizon: (Hedge, learners.OptimisticHedge, Contrary)[next(calls) % n](n, 1, 0.5),
    ]


@simulated("phi-swap-via-cfr", share=0.02, supporting=True)
def any_learners_may_stand_on_the_columns(draw: Draw) -> None:
    """The rules are interpreted here, as compiling one for each inner learner would take long."""
    rng, horizon = generator(draw), 9
    for n in 2, 3:
        for inner, twin in in_turn(zip(inner_learners(), inner_learners(), strict=True)):
            payoffs, maps = rng.uniform(-1, 1, (horizon, n)), Swaps(n, inner)
            any_plays = np.eye(n)[rng.integers(n, size=horizon)]
            any_plays[:2] += 1e-30
            payoffs[3] = 0  # Some learners count such a round, or predict the next from it.
            with patch.object(rule, "compiled", _same), patch.object(swaps, "compiled", _same):
                played = stepped_and_looped(BlumMansour(n, horizon, inner), payoffs)
                minimiser, first = maps.start(horizon)
                proposals = [first.T]
                for u, x in zip(payoffs[:-1], any_plays, strict=False):
                    proposals.append(maps.learn(minimiser, u, x).T)
                ggm = learners.GordonGreenwaldMarks(maps, horizon)
                by_ggm = stepped(ggm, payoffs)
            assert_are_fixed(played, columns_of(twin, played, payoffs), 1e-11)
            assert abs(columns_of(twin, any_plays, payoffs) - proposals).max() <= 1e-11
            assert_are_fixed(by_ggm, columns_of(twin, by_ggm, payoffs), 1e-11)
        assert abs(maps.regret(payoffs.T @ played) - oracle.swap_regret(played, payoffs)) <= 1e-12

        # One set of swaps may serve several learners, whose columns follow different rules.
        maps = Swaps(n, lambda n, horizon: (Hedge, Contrary)[horizon % 2](n, horizon))
        for each, learner in [(k, learners.GordonGreenwaldMarks(maps, k)) for k in (8, 9)]:
            rate = sqrt(2 * log(n) / each)
            assert_is_blum_mansour(stepped(learner, payoffs), (-1) ** each * payoffs, rate)

        # A stack of moments gives the regret after each round.
        moments = np.einsum("ti,tj->tij", payoffs, played).cumsum(axis=0)
        for name in "external", "swap":
            gains = (oracle.gains_from_rewards(moment.T) for moment in moments)
            regrets = [
                oracle.best_listed_gain(TreeProblem.simplex(n), name, each) for each in gains
            ]
            assert (
                abs(best_deviation(Simplex(n), name, moments).gain - np.array(regrets)).max()
                < 1e-12
            )


def columns_of(inner: LearnerFactory, plays: Floats, payoffs: Floats) -> Floats:
    """What each column's own learner proposes in each round, as the rows of a Markov chain."""
    horizon, n = payoffs.shape
    return np.stack([stepped(inner(n, horizon), x[:, np.newaxis] * payoffs) for x in plays.T], 1)


def _same(function: Callable[..., object]) -> Callable[..., object]:
    return function


@exact("phi-treeswap-horizon", supporting=True)
def the_depth_is_near_ln_t_over_ln_ln_t_and_k_is_the_least_with_k_to_the_d_at_least_t() -> None:
    idle = Mock(strategy=lambda: [1.0])
    for horizon in 1, 2, *range(600, 800), *(10**k for k in range(1, 40)):
        learner = TreeSwap(1, horizon, lambda *_: idle)
        assert (
            len(learner.points())
            == learner.depth
            == round(log(horizon + 16) / log(log(horizon + 16)))
        )
    for branching, depth, beyond in product((1, 2, 5, 31, 400, 10**9), (1, 3, 5, 40), (0, 1)):
        learner = TreeSwap(1, branching**depth + beyond, lambda *_: idle, depth)
        assert (learner.branching, learner.depth) == (branching + beyond, depth)


@simulated("phi-treeswap-horizon", share=0.02, supporting=True)
def at_any_horizon_each_level_is_hedge_on_the_averages_of_its_blocks(draw: Draw) -> None:
    """Play goes on past the horizon, and so past the first life of the slowest level."""
    shapes = (1, 2), (20, None), (7, 1), (17, 2), (30, 3), (200, 8), (100, None), (33, 5), (150, 2)
    for (horizon, depth), table in in_turn(
        zip(shapes, awkward_runs(generator(draw), 600, (1, 2, 3, 12)), strict=False)
    ):
        learner = TreeSwap(n := table.shape[1], horizon, depth=depth)
        branching, levels = learner.branching, []
        payoffs = table[: 2 * branching**learner.depth]
        for block in branching ** np.arange(learner.depth):
            averages = payoffs.reshape(-1, branching, block, n).mean(axis=2).swapaxes(0, 1)
            points = hedge_weights(averages, sqrt(2 * log(n) / branching)).swapaxes(0, 1)
            levels.append(points.reshape(-1, n).repeat(block, axis=0))
        learner.points()[:] = -1
        assert_close(stepped(learner, payoffs), np.mean(levels, axis=0))


@simulated("phi-treeswap-horizon", share=0.02, supporting=True)
def any_learners_may_stand_on_the_levels(draw: Draw) -> None:
    """The slow level sees the averages of three blocks, and the fast one starts afresh in each."""
    tables = generator(draw).uniform(-1, 1, (2, 3, 3, 2))
    tables[1, 1] = tables[1, 0, 1] = 0  # A whole block pays nothing, and so does one other round.
    for inner, blocks in in_turn(product(inner_learners()[:-3], tables)):
        learner, points = TreeSwap(2, 9, inner, depth=2), []
        for u in blocks.reshape(9, 2):
            points.append(learner.points())
            learner.observe(u)
        slow = stepped(inner(2, 3), blocks.mean(axis=1)).repeat(3, axis=0)
        fast = np.vstack([stepped(inner(2, 3), block) for block in blocks])
        assert_close(np.array(points), np.stack([slow, fast], axis=1), 1e-14)


@simulated("phi-blum-mansour", share=0.02, supporting=True)
def bandits_draw_from_their_learner_and_show_it_unbiased_estimates(draw: Draw) -> None:
    rng = generator(draw)
    for kind, (n, horizon, seed) in in_turn(
        product(
            (learners.Exp3, learners.BanditBlumMansour),
            ((1, 3, 0), (2, 4, 7), (5, 300, 0), (24, 30, 1), (3, 10**12, 2)),
        )
    ):
        bandit = kind(n, horizon, seed) if seed else kind(n, horizon)
        payoffs, draws = rng.integers(-2, 3, (min(horizon, 300) + 60, n)) / 2, Random(seed)
        played, estimates = np.zeros((2, *payoffs.shape))
        for t, u in enumerate(payoffs):
            played[t] = p = np.asarray(bandit.inner.strategy())
            action = bandit.act()
            assert action == (p.cumsum() < 1 - draws.random()).sum()
            estimates[t, action] = (u[action] - 1) / p[action]
            bandit.observe(action, (np.float32, float, Fraction)[t % 3](u[action]))  # type: ignore[arg-type]
        if kind is learners.Exp3:
            assert_close(played, hedge_weights(estimates, sqrt(log(n) / (2 * n * horizon))))
        else:
            assert_is_blum_mansour(played, estimates, sqrt(log(n) / (2 * horizon)))

    # Any learner is shown every round, though the payoff or its estimate is 0.
    for factory in in_turn(inner_learners()[5:-3]):
        bandit, shown, strategies = bandits.ImportanceWeighted(factory(3, 9), 0), [], []
        for payoff in -1, 1, 0, 0.5, 1, 1, 0, -1:
            strategies.append(p := np.array(bandit.inner.strategy()))
            bandit.observe(action := bandit.act(), payoff)
            shown.append((payoff - 1) / p[action] * np.eye(3)[action])
        assert_close(np.array(strategies), stepped(factory(3, 9), np.array(shown)))

    # The two extreme draws reach the rarest actions, but never one that has no weight.
    inner = Mock(strategy=lambda: [0, 2.0**-52, 0.5, 0.5 - 2.0**-52, 0])
    for drawn, action, weight in (1 - 2.0**-53, 1, 2.0**-52), (0, 3, 0.5 - 2.0**-52):
        with patch.object(Random, "random", return_value=drawn):
            rare = bandits.ImportanceWeighted(inner, 0)
            rare.observe(rare.act(), Fraction(-1))  # type: ignore[arg-type]
        assert_close(inner.observe.call_args.args[0], -2 / weight * np.eye(5)[action])
