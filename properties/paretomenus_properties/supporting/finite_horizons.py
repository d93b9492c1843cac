"""Menus at a finite horizon against a list of all transcripts, and the splicing of algorithms."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import cycle, product
from threading import current_thread
from types import ModuleType, SimpleNamespace
from typing import Any
from unittest.mock import patch

import flint
import numpy as np
import tqdm

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import Matrix, Vector, flatten, normalized, uniform, unit
from paretomenus.exact.numbers import as_vector
from paretomenus.learners import FollowTheLeader, Hedge
from paretomenus.learners.informed import finite_horizon
from paretomenus.learners.informed.appendix_a import APPENDIX_A, Alternate, AlwaysQ, GrimTrigger
from paretomenus.learners.informed.protocol import Algorithm
from paretomenus.learners.informed.state_digest import state_digest
from paretomenus.menus.menu import Hull
from paretomenus.statements import appendix_d
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.oracles.requests import Bystander
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, TREES, distribution

SQUARE = Game([[0, 0], [0, 0]])


class Lock:
    """It cycles through some ys, and reverses the last if the moves so far spelled its key.

    Until then nothing shows what it has seen but a faint mark in a large memory.
    """

    reacts_to_support_only = False

    def __init__(self, key: list[Vector], ys: list[Vector], game: Game, horizon: int) -> None:
        self._key, self._ys, self._marks, self._round = key, ys, np.ones(1201), 0

    def strategy(self) -> Vector:
        self._round += 1
        y = self._ys[self._round % len(self._ys)]
        return y[::-1] if self._round > len(self._key) and self._marks[600] == 1 else y

    def observe(self, x: Vector) -> None:
        if any(self._seen(x) != self._seen(due) for due in self._key[self._round - 1 :][:1]):
            self._marks[600] = 1 + 1e-15

    def _seen(self, x: Vector) -> object:
        return tuple(x)


class SupportLock(Lock):
    reacts_to_support_only = True

    def _seen(self, x: Vector) -> object:
        return list(map(bool, x))


def assert_is_the_hull_of_the_transcripts(
    algorithm: Algorithm, game: Game, horizon: int, moves: Sequence[Vector] | None = None
) -> None:
    """In the closure, a move with some support may count as any pure strategy in that support."""
    by_support = moves is None and getattr(
        algorithm(game, horizon), "reacts_to_support_only", False
    )
    pure = [unit(game.m, i) for i in range(game.m)]
    supports = [as_vector(s, "x") for s in product([0, 1], repeat=game.m) if any(s)]
    shown = list(map(normalized, supports)) if by_support else list(moves or pure)
    counted = [[e for e, p in zip(pure, x, strict=True) if p] if by_support else [x] for x in shown]
    plays: set[tuple[tuple[Vector, Vector], ...]] = set()
    for turns in product(range(len(shown)), repeat=horizon - 1):
        learner, ys = algorithm(game, horizon), []
        for turn in *turns, 0:
            ys.append(normalized(as_vector(learner.strategy(), "y")))
            learner.observe(shown[turn])
        choices = product(*(counted[turn] for turn in turns), moves or pure)
        plays |= {tuple(sorted(zip(xs, ys, strict=True))) for xs in choices}
    reached = Hull(game, [average_of(play) for play in plays])
    menu = pm.finite_horizon_menu(algorithm, game, horizon, moves and iter(moves))
    assert sorted(menu.vertices) == sorted(reached.vertices) and menu.game == game
    assert menu.complete == (by_support or game.m == 1)


def average_of(rounds: Sequence[tuple[Vector, Vector]]) -> Matrix:
    xs, ys = (np.array(side) for side in zip(*rounds, strict=True))
    return tuple(map(tuple, xs.T @ ys / len(rounds)))


@exact("lem-3.1", share=0.02, supporting=True)
def the_finite_menu_is_the_hull_of_the_transcripts(draw: Draw) -> None:
    """A key is a move of full support in every round, or any moves. One y has a hair's weights."""
    rng, check = generator(draw), assert_is_the_hull_of_the_transcripts
    for m, n, horizon in in_turn([(1, 3, 30), (2, 1, 2), (2, 3, 3), (3, 2, 2), (4, 2, 2)]):
        game, full = Game([[0] * n] * m), np.array(normalized(as_vector(range(1, m + 1), "x")))
        ys = [
            tuple(HAIR * distribution(rng, n) + (1 - HAIR) * np.array(unit(n, 0))),
            unit(n, n - 1),
        ]
        key = [tuple(full)] * (horizon - 1)
        for each in key, [tuple(distribution(rng, m)) for _ in key]:
            check(partial(SupportLock, each, ys), game, horizon)
        near = tuple((1 - HAIR) * full + HAIR * np.array(unit(m, 0)))
        for kind in Lock, SupportLock:
            check(partial(kind, key[:1], ys), game, 2, [near, key[0], unit(m, 0), unit(m, m - 1)])
    check(partial(Lock, key * 150, [ys[0], unit(2, 0), ys[1]]), game, 151, key)
    check(partial(Lock, [uniform(7)] * 2, [unit(3, j) for j in range(3)]), Game([[0] * 3] * 7), 3)
    for x in uniform(7), as_vector(rng.permutation([0, 1, 1, 1, 1]), "x"):
        check(partial(SupportLock, [x], [unit(2, 0)]), Game([[0, 0]] * len(x)), 2)
    for learner, shape, horizon in (
        (Hedge, (2, 3), 3),
        (Hedge, (4, 7), 1),
        (FollowTheLeader, (2, 2), 5),
    ):
        check(pm.informed(learner), Game(PAYOFFS["contested"](rng, shape).tolist()), horizon)


