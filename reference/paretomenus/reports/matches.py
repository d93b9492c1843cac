"""The description and the JSON record of a match between learners."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

import paretomenus as pm
from paretomenus.display.blocks import Block, Name, Note, Picture, Table, Text
from paretomenus.exact.spelling import float_text
from paretomenus.games.sequence_form import SequenceForm
from paretomenus.matches.results import STRETCHES, Match, SeededRun, Spread, Stretch
from paretomenus.reports.equilibria import describe_deviations, learning_record
from paretomenus.support.arrays import Floats

HEADINGS = ("all rounds", "last tenth", "last round")
KINDS = {
    "full": "full feedback",
    "bandit": "bandit",
    "opponent": "game-aware",
    "tree": "on trees",
    "local": "local",
}
SEEDS_SHOWN = 10
ACTIONS_SHOWN = 4
NOISE = 1e-12
"""Seeds that differ by less than this share of a figure differ by rounding alone."""


def describe_match(match: Match) -> Iterator[Block]:
    players = match.form.players
    learners = zip(players, match.algorithms, match.kinds, strict=True)
    rows = [[Name(player), Name(name), KINDS[kind]] for player, name, kind in learners]
    measured = list(match.runs[0].regrets)
    for name in measured:
        for row, spread in zip(rows, match.spreads(_per_round(name)), strict=True):
            row.append(_with_spread(spread, 3))
    yield Table(["player", "learner", "kind", *(f"{name} regret/T" for name in measured)], rows)
    yield Table(["", *HEADINGS], _stretch_rows(match))
    if match.form.is_normal_form:
        yield _strategies(match)
    if match.runs_differ:
        yield _seeds(match)
    yield from describe_deviations(players, match.covers)
    yield Text(_conclusion(match))
    yield from map(Note, match.notes)
    yield Picture(lambda: pm.plot_match(match))


def _per_round(deviations: str) -> Callable[[SeededRun], list[float]]:
    return lambda run: [regret / run.rounds for regret in run.regrets[deviations]]


def _payoffs_in(stretch: str) -> Callable[[SeededRun], Sequence[float]]:
    return lambda run: run.stretches[stretch].payoffs


def _nash_gap_in(stretch: str) -> Callable[[SeededRun], float]:
    return lambda run: run.stretches[stretch].nash_gap


def _with_spread(spread: Spread, digits: int) -> str:
    varies = spread.sd > NOISE * abs(spread.mean)
    return float_text(spread.mean, digits) + (f" ± {spread.sd:.2g}" if varies else "")


def _stretch_rows(match: Match) -> list[list[str]]:
    payoffs = zip(*(match.spreads(_payoffs_in(name)) for name in STRETCHES), strict=True)
    rows = [
        [Name(f"payoff of {player}"), *(_with_spread(spread, 4) for spread in own)]
        for player, own in zip(match.form.players, payoffs, strict=True)
    ]
    gaps = (_with_spread(match.spread(_nash_gap_in(name)), 3) for name in STRETCHES)
    return [*rows, ["Nash gap", *gaps]]


def _strategies(match: Match) -> Table:
    """One seed's, since a mean of different equilibria is nothing that anyone played."""
    run, rows = match.runs[0], []
    for player, (name, [(_, actions)]) in enumerate(
        zip(match.form.players, match.form.names, strict=True)
    ):
        mixes = np.array([stretch.strategies[player] for stretch in run.stretches.values()])
        rows += [
            [
                Name(f"{name}: {actions[action]}"),
                *(f"{p + 0:.3f}" for p in mixes[:, action].clip(0)),
            ]
            for action in most_played(mixes.max(axis=0))
        ]
    whole = sum(problem.size - 1 for problem in match.form.problems) == len(rows)
    caption = "Strategies" if whole else "The most played actions"
    return Table(
        ["", *HEADINGS], rows, f"{caption}, with seed {run.seed}" if match.runs_differ else caption
    )


def most_played(weights: Floats) -> list[int]:
    """The places of the few largest weights, in their own order."""
    return sorted(np.argsort(-weights, kind="stable")[:ACTIONS_SHOWN].tolist())


