"""Both sides of Lemma 3.5's handshake, round by round, in normal form and on trees."""

from fractions import Fraction
from functools import partial
from itertools import cycle, product
from math import isclose, isqrt

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, flatten
from paretomenus.games.game import Spaces
from paretomenus.games.tree_examples import opt_out
from paretomenus.learners.informed.handshake import Agreement, Handshake
from paretomenus.learners.informed.rounding import whole_shares
from paretomenus.learners.informed.tree_handshake import Code, TreeHandshake, Word
from paretomenus.menus.menu import Hull
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets
from paretomenus_properties.oracles.requests import (
    Bystander,
    in_cells,
    is_granted,
    rounded,
    script,
    spelled_out,
    words_heard,
)
from paretomenus_properties.statements.section_3 import handshake_error
from paretomenus_properties.strategies.awkward import HAIR, TREES, distribution

HORIZONS = 63, 64, 400, 80, 255, 256, 728, 1, 3, 20
"""C changes at a square, and the number of digits where C is a power of the base."""
TYPES = TREES["two types"]
SIMPLICES_ON_TREES = (
    Game([[1, 0], [0, 1], [0, 2]], spaces=(TREES["two decisions in a row"], Simplex(2))),
    pm.bayesian_game(
        [[0], [0]], [range(3), range(2)], lambda _, a: (0, a[0] * a[1] - a[1])
    ).as_game(),
)
"""They are given as trees, and are in normal form all the same."""


def seatings(step: int = 1) -> list[Game]:
    """The handshake reads no payoffs. Each tree takes each seat, or one in every `step` does."""
    tables = (2, 1), (2, 7), (4, 3), (9, 2), (11, 3), (3, 13)
    others = cycle([Simplex(2), TYPES, Simplex(3), Simplex(1)])
    spaces: list[Spaces] = [(tree, next(others)) for tree in TREES.values()]
    spaces += zip(cycle([Simplex(3), Simplex(2), TYPES]), TREES.values(), strict=False)
    spaces += [(TREES["three types"], TREES["several decisions at two depths"])]
    spaces = [*((Simplex(m), Simplex(n)) for m, n in tables), *spaces[::-step]]
    return [*SIMPLICES_ON_TREES, *(Game([[0] * y.size] * x.size, spaces=(x, y)) for x, y in spaces)]


def any_words(rng: Generator, game: Game, period: int, many: int = 5) -> list[Word]:
    """They fill a cycle, and three at least are used. On a tree they may repeat a pair."""
    size = game.m * game.n if game.is_normal_form else min(many, game.m * game.n)
    weights = distribution(rng, size) + (rng.permutation(size) < 3)
    counts = rounded((tuple(weights / sum(weights)),), period)
    if game.is_normal_form:
        return in_cells(game, counts)
    xs, ys = (rng.choice(space.pure_strategies, size).tolist() for space in game.spaces)
    return words_heard(game, list(zip(counts, xs, ys, strict=True)), period)


def profile_of(words: list[Word], rounds: Numbers) -> Matrix:
    pairs = np.array([np.outer(x, y) for _, x, y in words], object)
    return tuple(map(tuple, np.tensordot(rounds * Fraction(1) / sum(rounds), pairs, 1)))


def counts_of(words: list[Word]) -> Numbers:
    return np.array([count for count, _, _ in words], object)


def assert_is_kept(menu: Menu, horizon: int, xs: Floats, ys: Floats, kept: int) -> None:
    """It plays `ys` for `kept` rounds. Then a fallback is built for the rest, and takes over."""
    game, notes = menu.game, list[object]()
    kind = Handshake if game.is_normal_form else TreeHandshake
    learner = kind(game, horizon, menu, partial(Bystander, notes))
    for t, x in enumerate(xs := xs[: kept + 2]):
        y = np.asarray(learner.strategy()).tolist()
        assert y == (ys[t].tolist() if t < kept else [len(notes)]), f"round {t + 1}"
        learner.observe(x)
    assert notes == ([game, max(1, horizon - kept), *xs[kept:].tolist()] if kept <= len(xs) else [])


