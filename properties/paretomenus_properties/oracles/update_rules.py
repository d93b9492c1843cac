"""The published update rules, for all the rounds of a run at once, and runs to try them on."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import cycle
from typing import Any

import numpy as np
from numpy.random import Generator

from paretomenus.learners import ENTROPY, QUADRATIC, Learner, Regulariser
from paretomenus.learners.regularisers import NESTED, TSALLIS
from paretomenus.playing.loop import play_against
from paretomenus.playing.setting import Player, Setting
from paretomenus.support.arrays import Floats
from paretomenus.trees.spaces import Simplex


def awkward_runs(rng: Generator, horizon: int, sizes: Sequence[int]) -> Iterator[Floats]:
    """One table of payoffs of each kind, with each of `sizes` in turn. Floats sum them exactly."""
    counts = cycle(rng.permutation(sizes).tolist())
    kinds: list[Callable[[Floats, Floats, Floats], Floats]] = [
        lambda noise, ties, phases: noise,
        lambda noise, ties, phases: ties,
        lambda noise, ties, phases: phases,
        lambda noise, ties, phases: noise[:, :1] + 2.0**-36 * ties,
        lambda noise, ties, phases: -abs(noise),
        lambda noise, ties, phases: noise * (ties[:, :1] > 0),  # Most rounds pay nothing.
        lambda noise, ties, phases: np.sort(noise, axis=0)[:, np.arange(noise.shape[1]) // 3],
        lambda noise, ties, phases: noise * 2.0**-400,
        lambda noise, ties, phases: (phases + noise) * 2.0**10,
        lambda noise, ties, phases: noise + 2.0**12 * ties[:, :1],
    ]
    for kind, n in zip(kinds, counts, strict=False):
        noise, ties = (rng.integers(-k, k + 1, (horizon, n)) / k for k in (1024, 1))
        leaders = np.sort(rng.integers(4, size=horizon)) * max(1, n // 3) % n
        yield np.ascontiguousarray(kind(noise, ties, 2 * np.eye(n)[::-1][leaders] - 1))


def forms_of(table: Floats) -> list[Any]:
    """Eight ways to write a table of small whole numbers. The first is an array of floats."""
    whole = table.astype(int).tolist()
    listed = ([tuple(map(kind, row)) for row in whole] for kind in (Fraction, Decimal))
    return [*map(table.astype, (float, np.float32, np.int8, int)), table.T.copy().T, whole, *listed]


def stepped(learner: Learner, payoffs: Floats) -> Floats:
    """What the learner plays. Whatever it hands out, or was handed, is then written over."""
    strategies = np.empty(payoffs.shape)
    for t, u in enumerate(payoffs.copy()):
        strategies[t] = returned = np.asarray(learner.strategy())
        returned[:] = -1
        learner.observe(u)
        u[:] = 1
    return strategies


def stepped_and_looped(learner: Learner, payoffs: Floats) -> Floats:
    """One run in four parts, which are stepped and left to the compiled loop by turns."""
    player, parts = Player(learner, Setting(Simplex(payoffs.shape[1]))), np.array_split(payoffs, 4)
    return np.vstack(
        [
            play_against(player, part, len(part)).strategies if k % 2 else stepped(learner, part)
            for k, part in enumerate(parts)
        ]
    )


def exponential_weights(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def nearest_strategies(scores: Floats) -> Floats:
    """If the k best actions are played, they are lowered alike. The true k lowers them most."""
    scores = scores - scores.max(axis=-1, keepdims=True)
    levels = (-np.sort(-scores).cumsum(axis=-1) - 1) / np.arange(1, scores.shape[-1] + 1)
    return np.asarray(np.maximum(scores - levels.max(axis=-1, keepdims=True), 0))


def _inverse_squares(scores: Floats) -> Floats:
    """1/(level + deficit)², at the level between 1 and √n that bisection finds."""
    deficits = scores.max(axis=-1, keepdims=True) - scores
    level = np.ones_like(deficits[..., :1])
    for step in np.sqrt(scores.shape[-1]) / 2.0 ** np.arange(1, 48):
        level += step * (((level + step + deficits) ** -2).sum(axis=-1, keepdims=True) >= 1)
    return np.asarray((level + deficits) ** -2)


def _nested_logit(scores: Floats) -> Floats:
    """The nest of the first two actions competes as one, with their soft maximum for its score."""
    scores = scores - scores.max(axis=-1, keepdims=True)
    nest = np.logaddexp.reduce(2 * scores[..., :2], axis=-1, keepdims=True) / 2
    outer = exponential_weights(np.concatenate([nest, scores[..., 2:]], axis=-1))
    within = exponential_weights(2 * scores[..., :2])
    return np.concatenate([outer[..., :1] * within, outer[..., 1:]], axis=-1)


MAXIMISERS: dict[Regulariser, Callable[[Floats], Floats]] = {
    ENTROPY: exponential_weights,
    QUADRATIC: nearest_strategies,
    TSALLIS: _inverse_squares,
    NESTED: _nested_logit,
}
"""For each row of scores, the y that maximises ⟨scores, y⟩ − R(y)."""


def spread_and_sensitivity(regulariser: Regulariser, n: int) -> tuple[float, float]:
    """max R − min R, and G²/α, on two actions or more."""
    return {
        ENTROPY: (np.log(n), 1),
        QUADRATIC: ((1 - 1 / n) / 2, n),
        TSALLIS: (2 * np.sqrt(n) - 2, 2),
        NESTED: (np.log(n - 2 + np.sqrt(2)), 2),
    }[regulariser]


def assert_close(found: Floats, expected: Floats, least: float = 1e-30) -> None:
    """To nine digits in every entry that is not below `least`."""
    assert found.shape == expected.shape
    assert (abs(found - expected) <= 1e-9 * abs(expected) + least).all()
