"""Short runs that come before any theorem: the protocol, randomness, and shared state."""

import random
from collections.abc import Iterator
from dataclasses import replace
from inspect import getclosurevars, isfunction, ismodule

import numpy as np

from paretomenus.checks.guard import Watch
from paretomenus.checks.runs import BreachError, Script, follow
from paretomenus.checks.subject import Subject
from paretomenus.learners.protocol import Array, ProtocolError, as_strategy

SIZES = (*range(2, 13), 16, 33)
ROUNDS = 64
SHARED = (
    "two learners built alike, and shown the same, play differently. Is state kept in a class "
    "attribute, a default argument or a global, and not on self?"
)


def probe(subject: Subject, seed: int) -> Subject:
    """The subject, now known to be randomised or not. A broken protocol raises `BreachError`."""
    scripts = list(_scripts(subject, seed))
    first = follow(subject, scripts[0])
    again, reseeded = (follow(subject, replace(scripts[0], seed=s)) for s in (seed, seed + 1))
    repeats, pure = np.allclose(first, again), bool(np.isin([first, again], (0, 1)).all())
    randomised = _rolls_dice(subject, scripts[0]) or (not np.allclose(again, reseeded) and repeats)
    subject = replace(subject, randomised=randomised or (pure and not repeats))
    if message := sharing(subject, scripts[0]):
        raise BreachError(message, scripts[0])
    for script in scripts[1:]:
        follow(subject, script)
    return subject


def _scripts(subject: Subject, seed: int) -> Iterator[Script]:
    generator, game = np.random.default_rng(seed), subject.game
    if game:
        yield Script(game.n, ROUNDS, seed, generator.dirichlet([1] * game.m, ROUNDS))
        return
    for n in SIZES:
        yield Script(n, ROUNDS, seed, generator.uniform(-1, 1, (ROUNDS, n)))
    for level in (0.0, -1.0, 1.0):
        yield Script(3, ROUNDS, seed, np.full((ROUNDS, 3), level))


def sharing(subject: Subject, script: Script) -> str | None:
    """A complaint if what one learner is shown moves another."""
    n, moves, watch = script.n_actions, script.moves, Watch()

    def beside(lesson: Array | None, seed: int) -> Array:
        learner, sibling = (subject.build(n, script.horizon, seed) for _ in range(2))
        played = []
        for watch.round, move in enumerate(moves, start=1):
            if lesson is not None:
                sibling.strategy()
                sibling.observe(lesson.copy())
            played.append(as_strategy(learner.strategy(), n, watch.round))
            learner.observe(move.copy())
        return np.array(played)

    def differs() -> bool:
        lessons = np.eye(moves.shape[1])[[0, -1]]
        if not subject.randomised:
            alone, *others = (beside(lesson, script.seed) for lesson in (None, *lessons))
            # Earlier runs may have pushed shared totals too far for a short lesson to show.
            if np.ptp(alone, axis=0).max() < 1e-3 and _changes_a_common_value(subject, script):
                return True
            return not all(np.allclose(alone, other, atol=1e-6) for other in others)
        gaps = [(beside(lessons[0], s) - beside(lessons[1], s))[:, 0].mean() for s in range(24)]
        return bool(abs(np.mean(gaps)) > 0.1 + 6 * np.std(gaps) / 24**0.5)

    try:
        return f"by round {len(moves)}: {SHARED}" if watch.run(differs, script.seed) else None
    except ProtocolError as error:
        return f"beside a second learner, {error} Do the two share state?"


def _changes_a_common_value(subject: Subject, script: Script) -> bool:
    """Whether one learner's rounds change an array, list or dict that another holds."""
    idle, busy = (subject.build(script.n_actions, script.horizon, script.seed) for _ in range(2))

    def held() -> str:
        values = (getattr(idle, name, None) for name in dir(idle) if not name.startswith("__"))
        return repr([value for value in values if isinstance(value, np.ndarray | list | dict)])

    before = held()
    for move in script.moves:
        busy.strategy()
        busy.observe(move.copy())
    return held() != before


def _rolls_dice(subject: Subject, script: Script) -> bool:
    """Whether it holds a generator or draws from a global one. A fixed seed hides that in runs."""

    def states() -> object:
        return random.getstate(), str(np.random.get_state()[1:3])  # type: ignore[index]  # noqa: NPY002

    def look() -> bool:
        learner = subject.build(script.n_actions, script.horizon, script.seed)
        before = states()
        for move in script.moves[:4]:
            learner.strategy()
            learner.observe(move.copy())
        return states() != before or _holds_generator(learner, 5, set())

    try:
        return Watch().run(look, script.seed)
    except ProtocolError as error:
        raise BreachError(str(error), script) from None


def _holds_generator(value: object, depth: int, seen: set[int]) -> bool:
    if isinstance(value, np.random.Generator | np.random.RandomState | random.Random):
        return True
    if not depth or id(value) in seen or ismodule(value):
        return False
    seen.add(id(value))
    if isfunction(value):
        names = getclosurevars(value)
        parts = [*names.nonlocals.values(), *names.globals.values()]
        parts = [part for part in parts if not isinstance(part, type)]
    elif isinstance(value, list | tuple):
        parts = list(value[:8])
    else:
        owners = value.__mro__[:-1] if isinstance(value, type) else (value,)
        parts = [part for owner in owners for part in getattr(owner, "__dict__", {}).values()]
        parts += [type(value)] if hasattr(value, "observe") else []
    return any(_holds_generator(part, depth - 1, seen) for part in parts)
