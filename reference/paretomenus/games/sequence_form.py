"""The sequence form of a game with perfect recall, or of a game in normal form.

Each player faces a tree-form decision problem. A leaf is reached with probability
chance · Π_i x_i[σ_i], where σ_i is player i's last sequence on the way to it. So a player's payoff
is linear in their own strategy: it is ⟨u, x⟩ for the *utilities* u that the others' play sets.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np

from paretomenus.exact.linear import Vector, total
from paretomenus.games.extensive_form import AnyGame, Choice, ExtensiveFormGame, with_players
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.games.rewards import Unit
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Indices, Loop, Numbers, is_exact, offsets, unsigned, zeros
from paretomenus.trees.problem import TreeProblem

PointNames: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]
"""For each of a player's decision points: its name, and those of its actions."""


class Payoffs(NamedTuple):
    """One player's sparse payoff matrix, with a row for each of their sequences.

    Column c stands for the other players' sequences `others[c]`. Those index the *profile*: all
    players' strategies, end to end. Row σ has the entries from `starts[σ]` up to `starts[σ + 1]`.
    """

    others: Indices
    starts: Indices
    columns: Indices
    weights: Numbers

    def utilities(self, profile: Numbers) -> Numbers:
        return write_utilities(*self, profile, zeros(len(self.starts) - 1, is_exact(profile)))


@dataclass(frozen=True, eq=False, repr=False)
class SequenceForm:
    """A game as one `TreeProblem` for each player, and the payoffs at its leaves.

    >>> form = pm.sequence_form(pm.read_game("kuhn"))
    >>> first, second = (problem.uniform(exact=True) for problem in form.problems)
    >>> first @ form.utilities(0, [first, second])
    Fraction(1, 8)
    """

    players: tuple[str, ...]
    problems: tuple[TreeProblem, ...]
    names: tuple[PointNames, ...]
    leaves: Indices
    """For each leaf, each player's last sequence."""
    chance: Vector
    payoffs: tuple[Vector, ...]
    """For each player, the payoff at each leaf."""
    is_normal_form: bool

    def utilities(self, player: int, strategies: Sequence[Numbers]) -> Numbers:
        """The player's utilities against these strategies, in the game's units."""
        payoffs, profile = self.exact_payoffs[player], self._profile(strategies)
        if all(map(is_exact, strategies)):
            return payoffs.utilities(profile)
        rounded = payoffs._replace(weights=payoffs.weights.astype(float))
        return rounded.utilities(profile.astype(float))

    def reward_vector(self, player: int, strategies: Sequence[Numbers]) -> Numbers:
        """`utilities` as a learner sees them: floats, with every ⟨u, x⟩ in [−1, 1]."""
        return self.rewards[player].utilities(self._profile(strategies))

    def _profile(self, strategies: Sequence[Numbers]) -> Numbers:
        if list(map(len, strategies)) != (sizes := [problem.size for problem in self.problems]):
            raise InputError(f"strategies: expected one for each player, of the lengths {sizes}")
        return np.concatenate(strategies)

    def in_game_units(self, rewards: Iterable[float]) -> tuple[float, ...]:
        """The payoff that each player's reward stands for."""
        pairs = zip(self.units, rewards, strict=True)
        return tuple(float(origin + scale * Fraction(reward)) for (origin, scale), reward in pairs)

    @cached_property
    def welfares(self) -> Vector:
        """The values that the sum of the payoffs can take. A constant-sum game has one."""
        sums = map(total, zip(*self.payoffs, strict=True))
        return tuple(dict.fromkeys(compress(sums, self.chance)))

    @cached_property
    def starts(self) -> Indices:
        """Where each player's strategy begins in a profile."""
        return offsets(np.array([problem.size for problem in self.problems]))

    @cached_property
    def exact_payoffs(self) -> tuple[Payoffs, ...]:
        chance = np.array(self.chance)
        return tuple(self._sparse(i, chance * np.array(own)) for i, own in enumerate(self.payoffs))

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The unit in which each player sees its payoffs."""
        return tuple(map(Unit.of, self.payoffs))

    @cached_property
    def rewards(self) -> tuple[Payoffs, ...]:
        """The payoffs as floats, each player's in their own unit."""
        chance = np.array(self.chance, float)
        return tuple(
            self._sparse(i, chance * list(map(unit.reward, self.payoffs[i])))
            for i, unit in enumerate(self.units)
        )

    def _sparse(self, player: int, weights: Numbers) -> Payoffs:
        own = self.leaves[:, player]
        paying = np.flatnonzero(weights)
        paying = paying[np.argsort(own[paying], kind="stable")]
        met = np.delete(self.leaves + self.starts[:-1], player, axis=1)[paying]
        numbers: dict[tuple[int, ...], int] = {}
        columns = [numbers.setdefault(others, len(numbers)) for others in map(tuple, met.tolist())]
        others = np.reshape(list(numbers), (len(numbers), met.shape[1]))
        starts = offsets(np.bincount(own[paying], minlength=self.problems[player].size))
        return Payoffs(unsigned(others), unsigned(starts), unsigned(columns), weights[paying])


