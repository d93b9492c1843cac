"""A game pays the same in each form: as written, as a tree, in sequence form, and as matrices."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.random import Generator

from paretomenus import Game, NormalFormGame, bayesian_game, sequence_form
from paretomenus.exact.linear import negated
from paretomenus.games.bayesian import Labels
from paretomenus.games.building import Chance, Decision, Tree, as_tree, build_tree
from paretomenus.games.extensive_form import (
    CHANCE,
    AnyGame,
    ExtensiveFormGame,
    Node,
    as_game,
    with_players,
)
from paretomenus.games.names import numbered
from paretomenus.games.normal_form import Side
from paretomenus.games.summary import summary
from paretomenus.games.tree_game import TreeGame
from paretomenus.support.errors import AssumptionError, InputError
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.plays import Move, Play, plays
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR, distribution, integers

SEATS: dict[Side, tuple[int, int]] = {"column": (0, 1), "row": (1, 0)}
"""For each side that the learner may take: the optimizer's seat, and its own."""


def grown(
    rng: Generator, players: int, movers: list[int], recall: float
) -> tuple[Tree, list[Play]]:
    """A tree, with its plays. Any node may pay, and chance may have branches that it never takes.

    The movers take turns, but may be skipped. Each sees some of the moves, and their own with the
    chance `recall`. Players call their information sets by the same names.
    """
    widths, found = rng.choice([1, 2, 2, 3], len(movers)), []
    sees = rng.random((players, len(movers))) < 0.4
    for level, mover in enumerate(movers):
        if mover != CHANCE:
            sees[mover, level] = rng.random() < recall
    offset = rng.choice([0, 0, 9, -9], players).astype(object) + HAIR

    def subtree(path: dict[int, int], level: int, play: Play) -> Tree:
        paid = integers(rng, (players,), 2) * int(rng.integers(2))
        if level == len(movers) or (level > 1 and rng.random() < 0.5 / len(movers)):
            found.append(play._replace(payoffs=tuple(paid + offset + play.payoffs)))
            return list(paid + offset)
        if level and rng.random() < 0.2:
            return subtree(path, level + 1, play)
        mover, odds, children = movers[level], distribution(rng, widths[level]), {}
        seen = {k: a for k, a in path.items() if sees[mover, k]}
        knows = "" if mover == CHANCE else f"{movers[:level].count(mover)} {list(seen.items())}"
        for k, p in enumerate(odds):
            moves = *play.moves, Move(mover, knows, f"a{k}")
            after = Play(play.chance * (p if mover == CHANCE else 1), moves, paid + play.payoffs)
            children[f"a{k}"] = subtree(path | {level: k}, level + 1, after)
        if mover == CHANCE:
            return Chance(children, list(odds), list(paid))
        return Decision(mover, knows, children, list(paid) if paid.any() else ())

    return subtree({}, 0, Play(Fraction(1), (), (Fraction(0),) * players)), found


def expected(listed: list[Play], odds: dict[Move, Fraction]) -> Numbers:
    """What each player gets if the moves are made with these probabilities."""
    reach = [play.chance * prod(odds.get(move, 1) for move in play.moves) for play in listed]
    return np.asarray(np.array(reach) @ np.array([play.payoffs for play in listed]))