def _seeds(match: Match) -> Table:
    rows = [
        [run.seed, f"{run.rounds:,}", f"{run.gap:.3g}", _listed(run.recent.payoffs)]
        + ([] if run.recent.joint is None else [_commonest(match.form, run.recent.joint)])
        for run in match.runs[:SEEDS_SHOWN]
    ]
    headers = ["seed", "rounds", "gap", "payoffs, last tenth", "most played, last tenth"]
    cut = f"The first {SEEDS_SHOWN} seeds; `--json` lists all" * (len(match.runs) > SEEDS_SHOWN)
    return Table(headers[: len(rows[0])], rows, cut)


def _listed(payoffs: Sequence[float]) -> str:
    return ", ".join(map(float_text, payoffs))


def _commonest(form: SequenceForm, joint: Floats) -> str:
    profile = np.unravel_index(joint.argmax(), joint.shape)
    actions = (points[0][1][action] for points, action in zip(form.names, profile, strict=True))
    return Name(f"{', '.join(actions)} ({joint.max():.0%})")


def _conclusion(match: Match) -> str:
    lengths, gap = {run.rounds for run in match.runs}, match.spread(lambda run: run.gap)
    rounds = f"{min(lengths):,} to " * (len(lengths) > 1) + f"{match.rounds:,} round"
    rounds += "s" * (match.rounds > 1)
    if match.rounds < match.horizon:
        rounds += f" of {match.horizon:,}"
    sentence = f"Gap {_with_spread(gap, 3)} after {rounds} ({match.seconds:.2g} s)."
    if not match.runs_differ:
        return sentence
    return (
        f"{sentence} Figures are means over {len(match.runs):,} seeds, ± their standard deviation."
        f" The largest gap is {gap.max:.3g}."
    )


def match_record(match: Match) -> dict[str, object]:
    def listed(spreads: Sequence[Spread]) -> list[dict[str, float]]:
        return [spread._asdict() for spread in spreads]

    def regrets_for(name: str) -> list[Spread]:
        return match.spreads(lambda run: run.regrets[name])

    regrets = {name: regrets_for(name) for name in match.runs[0].regrets}
    spread: dict[str, object] = {
        "gap": match.spread(lambda run: run.gap)._asdict(),
        "gaps": listed(match.spreads(lambda run: run.gaps)),
        "payoffs": listed(match.spreads(lambda run: run.payoffs)),
        "regrets": {name: listed(own) for name, own in regrets.items()},
    }
    for name in STRETCHES:
        spread[name] = {
            "payoffs": listed(match.spreads(_payoffs_in(name))),
            "nash_gap": match.spread(_nash_gap_in(name))._asdict(),
        }
    return learning_record(match, match.deviations) | {
        "players": match.form.players,
        "kinds": match.kinds,
        "names": match.form.names,
        "horizon": match.horizon,
        "seeds": [run.seed for run in match.runs],
        "regrets": {name: [each.mean for each in own] for name, own in regrets.items()},
        "spread": spread,
        "runs": [_seed_record(match.form, run) for run in match.runs],
        "notes": match.notes,
    }


def _seed_record(form: SequenceForm, run: SeededRun) -> dict[str, object]:
    return {
        "seed": run.seed,
        "player_seeds": run.player_seeds,
        "rounds": run.rounds,
        "stopped_by": run.stopped_by,
        "gap": run.gap,
        "gaps": run.gaps,
        "payoffs": run.payoffs,
        "regrets": run.regrets,
        **{name: _stretch_record(form, stretch) for name, stretch in run.stretches.items()},
        "checkpoints": [reading._asdict() for reading in run.readings],
    }


def _stretch_record(form: SequenceForm, stretch: Stretch) -> dict[str, object]:
    pairs = zip(form.problems, stretch.strategies, strict=True)
    return {
        "first_round": stretch.first_round,
        "payoffs": stretch.payoffs,
        "nash_gap": stretch.nash_gap,
        "strategies": [x.tolist() for x in stretch.strategies],
        "behaviour": None if form.is_normal_form else [own.behaviour(x) for own, x in pairs],
        "joint": None if stretch.joint is None else stretch.joint.tolist(),
    }
