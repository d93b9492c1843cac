"""Short runs that come before any theorem: does the learner follow the protocol?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import sqrt

import numpy as np

from paretomenus.blackbox import child
from paretomenus.blackbox.adversaries import legal_moves
from paretomenus.blackbox.inspection import ignores_seed, is_randomised
from paretomenus.blackbox.runs import BlackBox, BreachError, Script, follow, watched
from paretomenus.blackbox.starts import MAX_ACTIONS, with_actions
from paretomenus.playing.loop import play_against, repeat
from paretomenus.playing.setting import Setting
from paretomenus.support.arrays import Floats
from paretomenus.trees.mixtures import Play, mean
from paretomenus.trees.spaces import Simplex

SIZES = (*range(2, MAX_ACTIONS + 1), 16, 33)
ROUNDS = 64
SHARED = (
    "two learners built alike, and shown the same, play differently. Is state kept in a class "
    "attribute, a default argument or a global, and not on self?"
)
SAME, STILL = 1e-6, 1e-3
"""Strategies this close are the same, and a learner that moves this little is standing still."""
SIBLING_SEEDS, LEAST_INFLUENCE, STANDARD_ERRORS = 24, 0.1, 6
"""A randomised learner is moved by its sibling if its mean play shifts by this much, and errors."""


def probe(learner: BlackBox, settings: Sequence[Setting], seed: int) -> BlackBox:
    """The learner, now known to be randomised or not. A broken protocol raises `BreachError`."""
    first, *others = (script for setting in settings for script in first_scripts(setting, seed))
    if is_randomised(learner, first):
        learner = replace(learner, randomised=True, ignores_seed=ignores_seed(learner, first))
    if message := sharing(learner, first):
        raise BreachError(message, first)
    for script in others:
        follow(learner, script)
    return learner


def first_scripts(setting: Setting, seed: int) -> Iterator[Script]:
    """Random moves for each number of actions, and then rounds in which all actions tie."""
    random, any_size = np.random.default_rng(seed), isinstance(setting.space, Simplex)
    any_size &= setting.game is None
    for place in [with_actions(setting, n) for n in SIZES] if any_size else [setting]:
        drawn = random.uniform(-1, 1, (ROUNDS, place.move_size))
        yield Script(place, ROUNDS, seed, legal_moves(place, drawn))
    place = with_actions(setting, 3) if any_size else setting
    for level in 0.0, -1.0, 1.0:
        ties = legal_moves(place, np.full((ROUNDS, place.move_size), level))
        yield Script(place, ROUNDS, seed, ties)


def sharing(learner: BlackBox, script: Script) -> str | None:
    """A complaint if what one learner is shown moves another."""
    try:
        with watched(script, script.seed, lambda _: script):
            shares = _is_moved_by_a_sibling(learner, script)
    except BreachError as breach:
        return f"beside a second learner, {breach.message} Do the two share state?"
    return f"by round {len(script.moves)}: {SHARED}" if shares else None


def _is_moved_by_a_sibling(learner: BlackBox, script: Script) -> bool:
    setting = script.setting
    lessons = legal_moves(setting, np.eye(setting.move_size)[[0, -1]])

    def beside(lesson: Floats | None, seed: int) -> Floats:
        """The learner's strategies, while a sibling is shown the lesson in every round."""
        pair = [setting.player(learner.factory, script.horizon, seed) for _ in range(2)]
        taught, played = [] if lesson is None else [lesson], []

        def show(t: int, plays: list[Play]) -> list[Floats]:
            played.append(mean(plays[0]))
            return [script.moves[t], *taught]

        repeat(pair[: 1 + len(taught)], show, child.logged_rounds(len(script.moves)))
        return np.array(played)

    if learner.randomised:
        shifts = [
            (beside(lessons[0], seed) - beside(lessons[1], seed))[:, -1].mean()
            for seed in range(SIBLING_SEEDS)
        ]
        error = np.std(shifts) / sqrt(SIBLING_SEEDS)
        return bool(abs(np.mean(shifts)) > LEAST_INFLUENCE + STANDARD_ERRORS * error)
    alone, *others = (beside(lesson, script.seed) for lesson in (None, *lessons))
    # Earlier runs may have pushed shared totals too far for a short lesson to show.
    if np.ptp(alone, axis=0).max() < STILL and _changes_a_common_value(learner, script):
        return True
    return not all(np.allclose(alone, other, atol=SAME) for other in others)


def _changes_a_common_value(learner: BlackBox, script: Script) -> bool:
    """Whether one learner's rounds change an array, list or dict that another holds."""
    idle, busy = (
        script.setting.player(learner.factory, script.horizon, script.seed) for _ in range(2)
    )

    def held() -> str:
        names = (name for name in dir(idle.learner) if not name.startswith("__"))
        values = (getattr(idle.learner, name, None) for name in names)
        return repr([value for value in values if isinstance(value, np.ndarray | list | dict)])

    before = held()
    play_against(busy, script.moves, len(script.moves), child.logged_rounds)
    return held() != before
