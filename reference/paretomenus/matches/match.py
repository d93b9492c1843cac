"""A match: find out what each learner is, play the seeds in other processes, and sum them up."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from numbers import Integral
from statistics import mean
from time import time
from typing import TypeVar

import numpy as np

from paretomenus.blackbox import inspection
from paretomenus.blackbox.runs import NEEDS_SEED, BlackBox, BreachError
from paretomenus.blackbox.workers import Workers
from paretomenus.checks.adapters import ADAPTERS
from paretomenus.equilibria.learn import count_options, sets_within_reach
from paretomenus.equilibria.stopping import DEFAULT_ROUNDS, Checkpoint, Goal, Reason
from paretomenus.games.extensive_form import AnyGame
from paretomenus.games.sequence_form import SequenceForm, sequence_form
from paretomenus.learners.protocol import require_counts
from paretomenus.matches import seats
from paretomenus.matches.one_seed import Fixture, play_seed, seat_name
from paretomenus.matches.results import Match, SeededRun
from paretomenus.playing.setting import KINDS, Factory, parameters
from paretomenus.support.errors import InputError, OutOfTimeError, TooLargeError, naming

T = TypeVar("T")

SETTINGS = (*KINDS, seats.LOCAL, "auto")
DEFAULT_SEEDS = 10
MAX_SEEDS = 10_000
SEEDS_AT_ONCE = 128
HORIZON_GROWTH = 4
MAX_EXTRA_OPTIONS = 200_000
"""A stronger regret is measured unasked only if its deviations have no more options than this."""
WINDING_UP_SECONDS, WINDING_UP_SHARE = 1.0, 0.15
"""The lesser of these is kept back from play, so that the results arrive in time."""


def play_match(
    game: AnyGame,
    deviations: str,
    goal: Goal,
    *,
    players: Factory | str | Sequence[Factory | str],
    adapters: str | Sequence[str | None] | None,
    settings: str | Sequence[str | None] | None,
    seeds: int | None,
    seed: int,
    jobs: int | None,
    keep_history: bool,
) -> Match:
    """The arguments are those of `learn`. A learner's fault is an `InputError` that names it."""
    budget, form = goal.budget(), sequence_form(game)
    count = DEFAULT_SEEDS if seeds is None else seeds
    _require_valid(count, seed, jobs)
    sets_within_reach(form, deviations, goal, runs=count)
    sources: list[Factory | str] = _for_each(form, players, "learner")
    adapter_names: list[str | None] = _for_each(form, adapters, "adapter")
    named: list[str | None] = _for_each(form, settings, "setting")
    boxes = list(map(_black_box, sources, adapter_names))
    if unknown := [setting for setting in named if setting not in (None, *SETTINGS)]:
        raise InputError(f"setting: {unknown[0]!r} is none of {', '.join(SETTINGS)}")
    shared: list[object] = [form, *filter(callable, sources)]
    processes = 1 if count == 1 else jobs and min(jobs, count)
    try:
        with Workers(shared, budget, processes) as workers:
            entrants = list(map(partial(_entrant, workers, form), range(len(boxes)), boxes, named))
            _require_independent(form, entrants)
            kept_back = min(WINDING_UP_SECONDS, WINDING_UP_SHARE * budget.remaining)
            fixture = Fixture(
                form,
                entrants,
                _measured(form, deviations),
                int(goal.rounds or DEFAULT_ROUNDS),
                goal.gap,
                time() + budget.remaining - kept_back,
                keep_history,
            )
            play = partial(_play_seeds, workers, range(seed, seed + count), seeds is None)
            return play(fixture) if goal.rounds or goal.gap is None else _reach_gap(play, fixture)
    except BreachError as breach:
        raise InputError(breach.message) from None


def _require_valid(seeds: int, seed: int, jobs: int | None) -> None:
    require_counts(seeds=seeds, jobs=1 if jobs is None else jobs)
    if seeds > MAX_SEEDS:
        raise TooLargeError(f"a match takes at most {MAX_SEEDS:,} seeds, not {seeds:,}")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed must be a whole number from 0 up, not {seed!r}")


