"""What short runs tell of a learner before anything is measured: its kind, and if it is random."""

import os
import random
from collections.abc import Iterator
from dataclasses import replace
from inspect import getclosurevars, isfunction, ismodule
from typing import cast

import numpy as np

from paretomenus.blackbox import child
from paretomenus.blackbox.runs import BlackBox, Script, follow, watched
from paretomenus.playing.loop import play_against
from paretomenus.playing.setting import kind_of

Generator = np.random.Generator | np.random.RandomState | random.Random

DEPTH = 5
"""How many attributes deep a learner is searched for a generator of random numbers."""
ITEMS = 8
"""How many items of a list are searched."""
TWISTER_WORDS = 624
"""A Mersenne Twister that has just been seeded stands at this position."""


def kind(learner: BlackBox, named: str | None = None, n_actions: int = 2) -> str:
    """The name of the learner's setting. A learner that cannot be loaded is bad input."""
    with child.logged(None):
        factory = learner.factory
    with watched(None, 0, lambda _: None):
        return kind_of(factory, named, n_actions)


def is_randomised(learner: BlackBox, script: Script) -> bool:
    """Whether its play depends on the seed, or on a generator with a seed of its own."""
    seeds = script.seed, script.seed, script.seed + 1
    first, again, reseeded = (follow(learner, replace(script, seed=s)).strategies for s in seeds)
    if np.allclose(first, again):
        return not np.allclose(again, reseeded) or bool(_draws(learner, script))
    # Play that does not repeat comes from a generator out of our reach, or from shared state.
    return bool(np.isin([first, again], (0, 1)).all() or _draws(learner, script))


def ignores_seed(learner: BlackBox, script: Script) -> bool:
    """Whether it draws, and yet another seed changes neither its draws nor its play."""
    scripts = script, replace(script, seed=script.seed + 1)
    if set.isdisjoint(*(_states_when_built(learner, each) for each in scripts)):
        return False
    draws, other_draws = (_draws(learner, each) for each in scripts)
    if not draws or draws != other_draws:
        return False
    play, other_play = (follow(learner, each).strategies for each in scripts)
    return np.array_equal(play, other_play)


def _states_when_built(learner: BlackBox, script: Script) -> set[str]:
    with watched(script, script.seed, lambda _: script):
        player = script.setting.player(learner.factory, script.horizon, script.seed)
        return _global_states() | set(map(_state, _generators(player.learner, DEPTH, set())))


def _draws(learner: BlackBox, script: Script) -> set[str]:
    """The last state of each generator from which it draws."""
    with watched(script, script.seed, lambda _: script):
        player = script.setting.player(learner.factory, script.horizon, script.seed)
        before = _global_states()
        play_against(player, script.moves, len(script.moves), child.logged_rounds)
        held = _generators(player.learner, DEPTH, set())
        return _global_states() - before | {_state(g) for g in held if not _is_as_seeded(g)}


def _global_states() -> set[str]:
    return {str(random.getstate()), str(np.random.get_state(legacy=False))}  # noqa: NPY002


def _state(generator: Generator) -> str:
    if isinstance(generator, np.random.Generator):
        return str(generator.bit_generator.state)
    if isinstance(generator, np.random.RandomState):
        return str(generator.get_state(legacy=False))
    is_stateless = isinstance(generator, random.SystemRandom)
    return str(os.urandom(16) if is_stateless else generator.getstate())


def _is_as_seeded(generator: Generator) -> bool:
    """Whether nothing has been drawn from it. A base class may hold one that goes unused."""
    if isinstance(generator, np.random.Generator):
        bits = generator.bit_generator
        return str(type(bits)(cast(np.random.SeedSequence, bits.seed_seq)).state) == str(bits.state)
    if isinstance(generator, np.random.RandomState):
        return bool(generator.get_state(legacy=False)["state"].get("pos") == TWISTER_WORDS)
    return type(generator) is random.Random and generator.getstate()[1][-1] == TWISTER_WORDS


def _generators(value: object, depth: int, seen: set[int]) -> Iterator[Generator]:
    if isinstance(value, Generator):
        yield value
    if not depth or id(value) in seen or ismodule(value):
        return
    seen.add(id(value))
    if isfunction(value):
        names = getclosurevars(value)
        parts = [*names.nonlocals.values(), *names.globals.values()]
        parts = [part for part in parts if not isinstance(part, type)]
    elif isinstance(value, list | tuple):
        parts = list(value[:ITEMS])
    else:
        owners = value.__mro__[:-1] if isinstance(value, type) else (value,)
        parts = [part for owner in owners for part in getattr(owner, "__dict__", {}).values()]
        parts += [type(value)] if hasattr(value, "observe") else []
    for part in parts:
        yield from _generators(part, depth - 1, seen)