def assert_has_these_plays(rng: Generator, game: AnyGame, tree: ExtensiveFormGame) -> None:
    """In sequence form and as matrices, the game pays what the plays of the tree do."""
    form, listed, players = sequence_form(game), plays(tree), range(len(tree.players))
    sequences = [
        [None, *(Move(i, knows, action) for knows, actions in form.names[i] for action in actions)]
        for i in players
    ]
    own = [[[0, *map(sequences[i].index, play.of(i))] for i in players] for play in listed]
    assert form.leaves.tolist() == [[path[-1] for path in paths] for paths in own]
    for i, problem in enumerate(form.problems):
        assert all(list(problem.previous[paths[i][1:]]) == paths[i][:-1] for paths in own)
    assert sorted(form.welfares) == sorted({sum(play.payoffs) for play in listed if play.chance})

    local = [
        np.concatenate([[Fraction(1)], *(distribution(rng, width) + HAIR for width in each.widths)])
        for each in form.problems
    ]
    xs = [
        each.flow(each.local(weights)) for each, weights in zip(form.problems, local, strict=True)
    ]
    reach = [[xs[i][paths[i][-1]] for i in players] for paths in own]
    whole = [each.best_response(x)[1] for each, x in zip(form.problems, xs, strict=True)]
    floats, values, rewards = [x.astype(float) for x in xs], [], []
    for i in players:
        paid, utilities = [play.payoffs[i] for play in listed], np.zeros((2, len(xs[i])), object)
        origin = 0 if min(paid) <= 0 <= max(paid) else min(paid, key=abs)
        scale = max(abs(u - origin) for u in paid) or 1
        for play, paths, odds, u in zip(listed, own, reach, paid, strict=True):
            others = play.chance * prod(odds[:i] + odds[i + 1 :])
            utilities[:, paths[i][-1]] += others * u, others * (u - origin) / scale
        exactly = form.utilities(i, xs)
        rounded = form.utilities(i, [*xs[:-1], floats[-1]]), form.reward_vector(i, floats)
        narrow = form.utilities(i, [x.astype(np.int8) for x in whole])
        assert np.allclose(narrow, form.utilities(i, whole).astype(float), rtol=1e-12, atol=1e-12)
        form.reward_vector(i, [0 * x for x in floats])  # A later answer alters no earlier one.
        assert exactly.tolist() == utilities[0].tolist()
        assert np.allclose(rounded, utilities.astype(float), rtol=1e-12, atol=1e-12)
        values.append(xs[i] @ utilities[0])
        rewards.append(floats[i] @ rounded[1])
    assert np.allclose(form.in_game_units(rewards), np.array(values, float), rtol=1e-12, atol=1e-12)
    assert refuses(InputError, form.utilities, 0, [np.append(x, x) for x in xs])
    assert form.players == tree.players and form.is_normal_form == (game is not tree)
    assert refuses(InputError, as_game, game) == (len(players) != 2)

    if len(players) == 2:
        for side, seats in SEATS.items():
            matrices = replace(tree, learner="row" if side == "column" else "column").as_game(side)
            assert isinstance(matrices, TreeGame) and matrices.is_tree
            spaces = zip(seats, matrices.spaces, strict=True)
            x, y = (xs[seat][space.terminals] for seat, space in spaces)
            assert [x @ u @ y for u in (matrices.optimizer, matrices.learner)] == [
                values[seat] for seat in seats
            ]
            for leaf, play, odds in zip(matrices.leaves, listed, reach, strict=True):
                assert leaf[1:] == (play.chance, *(play.payoffs[seat] for seat in seats))
                assert sum(x[i] * y[j] for i, j in leaf.cells) == prod(odds)
            assert_takes_other_payoffs(matrices, replace(tree, learner=side))


def assert_takes_other_payoffs(game: Game, tree: ExtensiveFormGame) -> None:
    """They come as a matrix or as a tree. A game is made zero-sum only if it is so already."""
    first = [paid[:1] for _, paid in tree.nodes]
    nodes = (Node(k, (*u, *(-v for v in u))) for (k, _), u in zip(tree.nodes, first, strict=True))
    opposed = replace(tree, nodes=tuple(nodes), learner="column")
    rival = opposed.as_game(tree.learner)
    assert as_game(tree) == game == as_game(with_players(game)) and with_players(game) == tree
    assert rival.as_zero_sum() == rival
    assert game.optimizer_payoffs(opposed) == rival.optimizer
    assert isinstance(game, TreeGame)
    seat, mine = SEATS[tree.learner]
    assert [(p.payoffs[seat], p.payoffs[mine]) for p in game.against(opposed).as_tree().leaves] == [
        (p.payoffs[seat], q.payoffs[mine]) for p, q in zip(opposed.leaves, tree.leaves, strict=True)
    ]
    other = game.against(rival.learner)
    assert (other.learner, other.optimizer, other.spaces) == (
        game.learner,
        rival.learner,
        game.spaces,
    )
    assert refuses(InputError, with_players, other) == (other.optimizer != game.optimizer)
    for each in game, other, rival.against(rival.learner), game.against(negated(game.learner)):
        assert refuses(InputError, each.as_zero_sum) == (each.optimizer != negated(each.learner))


def written_trees(rng: Generator) -> Iterator[Tree]:
    """A long game that chance may end at any stage, and then each way in which to forget."""
    leaves = iter(integers(rng, (99, 2), 9).tolist())
    tree: Tree = next(leaves)
    for stage in range(14):
        move = Decision(stage % 2, str(stage), {"on": tree, "take": next(leaves)}, [stage, -stage])
        tree = Chance({"stop": next(leaves), "on": move}, ["1/7", "6/7"])
    yield tree
    for player in 0, 1:
        last = Decision(player, "last", {"l": next(leaves), "r": next(leaves)})
        a, b = (Decision(player, seen, {"on": last, "off": next(leaves)}) for seen in "ab")
        yield Decision(player, "first", {"l": last, "r": last})
        yield Decision(player, "last", {"l": last, "r": next(leaves)})
        yield from (Chance({"1": a, "2": a, "3": other, "4": a}) for other in (a, b, last))


