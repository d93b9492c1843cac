"""A learner of any kind takes a player's seat, and from outside is a learner on that player's tree.

A learner that knows only the simplex plays on a tree by taking the pure strategies as its actions;
or, if it is *local*, by one copy at each decision point, as regret matching does in CFR.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, reduce
from itertools import pairwise
from math import prod
from typing import cast

import numpy as np

from paretomenus.blackbox import child, inspection
from paretomenus.blackbox.adversaries import legal_moves
from paretomenus.blackbox.protocol import ROUNDS
from paretomenus.blackbox.runs import BlackBox, Script
from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.learners import OverPureStrategies
from paretomenus.equilibria.learn import ALGORITHMS, BLUM_MANSOUR_LIMIT, own_learner
from paretomenus.games.game import Game
from paretomenus.games.sequence_form import SequenceForm
from paretomenus.learners.protocol import Learner
from paretomenus.playing.setting import Factory, Player, Setting
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import TooLargeError
from paretomenus.trees.arrays import Numbers, zeros
from paretomenus.trees.cfr import CFR, VARIANTS
from paretomenus.trees.mixtures import Mixture, Play, distribution
from paretomenus.trees.problem import TreeProblem, about
from paretomenus.trees.spaces import Simplex

OWN_ON_TREES = (*VARIANTS, *ALGORITHMS)
"""The algorithms of `nash` and of self-play, which can take a seat under these names."""
MAX_PURE_STRATEGIES = BLUM_MANSOUR_LIMIT
MAX_CELLS = 250_000
"""The largest table that is made of a tree, for a learner that knows its game."""
LOCAL = "local"
INSTEAD = "use a learner that is built from (problem, horizon), such as cfr"


@dataclass(frozen=True)
class Entrant:
    learner: BlackBox
    kind: str
    """One of `playing.setting.KINDS`, or `LOCAL`."""


def ignores_seed(form: SequenceForm, player: int, entrant: Entrant, n_actions: int) -> bool:
    """Whether the learner would draw the same numbers in every seat and run."""
    setting = Setting(form.problems[player])
    if entrant.kind != "tree":
        game = copy(game_seen_by(form, player)) if entrant.kind == "opponent" else None
        setting = Setting(Simplex(n_actions), entrant.kind.replace(LOCAL, "full"), game)
    moves = legal_moves(setting, np.zeros((ROUNDS, setting.move_size)))
    return inspection.ignores_seed(entrant.learner, Script(setting, ROUNDS, 0, moves))


def spawned_seeds(seed: int, count: int) -> list[int]:
    """Seeds for independent streams. They have 31 bits, which suit every library."""
    return [int(word) >> 1 for word in np.random.SeedSequence(seed).generate_state(count)]


def require_room(form: SequenceForm, player: int, kind: str) -> None:
    """A learner that needs a tree's pure strategies listed is refused if they are too many."""
    if form.is_normal_form or kind in ("tree", LOCAL):
        return
    counts = [problem.count_pure_strategies() for problem in form.problems]
    if counts[player] > MAX_PURE_STRATEGIES:
        local = f", or --setting {LOCAL} for a copy at each decision point" * (kind == "full")
        raise TooLargeError(
            f"it would play over {about(counts[player])} pure strategies, and the limit is "
            f"{MAX_PURE_STRATEGIES:,}; {INSTEAD}{local}"
        )
    if kind == "opponent" and prod(counts) > MAX_CELLS:
        raise TooLargeError(
            f"it would be given a table of {about(prod(counts))} cells, and the limit is "
            f"{MAX_CELLS:,}; {INSTEAD}"
        )


@cache
def game_seen_by(form: SequenceForm, player: int) -> Game:
    """The player is the learner, with the columns. The others together are the optimizer.

    A row is a pure strategy for each of the others, the last player's varying fastest.
    """
    counts = [problem.count_pure_strategies() for problem in form.problems]

    def table(paid: int) -> Numbers:
        cells = np.moveaxis(_payoffs_of_pure_profiles(form, paid, counts), player, -1)
        return cells.reshape(-1, counts[player])

    other = 1 - player if len(counts) == 2 else None
    names = [points[0][1] if form.is_normal_form else None for points in form.names]
    if other is None:
        return Game(table(player), columns=names[player])
    return Game(table(player), table(other), names[other], names[player])


def _payoffs_of_pure_profiles(form: SequenceForm, paid: int, counts: Sequence[int]) -> Numbers:
    if form.is_normal_form:
        return np.array(form.payoffs[paid], object).reshape(counts)
    payoffs = zeros(tuple(counts), exact=True)
    for leaf, chance, payoff in zip(form.leaves, form.chance, form.payoffs[paid], strict=True):
        pairs = zip(form.problems, leaf, strict=True)
        reaching = [np.flatnonzero(problem.pure_strategies[:, last]) for problem, last in pairs]
        payoffs[np.ix_(*reaching)] += chance * payoff
    return payoffs