def sequence_form(game: AnyGame) -> SequenceForm:
    """Return the players' decision problems, with payoffs that are linear in each strategy.

    Player i's decision point j is the j-th of `game.infosets_of(i)`. In a `Game` of matrices the
    optimizer is player 0 and the learner player 1. One from a tree keeps the tree's players.

    >>> [problem.size for problem in pm.sequence_form(pm.read_game("kuhn")).problems]
    [13, 13]
    """
    full = with_players(game)
    return _of_tree(full) if isinstance(full, ExtensiveFormGame) else _of_table(full)


def _of_table(game: NormalFormGame) -> SequenceForm:
    leaves = np.array(list(game.profiles())) + 1
    problems = tuple(map(TreeProblem.simplex, game.shape))
    names = tuple((("", actions),) for actions in game.actions)
    chance = (Fraction(1),) * len(leaves)
    return SequenceForm(game.players, problems, names, leaves, chance, game.payoffs, True)


def _of_tree(game: ExtensiveFormGame) -> SequenceForm:
    game.require_perfect_recall()
    numbers: dict[Choice | None, int] = {None: 0}
    problems, names = [], []
    for player in range(len(game.players)):
        own = {index: game.infosets[index] for index in game.infosets_of(player)}
        moves = [(index, action) for index in own for action in range(len(own[index].actions))]
        numbers.update({move: number for number, move in enumerate(moves, start=1)})
        parents = [numbers[move] for index in own for move in game.previous_moves[index]]
        problems.append(TreeProblem(parents, [len(infoset.actions) for infoset in own.values()]))
        names.append(tuple((infoset.name, infoset.actions) for infoset in own.values()))
    leaves = np.array([[numbers[move] for move in leaf.last_moves] for leaf in game.leaves])
    chance = tuple(leaf.chance for leaf in game.leaves)
    payoffs = tuple(zip(*(leaf.payoffs for leaf in game.leaves), strict=True))
    return SequenceForm(game.players, tuple(problems), tuple(names), leaves, chance, payoffs, False)


@Loop
def write_utilities(
    others: Indices,
    starts: Indices,
    columns: Indices,
    weights: Numbers,
    profile: Numbers,
    utilities: Numbers,
) -> None:
    reach = np.ones(len(others), profile.dtype)
    for other in range(others.shape[1]):
        for column in range(len(others)):
            reach[column] *= profile[others[column, other]]
    for sequence in range(len(utilities)):
        utility = profile[0] * 0
        for entry in range(starts[sequence], starts[sequence + 1]):
            utility += weights[entry] * reach[columns[entry]]
        utilities[sequence] = utility
