"""Make a failure small, in actions and in rounds, so that its cause can be seen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import log, sqrt

import numpy as np

from paretomenus.blackbox.adversaries import Adversary, Given, Phases, Schedule, legal_moves
from paretomenus.blackbox.runs import BlackBox, Script, runs
from paretomenus.blackbox.starts import with_actions
from paretomenus.checks.bound_search import Ratios, Reached
from paretomenus.checks.measures import NO_REGRET, excess, total_regret
from paretomenus.checks.tournament import Contestant
from paretomenus.checks.witness import PROTOCOL, Witness
from paretomenus.playing.setting import Setting
from paretomenus.trees.spaces import Simplex

SHRINKING_ROUNDS = 60_000
LEAST_COST = 200
"""A trial costs at least as much as this many rounds."""
SHORTEST, SHORTEST_RANDOMISED = 4, 64
TRIAL_HORIZON = 2048
"""A simpler adversary must do nearly as much harm at this horizon, or at the failure's if less."""
KEPT, GAINED = 0.7, 1.5
"""A smaller run shows the same failure if its excess is within these multiples of the first."""
THRESHOLD = 0.95
"""`replay` reports the failure while the excess is above this share of the witness's own."""


def limit_witness(
    contestant: Contestant, claim: str, adversary: Adversary, horizon: int, level: float
) -> Witness:
    """The smallest run found that shows an excess which stays at `level` up to `horizon`.

    Any learner has a large excess in a short run. So a shorter run counts only if its excess is
    still near that level, and is twice what a sound learner's can be.
    """

    def found(tried: Adversary, rounds: int) -> float:
        return contestant.measure(tried, rounds, [claim])[claim, False].value

    def lasts(tried: Adversary) -> bool:
        """Its excess is as large, and is more than a first cost of learning."""
        now = found(tried, trial)
        is_as_large = now >= KEPT * max(level, before)
        return is_as_large and 2 * now - found(tried, trial // 2) >= KEPT * level

    trial = min(horizon, TRIAL_HORIZON)
    before = found(adversary, trial)
    if before <= GAINED * level:  # Otherwise the first cost of learning would hide the failure.
        adversary = _simplest(adversary, trial, lasts)
    spent = 0
    for rounds in _shorter(contestant.learner, horizon):
        least = max(KEPT * level, 2 * _sound_excess(adversary.setting, claim, rounds))
        worth_trying = least <= GAINED * level and (spent := spent + rounds) <= SHRINKING_ROUNDS
        if worth_trying and least <= found(adversary, rounds) <= GAINED * level:
            return witness(contestant, claim, adversary, rounds)
    return witness(contestant, claim, adversary, horizon)


def bound_witness(ratios: Ratios, above: Reached) -> Witness:
    """The smallest run found that is above the bound."""
    contestant, (_, adversary, horizon) = ratios.contestant, above
    if ratios.bound.has_free_constant or contestant.learner.randomised:
        share = THRESHOLD if ratios.bound.has_free_constant else 1 / above.ratio.value
        return witness(contestant, ratios.claim, adversary, horizon, share)

    def ratio(tried: Adversary, rounds: int) -> float:
        return ratios.reached(tried, rounds).ratio.value

    adversary = _simplest(adversary, horizon, lambda tried: ratio(tried, horizon) > 1)
    shorter = _shorter(contestant.learner, horizon)
    horizon = next((rounds for rounds in shorter if ratio(adversary, rounds) > 1), horizon)
    share = 1 / ratio(adversary, horizon)
    return witness(contestant, ratios.claim, adversary, horizon, share, ratios.bound.needs_history)


def witness(
    contestant: Contestant,
    claim: str,
    adversary: Adversary,
    horizon: int,
    share: float = THRESHOLD,
    at_the_end: bool = False,
) -> Witness:
    """The median run, cut where its excess peaks. Its threshold is `share` of that excess."""
    learner = contestant.learner
    measured = [
        (excess(history, claim, horizon, learner.randomised), seed, history)
        for seed, history in runs(learner, adversary, horizon, contestant.seeds(horizon))
    ]
    (value, rounds), seed, history = sorted(measured, key=lambda run: run[:2])[len(measured) // 2]
    if at_the_end:
        value = total_regret(history, claim) / horizon
    script = Script(adversary.setting, horizon, seed, history.moves[:rounds])
    made = Witness(claim, script, learner.randomised, float(share * value))
    return replace(made, trace=made.replay(learner).trace)


def _shorter(learner: BlackBox, horizon: int) -> Iterator[int]:
    rounds = SHORTEST_RANDOMISED if learner.randomised else SHORTEST
    while rounds < horizon:
        yield rounds
        rounds *= 2


def _sound_excess(setting: Setting, claim: str, horizon: int) -> float:
    """Hedge's bound per round, and √n times that where less is seen or more is asked."""
    n = max(2, setting.space.size)
    harder = (claim != NO_REGRET) + (setting.feedback == "bandit")
    harder = max(harder, not isinstance(setting.space, Simplex))
    return sqrt(2 * log(n) * n**harder / horizon)


def _simplest(adversary: Adversary, cost: int, fails: Callable[[Adversary], bool]) -> Adversary:
    """Simplify it for as long as the failure stays, within a budget of rounds."""
    budget = SHRINKING_ROUNDS
    while True:
        for simpler in _simpler(adversary):
            if (budget := budget - max(cost, LEAST_COST)) < 0:
                return adversary
            if fails(simpler):
                adversary = simpler
                break
        else:
            return adversary


def _simpler(adversary: Adversary) -> Iterator[Adversary]:
    """One move only, then fewer actions, then rounder numbers."""
    if isinstance(adversary, Given | Phases):
        return
    setting, moves = adversary.setting, adversary.moves
    if len(moves) > 1:
        yield from (Schedule(adversary.name, setting, move[np.newaxis]) for move in moves[:3])
    for kept in _fewer_actions(setting, int(moves.sum(axis=0).argmax())):
        yield replace(adversary, setting=with_actions(setting, len(kept)), moves=moves[:, kept])
    for steps in 1, 2, 10:
        rounded = legal_moves(setting, (moves * steps).round() / steps + 0.0)
        if np.allclose(rounded, moves):
            return
        yield replace(adversary, moves=rounded)


def _fewer_actions(setting: Setting, best: int) -> Iterator[list[int]]:
    """Pairs with the best action, and then all the actions but one."""
    n = setting.space.size
    if isinstance(setting.space, Simplex) and not setting.game and n > 2:
        yield from (sorted({best, other}) for other in (0, n - 1) if other != best)
        yield from ([j for j in range(n) if j != gone] for gone in range(n))


def protocol_witness(learner: BlackBox, script: Script) -> tuple[Witness, str]:
    """A smaller script on which the protocol still breaks, and what happens there."""
    best, budget = Witness(PROTOCOL, script, learner.randomised), SHRINKING_ROUNDS
    account, improved = "", True
    while improved:
        improved = False
        for simpler in _simpler_scripts(best.script):
            if (budget := budget - max(len(simpler.moves), LEAST_COST)) < 0:
                return best, account
            improved, found, _ = (candidate := replace(best, script=simpler)).replay(learner)
            if improved:
                best, account = candidate, found
                break
    return best, account


def _simpler_scripts(script: Script) -> Iterator[Script]:
    setting, moves = script.setting, script.moves
    for kept in _fewer_actions(setting, int(moves.sum(axis=0).argmax())):
        yield replace(script, setting=with_actions(setting, len(kept)), moves=moves[:, kept])
    if not np.allclose(rounded := legal_moves(setting, moves.round() + 0.0), moves):
        yield replace(script, moves=rounded)
    if (moves != moves[0]).any():
        yield replace(script, moves=np.tile(moves[0], (len(moves), 1)))
    for parts in 2, 4, 8:
        for piece in np.array_split(np.arange(len(moves)), parts)[::-1]:
            if 0 < len(piece) < len(moves):
                yield replace(script, moves=np.delete(moves, piece, axis=0))