def forgetful_players(listed: list[Play], players: int) -> tuple[int, ...]:
    """Those who come to one information set with two different pasts of their own."""
    pasts = {
        (i, move.knows, tuple(play.of(i)[:k]))
        for play, i in product(listed, range(players))
        for k, move in enumerate(play.of(i))
    }
    return tuple(sorted({a[0] for a, b in product(pasts, pasts) if a[:2] == b[:2] and a != b}))


@exact("phi-cce-from-regret", share=0.02, supporting=True)
def a_tree_pays_in_every_form_what_its_plays_do(draw: Draw) -> None:
    rng = generator(draw)
    orders = [[0, CHANCE, 0, 0], [CHANCE, 1, 1], [CHANCE, 0, 1, CHANCE], [1, 0, 1, 0], [0, 1, 2, 0]]
    orders += [[CHANCE, CHANCE, 1, 0], [3, CHANCE, 2, 1, 0], [0, CHANCE, 1, 0, 1]]
    trees = [(build_tree(root), True) for root in written_trees(rng)]
    for recall, movers in product((1, 0.4), orders):
        root, listed = grown(rng, max(movers) + 1, movers, recall)
        trees.append((tree := build_tree(root, max(movers) + 1), recall == 1))
        assert plays(tree) == listed
    for tree, is_followed_up in in_turn(trees):
        listed = plays(tree)
        assert [(each.chance, each.payoffs) for each in tree.leaves] == [p[::2] for p in listed]
        evenly = {
            Move(player, knows, action): Fraction(1, len(actions))
            for player, knows, actions, _ in tree.infosets
            for action in actions
            if player != CHANCE
        }
        assert tree.uniform_payoffs() == tuple(expected(listed, evenly))
        assert tree.forgetful_players == forgetful_players(listed, len(tree.players))
        sets, seats = {move[:2] for play in listed for move in play.moves}, range(len(tree.players))
        assert summary(replace(tree, rescaled_chance=len(sets) % 3)) == {
            "players": len(seats),
            "player_names": tree.players,
            "uniform_payoffs": tree.uniform_payoffs(),
            "nodes": len({play.moves[:k] for play in listed for k in range(len(play.moves) + 1)}),
            "leaves": len(listed),
            "information_sets": [sum(i == player for i, _ in sets) for player in seats],
            "perfect_recall": not tree.forgetful_players,
            "forgetful_players": [tree.players[i] for i in tree.forgetful_players],
            "rescaled_chance": len(sets) % 3,
        }
        assert refuses(AssumptionError, sequence_form, tree) == bool(tree.forgetful_players)
        if is_followed_up and not tree.forgetful_players:
            assert_has_these_plays(rng, tree, tree)


@exact("phi-cce-from-regret", share=0.02, supporting=True)
def a_table_pays_in_every_form_what_its_arrays_say(draw: Draw) -> None:
    rng = generator(draw)
    for shape in in_turn([(3,), (2, 3), (3, 3), (7, 1), (2, 3, 4), (2, 1, 3, 2)]):
        arrays = integers(rng, (len(shape), *shape), 9) * (HAIR if shape == (2, 3) else 1)
        arrays[0] += (shape == (3, 3)) / HAIR
        game = NormalFormGame.from_arrays(*arrays)
        listed = [tuple(arrays[:, *profile]) for profile in np.ndindex(shape)]
        assert list(map(game.payoffs_at, game.profiles())) == listed
        assert all(
            refuses(InputError, game.payoffs_at, [0] * (len(shape) - 1) + [k])
            for k in (-1, shape[-1])
        )
        assert game.uniform_payoffs() == tuple(np.sum(listed, axis=0) / len(listed))
        facts = summary(game)
        assert [*facts.values()][:4] == [len(shape), game.players, game.uniform_payoffs(), shape]
        assert ("stackelberg" in facts) == (len(shape) == 2)
        assert [play.payoffs for play in plays(as_tree(game))] == listed
        assert_has_these_plays(rng, game, as_tree(game))
        for side, seats in SEATS.items() if len(shape) == 2 else ():
            roles = game.as_game(side)
            given, u = (arrays[seat].transpose(seats) for seat in seats)
            assert roles == Game(u, given)
            assert sequence_form(with_players(roles, side)).payoffs == game.payoffs
            assert Game(u).as_zero_sum() == roles.against(-u) == Game(u, -u)
            assert refuses(InputError, roles.as_zero_sum) == (u + given).any()
            assert roles.optimizer_payoffs(-given) == Game(-given).learner
            assert roles.optimizer_payoffs(0 * u) == Game(u, 0 * u).optimizer == Game(0 * u).learner
            assert refuses(InputError, Game(u, 0 * u).as_zero_sum) == u.any()