@exact("lem-3.1", share=0.02, supporting=True)
def no_history_is_lost_among_many_or_at_a_limit_of_size(draw: Draw) -> None:
    """A generator cannot be pickled, so each history is then a state of its own."""

    class Local(Lock):
        unwritten = (each for each in range(0))

    rng, (a, b) = generator(draw), (unit(2, 0), unit(2, 1))
    key = [b, *((a, b)[k] for k in rng.integers(2, size=7))]
    assert_is_the_hull_of_the_transcripts(partial(Local, key, [a]), SQUARE, 9)
    for name, limit in in_turn([("MAX_STATES", 3), ("MAX_PROFILES", 10)]):
        with patch.object(finite_horizon, name, limit), suppress(pm.TooLargeError):
            assert_is_the_hull_of_the_transcripts(partial(Local, [b] * 3, [a]), SQUARE, 4)


class Echo:
    """From the third round on it plays the optimizer's first move. `memory()` holds the moves."""

    shared: list[Vector] = []  # noqa: RUF012

    def __init__(self, memory: Callable[[], Any], game: Game, horizon: int) -> None:
        self._memory = memory
        memory().clear()

    def strategy(self) -> Any:
        return self._memory()[0] if len(self._memory()) > 1 else [1, 0]

    def observe(self, x: Vector) -> None:
        self._memory().append(x)


class Tossing:
    """It seeds a global generator, and wastes a draw whenever the optimizer plays A."""

    def __init__(self, source: Any, game: Game, horizon: int) -> None:
        self._source = source
        source.seed(0)

    def strategy(self) -> list[float]:
        return [p := round(self._source.random(), 2), round(1 - p, 2)]

    def observe(self, x: Vector) -> None:
        if x[0]:
            self._source.random()


SEEN: list[Vector] = []


@exact("lem-3.1", share=0.02, supporting=True)
def a_learner_may_keep_its_state_anywhere(draw: Draw) -> None:
    """In a global, a closure, a default, a class, a module, a function or a global generator."""
    module, function, kept = ModuleType("elsewhere"), lambda: None, list[Vector]()
    vars(module)["kept"] = vars(function)["kept"] = kept
    holders: list[Any] = [module, function, type("Heir", (type("Base", (), {"kept": kept}),), {})]
    holders += [type("Holder", (), {"kept": property(lambda _: kept)})()]
    lazy = type("Lazy", (), {"kept": cached_property(lambda _: kept)})
    memories: list[Callable[[], Any]] = [
        *(lambda: SEEN, lambda: next(SEEN for _ in range(1)), lambda: Echo.shared, lambda: kept),
        *(lambda own=kept: own, lambda *, own=kept: own, lambda: lazy().kept),
        *(cache(lambda: kept), lambda: globals()["SEEN"]),
        *(partial(getattr, holder, "kept") for holder in holders),
        partial(lambda cls: cls.kept(), type("Static", (), {"kept": staticmethod(lambda: kept)})),
        type("Called", (), {"__call__": lambda _: kept})(),
    ]
    algorithms: list[Algorithm] = [partial(Echo, memory) for memory in memories]
    algorithms += partial(Tossing, random), partial(Tossing, np.random)
    for algorithm in in_turn(algorithms):
        assert_is_the_hull_of_the_transcripts(algorithm, SQUARE, 3)
    # A library's globals are no part of the state, so equal learners still share their work.
    for library in current_thread, lambda: (flint.fmpq, tqdm.tqdm.write, vars(tqdm)):
        assert state_digest((Echo, library)) == state_digest((Echo, library))


