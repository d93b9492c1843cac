"""What follows from a game's best-response regions: its values, and the standing assumptions."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from fractions import Fraction
from itertools import cycle
from math import prod
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import Vector
from paretomenus.games import assumptions, regions, replies
from paretomenus.games.building import as_tree
from paretomenus.games.game import Spaces
from paretomenus.games.normal_form import Side
from paretomenus.games.region_bounds import Ceilings
from paretomenus.games.summary import summary
from paretomenus.games.tree_game import MAX_PURE_STRATEGIES
from paretomenus.games.values import ZeroSum, minimax, stackelberg_profile
from paretomenus.support.errors import AssumptionError, TooLargeError
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.brute_force import best_without_regret
from paretomenus_properties.oracles.polyhedra import corners, is_mixed, pure
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import (
    HAIR,
    awkward_games,
    integers,
)
from paretomenus_properties.strategies.proposals import PROPOSERS, proposing
from paretomenus_properties.strategies.related import related_games
from paretomenus_properties.strategies.seated_games import (
    costly_moves,
    games_on_trees,
    knife_edges,
    matrix,
    seated,
)


def aims(rng: Generator, game: Game) -> Iterator[list[Numbers]]:
    """Lists of objectives. Early ones leave ties, and some oppose the learner, or all but do."""
    u, given = np.array(game.learner), np.array(game.optimizer)
    hostile, nudge = 3 - u / 2, np.zeros(game.shape, object)
    nudge[rng.integers(game.m), -1] = HAIR
    coarse = abs(integers(rng, game.shape, 1))
    yield [coarse, 9 - 18 * coarse + integers(rng, game.shape, 1), given]
    if game.spaces[0].equations:
        yield [np.outer(np.identity(game.m, object)[-1], [1] * game.n), costly_moves(game)]
    if game.is_normal_form:
        yield from ([hostile, u], [hostile, given], [hostile + nudge, -u], [u], [0 * u, u])
        yield from ([hostile + given[:1], u], [hostile + given[:, :1], u], [-(u**3), u])
    else:
        yield [hostile, u]


def assert_is_saddle(saddle: ZeroSum, u: Numbers, spaces: Spaces) -> None:
    assert is_mixed(spaces[0], saddle.x) and is_mixed(spaces[1], saddle.y)
    assert max(pure(spaces[1]) @ (saddle.x @ u)) == saddle.value
    assert min(pure(spaces[0]) @ (u @ saddle.y)) == saddle.value


class Regions:
    """The vertices of each region of a game, found one region at a time."""

    def __init__(self, game: Game) -> None:
        self.game, self.space, self.ys = game, game.spaces[0], pure(game.spaces[1])
        self.u = game.learner @ self.ys.T
        self.whole = regions.integer_payoffs(self.u.tolist())
        self.leads = [own - self.whole.T for own in self.whole.T]
        self.corners = [corners(self.space, lead.tolist()) for lead in self.leads]

    def best(self, j: int, goals: list[Numbers]) -> Vector | None:
        """The most that region j offers in each objective in turn."""
        xs = self.corners[j]
        for goal in (paid := [goal @ self.ys[j] for goal in goals]):
            worth = [sum(p * gain for p, gain in zip(x, goal, strict=True) if p) for x in xs]
            xs = [x for x, own in zip(xs, worth, strict=True) if own == max(worth)]
        return tuple(xs[0] @ goal for goal in paid) if xs else None

    def stackelberg(self, goals: list[Numbers]) -> Vector:
        return max(filter(None, (self.best(j, goals) for j in range(len(self.ys)))))

    def is_essential(self, j: int) -> bool:
        """Against each rival, j leads at some vertex. Then it leads them all at the centre."""
        rivals = np.delete(self.leads[j], j, axis=0)
        xs = np.array(self.corners[j])
        return len(xs) > 0 and bool((rivals @ xs.sum(axis=0) > 0).all())


def assert_regions_are_listed(rng: Generator, known: Regions) -> None:
    game, space, ys = known.game, known.space, known.ys.tolist()
    u, goal = (replies.by_reply(game, each) for each in (game.learner, game.optimizer_payoffs()))
    assert replies.replies(game) == ys
    for table in u, replies.with_pure_replies(game).learner:
        assert (regions.integer_payoffs(table) == known.whole).all()
    listed = regions.region_corners(matrix(np.array(u, object)), space=space)
    assert known.corners == [sorted(regions.with_mass_one(space, x) for x in xs) for xs in listed]
    if game.is_normal_form:
        assert list(map(sorted, regions.corner_strategies(game.learner, 10**4))) == known.corners
    whole = regions.integer_payoffs(goal)
    ceilings = Ceilings(space, known.whole, whole)
    for j in rng.permutation(len(ys))[:6].tolist():
        if xs := known.corners[j]:
            assert ceilings.of(j) >= max(xs @ whole[:, j])
            earned = xs[0] @ known.whole
            best = known.ys[earned == max(earned)].tolist()
            assert sorted(replies.best_replies(game, xs[0])) == sorted(best)
            assert replies.against_reply(game, xs[0], j) == matrix(np.outer(xs[0], ys[j]))
    goals = [integers(rng, game.shape, 1) for _ in range(3)]
    paid = [goal @ known.ys[j] for goal in goals]
    x = regions.best_in_region(space, known.whole, j, list(map(tuple, paid)))
    assert (x and tuple(x @ goal for goal in paid)) == known.best(j, goals)


def assert_values_are_right(rng: Generator, known: Regions) -> None:
    game, saddle = known.game, pm.zero_sum(known.game)
    assert_is_saddle(saddle, u := np.array(game.learner), game.spaces)
    for value in saddle.value, saddle.value - HAIR**3, (saddle.value + known.u.max()) / 2:
        room = value * np.array(game.mass) @ known.ys.T - known.u
        assert sorted(replies.strategies_holding_to(game, value)) == corners(known.space, room.T)

    outcome, given = pm.stackelberg(game), np.array(game.optimizer)
    assert Game(u, spaces=game.spaces).as_zero_sum().against(given) == game
    assert (outcome.optimizer, outcome.learner) == known.stackelberg(
        [given, u]
    ) and outcome.complete
    chosen = [([given, u], outcome.profile)]
    chosen += [
        (goals, stackelberg_profile(game, [*map(matrix, goals)])) for goals in aims(rng, game)
    ]
    for goals, profile in chosen:
        x = tuple(np.array(profile)[:, game.spaces[1].parts[0]].sum(axis=1))
        earned, played = x @ known.whole, np.array(profile).any(axis=0).astype(int).tolist()
        assert is_mixed(known.space, x) and played in known.ys[earned == max(earned)].tolist()
        assert profile == matrix(np.outer(x, played))
        assert tuple(x @ (goal @ played) for goal in goals) == known.stackelberg(goals)


def assert_assumptions_are_judged(rng: Generator, known: Regions) -> None:
    game, actions = known.game, range(len(known.ys))
    essential, flat = list(map(known.is_essential, actions)), replies.with_pure_replies(game)
    weak = [j for j in actions if known.corners[j] and not essential[j]]
    assumptions.weakly_dominated_actions(game).append(-1)  # The caller owns the list.
    assert assumptions.weakly_dominated_actions(game) == weak
    with proposing("idle"):  # Under other names it is another game, and is judged afresh.
        renamed = Game(game.learner, None, map(hex, range(game.m)), spaces=game.spaces)
        assert assumptions.weakly_dominated_actions(renamed) == weak
    for j in actions if game.spaces[1].equations else actions[:4]:
        assert replies.is_essential(game, known.ys[j].tolist()) == essential[j]
    # One action of each standing: essential, weakly dominated, and strictly dominated.
    for j in {(essential[j], j in weak): j for j in rng.permutation(actions).tolist()}.values():
        found, u = assumptions.best_incentive(game, j), np.array(flat.learner)
        assert assumptions.strict_incentive(game, j) == (found.x if essential[j] else None)
        assert is_mixed(known.space, found.x) and (found.lead > 0) == essential[j]
        if len(actions) == 1:
            assert found.lead == 1
            continue
        deficits = np.delete(u - u[:, [j]], j, axis=1)
        spaces = known.space, Simplex(len(actions) - 1)
        y = minimax(deficits.tolist(), spaces).y
        assert_is_saddle(ZeroSum(-found.lead, found.x, y), deficits, spaces)

    xs = pure(known.space)
    earned = xs @ known.u
    best = [np.outer(xs[a], known.ys[b]) for a, b in np.argwhere(earned == earned.max())]
    assert sorted(assumptions.best_profiles(game)) == sorted(map(matrix, best))
    assert assumptions.payoff_range(game) == (earned.min(), earned.max())
    reasons = [f"{len(best)} tie"] * (len(best) > 1)
    reasons += [", ".join(flat.columns[j] for j in weak)] * bool(weak)
    assert [each.split(": ", 1)[1] for each in pm.broken_assumptions(game)] == reasons
    if game.is_normal_form:
        assert refuses(AssumptionError, assumptions.best_cell, game) == (len(best) > 1)
        assert len(best) > 1 or best[0][assumptions.best_cell(game)] == 1


def assert_follow_from_the_regions(rng: Generator, games: Iterable[Game]) -> None:
    """One game in four is solved with no advice from floats, or with bad advice."""
    proposers = cycle(rng.permutation([*PROPOSERS, *["sound"] * 5]))
    for game, proposer in in_turn(zip(games, proposers, strict=False)):
        with proposing(proposer), patch("paretomenus.games.region_bounds.BATCH", 2):
            assert_regions_are_listed(rng, known := Regions(game))
            assert_values_are_right(rng, known)
            assert_assumptions_are_judged(rng, known)


@exact("lem-3.8", share=0.02, supporting=True)
def in_normal_form_values_and_assumptions_follow_from_the_regions(draw: Draw) -> None:
    rng = generator(draw)
    shapes = {
        (1, 4): "tied",
        (4, 1): "tied",
        (9, 2): "distinct",
        (2, 13): "averaged",
        (6, 5): "tied but for a hair",
    }
    games = [seated(rng, (Simplex(m), Simplex(n)), kind) for (m, n), kind in shapes.items()]
    assert_follow_from_the_regions(rng, [*awkward_games(rng, 4), *games])


@exact("own-stackelberg", share=0.02, supporting=True)
def on_trees_values_and_assumptions_follow_from_the_regions(draw: Draw) -> None:
    rng = generator(draw)
    assert_follow_from_the_regions(rng, games_on_trees(rng))


@exact("lem-3.8", supporting=True)
def a_region_counts_however_thin_it_is() -> None:
    for game in in_turn(knife_edges()):
        known, u = Regions(game), np.array(game.learner)
        for given in np.array(game.optimizer), -u:
            assert astuple(pm.stackelberg(game, given))[:2] == known.stackelberg([given, u])
        assert_assumptions_are_judged(np.random.default_rng(0), known)


@exact("lem-3.1", share=0.02, supporting=True)
def a_large_game_has_the_values_of_its_linear_programs(draw: Draw) -> None:
    """Useless actions and copies then take it past 60 actions, which changes no value."""
    rng = generator(draw)
    for kind in in_turn(["distinct", "tied but for a hair", "averaged"]):
        core = seated(rng, (Simplex(7), Simplex(8)), kind)
        u, given = np.array(core.learner), np.array(core.optimizer)
        places = np.ix_(rng.permutation(20) % 7, columns := rng.permutation(64))
        game = Game(np.hstack([u, u - HAIR, *[u - k for k in range(1, 7)]])[places])
        tempting = np.hstack([given, *[given + 1] * 7])[places]
        outcome = pm.stackelberg(game.against(-tempting), tempting)
        values = best_without_regret(core.learner, True, matrix(given), core.learner)
        assert [outcome.optimizer, outcome.learner] == values
        assert_is_saddle(pm.zero_sum(game), np.array(game.learner), game.spaces)
        weak = sorted(columns[assumptions.weakly_dominated_actions(game)])
        assert weak == [j for j in range(8) if assumptions.best_incentive(core, j).lead == 0]


@exact("lem-3.1", share=0.02, supporting=True)
def each_of_many_tangents_is_best_around_its_own_point(draw: Draw) -> None:
    """Column k is the tangent of p² at k/n, and is best within 1/2n of it. The last is a copy."""
    rng, n = generator(draw), 150
    points = np.append(np.arange(n + 1), n - 9) * Fraction(1, n)
    u, given = np.array([-(points**2), 2 * points - points**2]), integers(rng, (2, n + 2), 999)
    ends = np.clip([points - Fraction(1, 2 * n), points + Fraction(1, 2 * n)], 0, 1).T
    expected = [sorted((1 - p, p) for p in own) for own in ends]
    assert list(map(sorted, regions.corner_strategies(matrix(u), 10**4))) == expected
    assert refuses(TooLargeError, regions.region_corners, matrix(u), n)
    assert assumptions.weakly_dominated_actions(Game(u)) == [n - 9, n + 1]
    best = max((x @ given[:, j], x @ u[:, j]) for j, xs in enumerate(expected) for x in xs)
    assert astuple(pm.stackelberg(Game(u, given)))[:2] == best
    for table in u - [[0], [1]], -u.T:
        assert_is_saddle(pm.zero_sum(each := Game(table)), table, each.spaces)


@exact("lem-3.1", share=0.02, supporting=True)
def a_game_has_the_same_facts_in_each_form_and_seat(draw: Draw) -> None:
    rng = generator(draw)
    game = seated(rng, (Simplex(2), Simplex(3)), "copied")
    best, means = pm.stackelberg(game), [np.array(u).mean() for u in (game.optimizer, game.learner)]
    value, broken = pm.zero_sum(game).value, pm.broken_assumptions(game)
    orders: dict[Side, int] = {"column": 1, "row": -1}
    for side, order in orders.items():
        table = pm.NormalFormGame.from_game(game, side)
        tree = replace(as_tree(table), learner=side)
        for form in (tree, table if side == "column" else tree.as_game()):
            assert (pm.zero_sum(form).value, pm.broken_assumptions(form)) == (value, broken)
            assert astuple(pm.stackelberg(form))[:2] == astuple(best)[:2]
        for facts in summary(game, side), summary(table, side), summary(tree.as_game()):
            assert np.array(facts["uniform_payoffs"]).tolist() == means[::order]
        for facts in summary(game, side), summary(table, side):
            assert facts["stackelberg"] == {"optimizer": best.optimizer, "learner": best.learner}
            assert (facts["zero_sum_value"], facts["broken_assumptions"]) == (value, broken)
            assert facts["actions"] == game.shape[::order] and facts["players"] == 2

    games = [*related_games(rng, (3, 3)), Game(game.learner)]
    for game, (side, order) in in_turn(zip(games, cycle(orders.items()))):
        known, u, given = Regions(game), np.array(game.learner), np.array(game.optimizer)
        roles, is_bare = ["optimizer", "learner"], game.optimizer is None
        committed = (
            None if is_bare else dict(zip(roles, known.stackelberg([given, u]), strict=True))
        )
        assert summary(game, side) == {
            "players": 2,
            "player_names": roles[::order],
            "uniform_payoffs": [None if is_bare else given.mean(), u.mean()][::order],
            "actions": u.shape[::order],
            "zero_sum_value": -known.stackelberg([-u])[0],
            "stackelberg": committed,
            "broken_assumptions": pm.broken_assumptions(game),
        }


@exact("own-stackelberg", share=0.02, supporting=True)
def types_that_are_alike_multiply_every_value(draw: Draw) -> None:
    """Forty types have too many pure strategies to list, and a list is never cut short."""
    core = seated(generator(draw), (Simplex(2), Simplex(2)), "distinct")
    value, extremes = pm.zero_sum(core).value, np.array(assumptions.payoff_range(core))
    for copies in in_turn([(1, 7), (40, 1), (1, 40), (3, 4)]):
        x, y = (StrategyPolytope((0,) * count, (2,) * count) for count in copies)
        u, given = np.tile(np.array([core.learner, core.optimizer]), copies)
        game = Game(u, given, spaces=(x, y))
        times, blank = prod(copies), Game(np.zeros(game.shape, int), spaces=(x, y))
        assert pm.zero_sum(game).value == times * value
        assert assumptions.payoff_range(game) == tuple(times * extremes)
        assert replies.is_essential(game, [1, 0] * copies[1]) == replies.is_essential(core, [1, 0])
        if y.count > MAX_PURE_STRATEGIES:
            assert refuses(TooLargeError, pm.stackelberg, game)
            holding = replies.strategies_holding_to(game, times * value)
            assert sorted(holding) == sorted(replies.strategies_holding_to(core, value))
        else:
            assert len(list(replies.best_replies(blank, [Fraction(1, 2)] * game.m))) == y.count
            assert pm.stackelberg(game).optimizer == times * pm.stackelberg(core).optimizer
        with patch.object(assumptions, "MAX_PURE_STRATEGIES", 128):
            if x.count * y.count > 128:
                assert refuses(TooLargeError, assumptions.best_profiles, blank)
            else:
                assert len(assumptions.best_profiles(blank)) == x.count * y.count
