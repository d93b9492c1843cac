"""How far play is from equilibrium, in the game's units.

A player's *gap* is the most that they gain, in expectation, by one deviation in Φ. It is their
Φ-regret over a history whose rounds are weighted by their probabilities.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.regret import measure
from paretomenus.exact.numbers import NumberLike
from paretomenus.games.extensive_form import AnyGame
from paretomenus.games.sequence_form import SequenceForm, sequence_form
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Amount, Numbers, is_exact
from paretomenus.trees.mixtures import Play, PlayLike, as_floats, as_play, as_weights, mean


def equilibrium_gaps(
    game: AnyGame, deviations: str, distribution: Iterable[tuple[NumberLike, Iterable[PlayLike]]]
) -> tuple[Amount, ...]:
    """Each player's gap: a Fraction, unless the distribution holds a float.

    `distribution` lists (probability, profile). A profile has, for each player, a strategy in
    sequence form or a `Mixture`; the players draw from those independently.

    >>> both_go = [[1, 0, 1], [1, 0, 1]]
    >>> pm.equilibrium_gaps(pm.read_game("chicken"), "swap", [(1, both_go)])
    (Fraction(5, 1), Fraction(5, 1))
    """
    form = sequence_form(game)
    entries = [(p, _as_profile(form, profile)) for p, profile in _listing(distribution)]
    weights = as_weights([probability for probability, _ in entries], "distribution")
    profiles = [profile for _, profile in entries]
    exact = is_exact(weights) and all(is_exact(mean(play)) for own in profiles for play in own)
    if not exact:
        weights, profiles = weights.astype(float), [list(map(as_floats, own)) for own in profiles]
    # Floats work with rewards. Their rounding, times a payoff far from 0, would pass for a gain.
    shown = form.utilities if exact else form.reward_vector
    means = [list(map(mean, profile)) for profile in profiles]
    return tuple(
        measure(
            deviations_named(deviations, problem),
            [profile[player] for profile in profiles],
            [p * shown(player, xs) for p, xs in zip(weights, means, strict=True)],
        ).regret
        * (1 if exact else form.units[player].scale)
        for player, problem in enumerate(form.problems)
    )


def nash_gap(form: SequenceForm, strategies: Sequence[Numbers]) -> float:
    """The sum of the players' gains from best responses, in floats."""
    total = 0.0
    for player, (problem, x) in enumerate(zip(form.problems, strategies, strict=True)):
        rewards = form.reward_vector(player, strategies)
        gain = problem.best_response(rewards)[0] - float(rewards @ x)
        total += max(gain, 0.0) * float(form.units[player].scale)
    return total


def _listing(distribution: Any) -> Iterator[tuple[NumberLike, list[PlayLike]]]:
    """One entry at a time, since a generator may write the next over the last."""
    try:
        yield from ((probability, list(profile)) for probability, profile in distribution)
    except (TypeError, ValueError):
        raise InputError("distribution: expected a list of (probability, profile) pairs") from None


def _as_profile(form: SequenceForm, profile: Sequence[PlayLike]) -> list[Play]:
    if len(profile) != len(form.players):
        raise InputError(f"a profile needs one strategy for each of {len(form.players)} players")
    return list(map(as_play, form.problems, profile, form.players))
