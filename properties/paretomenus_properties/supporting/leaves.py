"""What the leaves of a tree show of a profile, and of a menu."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus.games.building import Chance, Decision, build_tree
from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.sequence_form import sequence_form
from paretomenus.games.tree_examples import avoidable_choice, opt_out, outside_option
from paretomenus.games.tree_game import TreeGame
from paretomenus.menus.leaves import Leaves, OnLeaves, leaves_seen
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows, rank
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies import known_menus
from paretomenus_properties.strategies.awkward import distribution, integers
from paretomenus_properties.strategies.known_menus import Known, between
from paretomenus_properties.supporting.menu_classes import assert_is
from paretomenus_properties.supporting.menu_inclusion import assert_are_compared


def trees(rng: Generator) -> Iterator[ExtensiveFormGame]:
    """Chance decides, unseen, who moves; or some types never meet; or play may end early."""

    def move(player: int, then: Decision | None = None) -> Decision:
        left, right = integers(rng, (2, 2), 9).tolist()
        return Decision(player, "nothing", {"l": then or left, "r": right})

    both = Decision(0, "nothing", {"l": move(1), "r": move(1)})
    branches = {"both": both, "first": move(0), "second": move(1), "again": move(1)}
    for odds in (1, 2, 3, 4), (0, 2, 3, 5), (0, 0, 3, 7):
        yield build_tree(Chance(branches, [Fraction(k, 10) for k in odds]))
    yield build_tree(move(0, then=move(1)))
    yield from (opt_out(), outside_option(), avoidable_choice())
    types = Chance({name: Decision(1, name, move(1).actions) for name in ("one", "another")})
    yield build_tree(move(0, then=Decision(1, "start", {"out": [0, 1], "in": types})))
    for prior in [[1, 2], [3, 4]], [[0, 2], [3, 5]], [[3, 0], [0, 7]], [[3, 7]]:
        counts, payoffs = np.shape(prior), integers(rng, (*np.shape(prior), 2, 2, 2), 9)
        odds_of_types = np.array(prior) * Fraction(1, 10)
        yield pm.bayesian_game(list(map(range, counts)), [range(2)] * 2, payoffs, odds_of_types)


def reached(tree: ExtensiveFormGame) -> Numbers:
    """The probability of each leaf, in a row for each pair of pure strategies."""
    form, seats = sequence_form(tree), (1, 0) if tree.learner == "row" else (0, 1)
    x, y = (form.problems[k].pure_strategies[:, form.leaves[:, k]].astype(object) for k in seats)
    return np.asarray((x[:, np.newaxis] * y * np.array(form.chance)).reshape(-1, len(form.chance)))


def merged(probabilities: Numbers) -> dict[tuple[bool, ...], Fraction]:
    """The chance of the leaves that the same pairs reach."""
    total = defaultdict[tuple[bool, ...], Fraction](Fraction)
    for leaf in filter(any, probabilities.T):
        total[tuple(leaf > 0)] += max(leaf)
    return dict(total)


@exact("own-leaves", share=0.02, supporting=True)
def the_leaves_show_what_their_probabilities_determine(draw: Draw) -> None:
    rng = generator(draw)
    for tree in in_turn(replace(t, learner=seat) for t in trees(rng) for seat in ("row", "column")):
        plays = Plays(game := TreeGame(tree))
        leaves, ends = Leaves(game), reached(tree)
        images = np.array([leaves.image(profile)[0] for profile in plays.pure])
        assert merged(images) == merged(ends)
        assert list(images @ leaves.game.learner[0]) == list(plays.u.flat)
        u = integers(rng, leaves.game.shape, 9)
        assert list(images @ u[0]) == list(plays.payoffs(leaves.matrix(as_rows(u))).flat)
        mu = distribution(rng, len(ends))
        assert list(leaves.image(plays.profile(mu))[0]) == list(mu @ images)

        shows_all = rank(ends) == rank(plays.xs) * rank(plays.ys)
        assert leaves.show_everything == shows_all == (leaves_seen(game, "leaf") is None)
        with_x = np.hstack([ends, plays.xs.repeat(len(plays.ys), axis=0)])
        assert leaves.show_the_optimizer == (rank(with_x) == rank(ends))
        assert leaves_seen(game, "bilinear") is None
    assert refuses(InputError, leaves_seen, pm.Game(game.learner, spaces=game.spaces), "leaf")
    assert leaves_seen(pm.Game(game.learner), "leaf") is None
    assert refuses(InputError, leaves_seen, game, "leaves")


@exact("own-leaves", share=0.02, supporting=True)
def a_menu_on_the_leaves_is_the_hull_of_its_images(draw: Draw) -> None:
    rng = generator(draw)
    for turn, tree in enumerate(in_turn([*trees(rng)][:7:2])):
        plays = Plays(game := TreeGame(tree))
        leaves = Leaves(game)
        menus = [*known_menus.regret_menus(plays)[:2], known_menus.hull(rng, plays)]
        seen = [
            Known(OnLeaves(menu, leaves), Polytope(map(leaves.image, polytope.vertices)))
            for menu, polytope in menus
        ]
        assert_is(rng, seen, Plays(leaves.game), turn)
        assert [each.menu.complete for each in seen] == [each.menu.complete for each in menus]
        assert_are_compared(*seen[:2])
        assert_are_compared(*seen[1::-1])
        # Where two pure profiles look alike, a vertex of a menu may look like a mixture.
        for one, alike, other in permutations(plays.pure[:4], 3):
            if leaves.image(one) == leaves.image(alike):
                menu = OnLeaves(pm.hull(game, [one, other, between(alike, other)]), leaves)
                assert menu.vertex(leaves.game.mass) in map(leaves.image, (one, other))