def assert_is_answered(menu: Menu, words: list[Word], horizon: int, rounds: int = 2) -> bool:
    """Return whether the request is granted. The optimizer keeps to it for so many rounds."""
    game, period = menu.game, isqrt(horizon) + 1
    words = words_heard(game, words, period)
    signal, granted = len(spelled_out(game, words, period)), is_granted(menu, words, period)
    xs, ys = script(game, words, horizon, signal + rounds + 2)
    xs[-2] = game.spaces[0].uniform()
    assert_is_kept(menu, horizon, xs, ys, len(xs) - 1 if granted else signal)
    return granted


@exact("lem-3.5", share=0.02, supporting=True)
def a_granted_request_is_kept_until_the_first_wrong_move(draw: Draw) -> None:
    """In the signal a wrong move is no digit, and in the cycle it is any move but the one due."""
    rng = generator(draw)
    for game, horizon in in_turn(zip(seatings(), cycle(rng.permutation(HORIZONS).tolist()))):
        period, pure = isqrt(horizon) + 1, np.array(game.spaces[0].pure_strategies, float)
        words = any_words(rng, game, period)
        menu = Hull(game, [profile_of(words, counts_of(words))])
        signal = len(spelled_out(game, words, period))
        xs, ys = script(game, words, horizon, max(horizon, signal + 2 * period))
        assert_is_kept(menu, horizon, xs, ys, len(xs) + 1)
        digits = pure.tolist() if game.is_normal_form else Code(game, horizon).bits
        assert len(set(map(tuple, digits)) & set(map(tuple, pure))) == len(digits) > 1
        places = 0, signal - 1, signal, signal + period - 1, horizon - 2, int(rng.integers(len(xs)))
        for t in (t for t in places if 0 <= t < len(xs)):
            others = rng.permutation(pure[(pure != xs[t]).any(axis=1)])
            others = others[np.argsort(abs(others - xs[t]).sum(axis=1), kind="stable")]
            wrong = [x for x in others.tolist() if t >= signal or x not in digits][:1]
            for x in *wrong, xs[t] + float(HAIR) * (others[-1] - xs[t]):
                assert_is_kept(menu, horizon, np.vstack([xs[:t], x, xs[t + 1 :]]), ys, t + 1)


@exact("lem-3.5", cases=["granted", "refused"], share=0.02, supporting=True)
def a_request_is_granted_just_when_each_count_is_within_one_of_the_menu(draw: Draw) -> None:
    """The menu is one profile. Many counts are off by just 1, or one by a hair more."""
    rng = generator(draw)
    for game, horizon in in_turn(zip(seatings(3), cycle([10**4, 10**8]))):
        words = any_words(rng, game, isqrt(horizon) + 1)
        counts = counts_of(words)
        order, half = np.argsort(counts), np.count_nonzero(counts) // 2
        many, above, below = np.zeros((3, len(words)), object)
        many[order[:half]], many[order[len(words) - half :]] = 1, -1
        used = np.flatnonzero(counts > 1)
        for off, excess, among in (above, 1 + HAIR, len(words)), (below, -1 - HAIR, used):
            odd = rng.choice(among)
            if others := [k for k in used if k != odd]:
                off[odd], off[others] = excess, -excess / len(others)
        for off in many, above, below:
            menu = Hull(game, [profile_of(words, counts + off)])
            meets("granted" if assert_is_answered(menu, words, horizon) else "refused")


def spoilt(rng: Generator, pure: list[int]) -> list[list[int]]:
    """With no 1, with one more, and with its entries shuffled."""
    more = np.maximum(pure, np.arange(len(pure)) == np.argmin(pure))
    return [[0] * len(pure), more.tolist(), rng.permutation(pure).tolist()]