@exact("lem-3.1", supporting=True)
def a_finite_menu_needs_strategies_on_both_sides_and_the_same_answer_to_the_same_moves() -> None:
    def playing(*ys: Any) -> Algorithm:
        answers = cycle(ys)
        return lambda *_: SimpleNamespace(strategy=answers.__next__, observe=len)

    for wrong in [1], [1, 0, 0], [1, 1], [2, -1], [0.5, 0.499]:
        assert refuses(pm.InputError, pm.finite_horizon_menu, playing(wrong), SQUARE, 1)
        assert refuses(pm.InputError, pm.finite_horizon_menu, AlwaysQ, SQUARE, 1, [wrong])
    assert refuses(pm.InputError, pm.finite_horizon_menu, playing([1, 0], [0, 1]), SQUARE, 1)
    on_a_tree = Game([[0, 0]] * 4, spaces=(TREES["two types"], SQUARE.spaces[1]))
    assert refuses(pm.InputError, pm.finite_horizon_menu, playing([1, 0]), on_a_tree, 1)
    rounded = pm.finite_horizon_menu(playing([-1e-7, 1 + 2e-7]), SQUARE, 2)
    assert rounded == AlwaysQ.asymptotic_menu(SQUARE)


@exact("def-2.1", supporting=True)
def appendix_a_s_algorithms_play_by_their_rules_and_have_their_menus() -> None:
    """The cells are AP, AQ, BP and BQ."""
    weights_on_a = as_vector([*[0] * 1000, HAIR, 0, 1, 0.5, *[0] * 1000], "x")
    weights_on_p = [as_vector(y, "y") for y in ([0], [0.5], [1, 0], [1] * 1001 + [0] * 1003)]
    limits = "0200 0002", "1100 0011", "1100 1001 0110 0011", "0020 0200 0002"
    for algorithm, weights, limit in in_turn(zip(APPENDIX_A, weights_on_p, limits, strict=True)):
        learner = algorithm(SQUARE, len(weights_on_a))
        for t, a in enumerate(weights_on_a):
            assert learner.strategy() == (p := weights[t % len(weights)], 1 - p)
            learner.observe((a, 1 - a))
        doubled = (2 * np.array(flatten(v)) for v in algorithm.asymptotic_menu(SQUARE).vertices)
        assert {"".join(map(str, cells)) for cells in doubled} == set(limit.split())
        for held in None, [unit(2, 0), unit(2, 1)]:
            assert_is_the_hull_of_the_transcripts(algorithm, SQUARE, 3, held)
    rounds = {(21 * a, 20 * b, 21 - 21 * a, 20 - 20 * b) for a, b in product([0, 1], repeat=2)}
    menu = pm.finite_horizon_menu(Alternate, SQUARE, 41)
    assert {tuple(41 * np.array(flatten(vertex))) for vertex in menu.vertices} == rounds


@exact("thm-D.1", share=0.02, supporting=True)
def the_spliced_algorithm_runs_a_fresh_learner_for_the_longest_part_that_fits(draw: Draw) -> None:
    rng = generator(draw)
    for horizon in in_turn([1, 2, 7, 64, 71, *rng.integers(1, 400, 9).tolist()]):
        subsequence = [*rng.integers(1, 40, rng.integers(1, 5)).tolist(), 64]
        parts, left = list[int](), horizon
        for length in sorted(subsequence, reverse=True):
            parts, left = parts + [length] * (left // length), left % length
        parts += [left] * (left > 0)
        assert appendix_d.greedy_parts(horizon, subsequence) == parts

        notes: list[list[object]] = [[] for _ in range(rng.integers(2, 6))]
        algorithm = appendix_d.by_horizon([partial(Bystander, each) for each in notes])
        spliced, seen = appendix_d.Spliced(algorithm, SQUARE, parts), list(map(len, notes))
        for k, noted in enumerate(notes):
            assert noted[1::2] == [part for part in parts if part % len(notes) == k]
        for k in np.repeat(parts, parts) % len(notes):
            assert spliced.strategy() == [seen[k]]
            spliced.observe(x := rng.random(2))
            seen[k] += 1
            assert notes[k][-1] == x.tolist()
    mixed = appendix_d.by_horizon([GrimTrigger, pm.informed(Hedge), AlwaysQ])
    for parts in [3, 2], [3, 1, 2]:
        assert appendix_d.Spliced(mixed, SQUARE, parts).reacts_to_support_only == (1 not in parts)

    algorithms = [APPENDIX_A[k] for k in rng.permutation(3)] + [GrimTrigger]
    menu = appendix_d.menu_of_spliced_algorithm(SQUARE, algorithms, [7, 3], 4)
    parted = partial(appendix_d.Spliced, appendix_d.by_horizon(algorithms), horizons=[3, 1])
    assert menu == pm.finite_horizon_menu(lambda game, _: parted(game), SQUARE, 4)