def _for_each(form: SequenceForm, given: T | Sequence[T], noun: str) -> list[T]:
    """One for each player, from that many or from one for all."""
    listed, count = list(given) if isinstance(given, list | tuple) else [given], len(form.players)
    if len(listed) not in (1, count):
        raise InputError(
            f"give one {noun} for all, or one for each of the {count} players; not {len(listed)}"
        )
    return listed * (count // len(listed))  # type: ignore[return-value]


def _black_box(source: Factory | str, adapter: str | None) -> BlackBox:
    if not isinstance(source, str):
        parameters(source)
    if adapter not in (None, "none", *ADAPTERS):
        raise InputError(f"adapter: {adapter!r} is none of {', '.join(ADAPTERS)} and none")
    return BlackBox(source, ADAPTERS.get(adapter or ""))


def _entrant(
    workers: Workers, form: SequenceForm, player: int, learner: BlackBox, setting: str | None
) -> seats.Entrant:
    with naming(seat_name(form, player, learner.name)):
        if learner.source in seats.OWN_ON_TREES:
            if learner.adapter:
                raise InputError("it takes no adapter; give it the adapter none")
            return seats.Entrant(learner, "tree")
        actions = form.problems[player].count_pure_strategies()
        if setting == seats.LOCAL or actions > seats.MAX_PURE_STRATEGIES:
            actions = int(form.problems[player].widths.max(initial=1))
        look = partial(inspection.kind, learner, setting if setting in KINDS else None, actions)
        try:
            kind = workers.call(look, "starting")
        except BreachError as breach:
            raise InputError(breach.message) from None
        if setting == seats.LOCAL and kind != "full":
            raise InputError("only a learner on the simplex, with full feedback, can be local")
        entrant = seats.Entrant(learner, seats.LOCAL if setting == seats.LOCAL else kind)
        seats.require_room(form, player, entrant.kind)
        with suppress(BreachError):  # The match itself names a fault, with its seed and round.
            if workers.call(
                partial(seats.ignores_seed, form, player, entrant, actions), "starting"
            ):
                return replace(entrant, learner=replace(learner, ignores_seed=True))
        return entrant


def _ignoring_seeds(form: SequenceForm, entrants: Sequence[seats.Entrant]) -> list[str]:
    """The seat of each learner that ignores its seed, once for each copy of it."""
    names = []
    for player, entrant in enumerate(entrants):
        if entrant.learner.ignores_seed:
            copies = (form.problems[player].widths > 1).sum() if entrant.kind == seats.LOCAL else 1
            names += [seat_name(form, player, entrant.learner.name)] * int(copies)
    return names


def _require_independent(form: SequenceForm, entrants: Sequence[seats.Entrant]) -> None:
    if len(names := _ignoring_seeds(form, entrants)) > 1:
        raise InputError(f"{names[0]}: {NEEDS_SEED}; otherwise learners may draw in step")


def _measured(form: SequenceForm, deviations: str) -> list[str]:
    """The set that was asked for, and those that most learners are judged by."""
    stronger = "swap" if form.is_normal_form else "trigger"
    extra = [stronger] if count_options(form, stronger) <= MAX_EXTRA_OPTIONS else []
    return list(dict.fromkeys([deviations, "external", *extra]))


def _reach_gap(play: Callable[[Fixture], Match], fixture: Fixture) -> Match:
    """No learner plays past its horizon. So fresh ones get longer horizons, until time is up."""
    match = play(fixture)
    while match.stopped_by == "rounds":
        fixture = replace(fixture, horizon=HORIZON_GROWTH * fixture.horizon)
        try:
            longer = play(fixture)
        except OutOfTimeError:
            longer = None
        if longer is None or longer.stopped_by == "time":
            note = f"Time ran out at the horizon {fixture.horizon:,}; this is the one before."
            return replace(match, stopped_by="time", notes=(*match.notes, note))
        match = longer
    return match


def _play_seeds(workers: Workers, seeds: range, may_skip: bool, fixture: Fixture) -> Match:
    """Only seeds that ended before time did are compared, unless not even the first did."""

    def play(some: range) -> list[SeededRun | None]:
        calls = [partial(play_seed, fixture, seed, seed == seeds[0]) for seed in some]
        return workers.map(calls, "playing")

    def ended(run: SeededRun | None) -> bool:
        return run is not None and run.stopped_by != "time"

    played, notes = play(seeds[: 2 if may_skip else SEEDS_AT_ONCE]), []
    if may_skip and all(map(ended, played)) and SeededRun.plays_like(*filter(None, played)):
        seeds = seeds[:2]
        notes.append("Two seeds gave the same play, so no more were tried; --seeds asks for more.")
    with suppress(OutOfTimeError):
        while len(played) < len(seeds) and all(map(ended, played)):
            played += play(seeds[len(played) :][:SEEDS_AT_ONCE])
    runs = list(filter(None, takewhile(ended, played)))
    reason: Reason = "gap" if all(run.stopped_by == "gap" for run in runs) else "rounds"
    if len(runs) < len(seeds):
        reason, runs = "time", runs or list(filter(None, played[:1]))
        done = f"after {len(runs):,} of {len(seeds):,} seeds"
        if not ended(runs[0]):
            done = f"in the first seed, after {runs[0].rounds:,} of {fixture.horizon:,} rounds"
        notes.append(f"Time ran out {done}.")
    for name in _ignoring_seeds(fixture.form, fixture.entrants):
        notes.append(f"No figure is a mean over the draws of {name}: {NEEDS_SEED}.")
    return _summed_up(fixture, runs, reason, [*notes, *_remarks(runs)])


def _remarks(runs: Sequence[SeededRun]) -> Iterator[str]:
    first = runs[0]
    start = np.concatenate(first.samples[0].iterates)
    later = [*(sample.iterates for sample in first.samples), first.average.strategies]
    if first.rounds > 1 and all(np.allclose(np.concatenate(xs), start, 0) for xs in later):
        yield (
            f"With seed {first.seed}, no player ever left its first strategy. That says nothing "
            "of convergence from another start."
        )


def _summed_up(
    fixture: Fixture, runs: Sequence[SeededRun], reason: Reason, notes: Sequence[str]
) -> Match:
    def means(figures: Sequence[Sequence[float]]) -> tuple[float, ...]:
        return tuple(map(mean, zip(*figures, strict=True)))

    longest = max(runs, key=lambda run: run.rounds)
    # A seed that has reached the gap keeps its last one.
    gaps = [[each.gap for each in run.checkpoints] for run in runs]
    padded = [own + own[-1:] * (len(longest.checkpoints) - len(own)) for own in gaps]
    joints = [run.joint for run in runs if run.joint is not None]
    return Match(
        checkpoints=tuple(
            map(Checkpoint, (each.round for each in longest.checkpoints), means(padded))
        ),
        stopped_by=reason,
        players=fixture.form.players,
        payoffs=means([run.payoffs for run in runs]),
        seconds=sum(run.seconds for run in runs),
        gaps=means([run.gaps for run in runs]),
        algorithms=longest.algorithms,
        covers=longest.covers,
        joint=np.mean(joints, axis=0) if joints else None,
        history=runs[0].history,
        form=fixture.form,
        deviations=fixture.measured[0],
        kinds=tuple(entrant.kind for entrant in fixture.entrants),
        horizon=fixture.horizon,
        runs=tuple(runs),
        notes=tuple(notes),
    )