@exact("own-feasible", share=0.02, supporting=True)
def a_request_may_be_long_but_must_be_well_formed_and_fill_one_cycle(draw: Draw) -> None:
    """The menu holds the profile asked for, so only its form can be held against a request."""
    rng, horizon, period = generator(draw), 400, 21
    for game in in_turn(seatings(4)):
        words = any_words(rng, game, period)
        menu, (count, x, y) = Hull(game, [profile_of(words, counts_of(words))]), words[-1]
        silence = [] if game.is_normal_form else [(0, x, y)] * game.m * game.n
        for length in 0, 1, period // 2, period - 1, period + 1, period + 5:
            counts = rounded((tuple(counts_of(words) * Fraction(1, period)),), length)
            resized = [(c, *word[1:]) for c, word in zip(counts, words, strict=True)]
            assert_is_answered(menu, resized + silence, horizon)
        if silence:
            for spare in 0, 1:
                padded = [*silence[len(words) - spare :], *words]
                assert assert_is_answered(menu, padded, horizon) == (not spare)
            for pair in *product(spoilt(rng, x), [y]), *product([x], spoilt(rng, y)):
                assert_is_answered(menu, [(0, *pair), *words], horizon)
                assert_is_answered(menu, [*words[:-1], (count, *pair)], horizon)
    for game in Game([[0, 0]] * 3), Game([[0, 0]] * 4, spaces=(TYPES, Simplex(2))):
        assert assert_is_answered(pm.cut_out(game, []), any_words(rng, game, 5001), 5000**2, 5100)


@exact("lem-3.5", share=0.02, supporting=True)
def the_optimizer_asks_for_its_target_by_largest_remainders(draw: Draw) -> None:
    rng = generator(draw)
    for game, horizon in in_turn(zip(seatings(5), cycle(rng.permutation(HORIZONS).tolist()))):
        period, pairs = isqrt(horizon) + 1, any_words(rng, game, 10**6, many=game.m * game.n)
        target = profile_of(pairs, counts_of(pairs) + HAIR)
        if game.is_normal_form:
            words = in_cells(game, whole_shares(flatten(target), period))
        else:
            words = (code := Code(game, horizon)).request(target)
            assert words == words_heard(game, words, period)
            assert is_granted(Hull(game, [target]), words, period)
            lost = len(spelled_out(game, words, period)) + period
            assert isclose(code.error(target), len(words) / period + lost / horizon)
        moves = pm.handshake_moves(game, [list(map(str, row)) for row in target], horizon)
        assert np.array_equal(moves, script(game, words, horizon, horizon)[0])

    for size, period in in_turn(product([1, 2, 7, 70], [1, 2, 21, 1000, 10**30])):
        for weights in distribution(rng, size), np.full(size, Fraction(1, size)):
            weights = (1 - HAIR) * weights + HAIR * distribution(rng, size)
            excess = np.array(whole_shares(tuple(weights), period), object) - weights * period
            assert sum(excess) == 0 and max(excess) - min(excess) <= 1 and max(abs(excess)) < 1


@exact("lem-3.5", supporting=True)
def the_code_has_room_for_every_count_at_any_horizon() -> None:
    tree = opt_out().as_game()
    for m, power, off in in_turn(product([2, 3, 5, 10, 33], [2, 3, 5, 15, 29, 70], [-1, 0, 1])):
        period, game = m**power + off, Game([[0] * 3] * m)
        counts = [period, 0, period - 1] * m
        for horizon in (period - 1) ** 2, period**2 - 1:
            agreement, code = Agreement(m, 3, horizon), Code(tree, horizon)
            assert agreement.period == code.period == period
            assert isclose(agreement.error, handshake_error(game, horizon))
        assert agreement.decode(agreement.encode(counts)) == counts
        word = period, tree.spaces[0].pure_strategies[-1], tree.spaces[1].pure_strategies[-1]
        assert code.decode(bits := code.encode(word)) == word and len(bits) == code.word_length