@exact("phi-cce-from-regret", share=0.02, supporting=True)
def a_form_has_room_for_many_leaves(draw: Draw) -> None:
    """It has over 2¹⁶. Integers stand in for the Fractions, which would be slow."""
    rng, count = generator(draw), 66_000
    paid, xs = rng.integers(1, 10, count).tolist(), [np.ones(2), rng.random(1 + count)]
    game = NormalFormGame(("", ""), (numbered(1), numbered(count)), (paid, paid))
    form = replace(sequence_form(game), chance=tuple(np.ones(count, int).tolist()))
    assert np.isclose(form.utilities(0, xs)[1], xs[1][1:] @ paid, rtol=1e-12)
    assert form.utilities(1, xs)[1:].tolist() == paid
    wide = replace(game, actions=(numbered(660), numbered(100)))
    assert wide.payoffs_at(list(np.array([99, 99], np.int8)))[0] == paid[9999]


NAMES = ["111", "11", "1"]
"""For players, types and actions alike. They are out of order, and ambiguous if run together."""


def by_name(rng: Generator, table: Any) -> Any:
    """Each level of the table becomes a dictionary, in a random order."""
    if not isinstance(table, list):
        return table
    return {NAMES[k]: by_name(rng, table[k]) for k in rng.permutation(len(table))}


def ways_to_write(rng: Generator, types: tuple[int, ...]) -> Iterator[tuple[Numbers, Any, Any]]:
    """A prior, with the arguments `types` and `prior` that stand for it."""
    lists = [NAMES[:count] for count in types]
    yield np.full(types, Fraction(1, prod(types))), lists, None
    own = [(distribution(rng, count) + HAIR) / (1 + count * HAIR) for count in types]
    independent = np.reshape([prod(odds) for odds in product(*own)], types)
    yield independent, [dict(zip(NAMES, odds, strict=False)) for odds in own], None
    weights = abs(integers(rng, types, 5)) + 1
    weights.flat[1] *= sorted((1, *types))[-2] == 1  # These types never meet, if each still occurs.
    prior = weights / weights.sum()
    yield prior, lists, by_name(rng, prior.tolist())


def looked_up(paid: Numbers, types: Labels, actions: Labels) -> Any:
    return paid[*map(NAMES.index, types + actions)]


@exact("own-profiles", share=0.02, supporting=True)
def a_bayesian_game_draws_types_and_shows_each_player_their_own(draw: Draw) -> None:
    """The first player's type k has 1 + k actions. Payoffs come as a function or as a table."""
    rng = generator(draw)
    for types in (3,), (2, 2), (3, 2), (1, 3), (2, 1, 2), (2, 3, 2):
        others, table = [2] * (len(types) - 1), np.empty(types, object)
        paid = integers(rng, (*types, 3, *others, len(types)), 9)
        for state in np.ndindex(types):
            table[state] = paid[state][: 1 + state[0]].tolist()
        by_type = {NAMES[k]: NAMES[: 1 + k] for k in reversed(range(types[0]))}
        actions = [by_type, *(NAMES[:count] for count in others)]
        forms = table.tolist(), by_name(rng, table.tolist()), partial(looked_up, paid)
        for (prior, kinds, given), form in in_turn(product(ways_to_write(rng, types), forms)):
            if isinstance(form, dict):
                named = dict(zip(NAMES, kinds, strict=False))
                choices = dict(reversed([*zip(NAMES, actions, strict=False)]))
                game = bayesian_game(named, choices, form, given)
            else:
                game = bayesian_game(kinds, actions, form, given)
            assert [(play.chance, play.moves[1:], play.payoffs) for play in plays(game)] == [
                (
                    prior[state],
                    tuple(Move(i, NAMES[state[i]], NAMES[a]) for i, a in enumerate(chosen)),
                    tuple(paid[state + chosen]),
                )
                for state in np.ndindex(types)
                if prior[state]
                for chosen in np.ndindex(1 + state[0], *others)
            ]