def seat_all(
    form: SequenceForm,
    entrants: Sequence[Entrant],
    sets: Sequence[TreeDeviations],
    horizon: int,
    seeds: Sequence[int],
) -> list[Learner]:
    """Fresh learners, one for each player. The log always shows whose code is running."""
    seats: list[_Seat] = []

    def learner_of(player: int) -> Learner:
        entrant, problem, seed = entrants[player], form.problems[player], seeds[player]
        name = entrant.learner.source
        if isinstance(name, str) and name in VARIANTS:
            return CFR(problem, horizon, VARIANTS[name])
        if isinstance(name, str) and name in ALGORITHMS:
            return own_learner(sets[player], name, horizon)
        if entrant.kind == "tree":
            return Setting(problem).player(entrant.learner.factory, horizon, seed)
        if entrant.kind == LOCAL:
            return _AtEachPoint(problem, entrant.learner.factory, horizon, seed)

        def moves_of_others() -> Floats:
            others = (seat for seat in seats if seat.player != player)
            mixes = (_over_pure_strategies(form, seat.player, seat.play) for seat in others)
            return reduce(np.multiply.outer, mixes, np.ones(())).ravel()

        def on_simplex(n_actions: int, horizon: int) -> Learner:
            game = copy(game_seen_by(form, player)) if entrant.kind == "opponent" else None
            setting = Setting(Simplex(n_actions), entrant.kind, game)
            held = setting.player(entrant.learner.factory, horizon, seed)
            return _Watching(held, moves_of_others) if game else _Paid(held)

        if form.is_normal_form:
            return _OverActions(on_simplex(problem.size - 1, horizon))
        return OverPureStrategies(problem, horizon, on_simplex)

    for player in range(len(entrants)):
        child.log_player(player)
        seats.append(_Seat(player, learner_of(player)))
    return list(seats)


def _over_pure_strategies(form: SequenceForm, player: int, play: Play) -> Floats:
    if form.is_normal_form and not isinstance(play, Mixture):
        return play[1:]
    return distribution(form.problems[player], play)


class _Seat:
    """It notes whose turn it is, and keeps the round's play for those who watch it."""

    def __init__(self, player: int, learner: Learner) -> None:
        self.player, self._learner = player, learner

    def strategy(self) -> Play:
        child.log_player(self.player)
        self.play = cast(Play, self._learner.strategy())
        return self.play

    def observe(self, rewards: Floats) -> None:
        child.log_player(self.player)
        self._learner.observe(rewards)


class _OverActions:
    """In normal form a player's sequences are the empty one, and then the actions."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def strategy(self) -> Floats:
        return np.concatenate([(1.0,), self._learner.strategy()])

    def observe(self, rewards: Floats) -> None:
        self._learner.observe(rewards[1:])


class _Paid:
    """A game-agnostic learner. Rounding must not carry its rewards out of [−1, 1]."""

    def __init__(self, player: Player) -> None:
        self._player, self.strategy = player, player.strategy

    def observe(self, rewards: Floats) -> None:
        self._player.observe(np.minimum(np.maximum(rewards, -1.0), 1.0))


class _AtEachPoint:
    """Each copy sees its actions' counterfactual values. A point with one action needs no copy."""

    def __init__(self, problem: TreeProblem, factory: Factory, horizon: int, seed: int) -> None:
        self._problem, self._local = problem, np.ones(problem.size)
        self._actions = [slice(start, stop) for start, stop in pairwise(problem.first)]
        seeds = spawned_seeds(seed, len(problem.widths))
        self._copies = {
            point: _Paid(Setting(Simplex(width)).player(factory, horizon, seeds[point]))
            for point, width in enumerate(problem.widths.tolist())
            if width > 1
        }

    def strategy(self) -> Floats:
        for point, learner in self._copies.items():
            self._local[self._actions[point]] = learner.strategy()
        return self._problem.flow(self._local)

    def observe(self, rewards: Floats) -> None:
        values = rewards.copy()
        for point, actions in reversed(list(enumerate(self._actions))):
            values[self._problem.parents[point]] += values[actions] @ self._local[actions]
        for point, learner in self._copies.items():
            learner.observe(values[self._actions[point]])


class _Watching:
    """A learner that knows its game sees the others' mixed strategy in place of its rewards."""

    def __init__(self, player: Player, moves_of_others: Callable[[], Floats]) -> None:
        self._player, self.strategy = player, player.strategy
        self._moves_of_others = moves_of_others

    def observe(self, _: Floats) -> None:
        self._player.observe(self._moves_of_others())
